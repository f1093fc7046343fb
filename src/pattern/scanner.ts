// What the patterns of all kinds share: their errors, and the reading of braces.
import { quoted } from "../base/show.ts";
import { joinedPieces, type Piece, type Pieces } from "./glob.ts";

const LONGEST_PATTERN = 4096;
const DEEPEST_BRACES = 16;

/** `at` is an offset in the pattern. */
export interface Remark {
  readonly at: number;
  readonly message: string;
  readonly help: string | undefined;
}

/** Hears what is valid, but hardly meant. */
export type Warn = (remark: Remark) => void;

export class PatternError extends Error implements Remark {
  readonly at: number;
  readonly help: string | undefined;

  constructor(at: number, message: string, help?: string) {
    super(message);
    this.at = at;
    this.help = help;
  }
}

export function refuse(at: number, message: string, help?: string): never {
  throw new PatternError(at, message, help);
}

/** Refuses the first text that `pattern` finds. */
export function refuseAny(text: string, pattern: RegExp, problem: string, help: string): void {
  const found = pattern.exec(text);
  if (found) refuse(found.index, `${quoted(found[0])} ${problem}`, help);
}

export function checkText(text: string): void {
  if (text.length > LONGEST_PATTERN) refuse(0, "this pattern is past the limit of 4,096 characters");
  if (text.trim() === "") refuse(0, "a pattern cannot be empty");
  refuseAny(
    text,
    /[\0-\x08\x0b\x0c\x0e-\x1f]/,
    "is a control character",
    'to write a backslash, use a raw string: r"\\b"',
  );
  refuseAny(text, /[\xa0\u2000-\u200f\u202f\u2060\ufeff]/, "is invisible, or only looks like a space", "type it again");
}

export class Scanner {
  readonly text: string;
  at: number;

  constructor(text: string, at = 0) {
    this.text = text;
    this.at = at;
  }

  get next(): string {
    return this.text.charAt(this.at);
  }

  /** Reads what a sticky expression finds here. */
  take(pattern: RegExp): string | undefined {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  /** Reads pieces for as long as `readOne`, which sees no brace or comma of a choice, gives one. */
  pieces(readOne: (isInBraces: boolean) => Piece | undefined, depth = 0): Pieces {
    const pieces: Piece[] = [];
    while (this.next !== "" && !(depth > 0 && (this.next === "," || this.next === "}"))) {
      if (this.next === "}") refuse(this.at, "this `}` closes no `{`", "for the character itself, write `\\}`");
      const piece = this.next === "{" ? this.choice(readOne, depth + 1) : readOne(depth > 0);
      if (piece === undefined) break;
      pieces.push(piece);
    }
    return joinedPieces(pieces);
  }

  private choice(readOne: (isInBraces: boolean) => Piece | undefined, depth: number): Piece {
    const start = this.at;
    if (depth > DEEPEST_BRACES) refuse(start, `this is past the limit of ${DEEPEST_BRACES} levels of braces`);
    const choices: Pieces[] = [];
    do {
      this.at++;
      choices.push(this.pieces(readOne, depth));
    } while (this.next === ",");
    if (this.next !== "}") refuse(start, "this `{` is never closed", "for the character itself, write `\\{`");
    if (choices.length < 2)
      refuse(start, "these braces hold no choice", "write `{a,b}` for either, or `\\{` and `\\}` for the characters");
    this.at++;
    return { choices };
  }
}
