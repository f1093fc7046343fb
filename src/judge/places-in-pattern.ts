// How far a command's operands can have got in a condition's.
//
// A place is the number of wanted operands that lie behind. With `[word]` and `...` there are several at once: after `a`,
// `a [b] ... c` is at 1, 2 and 3. For a prefix rule there is only ever one.
import type { WantedOperand } from "./condition.ts";

/** In rising order. */
export type Places = readonly number[];

export const isSamePlaces = (left: Places, right: Places): boolean =>
  left.length === right.length && left.every((place, at) => place === right[at]);

/** With the places that are reached by leaving out what may be left out. `places` may repeat one, but never fall. */
export function withSkips(places: Places, wanted: readonly WantedOperand[]): Places {
  const all: number[] = [];
  for (let place of places) {
    if (place <= (all.at(-1) ?? -1)) continue;
    all.push(place);
    while ((wanted[place]?.kind ?? "required") !== "required") all.push(++place);
  }
  return all;
}

/** After one operand. `fits` is asked about each wanted operand that can come next, and `stays` about each place. */
export function placesAfter(
  places: Places,
  wanted: readonly WantedOperand[],
  fits: (place: number, operand: WantedOperand) => boolean,
  stays: (place: number) => boolean,
): Places {
  const after: number[] = [];
  for (const place of places) {
    const operand = wanted[place];
    if (operand?.kind === "gap" || stays(place)) after.push(place);
    if (operand && operand.kind !== "gap" && fits(place, operand)) after.push(place + 1);
  }
  return withSkips(after, wanted);
}
