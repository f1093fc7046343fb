// The kinds of rule that the judge applies, and how each is named.
import { printable } from "../base/printable.ts";
import { shorten, showPattern, showSource } from "../base/show.ts";
import type { CommandRule, EnvRule, HostRule, NetworkRule, PathRule, PrefixRule } from "../runtime/types.ts";
import type { RuleKind } from "./types.ts";

export type Rule = PrefixRule | NetworkRule | CommandRule | PathRule | HostRule | EnvRule;

/** A rule that counts, with the one of its patterns that does. */
export interface Cited {
  readonly rule: Rule;
  readonly pattern?: string | undefined;
}

export const isPrefixRule = (rule: Rule): rule is PrefixRule => "pattern" in rule;
export const idOf = (rule: Rule): string | undefined => ("id" in rule ? rule.id : undefined);

export function kindOf(rule: Rule): RuleKind {
  if (isPrefixRule(rule)) return "prefix_rule";
  if ("patterns" in rule) return "command_rule";
  if ("paths" in rule) return "path_rule";
  return "names" in rule ? "env_rule" : "hosts" in rule ? "host_rule" : "network_rule";
}

/** Of a prefix rule, its one pattern as it is shown. */
export function patternsOf(rule: Rule): readonly string[] {
  if (isPrefixRule(rule)) return [showPattern(rule.pattern)];
  if ("patterns" in rule) return rule.patterns;
  if ("paths" in rule) return rule.paths;
  return "names" in rule ? rule.names : "hosts" in rule ? rule.hosts : [rule.host];
}

export const patternOf = ({ rule, pattern }: Cited): string => pattern ?? patternsOf(rule)[0] ?? "";

/** Safe to print. */
export function nameOfRule(cited: Cited): string {
  const { rule } = cited;
  const notes = [printable(shorten(idOf(rule) ?? "")), showSource(rule.source)].filter(Boolean).join(", ");
  const noun = "host" in rule ? "network rule" : "rule";
  return `the ${noun} \`${shorten(printable(patternOf(cited)))}\`${notes && ` (${notes})`}`;
}
