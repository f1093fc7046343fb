// A short cut for the lines that large rule files consist of, such as those that Codex appends:
//
//   prefix_rule(pattern=["git", ["log", "show"]], decision="allow")
//
// Such a line is one token, and its arguments get no nodes: they are JSON, and are read when the call runs. That
// spares most of the time and memory of reading them. Any other line takes the long way, and so does every syntax error.
import type { Budget } from "./budget.ts";
import { type Arguments, List, type Value } from "./values.ts";

/** The pattern needs stack for each item. */
const LONGEST_LINE = 2000;

const STRING = /"[^"\\\0-\x1f]*"/.source;
const listOf = (item: string): string => `\\[${item}(?:, ?${item})*\\]`;
const VALUE = `(?:${STRING}|${listOf(`(?:${STRING}|${listOf(STRING)})`)})`;
const SEPARATOR = "(?:, ?|(?=\\)))";
const ARGUMENT = new RegExp(`(?:(\\w+) ?= ?)?(${VALUE})${SEPARATOR}`, "y");

/** Finds the calls of one host's functions. Their names, and those of their parameters, are no keywords. */
export function plainCallPattern(functions: readonly string[], parameters: readonly string[]): RegExp {
  const named = `(${parameters.join("|")}) ?= ?(?![^\\n]*, ?\\2 ?=)${VALUE}${SEPARATOR}`;
  const call = `(${functions.join("|")})\\((?:${VALUE}${SEPARATOR})*(?:${named})*\\)`;
  return new RegExp(`(?![^\\n]{${LONGEST_LINE}})${call}(?=\\r?\\n|$)`, "y");
}

type Json = string | Json[];

function toValue(json: Json, budget: Budget): Value {
  if (typeof json === "string") return json;
  budget.step(json.length);
  budget.allocateItems(json.length);
  const items = json as Value[];
  for (let at = 0; at < json.length; at++) if (typeof json[at] !== "string") items[at] = toValue(json[at]!, budget);
  return new List(items);
}

/** Of a call that the pattern has found at `start`. */
export function readPlainArguments(source: string, start: number, budget: Budget): Arguments {
  const args: Arguments = { positional: [], named: [] };
  ARGUMENT.lastIndex = source.indexOf("(", start) + 1;
  for (let found = ARGUMENT.exec(source); found; found = ARGUMENT.exec(source)) {
    const text = found[2]!;
    const value = text[0] === '"' ? text.slice(1, -1) : toValue(JSON.parse(text), budget);
    if (found[1] === undefined) args.positional.push(value);
    else args.named.push([found[1], value]);
  }
  return args;
}
