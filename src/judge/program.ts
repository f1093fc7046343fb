// Whether the first word of a command is the program of a restriction.
import { baseName, resolveProgram, splitRoot } from "../runtime/match/paths.ts";
import { programKey } from "../runtime/table/table.ts";
import { foldToken } from "../runtime/text.ts";
import type { MatchOptions, Platform } from "../runtime/types.ts";
import { mayBe, type Word } from "../script/word.ts";

/** Longer than any file name, and so spares folding a huge word. */
const LONGEST_NAME = 1024;

/** The `programKey` of the word, if its last path component is known. */
export function keyOf({ value, count, pieces }: Word): string | undefined {
  const end = pieces.at(-1)!;
  return value !== undefined || (count !== "any" && end.includes("/"))
    ? programKey(end.slice(-LONGEST_NAME))
    : undefined;
}

/** For a word that has no known key. Only a glob's wildcards cannot stand for a `/`. */
export function mayHaveKey(word: Word, key: string): boolean {
  const folded = word.pieces.map(foldToken);
  const last = folded.map((piece) => piece.includes("/")).lastIndexOf(true);
  const pieces = word.admits
    ? [baseName(folded[Math.max(last, 0)]!), ...folded.slice(Math.max(last, 0) + 1)]
    : ["", folded.at(-1)!];
  const name = { ...word, pieces, admits: undefined };
  return mayBe(name, key) || mayBe(name, `${key}.exe`);
}

/** For a head of the same key. A head that is a path names one file, which a word without a root may or may not be. */
export function isProgram(word: Word, head: string, platform: Platform, place: MatchOptions): "yes" | "maybe" | "no" {
  if (baseName(head) === head || foldToken(word.spelled) === foldToken(head)) return "yes";
  if (word.value === undefined || baseName(word.value) === word.value) return "maybe";
  const [ours, theirs] = [word.value, head].map((path) => resolveProgram(path, platform, place)?.path ?? path) as [
    string,
    string,
  ];
  const folderOf = (path: string): string => foldToken(path.slice(0, -baseName(path).length));
  if (folderOf(ours) === folderOf(theirs)) return "yes";
  return splitRoot(word.value, platform)[0] && splitRoot(head, platform)[0] && !word.value.includes("..")
    ? "no"
    : "maybe";
}
