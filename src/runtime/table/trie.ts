// A trie over tokens that is searched where it lies, in three typed arrays.
//
//   nodes   a node is a run of 32-bit words, addressed by its first; the root is at 0
//             header      slot count << 6 | FORK | mask of the decisions of the rules that end here
//             sample      bit i: a token's unit i is hashed, besides its length; EVERY_UNIT: all are
//             id count
//             slots       two words each: token number << 6 | six bits of its hash, and the child's address (0: empty)
//             ids         the rules that end here
//   text    the UTF-16 units of all tokens, each once
//   starts  where each token starts in `text`, and where the last one ends
//
// A node's slots are an open-addressed hash table. Reading a string's units from JavaScript is most of the cost of a
// search, so a node hashes only the few that tell its tokens apart, and a candidate is confirmed with `===` against a
// string that is made the first time it is needed. A FORK reads no token: each slot leads to the chain of one rule.
//
// A search ends whatever the arrays hold: every step takes a token, probes are counted, and forks do not nest.
import type { Argv } from "../types.ts";

export interface Trie {
  readonly nodes: Int32Array;
  readonly text: Uint16Array;
  readonly starts: Int32Array;
}

/** Gives the mask of the rules that are a prefix of `argv`, and adds their ids to `ids`, in no order. */
export type Search = (argv: Argv, ids?: number[]) => number;

// The bundler inlines these only as long as this file imports no value.
const DECISION_BITS = 15;
export const FORK = 16;
export const LOW_BITS = 6;
export const EVERY_UNIT = -1;

export function hashOf(token: string, sample: number): number {
  const { length } = token;
  let hash = Math.imul(length, 0x9e3779b1);
  if (sample === EVERY_UNIT) {
    for (let index = 0; index < length; index++) hash = Math.imul(hash ^ token.charCodeAt(index), 0x9e3779b1);
  } else {
    for (let bits = sample; bits !== 0; bits &= bits - 1) {
      const index = 31 - Math.clz32(bits & -bits);
      if (index < length) hash = Math.imul(hash ^ token.charCodeAt(index), 0x9e3779b1);
    }
  }
  return hash >>> 2;
}

export function firstSlot(hash: number, slotCount: number): number {
  return slotCount < 0x8000 ? Math.imul(hash >>> 14, slotCount) >>> 16 : hash % slotCount;
}

/** The address of a slot's first word. One slot past the last, it is that of the node's ids. */
export function slotAt(node: number, slot: number): number {
  return node + 3 + 2 * slot;
}

export function tagOf(hash: number): number {
  return (hash >>> 8) & 63;
}

export function tokenAt({ text, starts }: Trie, number: number): string {
  return Array.from(text.subarray(starts[number], starts[number + 1]), (unit) => String.fromCharCode(unit)).join("");
}

export function idsAt(nodes: Int32Array, node: number, ids: number[]): void {
  const start = slotAt(node, nodes[node]! >>> LOW_BITS);
  const end = Math.min(start + nodes[node + 2]!, nodes.length);
  for (let index = Math.max(start, 0); index < end; index++) ids.push(nodes[index]!);
}

/** A trie, and the strings of those of its tokens that have been compared so far. */
interface OpenTrie extends Trie {
  readonly tokens: (string | undefined)[];
}

/** One loop with no call on its usual way: to split it up costs a quarter of a decision's time. */
function searchFrom(trie: OpenTrie, argv: Argv, ids: number[] | undefined, start: number, startDepth: number): number {
  const { nodes, tokens } = trie;
  let found = 0;
  let node = start;
  for (let depth = startDepth; ; depth++) {
    const header = nodes[node]!;
    const slotCount = header >>> LOW_BITS;
    found |= header;
    if (ids !== undefined && header & DECISION_BITS) idsAt(nodes, node, ids);
    if (slotCount === 0 || depth >= argv.length) break;
    if (header & FORK) {
      if (start === 0) found |= searchChains(trie, argv, ids, node, depth);
      break;
    }
    const token = argv[depth]!;
    const hash = hashOf(token, nodes[node + 1]!);
    let slot = firstSlot(hash, slotCount);
    let child = 0;
    for (let probes = slotCount; probes > 0; probes--) {
      const address = slotAt(node, slot);
      child = nodes[address + 1]! | 0;
      if (child === 0) break;
      const key = nodes[address]!;
      if ((key & 63) === tagOf(hash) && (tokens[key >>> LOW_BITS] ??= tokenAt(trie, key >>> LOW_BITS)) === token) break;
      child = 0;
      if (++slot === slotCount) slot = 0;
    }
    if (child === 0) break;
    node = child;
  }
  return found & DECISION_BITS;
}

function searchChains(trie: OpenTrie, argv: Argv, ids: number[] | undefined, fork: number, depth: number): number {
  let found = 0;
  for (let slot = 0; slot < trie.nodes[fork]! >>> LOW_BITS; slot++) {
    const chain = trie.nodes[slotAt(fork, slot) + 1];
    if (!chain) break;
    found |= searchFrom(trie, argv, ids, chain, depth);
  }
  return found;
}

export function searchOf({ nodes, text, starts }: Trie): Search {
  const trie: OpenTrie = { nodes, text, starts, tokens: new Array(starts.length) };
  return (argv, ids) => searchFrom(trie, argv, ids, 0, 0);
}
