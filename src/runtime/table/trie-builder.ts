// Builds the trie breadth-first. A node stands for the set of rules still alive after some tokens, and tokens that
// leave the same set alive share one child, so alternatives are never multiplied out.
//
// Overlapping alternatives can still make exponentially many sets. Merging is therefore paid from a budget that is
// linear in the size of the patterns; a node that cannot pay becomes a fork over one chain for each of its rules.
import { bitOf } from "../decisions.ts";
import type { Decision } from "../types.ts";
import { FORK, firstSlot, hashOf, LOW_BITS, slotAt, type Trie, tagOf } from "./trie.ts";
import { sampleFor } from "./trie-sample.ts";

export type Pattern = readonly (string | readonly string[])[];

/** One rule's id, or several. Most sets have one member, and then need no array. */
type RuleIds = number | number[];

/** Indexes each rule under `patternOf(rule)`, leaving out those for which it gives nothing. */
export function buildTrie<T extends { decision: Decision }>(
  rules: readonly T[],
  patternOf: (rule: T) => Pattern | undefined,
): Trie {
  const patterns = rules.map(patternOf);
  const everyRule: number[] = [];
  const chainStart = new Int32Array(rules.length + 1);
  let budget = 256;
  patterns.forEach((pattern, id) => {
    chainStart[id + 1] = chainStart[id]! + (pattern ? pattern.length + 1 : 0);
    if (pattern) everyRule.push(id);
    for (let depth = 0; pattern && depth < pattern.length; depth++) budget += 4 * widthOf(pattern[depth]!);
  });

  const stateRules: RuleIds[] = [everyRule];
  const stateDepths = [0];
  const chains = new Int32Array(chainStart[rules.length]!);
  const shared = new Map<string, number>();
  const addState = (ids: RuleIds, depth: number): number => stateDepths.push(depth) && stateRules.push(ids) - 1;
  function stateOf(ids: RuleIds, depth: number): number {
    if (typeof ids === "number") return (chains[chainStart[ids]! + depth] ||= addState(ids, depth));
    const key = `${depth}:${ids}`;
    return shared.get(key) ?? shared.set(key, addState(ids, depth)).get(key)!;
  }

  const numbers = new Map<string, number>();
  let nodes = new Int32Array(16 + 4 * chains.length);
  let size = 0;
  const addresses: number[] = [];

  /** Starts the next node, and gives the address of its ids. */
  function addNode(flags: number, edgeCount: number, idCount: number, sample = 0): number {
    // Two slots in three stay empty, because a second probe is a branch that the processor cannot predict.
    const slotCount = flags & FORK || edgeCount < 2 ? edgeCount : 3 * edgeCount;
    const node = size;
    addresses.push(node);
    size = slotAt(node, slotCount) + idCount;
    if (size > nodes.length) {
      const larger = new Int32Array(2 * size);
      larger.set(nodes);
      nodes = larger;
    }
    nodes[node] = (slotCount << LOW_BITS) | flags;
    nodes[node + 1] = sample;
    nodes[node + 2] = idCount;
    return size - idCount;
  }

  function addEdge(ids: RuleIds, token: string): void {
    const node = addresses[addresses.length - 1]!;
    const slotCount = nodes[node]! >>> LOW_BITS;
    const hash = hashOf(token, nodes[node + 1]!);
    let slot = firstSlot(hash, slotCount);
    while (nodes[slotAt(node, slot) + 1]) slot = (slot + 1) % slotCount;
    nodes[slotAt(node, slot)] =
      ((numbers.get(token) ?? numbers.set(token, numbers.size).size - 1) << LOW_BITS) | tagOf(hash);
    nodes[slotAt(node, slot) + 1] = stateOf(ids, stateDepths[addresses.length - 1]! + 1);
  }

  function addMergedNode(ids: number[], depth: number): void {
    const ending: number[] = [];
    const going: number[] = [];
    let mask = 0;
    let cost = 0;
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at]!;
      const position = patterns[id]![depth];
      if (position === undefined) {
        ending.push(id);
        mask |= bitOf(rules[id]!.decision);
      } else {
        going.push(id);
        cost += widthOf(position);
      }
    }
    if (going.length === 1) cost = 0;
    const edges = cost > budget ? undefined : groupByToken(going, patterns, depth);
    const node = size;
    const idsStart = edges
      ? addNode(mask, edges.size, ending.length, edges.size > 2 ? sampleFor([...edges.keys()]) : 0)
      : addNode(mask | FORK, going.length, ending.length);
    nodes.set(ending, idsStart);
    if (edges) budget -= cost;
    else for (const [slot, id] of going.entries()) nodes[slotAt(node, slot) + 1] = stateOf(id, depth);
    edges?.forEach(addEdge);
  }

  for (let state = 0; state < stateRules.length; state++) {
    const ids = stateRules[state]!;
    const depth = stateDepths[state]!;
    const position = typeof ids === "number" ? patterns[ids]![depth] : [];
    if (position === undefined) {
      const idsStart = addNode(bitOf(rules[ids as number]!.decision), 0, 1);
      nodes[idsStart] = ids as number;
    } else if (typeof position === "string") {
      addNode(0, 1, 0);
      addEdge(ids, position);
    } else addMergedNode(typeof ids === "number" ? [ids] : ids, depth);
  }

  // Children were written as state numbers, since their addresses were not known yet.
  for (const node of addresses) {
    for (let word = slotAt(node, nodes[node]! >>> LOW_BITS) - 1; word > slotAt(node, 0); word -= 2)
      nodes[word] = addresses[nodes[word]!]!;
  }
  const starts = new Int32Array(numbers.size + 1);
  for (const [token, number] of numbers) starts[number + 1] = starts[number]! + token.length;
  const joined = [...numbers.keys()].join("");
  return {
    nodes: nodes.slice(0, size),
    text: new Uint16Array(joined.length).map((_, at) => joined.charCodeAt(at)),
    starts,
  };
}

function widthOf(position: Pattern[number]): number {
  return typeof position === "string" ? 1 : position.length;
}

function groupByToken(ids: number[], patterns: (Pattern | undefined)[], depth: number): Map<string, RuleIds> {
  const groups = new Map<string, RuleIds>();
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at]!;
    const position = patterns[id]![depth]!;
    for (let choice = 0; choice < widthOf(position); choice++) {
      const token = typeof position === "string" ? position : position[choice]!;
      const group = groups.get(token) ?? id;
      if (typeof group === "number") groups.set(token, group === id ? id : [group, id]);
      else if (group[group.length - 1] !== id) group.push(id);
    }
  }
  return groups;
}
