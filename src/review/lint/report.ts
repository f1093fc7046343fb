// How the lint checks report, and how they name a rule without giving away a secret in it.

import { holdsCredential } from "../../base/credentials.ts";
import { shorten, showPattern, showSource } from "../../base/show.ts";
import type { Origin, PrefixRule } from "../../runtime/types.ts";

export type LintCode =
  | "never-decides"
  | "redundant"
  | "several-words"
  | "literal-star"
  | "allows-anything"
  | "saved-script"
  | "credential"
  | "hidden-restriction"
  | "undone-deny"
  | "missing-synonym";

export type Report = (origin: Origin, code: LintCode, message: string, help: string) => void;

/** With each alternative in turn beside the others' first, so that `--token` stands before its value. */
export function patternHoldsCredential(pattern: PrefixRule["pattern"]): boolean {
  const firsts = pattern.map((position) => (typeof position === "string" ? position : position[0]!));
  if (holdsCredential(firsts.join(" "))) return true;
  return pattern.some(
    (position, at) =>
      typeof position !== "string" &&
      position.some(
        (token, index) => index > 0 && holdsCredential(`${firsts[at - 1] ?? ""} ${token} ${firsts[at + 1] ?? ""}`),
      ),
  );
}

/** `words` are the rule's own, or a command made from them. */
export function named(rule: PrefixRule, words: PrefixRule["pattern"] = rule.pattern): string {
  return patternHoldsCredential(rule.pattern) ? "(words withheld)" : `\`${shorten(showPattern(words), 80)}\``;
}

export const placeOf = ({ source }: Origin): string => (source ? ` at ${showSource(source)}` : "");
