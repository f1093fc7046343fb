// Whether some patterns together match all that one pattern does.
//
// A pattern is a box: a set of tokens at each position. One corner of it is handed to the caller, the box of a pattern
// that matches there is cut away, and so on with the pieces. Alternatives are never multiplied out.
import { alternativesOf, foldToken } from "../runtime/text.ts";
import type { Argv, PrefixRule } from "../runtime/types.ts";

export type Cover = Pick<PrefixRule, "pattern" | "canonicalMatching">;
type Box = readonly (readonly string[])[];

const MAX_PROBES = 500;

function cutAway(box: Box, cover: Cover): Box[] {
  const pieces: Box[] = [];
  const inside = [...box];
  cover.pattern.forEach((position, at) => {
    if (box[at]!.length === 1) return;
    const fold = cover.canonicalMatching && at > 0 ? foldToken : (token: string): string => token;
    const tokens = new Set(alternativesOf(position).map(fold));
    const outside = box[at]!.filter((token) => !tokens.has(fold(token)));
    if (outside.length > 0) pieces.push(inside.map((each, index) => (index === at ? outside : each)));
    inside[at] = box[at]!.filter((token) => tokens.has(fold(token)));
  });
  return pieces;
}

/** A command of the pattern for which `coverAt` finds nothing, or at which the search gave up. */
export function uncoveredCorner(
  pattern: PrefixRule["pattern"],
  coverAt: (corner: Argv) => Cover | undefined,
): Argv | undefined {
  const boxes: Box[] = [pattern.map(alternativesOf)];
  for (const [probes, box] of boxes.entries()) {
    const corner = box.map((tokens) => tokens[0]!);
    const cover = probes < MAX_PROBES ? coverAt(corner) : undefined;
    if (!cover) return corner;
    boxes.push(...cutAway(box, cover));
  }
  return undefined;
}
