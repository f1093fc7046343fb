import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, loadCodexLayers } from "rulesc";
import { loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulesc, scratch } from "../support/helpers.js";

const rule = (name) => `prefix_rule(["t"], justification="${name}")`;
const REQUIRED =
  '[[rules.prefix_rules]]\npattern = [{ token = "t" }]\ndecision = "prompt"\njustification = "required"\n';

function world(trust = {}, files = {}, config = "") {
  const root = scratch({
    "system/rules/a.rules": rule("system"),
    "system/requirements.toml": `${REQUIRED}[auto_review]\nignore_rules = ["some-model"]`,
    "home/rules/a.rules": rule("user"),
    "src/app/.git/HEAD": "",
    "src/.codex/rules/a.rules": rule("above"),
    "src/app/.codex/rules/a.rules": rule("root"),
    "src/app/sub/.codex/rules/a.rules": rule("sub"),
    ...files,
  });
  const entries = Object.entries(trust).map(
    ([path, level]) => `[projects.${JSON.stringify(join(root, path))}]\ntrust_level = "${level}"\n`,
  );
  writeFileSync(join(root, "home/config.toml"), config + entries.join(""));
  const load = (cwd = "src/app/sub", more = {}) =>
    loadCodexLayers({
      cwd: join(root, cwd),
      codexHome: join(root, "home"),
      systemFolder: join(root, "system"),
      ...more,
    });
  return { root, load };
}

const namesIn = ({ policy }) =>
  policy
    .match(["t"])
    .map((match) => match.justification)
    .join(" ");

test("layers load from system to project, with the requirements on top", () => {
  const { load } = world({ "src/app": "trusted" });
  assert.is(namesIn(load()), "system user root sub required");
  assert.is(namesIn(load(undefined, { ignoreRules: true })), "system required");
  assert.equal(["some-model", "Some-model"].map(load().ignoresAllowRules), [true, false]);
});

test("a folder's own entry decides before the project root's, and a parent of the root trusts nothing", () => {
  assert.is(namesIn(world({ "src/app": "trusted", "src/app/sub": "untrusted" }).load()), "system user root required");
  assert.is(namesIn(world({ "src/app": "untrusted", "src/app/sub": "trusted" }).load()), "system user sub required");
  assert.is(namesIn(world({ src: "trusted" }).load()), "system user required");
});

test("an untrusted project is not read, and cannot trust itself", () => {
  const { root, load } = world({}, { "src/app/.codex/rules/b.rules": Buffer.of(0xff) });
  writeFileSync(join(root, "src/app/.codex/config.toml"), `[projects."${root}/src/app"]\ntrust_level = "trusted"`);
  assert.equal(
    [namesIn(load()), load().diagnostics.map((diagnostic) => diagnostic.code)],
    ["system user required", ["untrusted", "untrusted"]],
  );
});

test("markers choose the project root, and the repository's trust still counts", () => {
  const markers = 'project_root_markers = ["mark"]\n';
  assert.is(
    namesIn(world({ src: "trusted" }, { "src/mark": "" }, markers).load()),
    "system user above root sub required",
  );
  assert.is(namesIn(world({ "src/app": "trusted" }, {}, markers).load()), "system user sub required");
  assert.is(
    namesIn(world({ "src/app": "trusted" }, { "src/app/sub/.git/": "" }).load()),
    "system user root sub required",
  );
});

test("a linked worktree shares the trust of its main checkout; a folder that only claims to be one does not", () => {
  const { load } = world(
    { "src/app": "trusted" },
    {
      "src/app/.git/worktrees/w/gitdir": "../../../../../tree/.git\n",
      ...Object.fromEntries(
        ["tree", "fake"].flatMap((name) => [
          [`${name}/.git`, "gitdir: ../src/app/.git/worktrees/w\n"],
          [`${name}/.codex/rules/a.rules`, rule(name)],
        ]),
      ),
    },
  );
  assert.equal([namesIn(load("tree")), namesIn(load("fake"))], ["system user tree required", "system user required"]);
});

test("the Codex home is not read twice, and a symlinked file not at all", () => {
  const { root, load } = world({ "src/app": "trusted" });
  symlinkSync("a.rules", join(root, "home/rules/b.rules"));
  symlinkSync(join(root, "home"), join(root, "src/app/.git/.codex"));
  assert.is(namesIn(load("src/app/.git")), "system user root required");
  assert.is(load().diagnostics[0].code, "symbolic-link");
});

test("a broken rule file leaves the requirements alone, with the diagnostic", () => {
  const { root, load } = world({}, { "home/rules/b.rules": "\nprefix_rule(" });
  const result = load(".");
  assert.equal([namesIn(result), result.fellBack], ["required", true]);
  assert.equal(
    result.diagnostics.map(({ file, line }) => [file, line]),
    [[join(root, "home/rules/b.rules"), 2]],
  );
});

test("an unreadable file or folder, and invalid requirements, fail the load", () => {
  assert.not.ok(world({}, { "home/rules/b.rules": Buffer.of(0xff) }).load().ok);
  assert.not.ok(world({ "src/app": "trusted" }, { "src/app/other/.codex/rules": "" }).load("src/app/other").ok);
  assert.not.ok(world({}, { "system/requirements.toml": "[rules]" }).load().ok);
  assert.not.ok(world({ "src/app": "yes" }).load().ok);
});

test("`compile --codex` adds the layers, and fails as a whole on a broken file", () => {
  const { root } = world({ "src/app": "trusted" }, { "extra.rules": rule("extra") });
  const run = (flags) =>
    rulesc(join(root, "src/app"), `compile ../../extra.rules --codex -o out.bin${flags}`, {
      env: { CODEX_HOME: join(root, "home") },
    }).status;
  const compiled = () => namesIn({ policy: loadPolicy(readFileSync(join(root, "src/app/out.bin"))) });
  assert.equal([run(""), compiled()], [0, "user root extra"]);
  writeFileSync(join(root, "home/rules/b.rules"), "(");
  assert.equal([run(""), compiled()], [1, "user root extra"]);
  assert.equal([run(" --ignore-rules"), compiled()], [0, "extra"]);
});

const second = (fields) => `${REQUIRED}[[rules.prefix_rules]]\n${fields}`;
const withToken = (token) => second(`pattern = [{ token = "a" }, ${token}]\ndecision = "prompt"`);
const INVALID_TOKEN = "rules prefix_rule at index 1 has an invalid pattern token at index 1: ";

for (const [text, line, message] of [
  ["[rules]\nprefix_rules = []", 2, "rules prefix_rules cannot be empty"],
  ["[rules]", 1, "needs `prefix_rules`"],
  [second('pattern = []\njustification = " "'), 7, "rules prefix_rule at index 1 has an empty justification"],
  [second("pattern = []"), 6, "at index 1 has an empty pattern"],
  [withToken('{ token = " " }'), 6, `${INVALID_TOKEN}token cannot be empty`],
  [withToken("{ any_of = [] }"), 6, `${INVALID_TOKEN}any_of cannot be empty`],
  [withToken('{ any_of = ["a", ""] }'), 6, `${INVALID_TOKEN}any_of cannot include empty tokens`],
  [withToken('{ token = "a", any_of = ["b"] }'), 6, `${INVALID_TOKEN}set either token or any_of, not both`],
  [withToken("{}"), 6, `${INVALID_TOKEN}set either token or any_of`],
  [second('pattern = [{ token = "a" }]'), 5, "at index 1 is missing a decision"],
  [
    second('pattern = [{ token = "a" }]\ndecision = "allow"'),
    7,
    "has decision 'allow', which is not permitted in requirements.toml",
  ],
  [second('pattern = [{ token = "a" }]\ndecision = "deny"'), 7, "is not a decision"],
  [second('decision = "prompt"'), 5, "needs a `pattern`"],
  [second('pattern = ["a"]'), 6, "must be a list of tables"],
  ['[auto_review]\nrequired_on_models = ["p/m"]', 2, "is not a model name"],
  ["\nkey = ", 2, "invalid TOML"],
]) {
  test(`requirements: ${message}`, () => {
    const { ok, diagnostics } = compile([], { requirements: { name: "r.toml", text } });
    assert.equal([ok, diagnostics[0].line], [false, line]);
    assert.match(diagnostics[0].message, message);
  });
}

test("an unknown key in the requirements draws a warning, and a byte-order mark nothing", () => {
  const { ok, diagnostics } = compile([], {
    requirements: { name: "r.toml", text: `\ufeff${REQUIRED}canonical_maching = true` },
  });
  assert.equal(
    [ok, ...diagnostics.map(({ severity, line, help }) => [severity, line, help])],
    [true, ["warning", 5, "did you mean `canonical_matching`?"]],
  );
});

test("a 64-bit integer in Codex's configuration is no fault", () => {
  const { root, load } = world({ "src/app": "trusted" });
  const config = join(root, "home/config.toml");
  writeFileSync(config, `model_context_window = 9223372036854775807\n${readFileSync(config, "utf8")}`);
  assert.match(namesIn(load()), "root sub");
});

test.run();
