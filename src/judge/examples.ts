// Whether a script matches the one rule of a policy, as an example says that it does or does not.
import { Work } from "../base/limits.ts";
import type { Effect } from "../invocation/effects.ts";
import type { Policy } from "../runtime/types.ts";
import { type Assessment, assess } from "./assess.ts";
import { effectReader, otherEffectsOf } from "./details.ts";
import { allowanceOfHost, allowsVariable } from "./effects/names.ts";
import { coverOf } from "./effects/path-rules.ts";
import { Site } from "./effects/site.ts";
import { knowledgeOf } from "./knowledge.ts";
import { phraseFor, reasonFor, sentenceFor } from "./reasons.ts";
import { kindOf, type Rule } from "./rules.ts";

/** The same on every machine. */
export const EXAMPLE_PLACE = { cwd: "/home/user/project", home: "/home/user" };

function effectsIn(assessment: Assessment): Effect[] {
  const read = effectReader();
  return [
    ...assessment.commands.flatMap(({ command }) => (command ? read(command) : [])),
    ...otherEffectsOf(assessment).map(({ effect }) => effect),
  ];
}

function isAllowed(effect: Effect, policy: Policy): boolean {
  const { rulebook } = knowledgeOf(policy);
  const work = new Work();
  if (effect.kind === "host") return allowanceOfHost(effect.name, rulebook, work) !== undefined;
  if (effect.kind === "variable" || effect.kind === "set")
    return allowsVariable({ access: effect.kind === "set" ? "set" : "read", name: effect.name }, rulebook);
  if (!("path" in effect)) return false;
  const site = new Site(EXAMPLE_PLACE, false, work);
  const target = { ...effect, path: site.absolute(effect.path) };
  return rulebook.paths.allowing.some(
    (parsed) =>
      parsed.rule.access.includes(effect.kind === "list" ? "read" : effect.kind) && coverOf(target, parsed, site),
  );
}

/**
 * A restriction matches if it is found, if only as a doubt. An allow for a path, host or variable matches if it covers an
 * effect. One for a command matches if it allows the script; a `match` example need not have its paths and hosts allowed.
 */
export function holdsFor(
  policy: Policy,
  rule: Rule,
  script: string,
  shouldMatch: boolean,
): { isMet: boolean; why: string | undefined } {
  const assessment = assess(policy, script, EXAMPLE_PLACE);
  const { fault, findings, gaps, place } = assessment;
  if (fault !== undefined) return { isMet: false, why: fault };
  if (kindOf(rule) === "command_rule" && rule.decision === "allow") {
    const [gap] = shouldMatch ? gaps.filter(({ code }) => code !== "path" && code !== "host") : gaps;
    return { isMet: (gap === undefined) === shouldMatch, why: gap && sentenceFor(gap, place) };
  }
  const matches =
    rule.decision === "allow"
      ? effectsIn(assessment).some((effect) => isAllowed(effect, policy))
      : findings.some(({ finding }) => finding.rule);
  if (matches) return { isMet: shouldMatch, why: rule.decision === "allow" ? undefined : reasonFor(assessment) };
  if (!shouldMatch || kindOf(rule) === "command_rule") return { isMet: !shouldMatch, why: undefined };
  const phrases = new Set(effectsIn(assessment).map((effect) => phraseFor(effect, place)));
  const deeds = [...phrases].slice(0, 5).join("; ") || "has no effect";
  return {
    isMet: false,
    why: `in the project ${EXAMPLE_PLACE.cwd}, with the home folder ${EXAMPLE_PLACE.home}, it ${deeds}`,
  };
}
