import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulesc, scratch } from "../support/helpers.js";

const folder = scratch({
  "r/a.rules": 'prefix_rule(["rg"], "forbidden", justification="why")\nprefix_rule([["-x", "-ra.rules", "--version"]])',
  "b.rules": 'prefix_rule(["rg", "--pretty"])',
  "bom.rules": '\ufeffprefix_rule(["rg"])',
  "empty.bin": "",
});
rulesc(folder, "compile r -o table.bin");
const check = (args) => rulesc(folder, `check ${args}`);
const decisionsOf = (args) => JSON.parse(check(args).stdout).matchedRules.map((rule) => rule.prefixRuleMatch.decision);

test("a file, a folder and a table print Codex's bytes", () => {
  const line =
    '{"matchedRules":[{"prefixRuleMatch":{"matchedPrefix":["rg"],"decision":"forbidden","resolvedProgram":"/bin/rg","justification":"why"}}],"decision":"forbidden"}';
  for (const policy of ["r/a.rules", "r", "table.bin"]) {
    assert.equal(check(`-r ${policy} --resolve-host-executables /bin/rg`), {
      status: 0,
      stdout: `${line}\n`,
      stderr: "",
    });
  }
  assert.is(check("--rules=r --pretty /bin/rg").stdout, '{\n  "matchedRules": []\n}\n');
});

test("policies are layers, and options end at the command", () => {
  assert.equal(decisionsOf("-r b.rules -c k=v --enable x -r table.bin -r b.rules rg --pretty -h"), [
    "allow",
    "forbidden",
    "allow",
  ]);
  for (const command of ["-x", "-ra.rules", "--version", "-- -x"])
    assert.equal(decisionsOf(`-r r ${command}`), ["allow"]);
});

test("a failed load exits 1 in Codex's words", () => {
  for (const [policy, stage] of [
    ["gone.rules", "read"],
    ["bom.rules", "parse"],
    ["empty.bin", "read"],
  ]) {
    const { status, stdout, stderr } = check(`-r ${policy} rg`);
    assert.equal([status, stdout], [1, ""]);
    assert.ok(stderr.startsWith(`Error: failed to ${stage} policy at ${policy}\n\nCaused by:\n    `), stderr);
  }
});

test("bad usage exits 2", () => {
  for (const args of [
    "rg",
    "-r r",
    "-r -- rg",
    "-r --pretty rg",
    "--rules= rg",
    "-r r --pretty --pretty rg",
    "-r r --pretty=1 rg",
  ]) {
    const { status, stdout, stderr } = check(args);
    assert.equal([status, stdout, stderr.slice(0, 7)], [2, "", "error: "], args);
  }
});

test.run();
