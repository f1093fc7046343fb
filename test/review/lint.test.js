import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { diff, lint } from "rulesc";
import { judge } from "rulesc/judge";
import { createPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { commands, ruleSet } from "../support/generators.js";
import { holds, PLACE, policyOf, readText, rulesc, scratch } from "../support/helpers.js";

// Made here, so that no scanner takes this file for a leak.
const SECRET = ["ghp", "a1".repeat(18)].join("_");

for (const chunk of readText("test/fixtures/lint.rules").split(/^---\n/m)) {
  test(chunk.split("\n")[0].slice(2), () => {
    const expected = chunk.split("\n").flatMap(
      (line, index) =>
        /### (.*)/
          .exec(line)?.[1]
          .split(" ")
          .map((code) => `${index + 1} ${code}`) ?? [],
    );
    const findings = lint(policyOf(chunk));
    assert.equal(
      findings.map(({ line, code }) => `${line} ${code}`),
      expected,
    );
    assert.ok(findings.every(({ help, file }) => help && file === "0.rules"));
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
