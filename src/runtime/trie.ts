// A trie over tokens that is searched where it lies, in two typed arrays.
//
//   nodes   a node is a run of 32-bit words, addressed by its first; the root is at 0
//             header      slot count << 5 | FORK | mask of the decisions of the rules that end here
//             id count
//             slots       two words each: a token's offset in `text`, and the child's address (0: empty)
//             ids         the rules that end here
//   text    a token is its length in two 16-bit units, low first, then its UTF-16 units
//
// Up to LINEAR_SLOTS slots are scanned in order; more are an open-addressed hash table. A fork reads no token: each
// of its slots leads to the chain of one rule, and all are followed.
//
// A search ends whatever the arrays hold: every step takes a token, probes are counted, and forks do not nest.
import { ALL_DECISIONS } from "./decisions.ts";
import type { Argv } from "./types.ts";

export interface Trie {
  readonly nodes: Int32Array;
  readonly text: Uint16Array;
}

export const FORK = 16;
export const SLOT_SHIFT = 5;
export const LINEAR_SLOTS = 4;

export function firstSlot(token: string, slotCount: number): number {
  if (slotCount <= LINEAR_SLOTS) return 0;
  let hash = 0;
  for (let index = 0; index < token.length; index++) hash = Math.imul(hash ^ token.charCodeAt(index), 0x9e3779b1);
  return (hash >>> 2) % slotCount;
}

function childOf({ nodes, text }: Trie, node: number, slotCount: number, token: string): number {
  const length = token.length;
  let slot = firstSlot(token, slotCount);
  for (let probes = slotCount; probes > 0; probes--) {
    const child = nodes[node + 3 + 2 * slot];
    if (!child) break;
    const offset = nodes[node + 2 + 2 * slot]!;
    if ((text[offset]! | (text[offset + 1]! << 16)) === length) {
      let index = 0;
      while (index < length && text[offset + 2 + index] === token.charCodeAt(index)) index++;
      if (index === length) return child;
    }
    if (++slot === slotCount) slot = 0;
  }
  return 0;
}

export function idsAt(nodes: Int32Array, node: number, ids: number[]): void {
  const start = node + 2 + 2 * (nodes[node]! >>> SLOT_SHIFT);
  const end = Math.min(start + nodes[node + 1]!, nodes.length);
  for (let index = Math.max(start, 0); index < end; index++) ids.push(nodes[index]!);
}

/** The mask of the rules that are a prefix of `argv`. Their ids are added to `ids`, in no order. */
export function searchTrie(trie: Trie, argv: Argv, ids?: number[], start = 0, startDepth = 0): number {
  const { nodes } = trie;
  let found = 0;
  let node = start;
  for (let depth = startDepth; ; depth++) {
    const header = nodes[node]!;
    const slotCount = header >>> SLOT_SHIFT;
    found |= header;
    if (ids !== undefined) idsAt(nodes, node, ids);
    if (slotCount === 0 || depth >= argv.length) break;
    if (header & FORK) {
      for (let slot = 0; start === 0 && slot < slotCount; slot++) {
        const chain = nodes[node + 3 + 2 * slot];
        if (!chain) break;
        found |= searchTrie(trie, argv, ids, chain, depth);
      }
      break;
    }
    node = childOf(trie, node, slotCount, argv[depth]!);
    if (node === 0) break;
  }
  return found & ALL_DECISIONS;
}
