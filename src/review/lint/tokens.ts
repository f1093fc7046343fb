// The checks that look at one rule alone.

import { proseHoldsCredential } from "../../base/credentials.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { baseName } from "../../runtime/match/paths.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { PrefixRule } from "../../runtime/types.ts";
import { withBetterRule, wordWithWildcards } from "./better-rule.ts";
import { named, patternHoldsCredential, type Report, reportCredential } from "./report.ts";
import { entryOf } from "./runners.ts";
import { checkFlatList, checkShellSyntax, oddityIn, reportOddity } from "./slips.ts";

const SCRIPT_OPTION = /^(?:-[a-z]{0,3}c|-command|\/c)$/i;
const WORDS = /^(?:-{0,2}[a-z][\w:.-]*)(?: +[\w./:=@*~-]+)+$/;

function isSavedScript({ pattern }: PrefixRule, catalog: Catalog): boolean {
  const holds = (at: number, test: (token: string) => boolean): boolean => alternativesOf(pattern[at]!).some(test);
  if (pattern.length < 3 || !holds(0, (head) => entryOf(head, catalog).traits?.includes("shell") === true))
    return false;
  return pattern.some((_, at) => at > 0 && at < pattern.length - 1 && holds(at, (token) => SCRIPT_OPTION.test(token)));
}

/** An option's value may be a glob that the program reads itself, as in `--include '*.ts'`. */
const isOwnGlob = (option: string, value: string): boolean =>
  /^!?\*[.*/]|\/\*/.test(value) ||
  /clude|glob|pattern|ignore|filter|match|regex|grep|query|-i?(?:name|path)$|^-[egE]$/.test(option);

function reportStar(rule: PrefixRule, star: string, report: Report): void {
  const help = "a pattern is a prefix and has no wildcards: end it before the `*`, or list the alternatives";
  // A last lone star stands for any further words, which is what a prefix means anyway.
  const isNeedless = star === "*" && rule.pattern.at(-1) === star;
  const better = isNeedless
    ? help
    : withBetterRule(help, "a .rulesc file has wildcards", rule, rule.pattern, wordWithWildcards);
  report(rule, "literal-star", `the token ${named(rule, [star])} matches only a literal \`*\``, better);
}

function checkWords(rule: PrefixRule, catalog: Catalog, report: Report): void {
  const takesText = alternativesOf(rule.pattern[0]!).every((head) =>
    entryOf(head, catalog).traits?.includes("takes-text"),
  );
  let mayBeValue = false;
  let option = "";
  for (const [at, position] of rule.pattern.entries()) {
    const tokens = alternativesOf(position);
    const isPlain = at === 0 || (!takesText && !mayBeValue);
    for (const token of tokens) {
      const oddity = oddityIn(token, !isPlain && token[0] !== "-");
      if (oddity) reportOddity(rule, token, oddity, report);
    }
    const several = tokens.find(
      (token) =>
        token.trim().includes(" ") &&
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
    const isMeantAsWildcard = (token: string): boolean => {
      if (isPlain || /^\*$|:\*$/.test(token)) return true;
      const [, name = option, value = token] = /^(-[\w-]+)=(.*)/.exec(token) ?? [];
      return (name !== option || (mayBeValue && !takesText)) && !isOwnGlob(name, value);
    };
    const star = tokens.find((token) => token.includes("*") && !token.includes(" ") && isMeantAsWildcard(token));
    if (star !== undefined) reportStar(rule, star, report);
    option = tokens[0] ?? "";
    mayBeValue = tokens.every((token) => token[0] === "-");
  }
}

export function checkTokens(rule: PrefixRule, catalog: Catalog, report: Report): void {
  if (patternHoldsCredential(rule.pattern) || proseHoldsCredential(rule.justification ?? ""))
    reportCredential(rule, report);
  if (isSavedScript(rule, catalog)) {
    const help =
      "write rules for the commands inside it; the deep reading then allows the script, however it is spelled";
    report(rule, "saved-script", "this rule is a whole script, and matches only that exact text", help);
    return;
  }
  checkWords(rule, catalog, report);
  checkShellSyntax(rule, catalog, report);
  checkFlatList(rule, catalog, report);
}
