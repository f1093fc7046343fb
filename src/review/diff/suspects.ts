// Where the deep reading may answer more loosely under one policy than under another.
//
// `decide` does not tell: with `["export"]` allowed, a new `["export", "PATH=/tmp/x"]` changes no decision, and yet
// proves a script that was not proved before. So this does not look for changes; it shows that there is none. The deep
// reading only tightens with more restrictions, and only loosens with more allow rules or trusted paths. It therefore
// cannot loosen, given the same settings, if
//
//   1. each old restriction has a new one that stands in for it,
//   2. each new allow rule has an old one that stands in for it, or lies under a restriction, and
//   3. no path is newly trusted for a name that can be proved.
//
// Whatever is left over is a suspect. To stand in, a rule must spell the same tokens: unknown words are never folded.

import { Work } from "../../base/limits.ts";
import { trustedName } from "../../judge/allow-rules.ts";
import type { Condition } from "../../judge/condition.ts";
import { type Knowledge, knowledgeOf } from "../../judge/knowledge.ts";
import { bitOf } from "../../runtime/decisions.ts";
import { AS_WRITTEN } from "../../runtime/match/matcher.ts";
import { baseName, executableKey } from "../../runtime/match/paths.ts";
import { ruleSetOf } from "../../runtime/policy.ts";
import { programKey } from "../../runtime/table/table.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { Argv, HostExecutable, Policy, PrefixRule } from "../../runtime/types.ts";
import { isBuiltin, NO_OPS } from "../../script/builtins.ts";
import { type Cover, uncoveredCorner } from "../coverage.ts";
import { globIncludes } from "../inclusion/language.ts";
import { addTo } from "../spellings.ts";
import { argvIn } from "./samples.ts";
import { keyOfRule } from "./side.ts";

export interface Suspect {
  /** Commands that may show it, the likeliest first. */
  commands: Argv[];
  /** A restriction that the stricter policy alone has, an allow rule that the looser alone has, or a changed list. */
  cause: PrefixRule | HostExecutable;
  /** Which of the two policies declares the cause. */
  side: "stricter" | "looser";
}

interface Pair {
  stricter: Knowledge;
  looser: Knowledge;
  spend(units: number): void;
}

/** No restriction is held against these where they are the agent's own shell. */
const OUTERMOST_SHELL = /^(?:(?:ba|z)?sh|pwsh|powershell)(?:\.|$)/;
/** With one of these, a program that needs no rule is proved: `true`, `env true`, `timeout 1 true`, `sh -c true`. */
const SAMPLE_ARGUMENTS: readonly Argv[] = [[], ["true"], ["1", "true"], ["-c", "true"]];

/** A token that is not plain also matches the word that spells it, as `~` and `$HOME` do. */
const isPlain = (token: string): boolean => !/[$`~*?[(]|\\$/.test(token);
const isRestriction = (rule: PrefixRule): boolean => rule.decision !== "allow";

/** The rules that spell out a beginning of `argv`, and are as caseless as `rule`. */
function rulesSpelling(argv: Argv, rule: PrefixRule, { parts }: Knowledge, { spend }: Pair): PrefixRule[] {
  const { hits } = parts.matcher.find(argv, AS_WRITTEN);
  spend((1 + hits.length) * argv.length);
  return hits
    .map((hit) => hit.rule)
    .filter((other) => other.canonicalMatching || !rule.canonicalMatching)
    .filter(({ pattern }) => pattern.every((position, at) => alternativesOf(position).includes(argv[at]!)));
}

/** Whatever meets `narrow` meets `wide`. A further guess would have the command read in further ways. */
function implies(narrow: Condition, wide: Condition): boolean {
  const hasOption = ({ name, value, scope, depth }: Condition["options"][number]): boolean =>
    narrow.options.some(
      (other) =>
        other.name === name &&
        other.scope === scope &&
        other.depth === depth &&
        (other.value === value || (value === undefined && other.value !== "false")),
    );
  return (
    wide.operands.every(({ token }, at) => narrow.operands[at]?.token === token) &&
    wide.paths.every((path) => narrow.paths.includes(path)) &&
    wide.options.every(hasOption) &&
    (wide.detour ?? narrow.detour) === narrow.detour &&
    Object.entries(narrow.guesses.takesValue ?? {}).every(([name, guess]) => wide.guesses.takesValue?.[name] === guess)
  );
}

/** A shorter restriction finds all that a longer one does, unless the further tokens change how words are read. */
function findsAsMuch(length: number, [program = "", ...args]: Argv, knowledge: Knowledge): boolean {
  const conditionsOf = (tokens: Argv): readonly Condition[] =>
    knowledge.conditionsOf([programKey(program), ...tokens], false, new Work());
  const shorter = conditionsOf(args.slice(0, length - 1));
  return (
    args.slice(length - 1).every(isPlain) &&
    conditionsOf(args).every((narrow) => shorter.some((wide) => implies(narrow, wide)))
  );
}

function standInForRestriction(rule: PrefixRule, corner: Argv, pair: Pair): Cover | undefined {
  const [head, ...args] = corner as [string, ...string[]];
  // A restriction on a name holds at every path.
  const heads = isPlain(head) && programKey(baseName(head)) === programKey(head) ? [head, baseName(head)] : [head];
  const others = [...new Set(heads)]
    .flatMap((each) => rulesSpelling([each, ...args], rule, pair.looser, pair))
    .filter((other) => bitOf(other.decision) >= bitOf(rule.decision));
  const whole = others.find(({ pattern }) => pattern.length === 1 || pattern.length === corner.length);
  if (whole) return { pattern: whole.pattern };
  return others.some(({ pattern }) => findsAsMuch(pattern.length, corner, pair.looser))
    ? { pattern: [...corner] }
    : undefined;
}

function nameTrustedBy(knowledge: Knowledge, path: string): string | undefined {
  return trustedName(path, { shell: "bash", isWindows: false }, { knowledge, place: {} });
}

function standInForAllow(rule: PrefixRule, corner: Argv, pair: Pair): Cover | undefined {
  const [head, ...args] = corner as [string, ...string[]];
  const key = executableKey(programKey(head), "windows");
  const name = head[0] === "/" && !rule.canonicalMatching ? nameTrustedBy(pair.stricter, head) : undefined;
  const allowed = (name === undefined ? [head] : [head, name])
    .flatMap((each) => rulesSpelling([each, ...args], rule, pair.stricter, pair))
    .find((other) => !isRestriction(other) && (!isBuiltin(key) || other.pattern.length === corner.length));
  // An allow rule looks past git's harmless options, and a restriction need not if `[programs]` gives them a value.
  const canShadow =
    !OUTERMOST_SHELL.test(key) &&
    !pair.looser.parts.header.settings?.programs.some((program) => programKey(program.name) === key);
  const other = allowed ?? (canShadow ? rulesSpelling(corner, rule, pair.looser, pair).find(isRestriction) : undefined);
  return other && { pattern: other.pattern };
}

function* suspectRules(side: Suspect["side"], own: PrefixRule[], others: PrefixRule[], pair: Pair): Generator<Suspect> {
  const standIn = side === "stricter" ? standInForRestriction : standInForAllow;
  const settled = new Set(others.map(keyOfRule));
  for (const rule of own) {
    if (settled.size === settled.add(keyOfRule(rule)).size) continue;
    for (const head of alternativesOf(rule.pattern[0]!)) {
      const corner = uncoveredCorner([head, ...rule.pattern.slice(1)], (argv) => standIn(rule, argv, pair));
      if (corner) yield { commands: [corner], cause: rule, side };
    }
  }
}

/** At least one list, if any command rule may allow the program under one of its names. */
function argumentsAllowedByPatterns(key: string, { catalog, rulebook }: Knowledge): Argv[] {
  const rules = catalog.program(key).family.flatMap((name) => rulebook.commandsOn(name).allowing);
  const patterns = rules.flatMap(({ patterns }) => patterns.all());
  const own = patterns.filter(({ program }) => globIncludes(program, [key], true));
  return (own.length > 0 ? own : patterns).slice(0, 8).map((pattern) => argvIn(pattern).slice(1));
}

function* suspectPaths(allowRules: readonly PrefixRule[], { stricter, looser, spend }: Pair): Generator<Suspect> {
  const [old, current] = [stricter.parts.matcher.executables, looser.parts.matcher.executables];
  const byProgram = new Map<string, Argv[]>();
  for (const { pattern } of old.size + current.size > 0 ? allowRules : []) {
    const args = pattern.slice(1).map((position) => alternativesOf(position)[0]!);
    for (const head of alternativesOf(pattern[0]!)) addTo(byProgram, programKey(head), args);
  }
  for (const name of new Set([...old.keys(), ...current.keys()])) {
    const key = programKey(name);
    const needsNoRule =
      NO_OPS.has(key) ||
      OUTERMOST_SHELL.test(key) ||
      looser.catalog.program(key).syntax.entry.transparent !== undefined;
    const tails = [
      ...(byProgram.get(key)?.slice(0, 8) ?? []),
      ...argumentsAllowedByPatterns(key, looser),
      ...(needsNoRule ? SAMPLE_ARGUMENTS : []),
    ];
    const declared = current.get(name);
    spend(1 + (declared?.paths.length ?? 0));
    // Without a list, the name is trusted in the system's folders.
    const gained = declared
      ? declared.paths.filter((path) => nameTrustedBy(stricter, path) === undefined)
      : [`/usr/bin/${name}`];
    for (const path of tails.length > 0 ? gained : []) {
      const commands = tails.map((args) => [path, ...args]);
      yield { commands, cause: declared ?? old.get(name)!, side: declared ? "looser" : "stricter" };
    }
  }
}

/** None, if `judge` is nowhere looser under `looser`. Changes of settings and hosts are not looked at. */
export function* suspectsOf(stricter: Policy, looser: Policy, spend: Pair["spend"]): Generator<Suspect> {
  const pair = { stricter: knowledgeOf(stricter), looser: knowledgeOf(looser), spend };
  const [old, current] = [ruleSetOf(pair.stricter.parts).prefixRules, ruleSetOf(pair.looser.parts).prefixRules];
  const allowRulesOf = (rules: PrefixRule[]): PrefixRule[] => rules.filter((rule) => !isRestriction(rule));
  yield* suspectRules("stricter", old.filter(isRestriction), current.filter(isRestriction), pair);
  yield* suspectRules("looser", allowRulesOf(current), allowRulesOf(old), pair);
  yield* suspectPaths(allowRulesOf(current), pair);
}
