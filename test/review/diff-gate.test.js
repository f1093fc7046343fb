// `diff --fail-on looser` guards what the hook answers, and not only `decide`.
import fc from "fast-check";
import { judge } from "rulesc/judge";
import { createPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { EXAMPLE_PLACE } from "../../src/judge/examples.ts";
import { compare, loosens } from "../../src/review/diff/diff.ts";
import { compareScripts } from "../../src/review/diff/scripts.ts";
import { reportedSettings } from "../../src/review/diff/setting-scripts.ts";
import { EMPTY } from "../support/generators.js";
import { holds, PLACE, rulesc, scratch } from "../support/helpers.js";

const pick = fc.constantFrom;
const ANSWERS = ["allow", undefined, "prompt", "prompt-user", "forbidden"];
const WORDS = ["a", "a", "A", "-m", "-c", "--env", "true", "~", "PATH=x"];
const FOLDERS = ["/usr/bin/", "/tmp/x/", "/repo/"];

function passesGate(before, after) {
  const [exact, deep] = [compare(before, after), compareScripts(before, after)];
  for (const { script, isCertain, ...change } of deep.scripts.filter((each) => each.isCertain)) {
    assert.equal(
      [change.before, change.after],
      [before, after].map((policy) => judge(policy, script, EXAMPLE_PLACE).decision),
    );
    assert.is(loosens(change), change.loosens);
  }
  const changes = [...deep.scripts, ...reportedSettings(before, after)];
  return exact.complete && deep.complete && !exact.commands.some(loosens) && !changes.some((each) => each.loosens);
}

/** All about one program, so that the rules bear on each other. */
function partsFor(name) {
  const head = pick(name, name, name, name.toUpperCase(), ...FOLDERS.map((folder) => folder + name));
  const position = fc.oneof(pick(...WORDS), fc.array(pick(...WORDS), { minLength: 1, maxLength: 2 }));
  const rule = fc.record({
    pattern: fc.tuple(head, fc.array(position, { maxLength: 2 })).map(([first, rest]) => [first, ...rest]),
    decision: pick("allow", "allow", "allow", "prompt", "forbidden"),
    canonicalMatching: pick(false, false, false, true),
  });
  const lists = fc.array(
    fc.subarray(FOLDERS).map((folders) => ({ name, paths: folders.map((folder) => folder + name) })),
    { maxLength: 1 },
  );
  const settings = fc.record({
    wrappers: fc.subarray([[name, "a"]]),
    harmlessEnv: fc.subarray(["v"]),
    publicEnv: pick(undefined, [], ["X"]),
    programs: fc.shuffledSubarray([true, false].map((bundles) => ({ name, valueOptions: ["-m"], bundles }))),
  });
  const rules = fc.record({
    prefixRules: fc.array(rule, { minLength: 1, maxLength: 3 }),
    hostExecutables: lists,
    settings: fc.option(settings, { nil: undefined, freq: 2 }),
  });
  return { rule, lists, settings, rules };
}

const shortened = (rule) => ({ ...rule, pattern: rule.pattern.slice(0, Math.max(2, rule.pattern.length - 1)) });
const withRules = (rules, ...added) => ({ ...rules, prefixRules: [...rules.prefixRules, ...added] });

/** Changes that `decide` often cannot see: a rule under another, at another path, or with another list. */
function pairsFor(name) {
  const { rule, lists, settings, rules } = partsFor(name);
  const variantOf = ({ pattern: [head, ...rest], ...fields }) =>
    fc
      .tuple(
        pick(head, head, ...FOLDERS.map((folder) => folder + name)),
        fc.array(pick(...WORDS), { maxLength: 2 }),
        rule,
      )
      .chain(([first, more, { decision }]) =>
        pick(fields.decision, decision).map((chosen) => ({
          ...fields,
          pattern: [first, ...rest, ...more],
          decision: chosen,
        })),
      );
  const changed = (base) =>
    fc.oneof(
      { weight: 3, arbitrary: variantOf(base.prefixRules[0]).map((added) => withRules(base, added)) },
      rule.map((added) => withRules(base, added)),
      fc.constant({ ...base, prefixRules: base.prefixRules.map(shortened) }),
      lists.map((hostExecutables) => ({ ...base, hostExecutables })),
      settings.map((others) => ({
        ...base,
        settings: { ...others, programs: base.settings?.programs.toReversed() ?? [] },
      })),
    );
  return rules.chain((base) => changed(base).chain((other) => pick([base, other], [other, base])));
}

/** The rules' own commands, respelled. */
function* callsFor(name, rules) {
  const tails = [
    [],
    ["true"],
    ["-c", "true"],
    ...rules.map(({ pattern }) => pattern.slice(1).map((each) => [each].flat().at(-1))),
  ];
  for (const program of [name, name.toUpperCase(), `./${name}`, ...FOLDERS.map((folder) => folder + name)]) {
    for (const tail of new Map(tails.map((each) => [each.join(" "), each])).values()) {
      const line = [program, ...tail].join(" ");
      yield [[program, ...tail], PLACE];
      yield [line.toUpperCase(), { shell: "powershell" }];
      for (const rest of [
        tail.join(" "),
        tail.toReversed().join(" "),
        tail.join(""),
        `--env -C ${tail.join(" ")}`,
        '"a$X"',
      ])
        yield [`${program} ${rest}`, {}];
      yield [`v=$X; ${line}`, PLACE];
    }
  }
}

const NAMES = pick("git", "aws", "terraform", "export", "printf", "true", "bash", "env");
const policiesOf = (pair) => pair.map((rules) => createPolicy({ ...EMPTY, ...rules }));

test("if the gate passes, judge is nowhere looser", () => {
  let passed = 0;
  const cases = NAMES.chain((name) => pairsFor(name).map((pair) => [name, pair]));
  const property = fc.property(cases, ([name, pair]) => {
    const [before, after] = policiesOf(pair);
    if (!passesGate(before, after)) return;
    passed++;
    for (const call of callsFor(
      name,
      pair.flatMap((rules) => rules.prefixRules),
    )) {
      const [old, current] = [judge(before, ...call).decision, judge(after, ...call).decision];
      if (ANSWERS.indexOf(current) < ANSWERS.indexOf(old)) assert.unreachable(`${call[0]}: ${old} to ${current}`);
    }
  });
  holds(property, 600);
  assert.ok(passed > 200, "too few changes passed the gate to test it");
});

test("a new restriction, or a new order, is no loosening in the deep reading", () => {
  const cases = NAMES.map(partsFor).chain(({ rules, rule }) => fc.tuple(rules, rule));
  const property = fc.property(cases, ([rules, rule]) => {
    const reordered = { ...rules, prefixRules: rules.prefixRules.toReversed() };
    const { scripts } = compareScripts(...policiesOf([rules, withRules(reordered, { ...rule, decision: "prompt" })]));
    assert.equal(
      scripts.filter((change) => change.loosens),
      [],
    );
  });
  holds(property, 300);
});

const gate = (old, current, flags = "--fail-on looser") =>
  rulesc(scratch({ "old.rules": old, "new.rules": current }), `diff old.rules new.rules ${flags}`);
const adding = (old, added) => [old, `${old}\n${added}`];

test("the command fails on what only the hook would see, and shows a script", () => {
  const changes = {
    "no opinion -> allow  /tmp/x/git status": adding(
      'prefix_rule(["git", "status"])',
      'host_executable("git", ["/tmp/x/git"])',
    ),
    "no opinion -> allow  export 'PATH=/tmp/x'": adding(
      'prefix_rule(["export"])',
      'prefix_rule(["export", "PATH=/tmp/x"])',
    ),
    "no opinion -> allow  /tmp/x/ls": adding('prefix_rule(["ls"])', 'prefix_rule(["/tmp/x/ls"])'),
    "no opinion -> allow  /tmp/sh -c true": adding("", 'host_executable("sh", ["/tmp/sh"])'),
    "may be looser  aws -m a": ['prefix_rule(["aws", "-m", "a"], "prompt")', 'prefix_rule(["aws", "-m"], "prompt")'],
  };
  for (const [line, pair] of Object.entries(changes)) {
    const { status, stdout } = gate(...pair);
    assert.is(status, 1, line);
    assert.match(stdout, `Looser\n  ${line}\n`);
  }
  const [old, current] = changes["no opinion -> allow  export 'PATH=/tmp/x'"];
  assert.equal([gate(current, old).status, gate(current, old, "--fail-on any").status], [0, 1]);
  assert.equal(JSON.parse(gate(old, current, "--json").stdout).scripts, [
    {
      script: "export 'PATH=/tmp/x'",
      before: null,
      after: "allow",
      isCertain: true,
      loosens: true,
      rulesBefore: [],
      rulesAfter: [{ pattern: ["export", "PATH=/tmp/x"], source: { file: "new.rules", line: 2 } }],
    },
  ]);
});

test("the command passes ordinary tightening and tidying", () => {
  for (const pair of [
    adding('prefix_rule(["git"])', 'host_executable("git", ["/usr/bin/git"])'),
    adding('prefix_rule(["git"])', 'prefix_rule([["git", "/usr/bin/git"], "status"])'),
    adding('prefix_rule(["git", "push"], "prompt")', 'prefix_rule(["git", "push", "origin"])'),
    [
      'prefix_rule(["git", "push", ["-f", "--force"], "origin"], "prompt")',
      'prefix_rule(["git", "push"], "forbidden")',
    ],
    [
      'prefix_rule([["a", "b"], "x"], "prompt")',
      'prefix_rule(["a", "x"], "prompt")\nprefix_rule(["b", ["x", "y"]], "prompt")',
    ],
  ])
    assert.is(gate(...pair).status, 0, pair[1]);
});

test.run();
