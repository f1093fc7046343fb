import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { compile, diff, lint } from "rulesc";
import { judge } from "rulesc/judge";
import { createPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { commands, ruleSet } from "../support/generators.js";
import { holds, PLACE, policyOf, ROOT, readText, rulesc, rulescPolicyOf, scratch } from "../support/helpers.js";

// Made here, so that no scanner takes this file for a leak.
const SECRET = ["ghp", "a1".repeat(18)].join("_");

const chunksOf = (extension) =>
  readText(`test/fixtures/lint.${extension}`)
    .split(/^---\n/m)
    .map((chunk) => [chunk, extension]);

for (const [chunk, extension] of ["rules", "rulesc"].flatMap(chunksOf)) {
  test(chunk.split("\n")[0].slice(2), () => {
    const expected = chunk.split("\n").flatMap(
      (line, index) =>
        /### (.*)/
          .exec(line)?.[1]
          .split(" ")
          .map((code) => `${index + 1} ${code}`) ?? [],
    );
    const findings = lint(policyOf(chunk, { extension }));
    assert.equal(
      findings.map(({ line, code }) => `${line} ${code}`),
      expected,
    );
    assert.ok(findings.every(({ help, file }) => help && file === `0.${extension}`));
  });
}

test("a credential is reported, and no output repeats it", () => {
  const rules = `\ufeffprefix_rule(["curl", "-H", "Authorization: Bearer ${SECRET}"])
prefix_rule(["curl"])
prefix_rule(["tool", "--password", "hunter2hunter2"])
prefix_rule(["psql", "postgres://app:hunter2hunter2@db/app"])
prefix_rule(["env API_KEY=hunter2hunter2 make"])
prefix_rule(["deploy"], "prompt", justification="use ${SECRET}")
prefix_rule(["tool", "--token", "$TOKEN", "--password-file", "secrets/db.txt"])`;
  const folder = scratch({ "a.rules": rules });
  const found = JSON.parse(rulesc(folder, "lint a.rules --json").stdout);
  assert.equal(
    found.filter(({ code }) => code === "credential").map(({ line }) => line),
    [1, 3, 4, 5, 6],
  );
  for (const flags of ["--format text", "--format github", "--json", "--fix"]) {
    const { stdout, stderr, status } = rulesc(folder, `lint a.rules ${flags}`);
    assert.is(status, 1);
    assert.not.match(stdout + stderr, /ghp_|hunter2/);
  }
});

test("each rule that a help shows compiles, and does what the help says", () => {
  const force = 'prefix_rule(["git", "push", ["--force", "-f"]], "forbidden")';
  const cases = [
    ['prefix_rule(["awk"])', "", { "awk 1 a": "allow", "awk 'BEGIN{system(\"id\")}'": undefined }],
    ['prefix_rule(["find"])', "", { "find . -name a": "allow", "find . -exec id ';'": undefined }],
    ['prefix_rule(["fd"])', "", { "fd a": "allow", "fd -x id": undefined }],
    ['prefix_rule(["docker"])', "", { "docker ps": "allow", "docker run a id": undefined }],
    [
      'prefix_rule(["git", "push", "origin"])',
      force,
      { "git push origin a": "allow", "git push origin -f": "forbidden" },
    ],
    [
      'prefix_rule(["git", "clean", "-fd"], "forbidden")',
      "",
      { "git clean -f": "forbidden", "git clean -xdf": "forbidden" },
    ],
    [
      'prefix_rule(["kubectl", "-n", "prod-*"], "prompt")',
      "",
      { "kubectl get a -n prod-1": "prompt", "kubectl -n a get a": undefined },
    ],
    [
      'prefix_rule(["npm", "run", ["test:*", "a,b"]])',
      "",
      { "npm run test:a": "allow", "npm run a,b": "allow", "npm run a": undefined },
    ],
  ];
  for (const [rule, beside, answers] of cases) {
    const [better] = lint(policyOf(`${rule}\n${beside}`)).flatMap(({ help }) => /command_rule\(.*/.exec(help) ?? []);
    const policy = rulescPolicyOf(`${better}\n${beside}`);
    assert.equal(lint(policy), [], better);
    for (const [script, decision] of Object.entries(answers))
      assert.is(judge(policy, script, PLACE).decision, decision, script);
  }
});

test("a credential in a .rulesc rule, or in one that does not compile, is not repeated", () => {
  const folder = scratch({
    "a.rulesc": `command_rule("tool ${SECRET}", "allow", unless = "other ${SECRET}")\ncommand_rule("tool", "prompt")`,
    "b.rulesc": `command_rule("Bash(tool ${SECRET})", "allow")`,
  });
  assert.match(rulesc(folder, "lint a.rulesc").stdout, "error[credential]");
  for (const args of ["a.rulesc", "b.rulesc", "b.rulesc --json", "b.rulesc --format github"]) {
    const { stdout, stderr, status } = rulesc(folder, `lint ${args}`);
    assert.is(status, 1);
    assert.not.match(stdout + stderr, "ghp_");
  }
});

test("an error of compiling appears in every format", () => {
  const folder = scratch({ "a.rulesc": '\ncommand_rule("a | b", "allow")' });
  const [text, json, github] = ["text", "json", "github"].map((format) =>
    rulesc(folder, `lint a.rulesc --format ${format}`),
  );
  assert.equal([text.status, json.status, github.status], [1, 1, 1]);
  assert.match(text.stderr, "error[invalid-pattern]");
  assert.equal(
    JSON.parse(json.stdout).map(({ severity, code, file, line }) => [severity, code, file, line]),
    [["error", "invalid-pattern", "a.rulesc", 2]],
  );
  assert.match(github.stdout, /^::error file=a.rulesc,line=2,title=rulesc invalid-pattern::/);
  assert.is(JSON.parse(rulesc(folder, "lint missing.rules --json").stdout)[0].code, "unreadable");
});

test("the starter policy lints clean, and an exception that the user adds to a pack is checked", () => {
  assert.is(rulesc(ROOT, "lint rules").stdout, "no findings\n");
  const text = 'use("develop", unless = {"develop.git": "make"})';
  assert.equal(
    lint(compile([{ name: "a.rulesc", text }]).policy).map(({ code }) => code),
    ["dead-exception"],
  );
});

test("a GitHub annotation keeps a rule's text as text", () => {
  const folder = scratch({ "a,b.rules": 'prefix_rule(["50%*\\n::stop-commands::x"])' });
  const { stdout } = rulesc(folder, "lint a,b.rules --format github");
  assert.match(
    stdout,
    /^::warning file=a%2Cb.rules,line=1,title=rulesc literal-star::the token `'50%25\*\\n::stop.*%0A.*\n$/,
  );
});

test("--fix removes plain redundant calls and keeps every other byte", () => {
  const lines = [
    ["\ufeff# é", true],
    ['prefix_rule(["ls", "-l"])', false],
    ['prefix_rule( ["ls"] )  ', true],
    ['prefix_rule(\r\n  ["ls", "-a"],\r\n)', false],
    ['prefix_rule(["ls", "-R"])  # a note', "# a note"],
    ['prefix_rule(["ls", "-t"], justification="its own")', true],
    ['prefix_rule(["ls", "-1"]); x = 1', true],
    ['for flag in ["-x"]:\r\n  prefix_rule(["ls", flag])', true],
    ['prefix_rule(["ls", "-d"])  # rulesc-ignore: redundant', true],
    ['prefix_rule(["set"])\r\nprefix_rule(["set", "-e"])', true],
    ['prefix_rule(["ls"])', false],
  ];
  const folder = scratch({ "rules/a.rules": lines.map(([line]) => line).join("\r\n") });
  const { stderr } = rulesc(folder, "lint rules --fix");
  assert.is(stderr.match(/^removed/gm).length, 4);
  const kept = lines.flatMap(([line, fate]) => (fate === true ? line : fate || []));
  assert.is(readFileSync(join(folder, "rules/a.rules"), "utf8"), `${kept.join("\r\n")}\r\n`);
});

test("--fix writes nothing if a call does more than declare its rule, and refuses a table", () => {
  const text = 'names = ["a", "b"]\nprefix_rule(["ls"])\nprefix_rule(["ls", names.pop()])\nprefix_rule([names])\n';
  const folder = scratch({ "a.rules": text });
  assert.match(rulesc(folder, "lint a.rules --fix").stderr, "nothing was written");
  assert.is(readFileSync(join(folder, "a.rules"), "utf8"), text);
  rulesc(folder, "compile a.rules -o a.bin");
  assert.is(rulesc(folder, "lint a.bin --fix").status, 2);
});

test("all the rules that lint calls needless can go at once, for decide and for the deep reading", () => {
  let removedCount = 0;
  const property = fc.property(ruleSet, commands, (rules, argvs) => {
    const prefixRules = rules.prefixRules.map((rule, line) => ({ ...rule, source: { file: "a", line } }));
    const policy = createPolicy({ ...rules, prefixRules });
    const lines = lint(policy).flatMap(({ code, file, line }) =>
      file === "a" && ["redundant", "never-decides"].includes(code) ? line : [],
    );
    const smaller = createPolicy({ ...rules, prefixRules: prefixRules.filter((_, line) => !lines.includes(line)) });
    removedCount += lines.length;
    assert.equal(diff(policy, smaller).commands, []);
    for (const argv of argvs) assert.is(judge(smaller, argv, PLACE).decision, judge(policy, argv, PLACE).decision);
  });
  holds(property, 500);
  assert.ok(removedCount > 100);
});

test.run();
