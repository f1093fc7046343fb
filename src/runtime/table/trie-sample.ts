// Chooses which units of a token a trie node hashes. Reading one more unit costs less than comparing one more
// candidate, so units are added, best first, until about one search in four meets a wrong candidate.
import { EVERY_UNIT } from "./trie.ts";

/** Past this many tokens a sample needs most units anyway, and choosing it would slow the build. */
const MOST_TOKENS_SAMPLED = 1024;
const MOST_UNITS = 4;
const TOKENS_FOR_A_PAIR = 4;

/** How many tokens have each fingerprint; all zero between calls. */
const counts = new Uint16Array(2 ** 16);
const fingerprints = new Int32Array(MOST_TOKENS_SAMPLED);
const trial = new Int32Array(MOST_TOKENS_SAMPLED);

/** Mixes one more unit of each token into its fingerprint, and counts the pairs that still look alike. */
function refine(tokens: readonly string[], index: number, to: Int32Array): number {
  let pairs = 0;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    const unit = index >= 0 && index < token.length ? token.charCodeAt(index) : token.length;
    to[at] = Math.imul(fingerprints[at]! ^ unit, 0x9e3779b1);
    pairs += counts[to[at]! >>> 16]!++;
  }
  for (let at = 0; at < tokens.length; at++) counts[to[at]! >>> 16] = 0;
  return pairs;
}

export function sampleFor(tokens: readonly string[]): number {
  if (tokens.length > MOST_TOKENS_SAMPLED) return EVERY_UNIT;
  const reach = Math.min(31, Math.max(...tokens.map((token) => token.length)));
  let sample = 0;
  // The length is always hashed.
  let fewest = refine(tokens, -1, fingerprints.fill(0, 0, tokens.length));
  for (let units = 0; TOKENS_FOR_A_PAIR * fewest > tokens.length; units++) {
    let best = -1;
    for (let index = 0; units < MOST_UNITS && index < reach && fewest > 0; index++) {
      const pairs = sample & (1 << index) ? fewest : refine(tokens, index, trial);
      if (pairs >= fewest) continue;
      best = index;
      fewest = pairs;
    }
    if (best < 0) return 2 * fewest > tokens.length ? EVERY_UNIT : sample;
    sample |= 1 << best;
    refine(tokens, best, fingerprints);
  }
  return sample;
}
