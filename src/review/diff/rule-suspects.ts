// The command, path, host and env rules under which the judge may be looser in one policy than in another.
import { remembered } from "../../base/remembered.ts";
import { HARMLESS_ENV, type Knowledge, knowledgeOf } from "../../judge/knowledge.ts";
import { type Cited, patternsOf } from "../../judge/rules.ts";
import { ruleSetOf } from "../../runtime/policy.ts";
import type { Policy, RuleSet } from "../../runtime/types.ts";
import { Commands } from "../inclusion/commands.ts";
import type { Language } from "../inclusion/language.ts";
import { HOSTS, VARIABLES } from "../inclusion/names.ts";
import { PATHS } from "../inclusion/paths.ts";
import { accessOf, asCommandRules, asHostRules, type PatternRule, patternRulesOf } from "../inclusion/rules.ts";
import { allowedCommands, commandSamples, hostSamples, pathSamples, type Sampler, variableSamples } from "./samples.ts";
import { StandIns, type Uncovered } from "./stand-ins.ts";

export interface RuleSuspect {
  readonly cause: Cited;
  /** Which of the two policies declares the cause. */
  readonly side: "stricter" | "looser";
  /** Scripts that may show it, the likeliest first. */
  readonly scripts: Iterable<string>;
}

interface Kind<Part> {
  readonly list: "commandRules" | "pathRules" | "hostRules" | "envRules";
  readonly language: Language<Part>;
  readonly samples: Sampler<Part>;
  /** What else in a policy does the work of such rules. */
  others(rules: RuleSet, knowledge: Knowledge): PatternRule[];
}

interface Declared {
  readonly rules: RuleSet;
  readonly knowledge: Knowledge;
}

/** It holds in every policy. */
const READ_IN_PROJECT: PatternRule = { paths: ["./**"], access: ["read"], decision: "allow" };

/** What a rule says, without why and where. */
const keyOf = remembered((rule: PatternRule): string =>
  JSON.stringify([
    rule.decision,
    patternsOf(rule),
    rule.unless,
    accessOf(rule),
    "text" in rule && rule.text,
    "by" in rule && rule.by,
  ]),
);

const isAllow = ({ decision }: PatternRule): boolean => decision === "allow";

/** A tree with a name filter can be proved by several patterns of one rule together, and not by those of several rules. */
const provesJointly = (rule: PatternRule): boolean =>
  isAllow(rule) && "paths" in rule && rule.paths.some((pattern) => /\*\*./.test(pattern));

const allowsOfVariables = ({ settings }: RuleSet): PatternRule[] => [
  { names: [...HARMLESS_ENV, ...(settings?.harmlessEnv ?? [])], access: ["set"], decision: "allow" },
  { names: settings?.publicEnv ?? ["*"], access: ["read"], decision: "allow" },
];

/** A pack's rule can have dozens of patterns, and its id says more than a script for each. */
const isWholeOfPack = (rule: PatternRule, others: readonly PatternRule[]): boolean =>
  rule.id !== undefined && rule.lintIgnore?.includes("*") === true && !others.some(({ id }) => id === rule.id);

/** The patterns of a rule that are not stood in for, each with what is left of it. */
function* leftOf<Part>(
  rule: PatternRule,
  standIns: StandIns<Part>,
  language: Language<Part>,
): Generator<[pattern: string, left: Uncovered<Part>[]]> {
  const used = new Set<PatternRule>();
  let isCovered = true;
  for (const pattern of patternsOf(rule)) {
    const left = [...standIns.uncoveredIn(rule, pattern, used)];
    isCovered &&= left.length === 0;
    if (left.length > 0) yield [pattern, left];
  }
  const [first = ""] = patternsOf(rule);
  if (isCovered && used.size > 1 && provesJointly(rule))
    yield [first, language.partsOf(first).map((part) => ({ part, access: "read", near: [] }))];
}

function* suspectsOfKind<Part>(
  { list, language, samples, others }: Kind<Part>,
  stricter: Declared,
  looser: Declared,
): Generator<RuleSuspect> {
  const old: PatternRule[] = stricter.rules[list] ?? [];
  const current: PatternRule[] = looser.rules[list] ?? [];
  const allowed = (): string[] => allowedCommands(looser.rules.commandRules ?? []);
  const restrictions = (): PatternRule[] =>
    [...current, ...others(looser.rules, looser.knowledge)].filter((rule) => !isAllow(rule));
  const allows = (): PatternRule[] => [...old, ...others(stricter.rules, stricter.knowledge)].filter(isAllow);
  const sides = [
    { side: "stricter", own: old.filter((rule) => !isAllow(rule)), theirs: current, candidates: restrictions },
    { side: "looser", own: current.filter(isAllow), theirs: old, candidates: () => [...allows(), ...restrictions()] },
  ] as const;
  for (const { side, own, theirs, candidates } of sides) {
    const settled = new Set(theirs.map(keyOf));
    let standIns: StandIns<Part> | undefined;
    for (const rule of own) {
      if (settled.size === settled.add(keyOf(rule)).size) continue;
      standIns ??= new StandIns(candidates(), language, new Commands(stricter.knowledge));
      for (const [pattern, left] of leftOf(rule, standIns, language)) {
        yield { cause: { rule, pattern }, side, scripts: inTurns(left.map((each) => samples(each, rule, allowed))) };
        if (isWholeOfPack(rule, theirs)) break;
      }
    }
  }
}

/** The first of each, then the second of each, and so on. */
function* inTurns(lists: readonly Iterable<string>[]): Generator<string> {
  const queue = lists.map((list) => list[Symbol.iterator]());
  // The loop also meets the lists that it adds again.
  for (const list of queue) {
    const { done, value } = list.next();
    if (done) continue;
    yield value;
    queue.push(list);
  }
}

/** None, if these rules make `judge` nowhere looser under `looser`. */
export function* ruleSuspectsOf(stricter: Policy, looser: Policy): Generator<RuleSuspect> {
  const [old, current] = [stricter, looser]
    .map(knowledgeOf)
    .map((knowledge) => ({ knowledge, rules: ruleSetOf(knowledge.parts) })) as [Declared, Declared];
  const commands = new Commands(old.knowledge);
  yield* suspectsOfKind(
    { list: "commandRules", language: commands, samples: commandSamples, others: asCommandRules },
    old,
    current,
  );
  yield* suspectsOfKind(
    { list: "pathRules", language: PATHS, samples: pathSamples, others: () => [READ_IN_PROJECT] },
    old,
    current,
  );
  yield* suspectsOfKind(
    { list: "hostRules", language: HOSTS, samples: hostSamples, others: asHostRules },
    old,
    current,
  );
  yield* suspectsOfKind(
    { list: "envRules", language: VARIABLES, samples: variableSamples, others: allowsOfVariables },
    old,
    current,
  );

  // The first allow of any of these kinds lets redirections be proved.
  const first = patternRulesOf(current.rules).find(isAllow);
  if (first && !old.knowledge.rulebook.allows)
    yield { cause: { rule: first }, side: "looser", scripts: ["true < a", "true < zq"] };
}
