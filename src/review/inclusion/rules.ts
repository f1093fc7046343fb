// The command, path, host and env rules, cut into the parts that `diff` and `lint` hold against each other.
import type { Knowledge } from "../../judge/knowledge.ts";
import { patternsOf } from "../../judge/rules.ts";
import type { CommandRule, EnvRule, HostRule, PathRule, RuleSet } from "../../runtime/types.ts";
import type { Language, Use } from "./language.ts";
import type { Terms } from "./term-index.ts";

export type PatternRule = CommandRule | PathRule | HostRule | EnvRule;

export interface Claim<Part> {
  readonly rule: PatternRule;
  readonly pattern: string;
  readonly part: Part;
  readonly terms: Terms;
}

export function patternRulesOf({
  commandRules = [],
  pathRules = [],
  hostRules = [],
  envRules = [],
}: RuleSet): PatternRule[] {
  return [...commandRules, ...pathRules, ...hostRules, ...envRules];
}

export const useOfExceptions = ({ decision }: PatternRule): Use => (decision === "allow" ? "prompt" : "exception");

/** Nothing matches both the part and this exception of `owner`. */
export const liesApart = <Part>(exception: Part, owner: PatternRule, part: Part, language: Language<Part>): boolean =>
  owner.decision === "allow"
    ? language.isApart(part, "allow", exception)
    : language.isApart(exception, "exception", part);

/** The language's `partsOf`, which reads each pattern once. */
export function partsReader<Part>(language: Language<Part>): (pattern: string) => readonly Part[] {
  const known = new Map<string, readonly Part[]>();
  return (pattern) => {
    const parts = known.get(pattern) ?? language.partsOf(pattern);
    known.set(pattern, parts);
    return parts;
  };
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
