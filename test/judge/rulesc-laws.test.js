// The laws, over command, path, host and env rules.
import fc from "fast-check";
import { toBytes } from "rulesc";
import { judge } from "rulesc/judge";
import { createPolicy, loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { asJson, holds, IN_PROJECT } from "../support/helpers.js";
import {
  allowRule,
  exceptionFor,
  literalCommand,
  policyWith,
  restriction,
  rules,
  scripts,
} from "../support/rulesc-generators.js";
import { oracle, rankOf, strictest } from "../support/rulesc-oracle.js";

const answer = (policy, script) => judge(policy, script, IN_PROJECT).decision;
const answers = (policy, all) => all.map((script) => answer(policy, script));
const isRestricted = (decision) => rankOf(decision) > rankOf(undefined);
const restrictionsIn = (list) => list.filter(({ decision }) => decision !== "allow");

test("on literal commands, judge answers as the oracle does", () => {
  const counts = new Map();
  const property = fc.property(rules, fc.array(literalCommand, { minLength: 20, maxLength: 20 }), (list, commands) => {
    const policy = loadPolicy(toBytes(policyWith(list)));
    for (const command of commands) {
      const expected = oracle(list, command);
      assert.is(answer(policy, command.script), expected, command.script);
      counts.set(expected, (counts.get(expected) ?? 0) + 1);
    }
  });
  holds(property, 300);
  assert.ok(counts.size === 4 && Math.min(...counts.values()) > 200, JSON.stringify([...counts]));
});

test("the strictest wins, among rules and among the commands of a script", () => {
  holds(
    fc.property(rules, scripts, literalCommand, literalCommand, (list, all, first, second) => {
      const policy = policyWith(list);
      const alone = restrictionsIn(list).map((rule) => answers(policyWith([rule]), all));
      for (const [at, decision] of answers(policy, all).entries()) {
        const expected = strictest([undefined, ...alone.map((each) => each[at])]);
        assert.is(isRestricted(decision) ? decision : undefined, expected, all[at]);
      }
      const both = [first.script, second.script];
      assert.is(answer(policy, both.join("; ")), strictest(answers(policy, both)));
    }),
  );
});

test("order is irrelevant, and an overlay is a concatenation", () => {
  const shuffled = rules.chain((list) =>
    fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
  );
  holds(
    fc.property(shuffled, fc.nat(5), scripts, ([list, other], cut, all) => {
      const layered = policyWith(other.slice(0, cut)).overlay(policyWith(other.slice(cut)));
      assert.equal(layered.rules(), policyWith(other).rules());
      assert.equal(answers(layered, all), answers(policyWith(list), all));
    }),
  );
});

test("adding a restriction never loosens", () => {
  holds(
    fc.property(rules, restriction, scripts, (list, added, all) => {
      const [before, after] = [policyWith(list), policyWith([...list, added])];
      for (const script of all) assert.ok(rankOf(answer(after, script)) >= rankOf(answer(before, script)), script);
    }),
  );
});

test("adding an allow never tightens, and never lifts a restriction", () => {
  const prefixRules = [{ pattern: [["cat", "sudo"]], decision: "allow" }];
  holds(
    fc.property(rules, allowRule, fc.constantFrom({}, { prefixRules }), scripts, (list, added, more, all) => {
      const [before, after] = [list, [...list, added]].map((each) => answers(policyWith(each, more), all));
      for (const [at, script] of all.entries())
        assert.ok(after[at] === before[at] || (before[at] === undefined && after[at] === "allow"), script);
    }),
  );
});

test("the view without allow rules keeps every restriction", () => {
  holds(
    fc.property(rules, scripts, (list, all) => {
      const [view, expected] = [policyWith(list).withoutAllowRules(), policyWith(restrictionsIn(list))];
      assert.equal([view.rules(), answers(view, all)], [expected.rules(), answers(expected, all)]);
    }),
  );
});

test("an exception changes only its own rule", () => {
  const excepted = fc.oneof(restriction, allowRule).chain((rule) => fc.tuple(fc.constant(rule), exceptionFor(rule)));
  holds(
    fc.property(rules, excepted, scripts, (list, [rule, pattern], all) => {
      const narrowed = { ...rule, unless: [...(rule.unless ?? []), pattern] };
      const [whole, narrow, without] = [[rule], [narrowed], []].map((own) => policyWith([...list, ...own]));
      const othersFindings = (policy, script) =>
        judge(policy, script, IN_PROJECT).findings.filter(
          (finding) => finding.rule && finding.rule.source === undefined,
        );
      const marked = (own) => policyWith([...list, { ...own, source: { file: "own", line: 1 } }]);
      const [plainly, excepting] = [marked(rule), marked(narrowed)];
      for (const script of all) {
        const [low, high] = [whole, without].map((policy) => rankOf(answer(policy, script))).sort();
        const rank = rankOf(answer(narrow, script));
        assert.ok(low <= rank && rank <= high, script);
        assert.equal(othersFindings(excepting, script), othersFindings(plainly, script), script);
      }
    }),
  );
});

const entry = (name, fields) => ({ name, valueOptions: [], bundles: true, entry: JSON.stringify(fields) });
/** Each hides something from a restriction that is read under it. */
const settings = fc.record({
  wrappers: fc.subarray([["cat"], ["ship"], ["zap", "a"]]),
  harmlessEnv: fc.subarray(["A_KEY"]),
  programs: fc.subarray(
    [
      entry("cat", { operands: "text..." }),
      entry("rm", { when: { "-r": { idle: true } } }),
      entry("curl", { operands: "text..." }),
      entry("sudo", { operands: "text..." }),
      entry("zap", { operands: "text...", nature: "reads" }),
      entry("zap", { operands: "read...", nature: "reads" }),
      entry("ship", { skips: "a", options_end: "operand" }),
      { name: "ship", valueOptions: ["--k"], bundles: true },
    ],
    { maxLength: 3 },
  ),
});
const layer = fc
  .tuple(
    rules,
    settings,
    fc.subarray([
      ["ship", "--k=a"],
      ["zap", "a"],
      ["cat", "src/x.key"],
    ]),
  )
  .map(([list, own, patterns]) =>
    policyWith(list, { settings: own, prefixRules: patterns.map((pattern) => ({ pattern, decision: "forbidden" })) }),
  );

test("no layer weakens another, as an overlay, as data or as bytes", () => {
  let hiddenCount = 0;
  const property = fc.property(fc.array(layer, { minLength: 2, maxLength: 3 }), scripts, (layers, all) => {
    const stacks = layers.map((_, at) => layers.slice(0, at + 1).reduce((base, top) => base.overlay(top)));
    const whole = stacks.at(-1);
    const expected = answers(whole, all);
    for (const copy of [createPolicy(asJson(whole.rules())), loadPolicy(toBytes(whole))])
      assert.equal(answers(copy, all), expected);
    const view = answers(createPolicy(loadPolicy(toBytes(whole)).withoutAllowRules().rules()), all);
    const merged = answers(createPolicy({ ...whole.rules(), layers: undefined }), all);
    for (const part of [...layers, ...stacks]) {
      for (const [at, decision] of answers(part, all).entries()) {
        if (!isRestricted(decision)) continue;
        assert.ok(Math.min(rankOf(expected[at]), rankOf(view[at])) >= rankOf(decision), all[at]);
        if (rankOf(merged[at]) < rankOf(decision)) hiddenCount++;
      }
    }
  });
  holds(property, 100);
  assert.ok(hiddenCount > 20, "the entries hid too little to test anything");
});

test("bytes and JSON round-trip", () => {
  holds(
    fc.property(rules, scripts, (list, all) => {
      const policy = policyWith(list);
      const bytes = toBytes(policy);
      for (const copy of [loadPolicy(bytes), createPolicy(asJson(policy.rules()))]) {
        assert.equal([copy.rules(), toBytes(copy)], [policy.rules(), bytes]);
        for (const script of all)
          assert.equal(asJson(judge(copy, script, IN_PROJECT)), asJson(judge(policy, script, IN_PROJECT)));
      }
    }),
    100,
  );
});

test.run();
