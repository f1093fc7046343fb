import { SyntaxError as GrammarError, parse as parseTokens } from "../generated/starlark.js";
import { asStarlarkError, excerpt, type StarlarkError, syntaxError } from "./errors.ts";
import { type Tokens, tokenize } from "./lexer.ts";
import type { Argument, Call, Name, Statement } from "./syntax.ts";
import * as tree from "./tree.ts";

const INVISIBLE_TOKENS = new Map([
  ["\n", "end of line"],
  [">", "indentation"],
  ["<", "end of block"],
]);

/** See plain-calls.ts. Its arguments are parsed only if something asks where one of them stands. */
class PlainCall implements Call {
  readonly kind = "call";
  readonly at: number;
  readonly end: number;
  readonly object: Name;
  readonly plainIn: string;

  constructor(source: string, name: string, at: number, end: number) {
    this.at = at;
    this.end = end;
    this.object = { kind: "name", at, name, hops: -1, slot: -1 };
    this.plainIn = source;
  }

  get arguments(): Argument[] {
    const tokens = tokenize(this.plainIn.slice(this.at, this.end));
    const inSource = (offsets: Int32Array): Int32Array => offsets.map((offset) => offset + this.at);
    const [line] = parse(this.plainIn, { ...tokens, starts: inSource(tokens.starts), ends: inSource(tokens.ends) });
    return line?.kind === "expression" && line.value.kind === "call" ? line.value.arguments : [];
  }
}

export function parse(source: string, tokens: Tokens): Statement[] {
  if (tokens.fault?.code === "limit") throw tokens.fault;
  const plainCall = (name: string, at: number, end: number): Statement => ({
    kind: "expression",
    at,
    end,
    value: new PlainCall(source, name, at, end),
  });
  try {
    return parseTokens(tokens.kinds, { tokens, tree, plainCall }) as Statement[];
  } catch (error) {
    throw error instanceof GrammarError ? explain(source, tokens, error) : asStarlarkError(error);
  }
}

function explain(source: string, tokens: Tokens, error: GrammarError): StarlarkError {
  const index = error.location.start.offset;
  const kind = tokens.kinds[index];
  if (kind === "!") return tokens.fault!;
  if (kind === undefined) {
    const at = tokens.unclosedAt;
    if (at !== undefined) return syntaxError(at, `this \`${source[at]}\` is never closed`);
    return syntaxError(source.trimEnd().length, "unexpected end of file", "an indented block is expected");
  }
  const at = tokens.starts[index]!;
  const text = kind === "S" ? String(tokens.values[index]) : source.slice(at, tokens.ends[index]);
  const found = INVISIBLE_TOKENS.get(kind) ?? `\`${excerpt(text)}\``;
  const expected = new Set(error.expected?.map((expectation) => expectation.text));
  return syntaxError(at, `unexpected ${found}`, helpFor(kind, tokens.kinds[index - 1], tokens.values[index], expected));
}

function helpFor(kind: string, before: string | undefined, value: unknown, expected: Set<unknown>): string | undefined {
  const closer = [")", "]", "}"].find((bracket) => expected.has(bracket));
  if (expected.has(">")) return "an indented block is expected";
  if (kind === ">") return "this line is indented, but no `def`, `if` or `for` opens a block before it";
  if (value === "//") return "comments start with `#`";
  if (kind === "k" && before === "k")
    return "is a comma missing? Strings are joined with `+`, not by standing side by side";
  if (kind === "\n" && expected.has(":")) return "a `:` is expected";
  if (kind === "=" && closer === "]") return "a `]` may be missing before this argument";
  if (kind === ":" && closer === ")") return "a named argument is written `name = value`";
  return closer && before !== "," && expected.has(",") ? `a \`,\` or \`${closer}\` is expected before this` : undefined;
}
