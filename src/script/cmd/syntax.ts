// The syntax of one line for `cmd /c`, once its `%NAME%` have been replaced.
//
// Quotes only switch the special characters off, and stay in the words. A `^` outside them escapes the next character. A
// redirection may stand anywhere in its command. `if` and `for` take all the rest of the line as their body:
//
//   if exist a del a & echo "b & c" > log        if exist a (del a & echo "b & c" > log)
import type { Work } from "../../base/limits.ts";
import type { Span } from "../step.ts";

export interface Redirect {
  readonly access: "read" | "write";
  readonly target: string;
}

export type Statement = Span & { readonly redirects: Redirect[] } & (
    | { type: "command"; text: string }
    | { type: "group"; body: Sequence }
    | { type: "if"; branches: Sequence[] }
    /** `set` is the text between its brackets. */
    | { type: "for"; options: string[]; variable: string; set: string; body: Sequence }
  );

/** Each with the operator before it. */
export type Sequence = { readonly operator: string; readonly statement: Statement }[];

export class CmdSyntaxError extends Error {}

const STATEMENT_COST = 100;
const DELIMITERS = /[ \t,;=@]*/y;
const TOKEN = /(?:"[^"\r\n]*"?|\^.|[^\s,;=&|<>()"^])+/sy;
const REDIRECT = /(?:(?<![^\s"&|()])\d)?(?:([<>])&\d|(>>?|<)[ \t,;=]*)/y;

const withoutEscapes = (text: string): string => text.replace(/"[^"]*"?|\^(.?)/gs, (all, escaped) => escaped ?? all);

class Parser {
  private at = 0;
  private readonly text: string;
  private readonly work: Work;
  private readonly nesting: number;

  constructor(text: string, nesting: number, work: Work) {
    this.text = text;
    this.nesting = nesting;
    this.work = work;
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text) ?? undefined;
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private expect(pattern: RegExp, what: string): string {
    this.take(/[ \t,;]*/y);
    const [found] = this.take(pattern) ?? [];
    if (found === undefined) throw new CmdSyntaxError(`column ${this.at + 1}: ${what} is missing`);
    return found;
  }

  private redirect(redirects: Redirect[]): boolean {
    const [found, , operator] = this.take(REDIRECT) ?? [];
    if (operator)
      redirects.push({
        access: operator === "<" ? "read" : "write",
        target: withoutEscapes(this.expect(TOKEN, "a file")),
      });
    return found !== undefined;
  }

  private command(redirects: Redirect[], groups: number): string {
    const plain = groups > 0 ? /"[^"\r\n]*"?|\^.?|[^\d&|<>)"^\r\n]+|\d/sy : /"[^"\r\n]*"?|\^.?|[^\d&|<>"^\r\n]+|\d/sy;
    let text = "";
    for (;;) {
      this.work.spend(8);
      const piece = this.redirect(redirects) ? " " : this.take(plain)?.[0];
      if (piece === undefined) return withoutEscapes(text);
      text += piece;
    }
  }

  private branches(depth: number, groups: number): Sequence[] {
    this.take(/(?:\/i[ \t]+)?(?:not[ \t]+)?/iy);
    if (!this.take(/(?:exist|defined|errorlevel|cmdextversion)[ \t]+/iy)) {
      this.expect(TOKEN, "a condition");
      this.expect(/==|(?:equ|neq|lss|leq|gtr|geq)(?=[ \t])/iy, "a comparison");
    }
    this.expect(TOKEN, "a condition");
    const first = this.sequence(depth + 1, groups);
    return this.take(/[ \t]*else(?=[ \t(])/iy) ? [first, this.sequence(depth + 1, groups)] : [first];
  }

  private loop(depth: number, groups: number): Omit<Extract<Statement, { type: "for" }>, keyof Span | "redirects"> {
    const head: string[] = [];
    while (!this.take(/[ \t]*in[ \t]*\(/iy)) head.push(this.expect(TOKEN, "`in`"));
    const set = withoutEscapes(this.take(/(?:"[^"\r\n]*"?|\^.|[^)"^])*/sy)?.[0] ?? "");
    this.expect(/\)[ \t]*do(?=[ \t(@])/iy, "`) do`");
    return { type: "for", variable: head.pop() ?? "", options: head, set, body: this.sequence(depth + 1, groups) };
  }

  private statement(depth: number, groups: number): Statement {
    this.work.spendAt(this.nesting + depth, STATEMENT_COST);
    const redirects: Redirect[] = [];
    do this.take(DELIMITERS);
    while (this.redirect(redirects));
    const start = this.at;
    const done = <T>(fields: T): T & Span & { redirects: Redirect[] } => ({
      ...fields,
      start,
      end: this.at,
      redirects,
    });
    if (this.take(/if[ \t]+/iy)) return done({ type: "if" as const, branches: this.branches(depth, groups) });
    if (this.take(/for(?=[ \t/])/iy)) return done(this.loop(depth, groups));
    if (!this.take(/\(/y)) return done({ type: "command" as const, text: this.command(redirects, groups) });
    const body = this.lines(depth + 1, groups + 1);
    this.expect(/\)/y, "`)`");
    do this.take(/[ \t]*/y);
    while (this.redirect(redirects));
    return done({ type: "group" as const, body });
  }

  private sequence(depth: number, groups: number): Sequence {
    const sequence: Sequence = [];
    for (let operator: string | undefined = "&"; operator; operator = this.take(/&&?|\|\|?/y)?.[0])
      sequence.push({ operator, statement: this.statement(depth, groups) });
    return sequence;
  }

  lines(depth: number, groups: number): Sequence {
    const lines = [this.sequence(depth, groups)];
    while (this.take(/[\r\n]+/y)) lines.push(this.sequence(depth, groups));
    if (depth === 0) this.expect(/$/y, "an operator");
    return lines.flat();
  }
}

/** Throws `CmdSyntaxError` and `PastLimit`. */
export const parseCmd = (text: string, nesting: number, work: Work): Sequence =>
  new Parser(text, nesting, work).lines(0, 0);
