// Program patterns were written for Rust's regex-lite and run on re2js, in linear time. Where the two would give one
// text two meanings, the pattern is rewritten or refused.
import { RE2JS } from "re2js";
import { RulescError } from "../runtime/errors.ts";

const LONGEST_PATTERN = 10_000;
const LARGEST_PROGRAM = 20_000;
const OUTSIDE_CLASS = /\\b\{[^}]*\}?|\\[xpP]\{[^}]*\}|\\.|\[\^?\]?|\(\?(?:<?[=!]|[A-Za-z-]+[:)])|\{[^}]*\}?|./suy;
const INSIDE_CLASS = /\\.|\[:\^?[a-z]+:\]|./suy;

function refuse(why: string): never {
  throw new RulescError("invalid-pattern", why);
}

function unsupportedIn(token: string): string | undefined {
  if (/^\\(?:[<>uUQ]|b\{)/.test(token)) return `the escape \`${token}\``;
  if (/^\\[1-9]/.test(token)) return `the backreference \`${token}\``;
  if (/^\(\?<?[=!]/.test(token)) return `the look-around \`${token}\``;
  if (token[0] === "{" && !/^\{\d+(?:,\d*)?\}$/.test(token)) return `the repetition \`${token}\``;
  const flag = /^\(\?.*?([xRu])/.exec(token)?.[1];
  return flag && `the flag \`${flag}\``;
}

/** The same pattern in the syntax of re2js. Throws `invalid-pattern`. */
export function translatePattern(pattern: string): string {
  if (pattern.length > LONGEST_PATTERN) refuse("the pattern is past the limit of 10,000 characters");
  let translated = "";
  let inClass = false;
  for (let at = 0; at < pattern.length; ) {
    const tokens: RegExp = inClass ? INSIDE_CLASS : OUTSIDE_CLASS;
    tokens.lastIndex = at;
    const token: string = tokens.exec(pattern)![0];
    at += token.length;
    const unsupported = inClass && token[0] !== "\\" ? undefined : unsupportedIn(token);
    if (unsupported) refuse(`${unsupported} is not supported`);
    // The `\s` of re2js leaves out the vertical tab.
    const space = token === "\\s" ? "[:space:]" : token === "\\S" ? "[:^space:]" : undefined;
    translated += space === undefined ? token : inClass ? space : `[${space}]`;
    inClass = inClass ? token !== "]" : token[0] === "[";
  }
  return translated;
}

export function compilePattern(pattern: string): RE2JS {
  const translated = translatePattern(pattern);
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(translated);
  } catch (error) {
    return refuse((error as Error).message.replace("error parsing regexp", "the pattern is not valid"));
  }
  return compiled.programSize() > LARGEST_PROGRAM ? refuse("the pattern is past the limit of 20,000 states") : compiled;
}
