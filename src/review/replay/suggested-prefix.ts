// The prefix that `replay` may suggest for a command. The catalog names the ones that are safe to suggest, since a list of
// the dangerous ones is never complete: `sed`, `find`, `awk`, `curl` and `tar` all write files or start programs.

import { holdsCredential } from "../../base/credentials.ts";
import { Catalog } from "../../catalog/catalog.ts";
import { type Entry, wordsIn } from "../../catalog/schema.ts";
import type { Gap } from "../../judge/gaps.ts";
import type { Argv } from "../../runtime/types.ts";
import type { Word } from "../../script/word.ts";
import { MOST_SUGGESTIONS } from "./ranking.ts";

const BUILT_IN = new Catalog();

/** A script in the project counts only as `./NAME`, and any other program only by its bare name. */
function entryOf(program = ""): Entry {
  const { entry } = BUILT_IN.program(program.replace(/^\.\//, "")).syntax;
  return program.startsWith("./") && !entry.traits?.includes("in-project") ? {} : entry;
}

const isChecker = (program: string): boolean => entryOf(program).traits?.includes("checker") === true;

/** With any arguments it only reads, though that may be a secret. */
export const mayPrintSecrets = ([program]: Argv): boolean => entryOf(program).traits?.includes("prints-files") === true;

function isSuggested([program = "", ...args]: Argv): boolean {
  const fits = (token: string, word = ""): boolean =>
    token === "TASK"
      ? /^[a-z][\w:-]*$/.test(word)
      : token === "CHECKER"
        ? isChecker(word)
        : token.split(",").includes(word);
  if (args.length === 0 && isChecker(program)) return true;
  const patterns = entryOf(program).suggested?.map(wordsIn) ?? [];
  return patterns.some((tokens) => tokens.length === args.length && tokens.every((token, at) => fits(token, args[at])));
}

export function prefixFor(words: readonly Word[]): Argv | undefined {
  const prefix: string[] = [];
  for (const { value } of words.slice(0, 3)) {
    if (value === undefined || !/^[\w./:-]{1,60}$/.test(value)) return undefined;
    prefix.push(value);
    if (isSuggested(prefix)) return holdsCredential(prefix.join(" ")) ? undefined : prefix;
  }
  return undefined;
}

/** The prefixes that would close all of a script's gaps, each with spaces between its words; none if one has no prefix. */
export function prefixesFor(gaps: readonly Gap[]): string[] {
  const prefixes = new Set<string>();
  for (const gap of gaps) {
    const prefix = gap.code === "no-rule" ? prefixFor(gap.command.words) : undefined;
    if (!prefix || prefixes.add(prefix.join(" ")).size > MOST_SUGGESTIONS) return [];
  }
  return [...prefixes].sort();
}
