// An assessment in words, for a person or a model. Each sentence is one line that is safe to print.
import { printable } from "../base/printable.ts";
import { quoted, shorten, showPattern, showSource } from "../base/show.ts";
import type { PrefixRule } from "../runtime/types.ts";
import type { Assessment } from "./assess.ts";
import { type Gap, textOfCommand } from "./proof.ts";

const VERDICTS = {
  allow: "is allowed",
  prompt: "needs approval",
  "prompt-user": "needs a person's approval",
  forbidden: "is forbidden",
};

export function nameOfRule({ pattern, source }: PrefixRule): string {
  return `the rule \`${shorten(showPattern(pattern))}\`${source ? ` (${showSource(source)})` : ""}`;
}

export function sentenceFor(gap: Gap): string {
  return typeof gap === "string" ? gap : `no allow rule covers ${quoted(textOfCommand(gap))}`;
}

export function reasonFor({ deciding, fault, gaps }: Assessment): string | undefined {
  if (!deciding || (fault !== undefined && deciding.finding.doubt !== undefined))
    return fault ?? (gaps[0] && sentenceFor(gaps[0]));
  const { rule, doubt } = deciding.finding;
  if (!rule) return `${doubt}, so it may start something that is restricted`;
  const subject = quoted(textOfCommand(deciding.command));
  const justification = rule.justification === undefined ? "" : `: ${printable(rule.justification)}`;
  if (doubt === undefined) return `${subject} ${VERDICTS[rule.decision]} by ${nameOfRule(rule)}${justification}`;
  return `${doubt}, so ${subject} may be what ${VERDICTS[rule.decision]} by ${nameOfRule(rule)}${justification}`;
}
