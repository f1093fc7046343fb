// The findings, effects and gaps of an assessment as plain data, each with its place in the script.
import { limitMetBy, Work } from "../base/limits.ts";
import { type Command, effectsOf } from "../invocation/command.ts";
import { type Effect, effectsOfRedirections, showPathOf } from "../invocation/effects.ts";
import { isKnownPath } from "../script/paths.ts";
import type { Span } from "../script/step.ts";
import { type Assessment, decisionOf } from "./assess.ts";
import type { Gap } from "./gaps.ts";
import { reasonOf, ruleFor, sentenceFor } from "./reasons.ts";
import { type Cited, idOf, isPrefixRule, kindOf, patternOf } from "./rules.ts";
import type { JudgedEffect, JudgedFinding, JudgedGap, RuleMatch } from "./types.ts";

const MOST_DETAILS = 1000;

/** A copy, so that the caller cannot change the policy through it. */
export function matchOf(cited: Cited): RuleMatch {
  const { rule } = cited;
  const { decision, justification, source } = rule;
  const match: RuleMatch = isPrefixRule(rule)
    ? { pattern: rule.pattern.map((position) => (typeof position === "string" ? position : [...position])), decision }
    : { kind: kindOf(rule), pattern: [patternOf(cited)], decision };
  if (justification !== undefined) match.justification = justification;
  if (idOf(rule) !== undefined) match.id = idOf(rule);
  if (source) match.source = { ...source };
  return match;
}

export const distinct = <T>(items: readonly T[], keyOf: (item: T) => unknown = (item) => item): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(keyOf(item)), item])).values(),
];

export function judgedEffectOf(effect: Effect, { start, end }: Span): JudgedEffect {
  if ("path" in effect) {
    const isKnown = isKnownPath(effect.path) && effect.name === undefined;
    return { kind: effect.kind, path: showPathOf(effect, "/", undefined), isTree: effect.isTree, isKnown, start, end };
  }
  if ("text" in effect) return { kind: effect.kind, text: effect.text, start, end };
  if (!("name" in effect)) return { kind: effect.kind, start, end };
  const { kind, name } = effect;
  const scheme = "scheme" in effect ? effect.scheme : undefined;
  return { kind, ...(name !== undefined && { name }), ...(scheme !== undefined && { scheme }), start, end };
}

/** Gives the effects of one command after another, for as long as one budget lasts. */
export function effectReader(): (command: Command) => Effect[] {
  const work = new Work();
  return (command) => {
    let effects: Effect[] = [{ kind: "unknown" }];
    limitMetBy(() => {
      work.spend(40 * command.words.length * command.step.folders.length);
      effects = effectsOf(command, work);
    });
    return effects;
  };
}

/** Those that belong to no simple command. */
export function otherEffectsOf({ reading }: Assessment): { effect: Effect; span: Span }[] {
  return [
    ...reading.bareSteps
      .slice(0, MOST_DETAILS)
      .flatMap((span) => effectsOfRedirections(span).map((effect) => ({ effect, span }))),
    ...reading.variables.slice(0, MOST_DETAILS).map(({ use: { access, name }, span }) => ({
      effect: { kind: access === "set" ? "set" : "variable", name } satisfies Effect,
      span,
    })),
  ];
}

export function judgedEffectsOf(assessment: Assessment): JudgedEffect[] {
  const read = effectReader();
  const all = [
    ...assessment.commands
      .slice(0, MOST_DETAILS)
      .flatMap(({ command }) => (command ? read(command).map((effect) => judgedEffectOf(effect, command.step)) : [])),
    ...otherEffectsOf(assessment).map(({ effect, span }) => judgedEffectOf(effect, span)),
  ];
  return distinct(all)
    .sort((left, right) => left.start - right.start)
    .slice(0, MOST_DETAILS);
}

export function judgedFindingsOf({ findings, deciding, place }: Assessment): JudgedFinding[] {
  const kept = findings.filter((each, at) => at < MOST_DETAILS - 1 || each === deciding);
  return distinct(
    kept.map((placed) => {
      const { finding, span } = placed;
      const { rule, pattern, doubt, effect } = finding;
      return {
        decision: decisionOf(finding),
        reason: reasonOf(placed, place),
        ...(rule && { rule: matchOf({ rule, pattern }) }),
        ...(doubt !== undefined && { doubt }),
        ...(effect && { effect: judgedEffectOf(effect, span) }),
        start: span.start,
        end: span.end,
      };
    }),
  );
}

/** Of a command that a restriction caught, it says little that no allow rule covers it. */
export function tellingGapsOf({ gaps, deciding, commands }: Assessment): Gap[] {
  if (!deciding || gaps.length === 0) return gaps;
  const caught = new Set<Command | undefined>();
  for (const { findings, command } of commands) if (findings.length > 0) caught.add(command);
  return gaps.filter(({ command }) => !command || !caught.has(command));
}

export function judgedGapsOf(assessment: Assessment): JudgedGap[] {
  const { place } = assessment;
  return distinct(
    tellingGapsOf(assessment)
      .slice(0, MOST_DETAILS)
      .map((gap) => {
        const needs = ruleFor(gap, place);
        const { start, end } = gap.span;
        return { code: gap.code, reason: sentenceFor(gap, place), ...(needs !== undefined && { needs }), start, end };
      }),
  );
}
