// A path in its normal form: absolute where that is possible, with no `.`, `..` or doubled slash.
//
// It is a string, with a control character for each stretch that is not known. In `/repo`, `../lib/*.c` is `/lib/`,
// STAR, `.c`; and `"$dir"/a` is TEXT, `/a`. Where the caller named no working folder, a path starts with `.`, and
// where it named no home, with `~`. The file system is never asked, so a symbolic link is not seen.
import { type Hole, piecesFit, type Word } from "./word.ts";

export type Path = string;

export const TEXT = "\0";
export const STAR = "\x01";
export const LETTERS = "\x02";
export const FRESH = "\x03";
export const MARKS: Record<Hole, string> = {
  text: TEXT,
  star: STAR,
  letters: LETTERS,
  digits: LETTERS,
  fresh: FRESH,
  home: "~",
  below: `/${TEXT}`,
};

export const UNKNOWN_PATH: Path = TEXT;

export const isKnownPath = (path: Path): boolean => !/[\0-\x03]/.test(path);
/** It may lie anywhere. */
export const isAdrift = (path: Path): boolean => path.includes(TEXT);

export const asText = (text: string): string => text.replace(/[\0-\x03]/g, LETTERS);

export function normalized(path: string): Path {
  if (!/\/\.{0,2}(?:\/|$)|^$/.test(path)) return path;
  const [root = "", ...names] = path.split("/");
  const parts = [root];
  for (const name of names) {
    const last = parts.at(-1) ?? "";
    if (name === "" || name === ".") continue;
    if (name !== "..") parts.push(name);
    else if (isAdrift(last)) parts.splice(0, parts.length, TEXT);
    else if (parts.length > 1 && last !== "..") parts.pop();
    else if (root !== "") parts.push(name);
  }
  return parts.join("/") || "/";
}

/** The working folder that a caller names. */
export const startFolder = (cwd: string | undefined): Path => (cwd?.[0] === "/" ? normalized(asText(cwd)) : ".");

/** With its `..` still in it, which after a symbolic link does not lead where the text says. */
export function rawPathOf({ pieces, holes }: Word, folder: Path): Path {
  const isFromHome = holes?.[0] === "home";
  const text = pieces.reduce((path, piece, at) => {
    if (at === 0) return isFromHome ? "" : asText(piece);
    const hole = holes?.[at - 1] ?? "text";
    return path + (hole === "home" && at > 1 ? TEXT : MARKS[hole]) + asText(piece);
  }, "");
  return isFromHome || text[0] === "/" || text[0] === TEXT ? text : `${folder}/${text}`;
}

export const pathOf = (word: Word, folder: Path): Path => normalized(rawPathOf(word, folder));

/** A word in the same notation, though it need be no path. */
export const subjectOf = ({ pieces, holes }: Word): string =>
  pieces.reduce((text, piece, at) => {
    const hole = holes?.[at - 1] ?? "text";
    return text + (at === 0 ? "" : hole === "home" || hole === "below" ? TEXT : MARKS[hole]) + asText(piece);
  }, "");

export const goesUp = (text: string): boolean => /(?:^|\/)\.\.(?:\/|$)/.test(text);
export const lastNameOf = (path: Path): string => path.slice(path.lastIndexOf("/") + 1);

/** For text that a rule spells as a script would: `~/a`, `$HOME`, `build/*`. */
export function pathOfSpelling(text: string, folder: Path, home: string | undefined): Path {
  const rest = text.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, "");
  const start = rest !== text ? asText(home?.[0] === "/" ? home : "~") : rest[0] === "/" ? "" : folder;
  return normalized(`${start}/${asText(rest).replaceAll("*", STAR)}`);
}

export const childOf = (folder: Path, path: Path): Path => normalized(`${folder}/${lastNameOf(path)}`);

/** `FOLDER`, if the path is `FOLDER/*`. */
export const folderOfGlob = (path: Path): Path | undefined =>
  path.endsWith(`/${STAR}`) ? path.slice(0, -2) || "/" : undefined;

/** Whether it names nothing but the folder that it starts from, one above it, or all that they hold. */
export const isNameless = (relative: Path): boolean => /^[./]*\x01?$/.test(relative);

/** Whether a path that is partly known can be this one. Its unknown text is not taken to hold `..`. */
export function mayBePath(path: Path, known: Path): boolean {
  if (isKnownPath(path) || path.includes(FRESH)) return path === known;
  // Unknown text between two slashes may be empty, and leave only one.
  const pieces = path
    .replace(/\0(?:\/?\0)+/g, TEXT)
    .replaceAll(`/${TEXT}/`, `/${TEXT}`)
    .split(/[\0-\x02]/);
  const fits = (text: string): boolean => piecesFit(pieces, text);
  if (isAdrift(path)) return fits(known) || fits(`${known}/`);
  return fits(known) && path.split("/").length === known.split("/").length;
}

/** From `cwd` or `~` where it lies under them; with `*` for a wildcard, and `?` for other unknown text. */
export function showPath(path: Path, cwd: Path, home: string | undefined): string {
  const under = (folder: string | undefined): string | undefined =>
    folder && folder !== "/" && `${path}/`.startsWith(`${folder}/`) ? path.slice(folder.length) : undefined;
  const [inProject, inHome] = [under(cwd), under(home)];
  const shown = inProject === undefined ? (inHome === undefined ? path : `~${inHome}`) : inProject.slice(1) || ".";
  return shown.replace(/[\x01\x02]/g, "*").replace(/[\0\x03]/g, "?");
}
