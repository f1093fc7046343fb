// `[programs.NAME]` in rulesc.toml.
import { compile, diff } from "rulesc";
import { judge } from "rulesc/judge";
import { createPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { policyOf, sourcesOf, throwsCode } from "../support/helpers.js";

const RULES = `prefix_rule(["ship", "destroy", "--yes"], "forbidden")
prefix_rule(["git", "clean"], "forbidden")
prefix_rule(["wipe"], "forbidden")`;
const SETTINGS = `[programs.ship]
names = ["shp"]
options = "-r,--region="
[programs.ship.commands.destroy]
names = ["rm"]
options = "-y,--yes"
[programs.ship.commands.exec]
operands = "text command"
[programs.git.commands.tidy]
same_as = "git clean"
`;

test("an entry gives a program names, options and subcommands, and adds to a built-in one", () => {
  const scripts = ["shp -r eu rm a -y", "ship exec web wipe", "git -C a tidy"];
  const answers = (policy) => scripts.map((script) => judge(policy, script).decision);
  const policy = policyOf(RULES, { settings: SETTINGS });
  assert.equal(answers(policyOf(RULES)), [undefined, undefined, undefined]);
  assert.equal(answers(policy), ["forbidden", "forbidden", "forbidden"]);
  assert.equal(answers(createPolicy(JSON.parse(JSON.stringify(policy.rules())))), answers(policy));
});

test("release 1's keys alone are stored as release 1 stored them", () => {
  const { settings } = policyOf(RULES, { settings: '[programs.ship]\nvalue_options = ["-r"]' }).rules();
  assert.equal(settings.programs, [{ name: "ship", valueOptions: ["-r"], bundles: true }]);
});

test("any change to an entry may loosen", () => {
  const { settings } = diff(policyOf(RULES), policyOf(RULES, { settings: '[programs.sudo]\noperands = "text..."' }));
  assert.equal(
    settings.map(({ setting, loosens }) => [setting, loosens]),
    [["programs", true]],
  );
});

test("an entry that did not come from the compiler is checked before it is used", () => {
  const rules = policyOf(RULES, { settings: SETTINGS }).rules();
  for (const entry of ["{", '{"operands":5}', "null"]) {
    rules.settings.programs[0].entry = entry;
    throwsCode(() => judge(createPolicy(rules), "ls"), "invalid-rules");
  }
});

test("entries that are like each other in a ring do not hang", () => {
  const settings = '[programs.a]\nlike = "b"\n[programs.b]\nlike = "a"\noperands = "command"';
  assert.is(judge(policyOf(RULES, { settings }), "a wipe").decision, "forbidden");
});

// Each text has its fault on its last line.
const FAULTS = {
  'operands = "raed..."': '"raed" is not a role',
  'operands = "read... write..."': "only one role may repeat",
  'about = "x"\nopitons = "-a"': "does not know the key `opitons`",
  'options = "region="': '"region" is not an option',
  'options = "-a -b,-a"': "`-a` is listed twice",
  'names = "shp"': "`names` must be a list of strings",
  'like = "nothing"': "no entry is named `nothing`",
  '[programs.ship.commands.a]\nabout = "x"\n[programs.ship.commands.b]\nnature = "read"': '"read" is not a nature',
  '[programs.ship.commands.a]\nsame_as = "git clean"': "must start with `ship`",
  'options = "-a"\n[programs.ship.when]\n"-a" = { idle = true }\n"-b" = { idle = true }': "does not list `-b`",
  'operands = "write"\nnature = "writes"\n[programs.ship.examples]\n"ship a" = "read a"': 'are "write a"',
};

for (const [fields, message] of Object.entries(FAULTS)) {
  test(`a diagnostic with its line: ${message}`, () => {
    const text = `[programs.other]\nabout = "x"\n\n[programs.ship]\n${fields}`;
    const { ok, diagnostics } = compile(sourcesOf(RULES), { settings: { name: "rulesc.toml", text } });
    assert.is(ok, false);
    assert.match(diagnostics[0].message, message);
    assert.equal([diagnostics.length, diagnostics[0].line], [1, text.split("\n").length]);
  });
}

test.run();
