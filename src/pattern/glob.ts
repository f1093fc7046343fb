// Text with wildcards and choices, held against text that may itself be only partly known.
//
// A glob is a small automaton, and a subject is run through all of its states at once. So braces are never multiplied
// out, and the time is at most the product of the two lengths. The subject has the marks of `script/paths.ts` where it is
// not known. `covers` lets only a wildcard pass such a mark, and `mayFit` lets the mark be any text:
//
//   *.{pem,key}   covers  ?.pem    may fit  id.?    and neither  ?.txt
import type { Work } from "../base/limits.ts";
import { foldToken } from "../runtime/text.ts";
import { FRESH, STAR, TEXT } from "../script/paths.ts";

/** `name` is any text without a slash. */
export type Piece = string | { readonly any: "text" | "name" } | { readonly choices: readonly Pieces[] };
export type Pieces = readonly Piece[];

export const ANY_TEXT: Piece = { any: "text" };
export const ANY_NAME: Piece = { any: "name" };

interface State {
  /** It reads this unit and goes on. */
  readonly unit: string | undefined;
  /** It reads such text and stays. */
  readonly any: "text" | "name" | undefined;
  readonly next: readonly State[];
  /** The last step in which it was alive. */
  step: number;
}

/** With adjacent texts as one. */
export function joinedPieces(pieces: Pieces): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
    else if (piece !== "") joined.push(piece);
  }
  return joined;
}

export const startOf = ([first]: Pieces): string => (typeof first === "string" ? first : "");
export const literalOf = (pieces: Pieces): string | undefined =>
  pieces.every((piece) => typeof piece === "string") ? pieces.join("") : undefined;

const hasWildcard = (pieces: Pieces): boolean =>
  pieces.some((piece) => typeof piece !== "string" && ("any" in piece || piece.choices.some(hasWildcard)));

export const foldedPieces = (pieces: Pieces): Piece[] =>
  pieces.map((piece) =>
    typeof piece === "string"
      ? foldToken(piece)
      : "any" in piece
        ? piece
        : { choices: piece.choices.map(foldedPieces) },
  );

/** The same without braces; `undefined` if that would make more than `limit`. */
export function choicesIn(pieces: Pieces, limit: number): Pieces[] | undefined {
  let starts: Piece[][] = [[]];
  for (const piece of pieces) {
    if (typeof piece === "string" || "any" in piece) {
      for (const start of starts) start.push(piece);
      continue;
    }
    const ends: Pieces[] = [];
    for (const choice of piece.choices) {
      const own = choicesIn(choice, limit);
      if (!own || starts.length * ends.push(...own) > limit) return undefined;
    }
    starts = starts.flatMap((start) => ends.map((end) => [...start, ...end]));
  }
  return starts.map(joinedPieces);
}

const stateOf = (unit: State["unit"], any: State["any"], next: State["next"]): State => ({ unit, any, next, step: 0 });

function automatonOf(pieces: Pieces, end: State): State {
  return pieces.reduceRight<State>((next, piece) => {
    if (typeof piece === "string")
      return piece.split("").reduceRight((to, unit) => stateOf(unit, undefined, [to]), next);
    if ("any" in piece) return stateOf(undefined, piece.any, [next]);
    return stateOf(
      undefined,
      undefined,
      piece.choices.map((choice) => automatonOf(choice, next)),
    );
  }, end);
}

export class Glob {
  readonly pieces: Pieces;
  /** Present if it has neither wildcard nor choice. */
  readonly literal: string | undefined;
  readonly isFinite: boolean;
  /** The text that it starts with. The automaton reads only what follows, and is not made if few subjects get so far. */
  private readonly start: string;
  private readonly end = stateOf(undefined, undefined, []);
  private afterStart: State | undefined;
  private whole: State | undefined;
  private step = 0;

  constructor(pieces: Pieces) {
    this.pieces = joinedPieces(pieces);
    this.literal = literalOf(this.pieces);
    this.isFinite = !hasWildcard(this.pieces);
    this.start = startOf(this.pieces);
  }

  get isAnything(): boolean {
    return this.pieces.length === 1 && this.pieces[0] === ANY_TEXT;
  }

  /** All that the subject can be fits. */
  covers(subject: string, work: Work): boolean {
    return this.run(subject, false, true, work).includes(this.end);
  }

  /** `skipsHidden`: as in a shell, a folder that is just a star has no name that starts with a dot. */
  mayFit(subject: string, work: Work, skipsHidden = false): boolean {
    return this.run(subject, true, true, work, skipsHidden).includes(this.end);
  }

  /** Whether something that fits starts like this, with no help from a wildcard that crosses folders. */
  goesOnFrom(subject: string, isHoped: boolean, work: Work): boolean {
    return this.run(subject, isHoped, false, work).length > 0;
  }

  /** The states that are reached from these without reading, or by reading what `skips` admits. */
  private alive(states: readonly State[], skips?: (unit: string) => boolean): State[] {
    const step = ++this.step;
    const alive: State[] = [];
    const add = (state: State): void => {
      if (state.step !== step) alive.push(state);
      state.step = step;
    };
    states.forEach(add);
    // The loop also meets the states that it adds.
    for (const { unit, next } of alive) if (unit === undefined || skips?.(unit)) next.forEach(add);
    return alive;
  }

  private run(subject: string, isHoped: boolean, crosses: boolean, work: Work, skipsHidden = false): State[] {
    const { start } = this;
    let at = 0;
    while (at < start.length && subject[at] === start[at]) at++;
    work.spend(2 + at / 16);
    const isPastStart = at === start.length;
    if (!isPastStart && at < subject.length && !(isHoped && subject.charAt(at) < FRESH)) return [];
    this.afterStart ??= automatonOf(this.pieces.slice(start === "" ? 0 : 1), this.end);
    let states = this.alive([isPastStart ? this.afterStart : (this.whole ??= automatonOf([start], this.afterStart))]);
    for (at = isPastStart ? at : 0; at < subject.length && states.length > 0; at++) {
      const unit = subject.charAt(at);
      const mayBeSlash = unit === "/" || unit === TEXT;
      const isUnhidden = skipsHidden && unit === STAR && subject[at - 1] === "/" && subject[at + 1] === "/";
      const next: State[] = [];
      for (const state of states) {
        if (state.any === "text" ? crosses : state.any === "name" && !mayBeSlash) next.push(state);
        else if (isUnhidden ? state.unit && !"./".includes(state.unit) : state.unit === unit) next.push(...state.next);
      }
      states =
        isHoped && unit < FRESH
          ? this.alive(isUnhidden ? next : states, (each) => unit === TEXT || each !== "/")
          : this.alive(next);
      work.spend(states.length / 4);
    }
    return states;
  }
}
