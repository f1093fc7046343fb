// Builds the trie breadth-first. A node stands for the set of rules still alive after some tokens, and tokens that
// leave the same set alive share one child, so alternatives are never multiplied out.
//
// Overlapping alternatives can still make exponentially many sets. Merging is therefore paid from a budget that is
// linear in the size of the patterns; a node that cannot pay becomes a fork over one chain for each of its rules.
import { bitOf } from "./decisions.ts";
import { alternativesOf } from "./text.ts";
import { FORK, firstSlot, LINEAR_SLOTS, SLOT_SHIFT, type Trie } from "./trie.ts";
import type { PrefixRule } from "./types.ts";

export type Pattern = readonly (string | readonly string[])[];

/** Indexes each rule under `patternOf(rule)`, leaving out those for which it gives nothing. */
export function buildTrie(rules: readonly PrefixRule[], patternOf: (rule: PrefixRule) => Pattern | undefined): Trie {
  const patterns = rules.map(patternOf);
  const everyRule: number[] = [];
  const chainStart: number[] = [];
  let chainCount = 0;
  let budget = 256;
  patterns.forEach((pattern, id) => {
    chainStart.push(chainCount);
    if (!pattern) return;
    everyRule.push(id);
    chainCount += pattern.length + 1;
    for (const position of pattern) budget += 4 * widthOf(position);
  });

  const stateRules = [everyRule];
  const stateDepths = [0];
  const chains = new Int32Array(chainCount);
  const shared = new Map<string, number>();
  const addState = (ids: number[], depth: number): number => stateDepths.push(depth) && stateRules.push(ids) - 1;
  function stateOf(ids: number[], depth: number): number {
    if (ids.length === 1) return (chains[chainStart[ids[0]!]! + depth] ||= addState(ids, depth));
    const key = `${depth}:${ids}`;
    if (!shared.has(key)) shared.set(key, addState(ids, depth));
    return shared.get(key)!;
  }

  const offsets = new Map<string, number>();
  let textLength = 0;
  function offsetOf(token: string): number {
    let offset = offsets.get(token);
    if (offset === undefined) {
      offset = textLength;
      offsets.set(token, offset);
      textLength += token.length + 2;
    }
    return offset;
  }

  let nodes = new Int32Array(256);
  let size = 0;
  const addresses: number[] = [];
  for (let state = 0; state < stateRules.length; state++) {
    const depth = stateDepths[state]!;
    const ending: number[] = [];
    const going: number[] = [];
    let mask = 0;
    let cost = 0;
    for (const id of stateRules[state]!) {
      const position = patterns[id]![depth];
      (position === undefined ? ending : going).push(id);
      if (position === undefined) mask |= bitOf(rules[id]!.decision);
      else cost += widthOf(position);
    }
    const forks = going.length > 1 && cost > budget;
    if (going.length > 1 && !forks) budget -= cost;
    const edges = forks || cost === 0 ? undefined : groupByToken(going, patterns, depth);
    const edgeCount = edges?.size ?? going.length;
    const slotCount = forks || edgeCount <= LINEAR_SLOTS ? edgeCount : edgeCount + (edgeCount >> 1);

    const slots = size + 2;
    addresses.push(size);
    size = slots + 2 * slotCount + ending.length;
    if (size > nodes.length) {
      const larger = new Int32Array(2 * size);
      larger.set(nodes);
      nodes = larger;
    }
    nodes[slots - 2] = (slotCount << SLOT_SHIFT) | (forks ? FORK : 0) | mask;
    nodes[slots - 1] = ending.length;
    for (let index = 0; index < ending.length; index++) nodes[slots + 2 * slotCount + index] = ending[index]!;
    if (forks)
      for (let slot = 0; slot < slotCount; slot++) nodes[slots + 2 * slot + 1] = stateOf([going[slot]!], depth);
    edges?.forEach((ids, token) => {
      let slot = firstSlot(token, slotCount);
      while (nodes[slots + 2 * slot + 1]) slot = (slot + 1) % slotCount;
      nodes[slots + 2 * slot] = offsetOf(token);
      nodes[slots + 2 * slot + 1] = stateOf(ids, depth + 1);
    });
  }

  // Children were written as state numbers, since their addresses were not known yet.
  for (const node of addresses) {
    for (let word = node + 1 + 2 * (nodes[node]! >>> SLOT_SHIFT); word > node + 1; word -= 2) {
      nodes[word] = addresses[nodes[word]!]!;
    }
  }
  const text = new Uint16Array(textLength);
  offsets.forEach((offset, token) => {
    text[offset] = token.length;
    text[offset + 1] = token.length >>> 16;
    for (let index = 0; index < token.length; index++) text[offset + 2 + index] = token.charCodeAt(index);
  });
  return { nodes: nodes.slice(0, size), text };
}

function widthOf(position: Pattern[number]): number {
  return typeof position === "string" ? 1 : position.length;
}

function groupByToken(ids: number[], patterns: (Pattern | undefined)[], depth: number): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const id of ids) {
    for (const token of alternativesOf(patterns[id]![depth]!)) {
      const group = groups.get(token);
      if (!group) groups.set(token, [id]);
      else if (group[group.length - 1] !== id) group.push(id);
    }
  }
  return groups;
}
