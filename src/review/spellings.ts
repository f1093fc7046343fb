// `canonical_matching` makes a rule match tokens that no pattern spells. One such token stands for them all.
import { foldToken } from "../runtime/text.ts";

const LAST_FOLDING_CODE_POINT = 0x2fa1d;
let unfoldings: [folded: string, character: string][] | undefined;

/** Every character that folds to something else, such as the Kelvin sign. Finding them takes a while. */
function allUnfoldings(): [string, string][] {
  if (unfoldings) return unfoldings;
  unfoldings = [];
  for (let code = 0; code <= LAST_FOLDING_CODE_POINT; code++) {
    const character = String.fromCodePoint(code);
    const mayFold = character.normalize("NFD") !== character || character.toLowerCase() !== character.toUpperCase();
    if (mayFold && foldToken(character) !== character) unfoldings.push([foldToken(character), character]);
  }
  return unfoldings;
}

function* neighboursOf(token: string): Generator<string> {
  yield token.toUpperCase();
  for (const { 0: letter, index } of token.matchAll(/[a-z]/g))
    yield token.slice(0, index) + letter.toUpperCase() + token.slice(index + 1);
  for (const [folded, character] of /^[ -:<-@]*$/.test(token) ? [] : allUnfoldings()) {
    for (let at = token.indexOf(folded); at >= 0; at = token.indexOf(folded, at + 1))
      yield token.slice(0, at) + character + token.slice(at + folded.length);
  }
  // Accents of different classes may stand in either order.
  for (const { 1: first, 2: second, index } of token.matchAll(/(\p{M})(?=(\p{M}))/gu))
    yield token.slice(0, index) + second + first + token.slice(index + first!.length + second!.length);
}

/** A token that folds to `folded` and is not taken, if there is one. Only taken spellings are looked past. */
export function freshSpelling(
  folded: string,
  isTaken: (token: string) => boolean,
  spend: (units: number) => void,
): string | undefined {
  if (!isTaken(folded)) return folded;
  const tried = new Set([folded]);
  for (const token of tried) {
    for (const neighbour of neighboursOf(token)) {
      spend(8 + token.length);
      if (foldToken(neighbour) !== folded) continue;
      if (!isTaken(neighbour)) return neighbour;
      tried.add(neighbour);
    }
  }
  return undefined;
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, item: V): void {
  const group = groups.get(key);
  if (!group) groups.set(key, [item]);
  else if (group[group.length - 1] !== item) group.push(item);
}
