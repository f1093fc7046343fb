// Program patterns were written for Rust's regex-lite and run on re2js, in linear time. The two give some texts two
// meanings: `a{02}` is two a's or five characters, and `[]-a]` three characters or a range. So a pattern is cut into
// pieces, each piece that is known to regex-lite is written as re2js would say it, and any other is refused.
import { RE2JS } from "re2js";
import { RulescError } from "../../base/errors.ts";

const LONGEST_PATTERN = 10_000;
const LARGEST_PROGRAM = 20_000;

const PIECE =
  /\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]?|\\[bxpP]\{[^}]*\}?|\\x..|\\.|\(\?(?:<?[=!]|[A-Za-z-]*:|[A-Za-z-]*\)[*+?{]?)|\{[^}]*\}?|./gsu;
const ESCAPED_CHARACTER = /\\(?:x[\da-fA-F]{2}|x\{[\da-fA-F]+\}|[afnrtv]|(?![<>A-Za-z\d])[\0-\x7f])/.source;
const SHARED_ESCAPE = new RegExp(`^(?:${ESCAPED_CHARACTER}|\\\\[AzbBdDsSwW])$`, "u");
const CHARACTER = `${ESCAPED_CHARACTER}|[^\\\\]`;
/** A named class, a class such as `\d` that starts no range, or a character with the end of its range. */
const MEMBER = new RegExp(
  `(\\[:\\^?[a-z]+:\\]|\\\\[dDsSwW](?!-[^-]))|(?!\\[|&&|--|~~)(${CHARACTER})(?:-(?!-)(${CHARACTER}))?`,
  "uy",
);

const NAMED_CLASSES = new Map([
  // The `\s` of re2js leaves out the vertical tab.
  ["\\s", "[:space:]"],
  ["\\S", "[:^space:]"],
  // Under `(?i)`, regex-lite folds these after it has negated them, and re2js before.
  ["[:^lower:]", "[:^alpha:]A-Z"],
  ["[:^upper:]", "[:^alpha:]a-z"],
]);

function refuse(why: string): never {
  throw new RulescError("invalid-pattern", why);
}

const unsupported = (what: string, text: string): never => refuse(`the ${what} \`${text}\` is not supported`);
const escaped = (character: string): string => character.replace(/^[[\]^-]$/, "\\$&");

function translateClass(piece: string): string {
  // Leading dashes, or a leading `]`, stand for themselves and start no range.
  const [, opening, leading = "", members = ""] = /^(\[\^?)(-+|\])?(.*)\]$/su.exec(piece) ?? [];
  if (opening === undefined) return piece;
  let translated = opening + escaped(leading.slice(0, 1));
  for (let at = 0; at < members.length; at = MEMBER.lastIndex) {
    MEMBER.lastIndex = at;
    const [, name, first, last] = MEMBER.exec(members) ?? [];
    if (name !== undefined) translated += NAMED_CLASSES.get(name) ?? name;
    else if (first !== undefined) translated += escaped(first) + (last === undefined ? "" : `-${escaped(last)}`);
    else if (members[at] === "[") unsupported("nested class in", piece);
    else unsupported(members[at] === "\\" ? "escape" : "class operator", members.slice(at, at + 2));
  }
  return `${translated}]`;
}

function checkGroupStart(piece: string): void {
  if (/^\(\?<?[=!]/.test(piece)) unsupported("look-around", piece);
  const flag = /[^imsU-]/.exec(/[A-Za-z-]*(?=[:)])/.exec(piece)![0])?.[0];
  if (flag) unsupported("flag", flag);
  if (/(.).*\1|\(\?\)|\)./.test(piece)) unsupported("use of flags", piece);
}

function translatePiece(piece: string): string {
  if (piece[0] === "[") return translateClass(piece);
  if (piece[0] === "{")
    return /^\{\d+(?:,\d*)?\}$/.test(piece) ? piece.replace(/\b0+(?=\d)/g, "") : unsupported("repetition", piece);
  if (piece.startsWith("(?")) checkGroupStart(piece);
  if (piece[0] === "\\" && !SHARED_ESCAPE.test(piece))
    unsupported(/^\\\d/.test(piece) ? "backreference" : "escape", piece);
  return asStored(piece);
}

/** A piece as release 1 ran it. Its tables may hold what is now refused, and must still open and forbid as they did. */
function asStored(piece: string): string {
  const spaces = piece.replace(/\\./gsu, (pair) => NAMED_CLASSES.get(pair) ?? pair);
  return piece[0] === "[" || spaces === piece ? spaces : `[${spaces}]`;
}

/** A pattern that has been compiled before, in the syntax of re2js. */
export function translatePattern(pattern: string): string {
  if (pattern.length > LONGEST_PATTERN) refuse("the pattern is past the limit of 10,000 characters");
  return pattern.replace(PIECE, (piece) => {
    try {
      return translatePiece(piece);
    } catch {
      return asStored(piece);
    }
  });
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

/** For a pattern in a source file. Throws `invalid-pattern`. */
export function compileNewPattern(pattern: string): RE2JS {
  if (pattern.length <= LONGEST_PATTERN) for (const [piece] of pattern.matchAll(PIECE)) translatePiece(piece);
  return compilePattern(pattern);
}
