import type { ProgramSet } from "../codex/classify/types.ts";
import { DECISIONS } from "../runtime/decisions.ts";
import { RULESC_LISTS } from "../runtime/table/table.ts";
import { alternativesOf } from "../runtime/text.ts";
import type { RuleSet } from "../runtime/types.ts";
import { plural, showCount } from "./terminal.ts";

/** Prefix rules are counted as Codex counts them: one for each alternative of the first word. */
export function summarize(rules: RuleSet): string {
  const { prefixRules, networkRules, hostExecutables } = rules;
  const counts = new Map(DECISIONS.map((decision) => [decision, 0]));
  for (const { decision, pattern } of prefixRules)
    counts.set(decision, counts.get(decision)! + alternativesOf(pattern[0]!).length);
  for (const list of RULESC_LISTS)
    for (const { decision } of rules[list] ?? []) counts.set(decision, counts.get(decision)! + 1);
  const used = [...counts].filter(([, count]) => count > 0);
  const total = used.reduce((sum, [, count]) => sum + count, 0);
  const parts = [
    plural(total, "rule") +
      (total > 0 ? ` (${used.map(([decision, count]) => `${showCount(count)} ${decision}`).join(", ")})` : ""),
  ];
  if (networkRules.length > 0) parts.push(plural(networkRules.length, "network rule"));
  if (hostExecutables.length > 0) parts.push(plural(hostExecutables.length, "host executable"));
  return parts.join(", ");
}

export function summarizePrograms({ specs, substrings, patterns }: ProgramSet): string {
  const programs = new Set(specs.map((spec) => spec.program)).size;
  const parts = [`${plural(specs.length, "spec")} for ${plural(programs, "program")}`];
  if (patterns.length > 0) parts.push(plural(patterns.length, "program pattern"));
  if (substrings.length > 0) parts.push(plural(substrings.length, "forbidden substring"));
  return parts.join(", ");
}
