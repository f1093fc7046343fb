// Parses bash with unbash and visits every node, within limits.
//
// unbash rescans a nested script once for each level around it, and has no limit of its own on that. Text that could
// make this slow is handed over in a wrapper that counts the reads, so the parser itself is stopped when work runs out.
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { checkDepth, type Work } from "../../base/limits.ts";

const UNBASH_MAX_NESTING = 256;
const NOT_WORTH_METERING = 50_000;
export const NODE_COST = 4;
const OPENING_COST = 16;
const NESTING_NODES = new Set([
  "CommandExpansion",
  "ProcessSubstitution",
  "CompoundList",
  "ParameterExpansion",
  "ArithmeticExpansion",
  "ArithmeticGroup",
  "TestGroup",
  "ExtendedGlob",
]);

/** Not a subclass of `String`: V8 slows every string method of the whole process, the host's too, once there is one. */
function metered(text: string, work: Work): string {
  return Object.assign(Object(text), {
    charCodeAt(index: number): number {
      work.spend(1);
      return text.charCodeAt(index);
    },
    slice(start?: number, end?: number): string {
      work.spend(NODE_COST);
      return text.slice(start, end);
    },
    indexOf(wanted: string, from = 0): number {
      const found = text.indexOf(wanted, from);
      work.spend(1 + ((found < 0 ? text.length : found) - from) / 64);
      return found;
    },
  });
}

function occurrences(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}

function openingsIn(text: string): number {
  return occurrences(text, "(") + occurrences(text, "{") + occurrences(text, "[") + occurrences(text, "`");
}

function worstCost(text: string, openings = openingsIn(text)): number {
  return text.length * (4 + Math.min(openings, UNBASH_MAX_NESTING));
}

function parseWithin(text: string, work: Work): SyntaxNode {
  // Heredocs that wait for one line feed take quadratic time.
  work.spend(occurrences(text, "<<") ** 2 / 32);
  const openings = openingsIn(text);
  work.spend(OPENING_COST * openings);
  const cost = worstCost(text, openings);
  if (cost > NOT_WORTH_METERING) return parse(metered(text, work));
  work.spend(cost + 64);
  return parse(text);
}

/** unbash takes `name (` for the start of a function, and drops the bracket if it is not one. */
function hidesBracket(node: SyntaxNode, source: string): boolean {
  if (node.type !== "Command" || !node.name) return false;
  let at = node.name.end;
  while (source[at] === " " || source[at] === "\t" || source.startsWith("\\\n", at)) at += source[at] === "\\" ? 2 : 1;
  return source[at] === "(";
}

/**
 * `source` is the text that the node's positions index. To answer `skip` leaves out the node's children, which the
 * visitor may have handed to `visit` itself.
 */
export type Visitor = (
  node: SyntaxNode,
  depth: number,
  source: string,
  visit: (child: SyntaxNode) => void,
) => "skip" | undefined;

/** Visits parents before children. Returns the first syntax error, if there is one; throws `PastLimit`. */
export function walkScript(text: string, startDepth: number, work: Work, visitor: Visitor): string | undefined {
  let error: string | undefined;
  let depth = startDepth;
  let source = text;
  function visit(node: SyntaxNode): void {
    const outerDepth = depth;
    const outerSource = source;
    work.spend(NODE_COST);
    if (NESTING_NODES.has(node.type)) checkDepth(++depth);
    // Backticks with escapes are decoded into a string of their own, which the meter does not see.
    if (node.type === "CommandExpansion" && node.text[0] === "`" && node.text.includes("\\"))
      work.spend(worstCost(node.text));
    if (node.type === "Script") {
      source = node.source ?? source;
      error ??= node.errors?.[0]?.message;
    } else if (hidesBracket(node, source)) error ??= "unexpected token '('";
    if (visitor(node, depth, source, visit) !== "skip") forEachChild(node, visit);
    depth = outerDepth;
    source = outerSource;
  }
  visit(parseWithin(text, work));
  return error;
}
