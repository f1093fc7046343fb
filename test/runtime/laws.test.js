import fc from "fast-check";
import { toBytes } from "rulesc";
import { createPolicy, evaluate, loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  bareCommand,
  commands,
  EMPTY,
  HOSTS,
  matchOptions,
  NAMES,
  prefixRule,
  ruleSet,
  tangledRuleSet,
} from "../support/generators.js";
import { holds, PLACE, policyOf } from "../support/helpers.js";
import { oracleOf, rankOf, strictest } from "../support/oracle.js";

const anyRuleSet = fc.oneof({ weight: 5, arbitrary: ruleSet }, { weight: 1, arbitrary: tangledRuleSet });
const law = (name, ...parts) => test(`law: ${name}`, () => holds(fc.property(...parts)));
const answersOf = (policy, argvs) => ({
  commands: argvs.map((argv) => [policy.decide(argv, PLACE), policy.match(argv, PLACE)]),
  hosts: HOSTS.map(policy.decideHost),
  domains: policy.domains(),
});

law(
  "the decision is the maximum of all matches of a command",
  anyRuleSet,
  commands,
  matchOptions,
  (rules, argvs, options) => {
    const policy = createPolicy(rules);
    for (const argv of argvs)
      assert.is(policy.decide(argv, options), strictest(policy.match(argv, options).map((match) => match.decision)));
  },
);

law(
  "the decision is the maximum across segments",
  ruleSet,
  fc.array(bareCommand, { minLength: 1 }),
  fc.constantFrom(" && ", "; ", " | "),
  (rules, argvs, operator) => {
    const policy = createPolicy(rules);
    const { decision } = evaluate(policy, ["bash", "-c", argvs.map((argv) => argv.join(" ")).join(operator)], {
      unmatched: "prompt",
    });
    assert.is(decision, strictest(argvs.map((argv) => policy.decide(argv) ?? "prompt")));
  },
);

const withShuffle = anyRuleSet.chain((rules) =>
  fc.tuple(fc.constant(rules), fc.shuffledSubarray(rules.prefixRules, { minLength: rules.prefixRules.length })),
);

law("the order of prefix rules never changes a decision", withShuffle, commands, ([rules, prefixRules], argvs) => {
  const [one, other] = [createPolicy(rules), createPolicy({ ...rules, prefixRules })];
  for (const argv of argvs) assert.is(one.decide(argv, PLACE), other.decide(argv, PLACE));
});

law("an overlay equals concatenation", ruleSet, ruleSet, commands, (base, top, argvs) => {
  const joined = {
    ...base,
    ...Object.fromEntries(
      ["prefixRules", "networkRules", "hostExecutables"].map((key) => [key, [...base[key], ...top[key]]]),
    ),
  };
  const overlaid = createPolicy(base).overlay(createPolicy(top));
  assert.equal(answersOf(overlaid, argvs), answersOf(createPolicy(joined), argvs));
  assert.equal([overlaid.rules(), toBytes(overlaid)], [joined, toBytes(createPolicy(joined))]);
});

law("an overlay is associative", fc.array(ruleSet, { minLength: 3, maxLength: 3 }), commands, (sets, argvs) => {
  const [a, b, c] = sets.map(createPolicy);
  assert.equal(
    answersOf(a.overlay(b.withoutAllowRules()).overlay(c), argvs),
    answersOf(a.overlay(b.withoutAllowRules().overlay(c)), argvs),
  );
});

// The premises: the top has no rule headed by a path, no host_executable, and no network allow.
const tightening = fc.tuple(fc.array(prefixRule(NAMES)), ruleSet).map(([prefixRules, { networkRules }]) => ({
  ...EMPTY,
  prefixRules,
  networkRules: networkRules.filter((rule) => rule.decision !== "allow"),
}));

law("an overlay never loosens, under its premises", ruleSet, tightening, commands, (base, top, argvs) => {
  const before = createPolicy(base);
  const after = before.overlay(createPolicy(top));
  for (const argv of argvs) assert.ok(rankOf(after.decide(argv, PLACE)) >= rankOf(before.decide(argv, PLACE)));
  for (const host of HOSTS) assert.ok(rankOf(after.decideHost(host)) >= rankOf(before.decideHost(host)));
});

const strictBase = policyOf('prefix_rule(["wipe"], "forbidden")\nnetwork_rule("a.test", "https", "deny")');

test("exception: an exact-path rule hides the rules for its base name", () => {
  assert.equal(
    [strictBase, strictBase.overlay(policyOf('prefix_rule(["/opt/wipe"])'))].map((policy) =>
      policy.decide(["/opt/wipe"]),
    ),
    ["forbidden", "allow"],
  );
});

test("exception: a host_executable list unmatches other paths", () => {
  assert.is(strictBase.overlay(policyOf('host_executable("wipe", ["/bin/wipe"])')).decide(["/opt/wipe"]), undefined);
});

test("exception: a later network allow undoes a deny", () => {
  assert.is(strictBase.overlay(policyOf('network_rule("a.test", "http", "allow")')).decideHost("a.test"), "allow");
});

law("the view without allow rules keeps all else", anyRuleSet, commands, (rules, argvs) => {
  const kept = { ...rules, prefixRules: rules.prefixRules.filter((rule) => rule.decision !== "allow") };
  const view = createPolicy(rules).withoutAllowRules();
  assert.equal([view.rules(), answersOf(view, argvs)], [kept, answersOf(createPolicy(kept), argvs)]);
  assert.equal(loadPolicy(toBytes(view)).rules(), kept);
});

law("host lists equal the ordered upsert and never overlap", ruleSet, (rules) => {
  const { allowed, denied } = createPolicy(rules).domains();
  assert.equal({ allowed, denied }, oracleOf(rules).domains());
  assert.is(new Set([...allowed, ...denied]).size, allowed.length + denied.length);
});

law("bytes round-trip and are reproducible", anyRuleSet, (rules) => {
  const bytes = toBytes(createPolicy(rules));
  const reordered = JSON.parse(JSON.stringify(rules), (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
  );
  assert.equal(loadPolicy(bytes).rules(), rules);
  assert.equal([toBytes(loadPolicy(bytes)), toBytes(createPolicy(reordered))], [bytes, bytes]);
});

test.run();
