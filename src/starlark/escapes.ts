import { syntaxError } from "./errors.ts";

const NAMED = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));
const HEX_DIGITS = new Map(Object.entries({ x: 2, u: 4, U: 8 }));

export interface Escape {
  /** A number where the escape gives one byte in a bytes literal, and that code point in a string. */
  value: string | number;
  end: number;
}

/** Reads the escape whose backslash is at `at`. */
export function readEscape(source: string, at: number, raw: boolean): Escape {
  const letter = source[at + 1] ?? "";
  const end = at + 2;
  if (letter === '"' || letter === "'") return { value: letter, end };
  if (raw) return { value: `\\${letter}`, end };
  if (letter === "\\") return { value: letter, end };
  if (letter === "\n") return { value: "", end };
  if (letter === "\r") {
    if (source[end] !== "\n") throw syntaxError(at, "a backslash stands before a lone carriage return");
    return { value: "", end: end + 1 };
  }
  const octal = /^[0-7]+/.exec(source.slice(at + 1, at + 4))?.[0];
  if (octal) return { value: Number.parseInt(octal, 8), end: at + 1 + octal.length };
  const width = HEX_DIGITS.get(letter);
  if (width === undefined) return { value: NAMED.get(letter) ?? `\\${letter}`, end };

  const digits = source.slice(end, end + width);
  if (digits.length < width || /[^\da-f]/i.test(digits)) {
    const help = 'to mean a backslash, as in a Windows path, double it or use a raw string: r"C:\\Users"';
    throw syntaxError(at, `\`\\${letter}\` must be followed by ${width} hexadecimal digits`, help);
  }
  const code = Number.parseInt(digits, 16);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
    const help = "write the character itself, or its code point as `\\U0001F600`; surrogate pairs are not joined";
    throw syntaxError(at, `\`\\${letter}${digits}\` is not a Unicode character`, help);
  }
  return { value: letter === "x" ? code : String.fromCodePoint(code), end: end + width };
}
