// A policy's prompts as a `.rules` file, since a hook cannot make Codex ask and its own rules can.
//
// A command rule is written as far as prefixes can say it without asking about more: `git stash {drop,clear}` is, but not
// `npm install *`, where the prefix would catch a bare `npm install`, or `docker` unless `docker ps ...`. The one excess
// that we accept is an exception for help, a dry run or a bare listing, since nearly every rule has one.
import { type CommandPattern, parseCommandPattern } from "../pattern/command.ts";
import { choicesIn, literalOf, type Pieces, startOf } from "../pattern/glob.ts";
import type { CommandRule, PrefixRule, RuleSet } from "../runtime/types.ts";
import { quote } from "./amendment.ts";

type Prompt = Pick<PrefixRule, "pattern" | "justification" | "canonicalMatching">;

export const PROMPT_RULES_HEADING =
  "# Written by `rulesc install codex`, which replaces it; `rulesc uninstall` removes it.\n";

const MOST_PREFIXES = 256;
const DOES_NOTHING = /^(?:--(?:help|version|dry-run|simulate|list|print-uris|assumeno)|-h|-WhatIf|\/\?)$/;

const literalsOf = (pieces: Pieces): string[] =>
  (choicesIn(pieces, MOST_PREFIXES) ?? []).flatMap((choice) => literalOf(choice) ?? []);
const isOption = (word: string): boolean => word.startsWith("-");

function isOnly(pieces: Pieces, fits: (word: string) => boolean): boolean {
  return choicesIn(pieces, MOST_PREFIXES)?.every((choice) => fits(literalOf(choice) ?? "")) ?? false;
}

function prefixesOf({ program, words }: CommandPattern): string[][] {
  let prefixes = literalsOf(program).map((name) => [name]);
  for (const { pieces, kind } of words) {
    const literals = kind === "gap" ? [] : literalsOf(pieces);
    const longer = prefixes.flatMap((prefix) => literals.map((word) => [...prefix, word]));
    prefixes = (kind === "required" ? longer : [...prefixes, ...longer]).slice(0, MOST_PREFIXES);
  }
  return prefixes;
}

function isSlight({ words, takesMore }: CommandPattern): boolean {
  const required = words.filter(({ kind }) => kind === "required");
  if (required.some(({ pieces }) => isOnly(pieces, (word) => DOES_NOTHING.test(word)))) return true;
  return !takesMore && required.length > 0 && words.every(({ pieces }) => isOnly(pieces, isOption));
}

/** Whether the exception may hold for a command that starts so: their programs and subcommands do not differ. */
function mayExcept({ program, words }: CommandPattern, prefix: readonly string[]): boolean {
  const leading = [program];
  for (const { pieces, kind } of words) {
    if (kind !== "required" || !isOnly(pieces, (word) => /^\w/.test(word))) break;
    leading.push(pieces);
  }
  const mayBe = (pieces: Pieces, word: string): boolean =>
    choicesIn(pieces, MOST_PREFIXES)?.some(
      (each) => (literalOf(each) ?? word) === word && word.startsWith(startOf(each)),
    ) ?? true;
  const end = prefix.findIndex(isOption);
  return leading.slice(0, end < 0 ? prefix.length : end).every((pieces, at) => mayBe(pieces, prefix[at] ?? ""));
}

function promptsOf({ patterns, unless = [], text, justification }: CommandRule): Prompt[] {
  if (text !== undefined) return [];
  const exceptions = unless.map(parseCommandPattern).filter((exception) => !isSlight(exception));
  const lastWords = new Map<string, Set<string>>();
  for (const prefix of patterns.flatMap((pattern) => prefixesOf(parseCommandPattern(pattern)))) {
    if (exceptions.some((exception) => mayExcept(exception, prefix))) continue;
    const start = JSON.stringify(prefix.slice(0, -1));
    lastWords.set(start, (lastWords.get(start) ?? new Set<string>()).add(prefix.at(-1) ?? ""));
  }
  return [...lastWords].map(([start, last]) => ({
    pattern: [...JSON.parse(start), last.size > 1 ? [...last] : [...last][0]],
    justification,
  }));
}

function lineOf({ pattern, justification, canonicalMatching }: Prompt): string {
  const list = (items: Prompt["pattern"]): string =>
    `[${items.map((item) => (Array.isArray(item) ? list(item) : quote(item))).join(", ")}]`;
  const why = justification === undefined ? "" : `, justification=${quote(justification)}`;
  return `prefix_rule(pattern=${list(pattern)}, decision="prompt"${why}${canonicalMatching ? ", canonical_matching=True" : ""})\n`;
}

/** It has no allow rule, which in Codex would lift the sandbox. */
export function promptRulesText(layers: readonly RuleSet[]): string {
  const prompts = layers.flatMap(({ prefixRules, commandRules = [] }) => [
    ...prefixRules.filter(({ decision }) => decision === "prompt" || decision === "prompt-user"),
    ...commandRules.filter(({ decision }) => decision === "prompt").flatMap(promptsOf),
  ]);
  return PROMPT_RULES_HEADING + [...new Set(prompts.map(lineOf))].join("");
}
