// Writes a trie as nested `switch` statements. It decides nothing: the branches are the trie's own.
import type { CodeBlockWriter, WriterFunction } from "ts-morph";
import { FORK, idsAt, LOW_BITS, slotAt, type Trie, tokenAt } from "../runtime/table/trie.ts";
import type { PrefixRule } from "../runtime/types.ts";
import { quote } from "./literals.ts";

const DEEPEST = 32;

/** Each child of a node with the numbers of the tokens that lead to it, in the order in which the rules named them. */
function branchesOf({ nodes }: Trie, node: number): [child: number, numbers: number[]][] {
  const branches = new Map<number, number[]>();
  for (let slot = 0; slot < nodes[node]! >>> LOW_BITS; slot++) {
    const child = nodes[slotAt(node, slot) + 1]!;
    if (child !== 0 && !branches.has(child)) branches.set(child, []);
    branches.get(child)?.push(nodes[slotAt(node, slot)]! >>> LOW_BITS);
  }
  return [...branches].sort(([left], [right]) => left - right);
}

/** Whether the code would have at most so many cases. Nodes that the trie shares are written once for each parent. */
export function fitsInCases(trie: Trie, most: number): boolean {
  let room = most;
  const fits = (node: number, depth: number): boolean =>
    depth <= DEEPEST &&
    branchesOf(trie, node).every(([child, numbers]) => (room -= numbers.length) >= 0 && fits(child, depth + 1));
  return fits(0, 0);
}

/** The body of a `Search` function over `argv` and `ids`. */
export function switchBody(trie: Trie, rules: readonly PrefixRule[]): WriterFunction {
  function writeNode(writer: CodeBlockWriter, node: number, depth: number): void {
    const ids: number[] = [];
    idsAt(trie.nodes, node, ids);
    for (const id of ids) writer.writeLine(`found |= hit(ids, ${id}, ${quote(rules[id]!.decision)});`);
    const branches = branchesOf(trie, node);
    if (trie.nodes[node]! & FORK) for (const [chain] of branches) writeNode(writer, chain, depth);
    else if (branches.length > 0) {
      writer.write(`switch (argv[${depth}])`).block(() => {
        for (const [child, numbers] of branches) {
          for (const token of numbers.map((number) => tokenAt(trie, number)).sort())
            writer.writeLine(`case ${quote(token)}:`);
          writer.indent(() => {
            writeNode(writer, child, depth + 1);
            writer.writeLine("break;");
          });
        }
      });
    }
  }
  return (writer) => {
    writer.writeLine("let found = 0;");
    writeNode(writer, 0, 0);
    writer.writeLine("return found;");
  };
}
