import type { PatternWord } from "../../pattern/command.ts";

type Kinded = Pick<PatternWord, "kind">;

interface Fit<T> {
  /** `at` is the place of `narrow` in its list. */
  includes(wide: T, narrow: T, at: number): boolean;
  /** For a word that is not required. */
  mayLack(wide: T): boolean;
  /** What is left of the narrow list, from this place on, once the wide one has ended. */
  admitsRest(at: number): boolean;
}

/** Whether each sequence that the narrow words stand for starts with one that the wide words stand for. */
export function aligns<T extends Kinded>(wide: readonly T[], narrow: readonly T[], fit: Fit<T>): boolean {
  let places = new Set([0]);
  for (const word of wide) {
    const next = new Set(word.kind !== "required" && fit.mayLack(word) ? places : []);
    // A gap takes any number of words, so the loop also meets the places that it adds.
    for (const at of places) {
      const other = narrow[at];
      const hasRoom = word.kind === "gap" || other?.kind === "required" || other?.kind === word.kind;
      if (!other || !hasRoom || !fit.includes(word, other, at)) continue;
      next.add(at + 1);
      if (word.kind === "gap") places.add(at + 1);
    }
    places = next;
  }
  return [...places].some(fit.admitsRest);
}
