// The `.rulesc` rule that says what a prefix rule was meant to say.
import { printableJson } from "../../base/printable.ts";
import { asPatternWord, parseCommandPattern } from "../../pattern/command.ts";
import { PatternError } from "../../pattern/scanner.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { PrefixRule } from "../../runtime/types.ts";
import { patternHoldsCredential } from "./report.ts";

const LONGEST_SHOWN = 120;

const literalWord = (token: string): string =>
  token.includes(",") ? `'${token.replaceAll("'", "'\\''")}'` : asPatternWord(token);

export const wordWithWildcards = (token: string): string =>
  token
    .split("*")
    .map((text) => text && literalWord(text))
    .join("*");

/** `undefined` if the words have no such form, as with a choice between an option and an operand. */
function commandPatternOf(words: PrefixRule["pattern"], wordOf = literalWord): string | undefined {
  const text = words
    .map((position) => alternativesOf(position).map(wordOf))
    .map((choices) => (choices.length > 1 ? `{${choices}}` : `${choices}`))
    .join(" ");
  try {
    return parseCommandPattern(text).text;
  } catch (error) {
    if (error instanceof PatternError) return undefined;
    throw error;
  }
}

/** The help, followed by the rule if it can be shown. `lead` stands before the rule. */
export function withBetterRule(
  help: string,
  lead: string,
  rule: PrefixRule,
  words: PrefixRule["pattern"] = rule.pattern,
  wordOf = literalWord,
): string {
  const pattern = patternHoldsCredential(rule.pattern) ? undefined : commandPatternOf(words, wordOf);
  if (pattern === undefined || pattern.length > LONGEST_SHOWN || rule.decision === "prompt-user") return help;
  const whole = rule.decision === "allow" ? `${pattern} ...` : pattern;
  return `${help}; ${lead}: command_rule(${printableJson(whole)}, "${rule.decision}")`;
}
