// A word as one string, with a control character for each stretch that is not known, so that it can be cut and joined.
import { LETTERS, MARKS as PATH_MARKS, TEXT } from "./paths.ts";
import { type Hole, knownWord, unknownWord, type Word } from "./word.ts";

const HOME = "\x04";
export const BELOW = "\x05";
/** The home folder, where the caller did not name it. */
export const UNNAMED_HOME = `/${HOME}`;

const MARKS: Record<Hole, string> = { ...PATH_MARKS, home: HOME, below: BELOW };
const HOLES: readonly Hole[] = ["text", "star", "letters", "fresh", "home", "below"];
const MARK = /[\0-\x05]/g;

export const asMarkedText = (text: string): string => text.replace(MARK, LETTERS);

export const markedTextOf = ({ pieces, holes }: Word): string =>
  pieces.map((piece, at) => (at === 0 ? "" : MARKS[holes?.[at - 1] ?? "text"]) + asMarkedText(piece)).join("");

/** `like` gives what is shown of it. */
export function wordOfMarked(marked: string, like?: Pick<Word, "text" | "spelled">): Word {
  // What lies below a folder is known only at the end of a path.
  const text = marked.replace(/\x05(?!$)/g, `/${TEXT}`);
  const holes = text.match(MARK)?.map((mark) => HOLES[mark.charCodeAt(0)] ?? "text");
  const spelled = like?.spelled ?? text.replace(MARK, "?");
  return holes
    ? unknownWord(like?.text ?? spelled, text.split(MARK), spelled, holes)
    : knownWord(text, like?.text, spelled);
}
