// The checks that look at one rule alone.

import { proseHoldsCredential } from "../../base/credentials.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { baseName } from "../../runtime/match/paths.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { PrefixRule } from "../../runtime/types.ts";
import { named, patternHoldsCredential, type Report } from "./report.ts";
import { entryOf, openEndedArguments } from "./runners.ts";

const SCRIPT_OPTION = /^(?:-[a-z]{0,3}c|-command|\/c)$/i;
const WORDS = /^(?:-{0,2}[a-z][\w:.-]*)(?: +[\w./:=@*~-]+)+$/;

function isSavedScript({ pattern }: PrefixRule, catalog: Catalog): boolean {
  const holds = (at: number, test: (token: string) => boolean): boolean => alternativesOf(pattern[at]!).some(test);
  if (pattern.length < 3 || !holds(0, (head) => entryOf(head, catalog).traits?.includes("shell") === true))
    return false;
  return pattern.some((_, at) => at > 0 && at < pattern.length - 1 && holds(at, (token) => SCRIPT_OPTION.test(token)));
}

function checkWords(rule: PrefixRule, catalog: Catalog, report: Report): void {
  const takesText = alternativesOf(rule.pattern[0]!).every((head) =>
    entryOf(head, catalog).traits?.includes("takes-text"),
  );
  let mayBeValue = false;
  for (const [at, position] of rule.pattern.entries()) {
    const tokens = alternativesOf(position);
    const isPlain = at === 0 || (!takesText && !mayBeValue);
    const several = tokens.find(
      (token) =>
        token.includes(" ") &&
        (at === 0 ? baseName(token.split(" ")[0]!) === token.split(" ")[0] : isPlain && at < 3 && WORDS.test(token)),
    );
    if (several !== undefined) {
      const help = 'each word of a command is a token of its own: write ["git", "status"], not ["git status"]';
      report(
        rule,
        "several-words",
        `the token ${named(rule, [several])} holds several words, so it matches only one quoted argument`,
        help,
      );
    }
    const star = tokens.find(
      (token) => token.includes("*") && !token.includes(" ") && (isPlain || /^\*$|:\*$/.test(token)),
    );
    if (star !== undefined) {
      const help = "a pattern is a prefix and has no wildcards: end it before the `*`, or list the alternatives";
      report(rule, "literal-star", `the token ${named(rule, [star])} matches only a literal \`*\``, help);
    }
    mayBeValue = tokens.every((token) => token[0] === "-");
  }
}

function checkRunners(rule: PrefixRule, catalog: Catalog, report: Report): void {
  const [heads, ...rest] = rule.pattern.map(alternativesOf);
  for (const head of heads!) {
    const open = openEndedArguments(head, catalog).find(
      (args) => args.length === rest.length && args.every((word, at) => rest[at]!.includes(word)),
    );
    if (!open) continue;
    const help = "name the subcommand, script or task as well, or leave the command to the sandbox with no rule";
    report(
      rule,
      "allows-anything",
      `${named(rule, [head, ...open])} can run any code, so this allows everything`,
      help,
    );
  }
}

export function checkTokens(rule: PrefixRule, catalog: Catalog, report: Report): void {
  if (patternHoldsCredential(rule.pattern) || proseHoldsCredential(rule.justification ?? ""))
    report(
      rule,
      "credential",
      "this rule holds what looks like a credential",
      "remove it, and replace the credential: rule files are shared, and shown to the model",
    );
  if (isSavedScript(rule, catalog)) {
    const help =
      "write rules for the commands inside it; the deep reading then allows the script, however it is spelled";
    report(rule, "saved-script", "this rule is a whole script, and matches only that exact text", help);
  } else checkWords(rule, catalog, report);
  if (rule.decision === "allow") checkRunners(rule, catalog, report);
}
