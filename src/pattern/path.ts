// A path pattern: an anchor, and a glob for what follows it. `~/.{ssh,aws}/**` is the home folder and `/.{ssh,aws}/**`.
//
// Every name in the glob has a slash before it, so the root is the empty text. A `/**` is nothing, or a slash and any text.
import { printableJson } from "../base/printable.ts";
import { quoted, shorten } from "../base/show.ts";
import { ANY_NAME, ANY_TEXT, joinedPieces, type Piece, type Pieces } from "./glob.ts";
import { checkText, refuse, refuseAny, Scanner, type Warn } from "./scanner.ts";

export interface PathPattern {
  readonly text: string;
  readonly anchor: "root" | "home" | "project" | "anywhere";
  /** How many `..` follow the anchor. */
  readonly ups: number;
  readonly pieces: Pieces;
  /** It ends in a slash, and may have been meant for all that the folder holds. */
  readonly isFolder: boolean;
}

/** What follows a folder and covers it, with all that it holds. */
export const AND_BELOW: Piece = { choices: [[], ["/", ANY_TEXT]] };

const PLAIN = /(?:[\w.-]|\/(?=\.?[\w{]))+/y;
const ANCHOR = /^(?:\/|~(?=\/|$)|\.\.?(?=\/|$)|[A-Za-z]:(?=\/|$)|\*\*(?=\/|$))/;

function refuseUnanchored(text: string): never {
  const problem = `${quoted(text)} does not say where it starts`;
  const shown = (start: string, rest = text): string => printableJson(shorten(start + rest));
  const [variable] = /^(?:\$\{?(?:HOME|PWD)\}?|\$env:USERPROFILE|%USERPROFILE%)/i.exec(text) ?? [];
  if (variable) refuse(0, problem, `write ${shown(/PWD/.test(variable) ? "." : "~", text.slice(variable.length))}`);
  const [, inside] = /^(?:Read|Edit|Write)\((.*)\)$/s.exec(text) ?? [];
  if (inside !== undefined)
    refuse(0, "this is the form of Claude Code's permissions", "give the path alone, and the kind of use in `access`");
  if (/^\^|\.\*.|\\\.|\$$/.test(text))
    refuse(0, problem, "a path pattern is no regular expression: it starts with `/`, `~`, `.` or `**/`, and takes `*`");
  if (text[0] === "{") refuse(0, problem, "give a list of patterns, each with its own start");
  if (text[0] === "!") refuse(0, problem, "an exception goes in `unless`");
  if (/^[~$\s]/.test(text)) refuse(0, problem, "a path pattern starts with `/`, `~/`, `./`, a drive or `**/`");
  return refuse(0, problem, `write ${shown("./")} for the one in the project, or ${shown("**/")} for any`);
}

function readPiece(scanner: Scanner, warn: Warn | undefined): Piece {
  const plain = scanner.take(PLAIN);
  if (plain !== undefined) return plain;
  const { text, at, next } = scanner;
  const take = (pattern: RegExp): boolean => scanner.take(pattern) !== undefined;
  if (take(/\/\.\.(?![^/,}])/y))
    refuse(at + 1, "`..` stands only at the start of a path pattern", "write the path that it leads to");
  if (take(/\/\*\*(?![^/,}])/y)) return AND_BELOW;
  if (take(/\/(?:\.(?![^/,}])|(?=\/|$))/y)) return "";
  if (take(/\*\*+/y)) return ANY_TEXT;
  if (take(/\\./sy)) return text.charAt(at + 1);
  if (next === "?" || next === "[" || next === "|")
    warn?.({
      at,
      message: `${quoted(next)} is only itself in a path pattern`,
      help: "the wildcards are `*`, `**` and `{a,b}`; if the character is meant, put a backslash before it",
    });
  if (next === "$" || (next === " " && /[{,]/.test(text.charAt(at - 1))))
    warn?.({
      at,
      message: next === "$" ? "a path pattern expands no variable" : "this space is part of the name",
      help: "write `~` for the home folder, `*` for any name and `{a,b}` for either; if the character is meant, put a backslash before it",
    });
  scanner.at++;
  return next === "*" ? ANY_NAME : next;
}

/** A share keeps its two backslashes, as a script's path does. */
function withSlashes(text: string): string {
  if (/^\\\\[^\\?.]/.test(text)) return `/\\\\\\\\${text.slice(2).replaceAll("\\", "/")}`;
  return /^(?:[A-Za-z]:|~|\.\.?|\*\*)\\/.test(text) ? text.replaceAll("\\", "/") : text;
}

/** Throws `PatternError`. A drive is read as Git Bash names it: `C:\a` is `/c/a`. */
export function parsePathPattern(given: string, warn?: Warn): PathPattern {
  checkText(given);
  refuseAny(given, /[\t\n\r]/, "is hardly part of a path", 'to write a backslash, use a raw string: r"C:\\temp"');
  refuseAny(given, /(?<!\\) $/, "ends this path", "remove the space, or put a backslash before it");
  const text = withSlashes(given);
  const [start] = ANCHOR.exec(text) ?? refuseUnanchored(given);
  const [upward = ""] = /^(?:[~.]|(?=\.\.))(?:\/?\.\.(?=\/|$))*/.exec(start === ".." ? `.${text}` : text) ?? [];
  const isRelative = start === "~" || start[0] === ".";
  const scanner = new Scanner(text, isRelative ? upward.length - Number(start === "..") : start === "/" ? 0 : 2);
  const rest = scanner.pieces(() => readPiece(scanner, warn));
  const first = start === "**" ? ANY_TEXT : start[1] === ":" ? `/${start.charAt(0).toLowerCase()}` : "";
  const isFolder = text.endsWith("/") && rest.length > 0 && rest.at(-1) !== AND_BELOW;
  if (isFolder)
    warn?.({
      at: text.length - 1,
      message: "a final slash does not say whether what the folder holds is meant",
      help: "write `/**` for the folder with all that it holds, or no slash for the folder alone",
    });
  return {
    text: given,
    anchor: start === "**" ? "anywhere" : start === "~" ? "home" : isRelative ? "project" : "root",
    ups: isRelative ? upward.slice(1).split("..").length - 1 : 0,
    pieces: joinedPieces([first, ...rest]),
    isFolder,
  };
}

/** The pattern that fits just this text, after its anchor. */
export const asPathPattern = (text: string): string => text.replace(/[\\*{}?[|]| $/g, "\\$&");
