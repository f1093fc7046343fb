// What any path must have to fit a path rule, as a text that a table can store.
//
// To read all of a policy's path patterns and run each as a glob would take most of a hook's time, and nearly every path
// fits none. So a rule has an outline, with a line for each way to spell out its braces:
//
//   ~/.{ssh,aws}/**    ~/.ssh/  ~/.aws/    the path starts so, if a slash is put after it
//   /dev/sd*           /dev/sd
//   **/*.{pem,key}     *.pem    *.key      it holds this text somewhere
import { choicesIn, type Pieces, startOf } from "./glob.ts";
import { AND_BELOW, type PathPattern } from "./path.ts";

const MOST_SPELLINGS = 128;
const SIGNS = { root: "", home: "~", project: "." };

/** Without its braces, unless they are too many, and without a final `/**`. */
export function spellingsOf(pieces: Pieces): Pieces[] {
  const front = pieces.at(-1) === AND_BELOW ? pieces.slice(0, -1) : pieces;
  return choicesIn(front, MOST_SPELLINGS) ?? [front];
}

const longestTextIn = (pieces: Pieces): string =>
  pieces.reduce<string>((best, piece) => (typeof piece === "string" && piece.length > best.length ? piece : best), "");

function linesOf({ anchor, ups, pieces }: PathPattern): string[] {
  if (ups > 0) return ["/"];
  return spellingsOf(pieces).map((spelling) => {
    if (anchor === "anywhere") return `*${longestTextIn(spelling)}`;
    const isWhole = spelling.every((piece) => typeof piece === "string");
    return SIGNS[anchor] + startOf(spelling) + (isWhole ? "/" : "");
  });
}

export const outlineOfPatterns = (patterns: readonly PathPattern[]): string =>
  [...new Set(patterns.flatMap(linesOf))].join("\n");
