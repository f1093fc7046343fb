// Words that are not what their author took them for: a flat list, shell syntax, or a character that looks like another.
import { hexOf, printableJson, replaceHidden } from "../../base/printable.ts";
import { names } from "../../base/words.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { isCommandRole, isPathRole } from "../../catalog/schema.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "../../catalog/syntax.ts";
import { patternsOf } from "../../judge/rules.ts";
import { programKey } from "../../runtime/table/table.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { PrefixRule } from "../../runtime/types.ts";
import { isBuiltin } from "../../script/builtins.ts";
import type { PatternRule } from "../inclusion/rules.ts";
import { named, type Report, shown } from "./report.ts";

const OPERATOR = /^(?:\|[|&]?|&&?|;|<<?|[12&]?>>?|2>&1|[12]?>\/dev\/null)$/;
const KEYWORDS = names("if then elif else fi for while until do done case esac");
const MAY_HOLD_SLIP = new RegExp(`[^ -~]|\\b(?:${[...KEYWORDS].join("|")})\\b`);
const DASH = /[\u2010-\u2015\u2212]/;
const ONE_COMMAND =
  "a rule is about one command, and each command of a script is judged by itself: write a rule for each";
const TYPE_IT = "type it again, with plain `-` and no space at either end";

/** The pattern as it was meant, if it lists programs, or subcommands of one. */
function asAlternatives(words: readonly string[], catalog: Catalog): PrefixRule["pattern"] | undefined {
  const syntaxOf = (word: string): Syntax => catalog.program(word).syntax;
  const [head = "", ...rest] = words;
  const syntax = syntaxOf(head);
  const { first, repeated } = syntax.operands;
  if (syntax === UNKNOWN_PROGRAM || first.some(isCommandRole)) return undefined;
  if (syntax.entry.commands) {
    const subcommands = rest.map((word) => syntax.subcommand(word));
    const isFlat = rest.length > 2 && !syntax.entry.operands && !subcommands.includes(undefined);
    if (subcommands[0]) return isFlat && !subcommands[0].entry.commands ? [head, rest] : undefined;
  }
  // Two words are as often a program and its file, so the second must be a program of the same nature.
  const isPair = (other: string): boolean =>
    isPathRole(first[0] ?? repeated) && !isBuiltin(other) && syntaxOf(other).entry.nature === syntax.entry.nature;
  const takesNames = repeated === "text" || (repeated === undefined && !syntax.entry.commands && first.length === 0);
  if (rest.length === 1 ? !isPair(rest[0] ?? "") : takesNames && !/^(?:pwd|whoami|echo)$/.test(head)) return undefined;
  return rest.every((word) => syntaxOf(word) !== UNKNOWN_PROGRAM) ? [[...words]] : undefined;
}

export function checkFlatList(rule: PrefixRule, catalog: Catalog, report: Report): void {
  const words = rule.pattern.filter((position) => typeof position === "string");
  const meant = words.length === rule.pattern.length && words.length > 1 && asAlternatives(words, catalog);
  if (!meant) return;
  const help = `alternatives stand in a list of their own: ${printableJson(meant).replaceAll('","', '", "').replace('",[', '", [')}`;
  report(rule, "flat-list", `this matches only the one command ${named(rule)}`, help);
}

export function checkShellSyntax(rule: PrefixRule, catalog: Catalog, report: Report): void {
  const { pattern } = rule;
  for (const [at, position] of pattern.entries()) {
    const token = alternativesOf(position).find(
      (each) => OPERATOR.test(each) || (at === 0 ? KEYWORDS.has(each) : each === "then"),
    );
    if (token === undefined) continue;
    const [head = "", before = ""] = [pattern[0], pattern[at - 1]].map((each) => alternativesOf(each ?? "")[0]);
    const { syntax } = catalog.program(programKey(head));
    // As in `cut -d '|'`, `grep '|'` and `find -exec true ';'`.
    const isText =
      syntax.option(before)?.arity === "value" ||
      (at === pattern.length - 1 && (syntax.operands.first[0] ?? syntax.operands.repeated) === "text") ||
      (token === ";" && (syntax.entry.reader === "find" || head === "tmux"));
    if (at > 0 && isText) continue;
    const message = `the token ${named(rule, [token])} is shell syntax, so it matches only a quoted word`;
    report(rule, "shell-syntax", message, ONE_COMMAND);
    return;
  }
}

/** What is odd about a word, as the end of a sentence. A dash in prose or in a file's name is not. */
export function oddityIn(word: string, mayBeText: boolean): string | undefined {
  if (/^[!-~]*$/.test(word)) return undefined;
  const codeOf = (character: string): string => `U+${hexOf(character.codePointAt(0) ?? 0, 4).toUpperCase()}`;
  const [dash] = (/^[-\u2010-\u2015\u2212]\S*$|^[\w\u2010-\u2015]+$/.test(word) && DASH.exec(word)) || [];
  if (dash && (!mayBeText || /^\W+\w/.test(word))) return `holds ${codeOf(dash)}, which only looks like \`-\``;
  let hidden: string | undefined;
  replaceHidden(
    word.replace(mayBeText ? /[\n\r\t]|\u200c|\u200d|\ufe0f/g : /\n(?=.)/g, ""),
    (character) => (hidden ??= character),
  );
  if (hidden) return `holds ${codeOf(hidden)}, which is invisible or only looks like a space`;
  return !mayBeText && /^ +\S|\S +$/.test(word) ? "starts or ends with a space" : undefined;
}

export function reportOddity(rule: PrefixRule, token: string, oddity: string, report: Report): void {
  report(rule, "lookalike", `the token ${named(rule, [token])} ${oddity}`, TYPE_IT);
}

/** The slips that `compile` lets pass in a `.rulesc` file. */
export function checkPatternWords(rule: PatternRule, report: Report): void {
  for (const text of [...patternsOf(rule), ...(rule.unless ?? [])]) {
    if (!MAY_HOLD_SLIP.test(text)) continue;
    const isCommand = "patterns" in rule;
    // Outside quotes, a command's words are cut at any white space.
    const words = isCommand ? text.replace(/'[^']*'/g, "''").split(/\s+/) : [text];
    const oddity = words.map((word) => oddityIn(word, !isCommand)).find(Boolean);
    if (oddity) report(rule, "lookalike", `the pattern ${shown(text)} ${oddity}`, TYPE_IT);
    const keyword = isCommand && (KEYWORDS.has(words[0] ?? "") ? words[0] : words.find((word) => word === "then"));
    if (keyword)
      report(
        rule,
        "shell-syntax",
        `\`${keyword}\` in ${shown(text)} is shell syntax, so it matches only a quoted word`,
        ONE_COMMAND,
      );
  }
}
