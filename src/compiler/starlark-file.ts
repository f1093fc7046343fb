import { StarlarkError } from "../starlark/errors.ts";
import { readEscape } from "../starlark/escapes.ts";
import { type Tokens, tokenize } from "../starlark/lexer.ts";
import { parse } from "../starlark/parse.ts";
import type { Call, Expression, Statement } from "../starlark/syntax.ts";
import type { SourceFile } from "./source-file.ts";

export interface ParsedFile {
  statements: Statement[];
  comments: Tokens["comments"];
}

/** Parses a file, forgiving the two things that editors add and Codex refuses, unless `strict`. Codex never opens `ours`. */
export function parseFile(file: SourceFile, strict: boolean | "ours", plainCall?: RegExp): ParsedFile {
  function codexRefuses(code: string, what: string, at: number, help: string): void {
    if (strict === "ours") return;
    if (strict) throw new StarlarkError(code, `Codex refuses a file with ${what}`, { at, help });
    file.report("warning", { code, message: `Codex would drop this file, because it has ${what}`, help, at });
  }
  if (file.hasByteOrderMark) codexRefuses("byte-order-mark", "a byte-order mark", 0, "save it as UTF-8 without a BOM");
  const tokens = tokenize(file.text, { keptComment: /rulesc-ignore|\r[^\r]/, plainCall });
  if (tokens.firstTabAt !== undefined) codexRefuses("tab", "a tab", tokens.firstTabAt, "use spaces instead");
  const swallowing = tokens.comments.find(({ text }) => /\r[^\r]/.test(text));
  if (swallowing) {
    // Codex loads such a file, so `strict` must; but a file with CR line endings would lose all its rules.
    const at = swallowing.at + swallowing.text.indexOf("\r");
    const help = "lines must end in LF or CRLF; save the file with those line endings";
    const problem = new StarlarkError(
      "carriage-return",
      "Codex reads what follows this lone carriage return as part of the comment",
      { at, help },
    );
    if (strict !== true) throw problem;
    file.report("warning", problem);
  }
  return { statements: parse(file.text, tokens), comments: tokens.comments };
}

/** The expression given for a builtin's parameter, if the call spells it out. */
export function argumentOf(call: Call, name: string, position: number): Expression | undefined {
  const { arguments: list } = call;
  const byPosition = list[position]?.name === null && list[position].stars === 0 ? list[position] : undefined;
  return (list.find((argument) => argument.name === name) ?? byPosition)?.value;
}

/** Where an item of a list argument is written, or failing that the argument, or the call. */
export function positionOfItem(call: Call, name: string, position: number, index: number): number {
  const argument = argumentOf(call, name, position);
  return ((argument?.kind === "list" && argument.items[index]) || argument || call).at;
}

/** Where the unit at `offset` of a string's value is written, if the expression is that very string as a literal. */
export function positionInString(
  source: string,
  expression: Expression,
  value: string,
  offset: number,
): number | undefined {
  if (expression.kind !== "literal" || expression.value !== value) return undefined;
  const [opening, raw] = /^(r?)(?:"""|'''|["'])/.exec(source.slice(expression.at, expression.at + 4)) ?? [];
  if (opening === undefined) return undefined;
  let at = expression.at + opening.length;
  for (let length = 0; ; ) {
    const read =
      source[at] === "\\"
        ? readEscape(source, at, raw === "r")
        : { value: source[at] === "\r" ? "" : " ", end: at + 1 };
    length += (typeof read.value === "string" ? read.value : String.fromCodePoint(read.value)).length;
    if (length > offset) return at;
    at = read.end;
  }
}
