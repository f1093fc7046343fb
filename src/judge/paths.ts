// Whether a command's path is one that a restriction names. Both are compared in their normal form.
import type { Work } from "../base/limits.ts";
import type { Operand } from "../invocation/operands.ts";
import { type Glob, startOf } from "../pattern/glob.ts";
import {
  folderOfGlob,
  isAdrift,
  isKnownPath,
  isNameless,
  mayBePath,
  type Path,
  pathOf,
  pathOfSpelling,
} from "../script/paths.ts";
import { folderOnWindows, spelledOnWindows } from "../script/windows-paths.ts";

export type Answer = "yes" | "maybe" | "no";

export interface Whereabouts {
  /** The command works in one of these. */
  readonly folders: readonly Path[];
  /** Where the script starts. A rule's relative path is read from there, and from the command's own folder. */
  readonly start: Path;
  readonly home: string | undefined;
}

export const agreed = (answers: readonly Answer[]): Answer =>
  answers.length < 2 || answers.every((answer) => answer === answers[0]) ? (answers[0] ?? "no") : "maybe";

export const likeliest = (answers: readonly Answer[]): Answer =>
  answers.includes("yes") ? "yes" : answers.includes("maybe") ? "maybe" : "no";

/** For a token with wildcards, which may spell the path from the root, the home folder or a working folder. */
export function fitsPath({ word }: Operand, glob: Glob, { folders, start, home }: Whereabouts, work: Work): Answer {
  if (word.count === "any") return "maybe";
  return agreed(
    folders.map((folder) => {
      const path = pathOf(word, folder);
      const from = (base: string | undefined, ...starts: string[]): string[] =>
        base && path.startsWith(`${base}/`) ? starts.map((each) => each + path.slice(base.length + 1)) : [];
      // `/*` and `~/*` are not meant for all that the project holds, though it lies there.
      const isFor = (spelling: string): boolean =>
        !path.startsWith(`${start}/`) || startOf(glob.pieces).length > spelling.length - (path.length - start.length);
      const spellings = [
        ...[path, ...from(home, "~/", "$HOME/")].filter(isFor),
        ...(/^[A-Za-z]:/.test(startOf(glob.pieces))
          ? [spelledOnWindows(path).replaceAll("\\", "/"), spelledOnWindows(path)]
          : []),
        ...from(start, "", "./"),
        ...from(folder, "", "./"),
      ];
      if (spellings.some((each) => glob.covers(each, work))) return "yes";
      return !isKnownPath(path) && spellings.some((each) => glob.mayFit(each, work)) ? "maybe" : "no";
    }),
  );
}

export function isPath({ word, role }: Operand, token: string, { folders, start, home }: Whereabouts): Answer {
  if (word.count === "any") return "maybe";
  const compare = (path: Path, wanted: Path): Answer => {
    const folder = folderOfGlob(path);
    if ((path === wanted || folder === wanted) && !isAdrift(path)) return "yes";
    if (!isKnownPath(wanted) && word.value !== undefined) return "no";
    // `?` and `[…]` are one character each.
    const isTooShort =
      word.admits && !/[*$]/.test(word.spelled) && word.spelled.length < wanted.length - wanted.lastIndexOf("/") - 1;
    return !isTooShort && (mayBePath(path, wanted) || (folder !== undefined && mayBePath(folder, wanted)))
      ? "maybe"
      : "no";
  };
  const relative = pathOf(word, ".");
  const asSpelled = compare(relative, pathOfSpelling(token, ".", home));
  if (asSpelled === "yes") return asSpelled;
  // `.` in a folder that is not known could be any path at all, which is worth a doubt only if it is deleted.
  const isTelling = (folder: Path): boolean =>
    !isAdrift(folder) || !isNameless(relative) || role?.startsWith("delete") === true;
  const answer = agreed(
    folders.map((folder) => {
      const [path, wanted] = [pathOf(word, folder), pathOfSpelling(token, start, home)];
      if (!isTelling(folder)) return "no";
      const fromStart = compare(path, wanted);
      return fromStart === "no" && !isAdrift(folder) ? compare(path, pathOfSpelling(token, folder, home)) : fromStart;
    }),
  );
  return answer === "no" ? asSpelled : answer;
}

/** The token may be spelled as on Windows too, and neither has a case. */
export function isPathOnWindows(operand: Operand, token: string, { folders, start, home }: Whereabouts): Answer {
  const lower = (text: string): string => text.toLowerCase();
  const { word } = operand;
  const plain = folderOnWindows(token.replace(/^(?:\$env:USERPROFILE|%USERPROFILE%)/i, "~")).replace(
    /(?<!^\/\\?)\\/g,
    "/",
  );
  return isPath(
    { ...operand, word: { ...word, value: word.value && lower(word.value), pieces: word.pieces.map(lower) } },
    lower(plain).replace(/^\$home\b/, "~"),
    { folders: folders.map(lower), start: lower(start), home: home && lower(home) },
  );
}
