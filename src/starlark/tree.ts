// The parser's actions that apply precedence or refuse what the grammar alone would accept.
import { syntaxError } from "./errors.ts";
import type { Argument, Clause, Comprehension, Definition, Entry, Expression, Parameter, Statement } from "./syntax.ts";

const LEVELS = ["or", "and", "==,!=,<,>,<=,>=,in,not in", "|", "^", "&", "<<,>>", "+,-", "*,/,//,%"];
const PRECEDENCE = new Map(LEVELS.flatMap((level, rank) => level.split(",").map((operator) => [operator, rank])));
const COMPARISON = 2;

export function operations(first: Expression, rest: [{ at: number; text: string }, Expression][]): Expression {
  if (rest.length === 0) return first;
  let next = 0;
  function climb(left: Expression, lowest: number): Expression {
    const links: { operator: string; operand: Expression }[] = [];
    let compared = false;
    while (next < rest.length) {
      const [operator, operand] = rest[next]!;
      const rank = PRECEDENCE.get(operator.text)!;
      if (rank < lowest) break;
      if (rank === COMPARISON && compared)
        throw syntaxError(operator.at, "comparisons cannot be chained", "join them with `and`");
      compared = rank === COMPARISON;
      next++;
      links.push({ operator: operator.text, operand: climb(operand, rank + 1) });
    }
    return links.length === 0 ? left : { kind: "chain", at: left.at, first: left, links };
  }
  return climb(first, 0);
}

export function sequence(at: number, items: Expression[]): Expression {
  return items.length === 1 ? items[0]! : { kind: "tuple", at, items };
}

export function target(node: Expression): Expression {
  if (node.kind === "list" || node.kind === "tuple") node.items.forEach(target);
  else if (node.kind !== "name" && node.kind !== "attribute" && (node.kind !== "index" || node.second)) {
    throw syntaxError(node.at, "this cannot be assigned to");
  }
  return node;
}

export function simpleStatement(
  at: number,
  end: number,
  left: Expression,
  type: Expression | null,
  right: { operator: string; value: Expression } | null,
): Statement {
  if (type && right?.operator !== "=") throw syntaxError(type.at, "an annotation must be followed by `=` and a value");
  if (!right) return { kind: "expression", at, end, value: left };
  const operator = right.operator.slice(0, -1);
  if ((operator || type) && (left.kind === "list" || left.kind === "tuple")) {
    throw syntaxError(at, `${type ? "an annotation" : `\`${right.operator}\``} takes a single target`);
  }
  return { kind: "assign", at, target: target(left), type, operator, value: right.value };
}

export function comprehension(at: number, elements: (Expression | Entry)[], clauses: Clause[]): Comprehension {
  if (elements.length > 1) throw syntaxError(clauses[0]!.at, "a comprehension has one element before `for`");
  return { kind: "comprehension", at, element: elements[0]!, clauses };
}

export function checkArguments(list: Argument[]): Argument[] {
  let names: Set<string> | undefined;
  let stage = 0;
  for (const { at, stars, name } of list) {
    const own = stars > 0 ? stars + 1 : name === null ? 0 : 1;
    if (own < stage || (own === stage && stars > 0)) {
      throw syntaxError(
        at,
        "this argument is out of order",
        "the order is: positional, named, one `*list`, one `**dict`",
      );
    }
    stage = own;
    if (name === null) continue;
    names ??= new Set();
    if (names.has(name)) throw syntaxError(at, `the argument \`${name}\` is given twice`);
    names.add(name);
  }
  return list;
}

export function definition(
  name: string,
  parameters: Parameter[],
  result: Expression | null,
  body: Statement[],
): Definition {
  const names = new Set<string>();
  let starsSeen = 0;
  let defaultSeen = false;
  parameters.forEach((parameter, index) => {
    const { at, stars, fallback } = parameter;
    if (starsSeen === 2 || (stars === 1 && starsSeen === 1)) throw syntaxError(at, "this parameter is out of order");
    if (stars > 0 && fallback) throw syntaxError(at, "a starred parameter has no default");
    if (stars === 0 && !fallback && defaultSeen && starsSeen === 0) {
      throw syntaxError(at, "a required parameter cannot follow one with a default");
    }
    if (!parameter.name && (stars === 2 || parameter.type || parameters[index + 1]?.stars !== 0)) {
      throw syntaxError(at, "a bare `*` must be followed by a named parameter");
    }
    if (parameter.name) {
      if (names.has(parameter.name.name)) throw syntaxError(at, `the parameter \`${parameter.name.name}\` is repeated`);
      names.add(parameter.name.name);
    }
    starsSeen = Math.max(starsSeen, stars);
    defaultSeen ||= fallback !== null;
  });
  return { name, parameters, result, body, slotCount: 0 };
}
