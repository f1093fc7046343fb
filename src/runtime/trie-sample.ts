// Chooses which units of a token a trie node hashes. Reading one more unit costs about as much as comparing one more
// candidate, so units are added, best first, until a search meets half a wrong candidate on average.
import { EVERY_UNIT, hashOf } from "./trie.ts";

/** Past this many tokens a sample needs most units anyway, and choosing it would slow the build. */
const MOST_TOKENS_SAMPLED = 1024;
const MOST_UNITS = 4;

function collidingPairs(tokens: readonly string[], sample: number): number {
  const hashes = tokens.map((token) => hashOf(token, sample)).sort((left, right) => left - right);
  let pairs = 0;
  for (let index = 1, run = 0; index < hashes.length; index++) {
    run = hashes[index] === hashes[index - 1] ? run + 1 : 0;
    pairs += run;
  }
  return pairs;
}

export function sampleFor(tokens: readonly string[]): number {
  if (tokens.length <= 2) return 0;
  if (tokens.length > MOST_TOKENS_SAMPLED) return EVERY_UNIT;
  const reach = Math.min(31, Math.max(...tokens.map((token) => token.length)));
  let best = 0;
  let fewest = collidingPairs(tokens, best);
  for (let units = 0; 2 * fewest > tokens.length; units++) {
    if (units === MOST_UNITS) return EVERY_UNIT;
    const chosen = best;
    for (let index = 0; index < reach && fewest > 0; index++) {
      const pairs = collidingPairs(tokens, chosen | (1 << index));
      if (pairs < fewest) [best, fewest] = [chosen | (1 << index), pairs];
    }
    if (best === chosen) return EVERY_UNIT;
  }
  return best;
}
