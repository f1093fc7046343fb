import { approve } from "rulesc/approval";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BANNED_PREFIXES } from "../../src/codex/approval/banned-prefixes.ts";
import { casesOf, PLACE, policyOf, rulesc, scratch, throwsCode } from "../support/helpers.js";

const requestFor = (script, more) => ({
  command: ["bash", "-lc", script],
  approvalPolicy: "on-request",
  sandbox: "restricted",
  ...more,
});

for (const { name, rules, requirements, request, expect } of casesOf("decide")) {
  test(name, () => {
    const verdict = { amendment: null, ...approve(policyOf(rules, { requirements }), { ...PLACE, ...request }) };
    for (const key of new Set(["reason", ...Object.keys(expect)])) assert.equal(verdict[key], expect[key], key);
  });
}

test("only prompt-user needs a person", () => {
  const policy = policyOf('prefix_rule(["a"], "prompt")', {
    requirements: '[[rules.prefix_rules]]\npattern = [{ token = "b" }]\ndecision = "prompt-user"',
  });
  assert.equal(
    ["a", "a; b"].map((script) => approve(policy, requestFor(script)).humanOnly),
    [false, true],
  );
});

test("an overlay is laid on after the allow rules are removed", () => {
  const [policy, overlay] = [policyOf('prefix_rule(["a"])'), policyOf('prefix_rule(["b"])')];
  const verdicts = ["a", "b"].map((script) => approve(policy, requestFor(script, { ignoreAllowRules: true, overlay })));
  assert.equal(verdicts, [
    { action: "run", bypassSandbox: false },
    { action: "run", bypassSandbox: true },
  ]);
});

test("none of the 88 banned prefixes is proposed", () => {
  assert.is(BANNED_PREFIXES.length, 88);
  for (const requestedPrefix of BANNED_PREFIXES) {
    const command = [...requestedPrefix, "x", "y"];
    assert.equal(
      approve(policyOf(""), requestFor("", { command, requestedPrefix, escalated: true })).amendment,
      command,
    );
  }
});

test("an empty argv or a malformed request is a typed error", () => {
  for (const command of [[], "ls", [1], new Array(1)])
    throwsCode(() => approve(policyOf(""), requestFor("", { command })), "invalid-command");
  for (const change of [
    { approvalPolicy: "always" },
    { approvalPolicy: { rules: true } },
    { sandbox: undefined },
    { escalated: "yes" },
    { escalate: true },
    { platform: "linux" },
  ]) {
    throwsCode(() => approve(policyOf(""), requestFor("ls", change)), "invalid-request");
  }
  throwsCode(() => approve(policyOf(""), null), "invalid-request");
  throwsCode(() => approve({}, requestFor("ls")), "invalid-policy");
});

test("a script past a limit never runs, even if a rule allows it", () => {
  const policy = policyOf('prefix_rule([["ls", "bash"]])\nprefix_rule(["wipe"], "forbidden")');
  const nested = (depth) => `${"ls $(".repeat(depth)}ls${")".repeat(depth)}`;
  assert.is(approve(policy, requestFor(nested(100))).action, "run");
  for (const script of [`ls ${"é".repeat(2 ** 19)}`, nested(101), "$(".repeat(100_000)]) {
    const { action, reason, amendment } = approve(policy, requestFor(script));
    assert.equal([action, amendment], ["ask", undefined]);
    assert.match(reason, "past the limit");
    assert.is(approve(policy, requestFor(script, { approvalPolicy: "never" })).action, "reject");
  }
  assert.is(approve(policy, requestFor(`wipe ${"x".repeat(2 ** 20)}`)).action, "reject");
});

test("`rulesc approve` prints the verdict for its flags", () => {
  const folder = scratch({
    "a.rules": 'prefix_rule(["ls"])\nprefix_rule(["git"], "prompt")',
    "req.toml": '[auto_review]\nignore_rules = ["m"]',
  });
  rulesc(folder, "compile a.rules --requirements req.toml -o p.bin");
  const verdict = (args) => JSON.parse(rulesc(folder, `approve p.bin ${args}`).stdout);
  assert.equal(verdict("-- ls -l"), { action: "run", bypassSandbox: true });
  assert.equal(verdict("--model m -- ls -l"), { action: "run", bypassSandbox: false });
  assert.equal(verdict("--escalated --requested-prefix make -- make all"), {
    action: "ask",
    humanOnly: false,
    amendment: ["make"],
  });
  assert.is(verdict("--approval-policy granular --no-rule-approval -- git").action, "reject");
  assert.equal(
    ["approve p.bin", "approve p.bin --no-rule-approval -- ls"].map((args) => rulesc(folder, args).status),
    [2, 2],
  );
});

test.run();
