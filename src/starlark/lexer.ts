// Text to tokens. Each token is one character of `kinds` (the legend is at the end of grammar/starlark.peggy).
// A fault ends the tokens with one that no rule accepts, so that an earlier syntax error is still reported first.
import { MAX_NESTING, MAX_TOKENS, pastLimit } from "./budget.ts";
import { StarlarkError, syntaxError } from "./errors.ts";
import { readEscape } from "./escapes.ts";
import { type Constant, ELLIPSIS } from "./syntax.ts";

export interface Tokens {
  kinds: string;
  starts: Int32Array;
  ends: Int32Array;
  values: (Constant | undefined)[];
  comments: { at: number; text: string }[];
  fault: StarlarkError | undefined;
  /** The first tab that Codex would refuse. It is read as white space. */
  firstTabAt: number | undefined;
  /** The innermost bracket left open at the end. */
  unclosedAt: number | undefined;
}

function kindsOf(groups: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(groups).flatMap(([kind, texts]) => texts.split(" ").map((text) => [text, kind])));
}

const KEYWORDS = kindsOf({
  D: "def",
  L: "lambda",
  I: "if",
  J: "elif",
  E: "else",
  F: "for",
  N: "in",
  X: "not",
  R: "return",
  B: "break continue pass",
  M: "load",
  "&": "and or",
  "!": "as assert async await class del except finally from global import is nonlocal raise try while with yield",
});
const OPERATORS = kindsOf({
  o: "== != < > <= >= | ^ & << >> / // %",
  a: "+= -= *= /= //= %= &= |= ^= <<= >>=",
  P: "**",
  A: "->",
});
const RESERVED_HELP = new Map([
  ["while", "Starlark has no `while`; loop with `for … in range(…)`"],
  ["import", "a rule file cannot import anything"],
  ["is", "compare with `==`"],
]);

const WORD = /[A-Za-z_]\w*|0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?/y;
const OPERATOR = /\.\.\.|->|\*\*|(?:\/\/|<<|>>|[-+*/%&|^<>=])=?|!=|[.:;~]/y;
// Before a line's first token, and only there, Codex passes over a lone carriage return.
const INDENTATION = /[ \t\r]*/y;
const WHOLE_LINE_COMMENT = /#[^\n]*/y;
const COMMENT = /#[^\r\n]*/y;
const STRING_PREFIX = /^(?:r|f|fr|b|br|rb)$/;
const PLAIN_STRING = /"[^"\\\r\n]+"|'[^'\\\r\n]+'/y;
const STRING_TEXT = /[^"'\\\r\n{}]+/y;
const LONGEST_NUMBER = 100_000;
const MOST_KNOWN = 10_000;

export interface LexerOptions {
  /** Only the comments that this matches are recorded. */
  keptComment?: RegExp;
  /** From `plainCallPattern`: a line that it matches is one token. */
  plainCall?: RegExp | undefined;
}

export function tokenize(source: string, options: LexerOptions = {}): Tokens {
  return new Lexer(source, options).run();
}

class Lexer {
  private at = 0;
  private count = 0;
  private kinds = new Uint8Array(1024);
  private starts = new Int32Array(1024);
  private ends = new Int32Array(1024);
  private readonly values: Tokens["values"] = [];
  private readonly comments: Tokens["comments"] = [];
  private readonly brackets: number[] = [];
  private readonly indents = [""];
  private firstTabAt: number | undefined;
  private readonly source: string;

  private readonly options: LexerOptions;
  /** Names and numbers repeat, and one copy of each is enough. */
  private readonly known = new Map<string, [kind: string, value: Constant]>();

  constructor(source: string, options: LexerOptions) {
    this.source = source;
    this.options = options;
  }

  run(): Tokens {
    let fault: StarlarkError | undefined;
    try {
      this.startLine();
      while (this.at < this.source.length) this.readToken();
      if (this.brackets.length === 0) {
        this.endLine();
        while (this.indents.pop()) this.emit("<", this.at);
      }
    } catch (error) {
      if (!(error instanceof StarlarkError)) throw error;
      fault = error;
    }
    const { starts, ends, values, comments, firstTabAt } = this;
    const kinds = new TextDecoder().decode(this.kinds.subarray(0, this.count)) + (fault ? "!" : "");
    return { kinds, starts, ends, values, comments, fault, firstTabAt, unclosedAt: this.brackets.at(-1) };
  }

  /** Adds the token from `start` to the current position. */
  private emit(kind: string, start: number, value?: Constant): void {
    if (this.count === this.kinds.length) this.grow();
    this.kinds[this.count] = kind.charCodeAt(0);
    this.starts[this.count] = start;
    this.ends[this.count++] = this.at;
    this.values.push(value);
  }

  private grow(): void {
    if (this.count >= MAX_TOKENS)
      throw pastLimit(`${MAX_TOKENS.toLocaleString("en")} tokens in a file`, this.at, "split it into several files");
    const size = Math.min(4 * this.count, MAX_TOKENS);
    const [kinds, starts, ends] = [new Uint8Array(size), new Int32Array(size), new Int32Array(size)];
    kinds.set(this.kinds);
    starts.set(this.starts);
    ends.set(this.ends);
    [this.kinds, this.starts, this.ends] = [kinds, starts, ends];
  }

  private take(pattern: RegExp): string | undefined {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.source)) return undefined;
    this.at = pattern.lastIndex;
    return this.source.slice(start, this.at);
  }

  private readToken(): void {
    const start = this.at;
    const character = this.source[start]!;
    switch (character) {
      case " ":
        this.at++;
        break;
      case ",":
        this.at++;
        this.emit(",", start);
        break;
      case "=":
        if (this.source[++this.at] !== "=") this.emit("=", start, "=");
        else this.emit("o", this.at++ - 1, "==");
        break;
      case '"':
      case "'":
        this.readString(start, "");
        break;
      case "(":
      case "[":
      case "{":
        this.open();
        break;
      case ")":
      case "]":
      case "}":
        this.close();
        break;
      case "\r":
      case "\n":
        if (!this.takeLineEnd()) throw strayCharacter(this.source, start);
        if (this.brackets.length > 0) break;
        this.endLine(start);
        this.startLine();
        break;
      case "\t":
        this.firstTabAt ??= this.at;
        this.at++;
        break;
      case "#":
        this.readComment(COMMENT);
        break;
      case "\\":
        this.at++;
        if (!this.takeLineEnd()) throw syntaxError(start, "a backslash outside a string must end its line");
        break;
      default:
        this.readWordOrOperator(start);
    }
  }

  private readComment(pattern: RegExp): void {
    const at = this.at;
    const text = this.take(pattern)!;
    if (this.options.keptComment?.test(text)) this.comments.push({ at, text });
  }

  private takeLineEnd(): boolean {
    const length = this.source[this.at] === "\n" ? 1 : this.source.startsWith("\r\n", this.at) ? 2 : 0;
    this.at += length;
    return length > 0;
  }

  private endLine(at = this.at): void {
    if (this.count > 0 && this.kinds[this.count - 1] !== 10) this.emit("\n", at);
  }

  private startLine(): void {
    this.readIndentation();
    const start = this.at;
    const { plainCall } = this.options;
    const line = plainCall && this.take(plainCall);
    if (line) this.emit("S", start, this.tokenOf(line.slice(0, line.indexOf("(")), start)[1]);
  }

  /** Indentation is compared as text, so tabs need no width and a mixture that depends on one is refused. */
  private readIndentation(): void {
    const start = this.at;
    const blanks = this.take(INDENTATION)!;
    const next = this.source[this.at];
    if (next === "#") this.readComment(WHOLE_LINE_COMMENT);
    if (next === "#" || next === "\n" || next === undefined) return;
    if (blanks.includes("\t")) this.firstTabAt ??= start + blanks.indexOf("\t");
    const indent = blanks.length > 0 ? blanks.replaceAll("\r", "") : "";
    const current = this.indents.at(-1)!;
    if (indent === current) return;
    if (indent.startsWith(current)) {
      this.indents.push(indent);
      this.checkNesting();
      this.emit(">", this.at);
      return;
    }
    if (!this.indents.includes(indent)) {
      const help = (indent + current).includes("\t") ? "tabs and spaces are mixed here; indent with spaces" : undefined;
      throw syntaxError(this.at, "this indentation matches no enclosing block", help);
    }
    while (this.indents.at(-1) !== indent) {
      this.indents.pop();
      this.emit("<", this.at);
    }
  }

  private checkNesting(): void {
    if (this.brackets.length + this.indents.length - 1 > MAX_NESTING) {
      throw pastLimit(`${MAX_NESTING} nested brackets and blocks`, this.at);
    }
  }

  private open(): void {
    this.brackets.push(this.at);
    this.checkNesting();
    this.emit(this.source[this.at]!, this.at++);
  }

  private close(): void {
    this.brackets.pop();
    this.emit(this.source[this.at]!, this.at++);
  }

  private tokenOf(word: string, start: number): [kind: string, value: Constant] {
    let token = this.known.get(word);
    if (!token) {
      token = classifyWord(word, start);
      if (this.known.size < MOST_KNOWN) this.known.set(word, token);
    }
    return token;
  }

  private readWordOrOperator(start: number): void {
    const word = this.take(WORD);
    if (word !== undefined) {
      const next = this.source[this.at];
      if ((next === '"' || next === "'") && STRING_PREFIX.test(word)) {
        this.readString(start, word);
        return;
      }
      const token = this.tokenOf(word, start);
      this.emit(token[0], start, token[1]);
      return;
    }
    const operator = this.take(OPERATOR);
    if (operator === undefined) throw strayCharacter(this.source, start);
    if (operator === "...") this.emit("k", start, ELLIPSIS);
    else this.emit(OPERATORS.get(operator) ?? operator, start, operator);
  }

  private readString(start: number, prefix: string): void {
    const plain = prefix === "" && this.take(PLAIN_STRING);
    if (plain) {
      this.emit("k", start, plain.slice(1, -1));
      return;
    }
    const { source } = this;
    const mark = source[this.at]!;
    const quote = source.startsWith(mark.repeat(3), this.at) ? mark.repeat(3) : mark;
    const isFormat = prefix.includes("f");
    this.at += quote.length;
    if (isFormat) this.emit("f", start);
    let pieces: (string | number)[] = [];
    while (!source.startsWith(quote, this.at)) {
      const character = source[this.at];
      if (character === undefined || (character === "\n" && quote.length === 1)) {
        throw syntaxError(start, "this string is never closed", `end it with ${quote}`);
      }
      if (character === "\\") {
        const { value, end } = readEscape(source, this.at, prefix.includes("r"));
        pieces.push(value);
        this.at = end;
      } else if (isFormat && (character === "{" || character === "}")) {
        if (source[this.at + 1] === character) {
          pieces.push(character);
          this.at += 2;
        } else {
          this.emit("k", start, textOf(pieces));
          pieces = [];
          this.readFormatField(start);
        }
      } else {
        const text = this.take(STRING_TEXT) ?? source[this.at++]!;
        if (text !== "\r") pieces.push(text);
      }
    }
    this.at += quote.length;
    this.emit("k", start, prefix.includes("b") ? bytesOf(pieces, start) : textOf(pieces));
    if (isFormat) this.emit("g", this.at - 1);
  }

  private readFormatField(stringStart: number): void {
    if (this.source[this.at] === "}") throw syntaxError(this.at, "a lone `}` in an f-string", "write `}}` for a brace");
    const outside = this.brackets.length;
    this.open();
    while (this.brackets.length > outside) {
      const start = this.at;
      if (start >= this.source.length) throw syntaxError(stringStart, "this f-string is never closed");
      const conversion = this.brackets.length === outside + 1 && this.take(/(?<!\s)![rs](?!\w)/y);
      if (conversion) this.emit("c", start, conversion[1]);
      else this.readToken();
    }
  }
}

function classifyWord(word: string, at: number): [kind: string, value: Constant] {
  if (/^[A-Za-z_]/.test(word)) {
    const kind = KEYWORDS.get(word) ?? "n";
    if (kind === "!") throw syntaxError(at, `\`${word}\` is a reserved word`, RESERVED_HELP.get(word));
    return [kind, word];
  }
  if (word.length > LONGEST_NUMBER) throw pastLimit("100,000 digits in a number", at);
  if (/^0\d+$/.test(word)) throw syntaxError(at, "a number cannot start with 0", "octal is written `0o755`");
  return ["k", /^\d*[.eE]/.test(word) ? Number(word) : BigInt(word)];
}

function textOf(pieces: (string | number)[]): string {
  return pieces.map((piece) => (typeof piece === "string" ? piece : String.fromCodePoint(piece))).join("");
}

function bytesOf(pieces: (string | number)[], at: number): Uint8Array {
  if (pieces.some((piece) => typeof piece === "number" && piece > 255))
    throw syntaxError(at, "a byte is at most `\\377`");
  const encoder = new TextEncoder();
  const chunks = pieces.map((piece) => (typeof piece === "string" ? encoder.encode(piece) : [piece]));
  const bytes = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let length = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, length);
    length += chunk.length;
  }
  return bytes;
}

function strayCharacter(source: string, at: number): StarlarkError {
  const code = source.codePointAt(at)!;
  const character = String.fromCodePoint(code);
  const number = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  const helps: [RegExp, string][] = [
    [/[\u2018-\u201f]/, 'this is a curly quote, as word processors write them; use a straight `"`'],
    [/\r/, "lines must end in LF or CRLF; save the file with those line endings"],
    [/\0/, "the file may be UTF-16; save it as UTF-8"],
    [/[\s\u200b]/, "this is an invisible character, often pasted from a web page; use a plain space"],
    [/\p{L}/u, "names are ASCII; text must be in quotes"],
  ];
  const shown = /[\p{C}\p{Z}]/u.test(character) ? number : `\`${character}\``;
  return syntaxError(at, `unexpected character ${shown}`, helps.find(([pattern]) => pattern.test(character))?.[1]);
}
