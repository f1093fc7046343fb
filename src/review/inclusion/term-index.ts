// Finds the few patterns that may cover one, so that 10,000 rules are not all held against each other.
//
// A pattern can cover another only if the other has all of its literal words. So each is filed under its rarest word, and
// a pattern asks for each of its own. Of `git push --force`, `git push` and `git pull`, the first is filed under `--force`,
// and is never offered for `git push origin`. A term that ends or starts with a star stands for all the words that it fits.
import type { Pieces } from "../../pattern/glob.ts";
import { addTo } from "../spellings.ts";

/** For each place that must be matched, the terms of which one stands there. */
export type Terms = readonly (readonly string[])[];

/** More candidates than this are not tried, which can only lose a finding. */
const MOST_CANDIDATES = 32;
const ANY = "*";
const NONE: readonly never[] = [];

interface Filed<T> {
  readonly item: T;
  /** Its places that have no star. */
  readonly literals: Terms;
}

/** The names in a glob without braces: `/src/gen*.ts` has `src`, `gen*` and `*.ts`. */
export function termsInGlob(pieces: Pieces, separator: string): Terms {
  const text = pieces.map((piece) => (typeof piece === "string" ? piece : "any" in piece ? ANY : separator)).join("");
  const terms: string[][] = [];
  for (const name of text.toLowerCase().split(separator)) {
    const [first, last] = [name.indexOf(ANY), name.lastIndexOf(ANY)];
    if (first < 0 && name !== "") terms.push([name]);
    if (first > 0) terms.push([name.slice(0, first + 1)]);
    if (last >= 0 && last < name.length - 1) terms.push([name.slice(last)]);
  }
  return terms;
}

export class TermIndex<T extends { readonly terms: Terms }> {
  private readonly shelves = new Map<string, Filed<T>[]>();
  private readonly startLengths = new Set<number>();
  private readonly endLengths = new Set<number>();

  constructor(items: readonly T[]) {
    const counts = new Map<string, number>();
    for (const { terms } of items)
      for (const place of terms) for (const term of place) counts.set(term, (counts.get(term) ?? 0) + 1);
    for (const item of items) {
      let rarest: readonly string[] = [ANY];
      let least = Infinity;
      for (const place of item.terms) {
        const count = place.reduce((sum, term) => sum + (counts.get(term) ?? 0), 0);
        if (count > least) continue;
        rarest = place;
        least = count;
      }
      const literals = item.terms.filter((place) => !place.some((term) => term.includes(ANY)));
      for (const term of rarest) this.file(term, { item, literals });
    }
  }

  private file(term: string, item: Filed<T>): void {
    if (this.shelves.get(term)?.length === MOST_CANDIDATES) return;
    addTo(this.shelves, term, item);
    if (term.length > 1 && term.endsWith(ANY)) this.startLengths.add(term.length - 1);
    else if (term.length > 1 && term.startsWith(ANY)) this.endLengths.add(term.length - 1);
  }

  /** The items whose terms are all met. */
  candidatesFor(terms: Terms): T[] {
    const own: string[] = [];
    for (const place of terms) for (const term of place) own.push(term);
    const keys = [...own, ANY];
    for (const term of own) {
      for (const length of this.startLengths) if (length <= term.length) keys.push(term.slice(0, length) + ANY);
      for (const length of this.endLengths) if (length <= term.length) keys.push(ANY + term.slice(-length));
    }
    const isOwn = (term: string): boolean => own.includes(term);
    const isMet = (place: readonly string[]): boolean => place.some(isOwn);
    const found: T[] = [];
    for (const key of keys)
      for (const { item, literals } of this.shelves.get(key) ?? NONE) if (literals.every(isMet)) found.push(item);
    return found;
  }
}
