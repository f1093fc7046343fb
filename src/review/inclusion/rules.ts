// The command, path, host and env rules, cut into the parts that `diff` and `lint` hold against each other.
import type { Knowledge } from "../../judge/knowledge.ts";
import { patternsOf } from "../../judge/rules.ts";
import type { CommandRule, EnvRule, HostRule, PathRule, RuleSet } from "../../runtime/types.ts";
import type { Language } from "./language.ts";
import type { Terms } from "./term-index.ts";

export type PatternRule = CommandRule | PathRule | HostRule | EnvRule;

export interface Claim<Part> {
  readonly rule: PatternRule;
  readonly pattern: string;
  readonly part: Part;
  readonly terms: Terms;
}

export const claimsOf = <Part>(rule: PatternRule, language: Language<Part>): Claim<Part>[] =>
  patternsOf(rule).flatMap((pattern) =>
    language.partsOf(pattern).map((part) => ({ rule, pattern, part, terms: language.termsOf(part) })),
  );

export const accessOf = (rule: PatternRule): readonly string[] => ("access" in rule ? rule.access : ["run"]);

/** A restriction on writing also catches a delete. */
export const holdsFor = (rule: PatternRule, access: string): boolean =>
  accessOf(rule).includes(access) ||
  (access === "delete" && rule.decision !== "allow" && accessOf(rule).includes("write"));

/** The prefix restrictions whose words mean the same in a pattern. */
export function asCommandRules({ prefixRules }: RuleSet): CommandRule[] {
  return prefixRules.flatMap(({ pattern, decision, source, justification }) => {
    const isPlain = pattern.every(
      (token, at) => typeof token === "string" && (at > 0 ? /^[\w-]+$/ : /^\w[\w-]*$/).test(token),
    );
    return isPlain && (decision === "prompt" || decision === "forbidden")
      ? { patterns: [pattern.join(" ")], decision, ...(source && { source }), ...(justification && { justification }) }
      : [];
  });
}

/** The network rules that no later rule undoes. */
export function asHostRules({ networkRules }: RuleSet, { rulebook }: Knowledge): HostRule[] {
  return networkRules.flatMap(({ host, ...rule }) => {
    const isInForce = /^[a-z][a-z\d.-]*[a-z]$/.test(host) && rulebook.networkRuleOn(host)?.decision === rule.decision;
    return isInForce ? { ...rule, hosts: [host] } : [];
  });
}
