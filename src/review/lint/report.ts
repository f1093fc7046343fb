// How the lint checks report, and how they name a rule without giving away a secret in it.

import { holdsCredential } from "../../base/credentials.ts";
import { quoted, shorten, showPattern, showSource } from "../../base/show.ts";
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
  | "missing-synonym"
  | "dead-exception"
  | "exception-covers-rule"
  | "overruled-read"
  | "flat-list"
  | "late-flag"
  | "narrow-flags"
  | "shell-syntax"
  | "lookalike";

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

/** A pattern of a `.rulesc` rule, or a command made from one. */
export const shown = (text: string): string => (holdsCredential(text) ? "(words withheld)" : quoted(text));

export function reportCredential(rule: Origin, report: Report): void {
  const help = "remove it, and replace the credential: rule files are shared, and shown to the model";
  report(rule, "credential", "this rule holds what looks like a credential", help);
}

/** Whether all these codes are silenced, or every code if none is given. A pack's rule, as shipped, silences `*`. */
export const isIgnored = ({ lintIgnore }: Origin, ...codes: LintCode[]): boolean =>
  lintIgnore !== undefined &&
  (lintIgnore.includes("*") || (codes.length > 0 && codes.every((code) => lintIgnore.includes(code))));

const MOST_COMBINATIONS = 64;

/** The first few commands that a pattern spells. */
export function combinationsOf(pattern: readonly (string | readonly string[])[]): string[][] {
  let all: string[][] = [[]];
  for (const position of pattern) {
    const tokens = typeof position === "string" ? [position] : position;
    const [only] = tokens;
    if (only !== undefined && tokens.length === 1) for (const words of all) words.push(only);
    else
      all = all
        .flatMap((words) => tokens.slice(0, MOST_COMBINATIONS).map((token) => [...words, token]))
        .slice(0, MOST_COMBINATIONS);
  }
  return all;
}

export const placeOf = ({ source }: Origin): string => (source ? ` at ${showSource(source)}` : "");
