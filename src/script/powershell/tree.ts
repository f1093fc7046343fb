// The syntax tree of a PowerShell script, as grammar/powershell.peggy builds it.
import type { Work } from "../../base/limits.ts";
import { quoted } from "../../base/show.ts";
import { parse } from "../../generated/powershell.js";
import type { Span } from "../step.ts";

interface Nodes {
  Statements: { body: Node[] };
  Chain: { pipelines: Node[]; operators: ("&&" | "||")[]; isJob: boolean };
  Pipeline: { stages: Node[] };
  Command: { operator: "" | "&" | "."; name: Node; arguments: Node[]; redirections: NodeOf<"Redirection">[] };
  /** `name` ends in a colon if there is a value. */
  Parameter: { name: string; value?: Node; isApart?: boolean };
  Splat: { name: string };
  Verbatim: { text: string };
  /** `&` merges two streams, and `<` is the file of a `switch`. */
  Redirection: { operator: string; target?: Node };
  Redirected: { value: Node; redirections: NodeOf<"Redirection">[] };
  /** The operator `param` declares a parameter. */
  Assignment: { target: Node; operator: string; value: Node };
  If: { clauses: [test: Node, body: Node][]; otherwise: Node | undefined };
  Foreach: { variable: NodeOf<"Variable">; source: Node; body: Node };
  Loop: { first?: Node | undefined; parts: Node[] };
  Switch: { first: Node; parts: Node[] };
  Try: { body: Node; handlers: Node[] };
  Jump: { keyword: string; value: Node | undefined };
  Function: { name: string; parts: Node[] };
  /** What holds code that runs at another time than where it stands. */
  Declaration: { what: string; parts: Node[] };
  Operation: { operands: Node[]; operators: string[] };
  Unary: { operator: string; value: Node };
  List: { items: Node[] };
  Cast: { to: NodeOf<"Type">; value: Node };
  /** In lower case, and without `System.`. An attribute has arguments. */
  Type: { name: string; arguments: Node[] | undefined };
  Path: { target: Node; accesses: NodeOf<"Index" | "Member">[] };
  Index: { index: Node };
  Member: { name: Node; isStatic: boolean; arguments: Node[] | undefined };
  Group: { body: Node; isList: boolean };
  Table: { entries: [key: Node, value: Node][] };
  Block: { body: Node };
  Variable: { name: string };
  Text: { parts: (string | Node)[]; isBare: boolean };
  Number: { text: string };
  /** An escape on which the versions differ. */
  Unknown: object;
}

export type NodeOf<T extends keyof Nodes> = { [K in T]: Span & { type: K } & Nodes[K] }[T];
export type Node = NodeOf<keyof Nodes>;

export const NODE_COST = 24;

function addNodes(field: unknown, nodes: Node[]): void {
  if (Array.isArray(field)) for (const each of field) addNodes(each, nodes);
  else if (typeof field === "object") nodes.push(field as Node);
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  addNodes(Object.values(node), children);
  return children;
}

export const literalOf = (node: Node): string | undefined =>
  node.type === "Text" && node.parts.every((part) => typeof part === "string") ? node.parts.join("") : undefined;

class Refusal extends Error {}

function placeOf(script: string, offset: number): string {
  const lines = script.slice(0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1) ?? "").length + 1}`;
}

/** The tree, or a sentence on where it goes wrong. Throws `PastLimit`. */
export function treeOf(script: string, nesting: number, work: Work): Node | string {
  const options = {
    onNode(depth: number): void {
      work.spendAt(nesting + depth, NODE_COST);
    },
    onText: (length: number): void => work.spend(length / 8),
    refuse(problem: string | undefined, offset: number): never {
      const [token = ""] = /[\w-]+|./su.exec(script.slice(offset, offset + 40)) ?? [];
      const what = /^[\r\n]/.test(token) ? "the line ends too soon" : `${quoted(token)} is not expected`;
      throw new Refusal(`${placeOf(script, offset)}: ${problem ?? what}`);
    },
  };
  try {
    return parse(script, options) as Node;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
