// What `diff` and `lint` must know of each kind of pattern, to show that one rule covers another. Every answer is `false` in doubt.
import { Work } from "../../base/limits.ts";
import { choicesIn, foldedPieces, Glob, type Pieces } from "../../pattern/glob.ts";
import type { RulescRule } from "../../runtime/types.ts";
import { STAR, TEXT } from "../../script/paths.ts";
import type { Terms } from "./term-index.ts";

/** What a pattern belongs to. An exception to an allow counts as `prompt`, and one to a restriction as `exception`. */
export type Use = RulescRule["decision"] | "exception";

/** A pattern is cut into parts, each of which can be covered by another rule: one for each program, or each spelling. */
export interface Language<Part> {
  partsOf(pattern: string): readonly Part[];
  /** The same cut once more, for a part that no one rule covers; or just itself. */
  finerPartsOf(part: Part, use: Use): readonly Part[];
  termsOf(part: Part): Terms;
  /** Wherever `narrow` holds, `wide` holds too, and does as much. */
  includes(wide: Part, wideUse: Use, narrow: Part, narrowUse: Use): boolean;
  /** Nothing matches both. `loosening` is of an allow, or of an exception to a restriction. */
  isApart(loosening: Part, looseningUse: Use, other: Part): boolean;
  /** An exception can turn a restriction's certainty into a doubt, though it lies apart from what is matched. */
  readonly exceptionsRaiseDoubts: boolean;
}

export const MOST_SPELLINGS = 64;

export const tightens = (use: Use): boolean => use === "prompt" || use === "forbidden";

/** The glob as a text that is partly unknown, which is what another glob can be held against. */
const subjectsOf = (pieces: Pieces): string[] | undefined =>
  choicesIn(pieces, MOST_SPELLINGS)?.map((spelling) =>
    spelling
      .map((piece) => (typeof piece === "string" ? piece : "any" in piece && piece.any === "name" ? STAR : TEXT))
      .join(""),
  );

export function globIncludes(wide: Pieces, narrow: Pieces, ignoresCase = false): boolean {
  const [glob, work] = [new Glob(ignoresCase ? foldedPieces(wide) : wide), new Work()];
  return (
    subjectsOf(ignoresCase ? foldedPieces(narrow) : narrow)?.every((subject) => glob.covers(subject, work)) === true
  );
}

export function areGlobsApart(left: Pieces, right: Pieces, ignoresCase = false): boolean {
  const [glob, work] = [new Glob(ignoresCase ? foldedPieces(left) : left), new Work()];
  return subjectsOf(ignoresCase ? foldedPieces(right) : right)?.some((subject) => glob.mayFit(subject, work)) === false;
}

export const isSameGlob = (left: Pieces, right: Pieces): boolean =>
  left.length === right.length &&
  left.every(
    (piece, at) =>
      piece === right[at] || (typeof piece !== "string" && JSON.stringify(piece) === JSON.stringify(right[at])),
  );
