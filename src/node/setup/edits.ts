// A change to the disk as a value, so that it can be shown before it is made.
import { isUtf8 } from "node:buffer";
import { chmodSync, existsSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { RulescError } from "../../base/errors.ts";
import { causeOf, readBytes } from "../files.ts";
import { shortPath } from "../machine.ts";
import { upwardsFrom } from "../resolve-path.ts";
import { type Output, writeAtomically } from "../write-files.ts";

export interface Edit {
  path: string;
  /** `undefined` where there is no file. */
  before: Buffer | undefined;
  after: Buffer | undefined;
  mode?: number | undefined;
  /** What to say in place of the lines that change. Edits with the same summary are shown as one. */
  summary?: string | undefined;
}

/** Edits that are made together, or the reason why there are none. */
export interface Change {
  title: string;
  edits: Edit[];
  /** To remove afterwards, if they are empty. */
  folders?: string[];
  notes: string[];
  fault?: string;
}

const MAX_BYTES = 16 * 2 ** 20;

/** Puts the file's name before whatever goes wrong. */
export function about<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const [, line = "", cause] = /^(?:line (\d+): )?(.*)/s.exec(causeOf(error)) ?? [];
    throw new RulescError("invalid-settings", `${shortPath(path)}${line && `:${line}`}: ${cause}`);
  }
}

export function bytesAt(path: string): Buffer | undefined {
  return about(path, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error("this is not a file");
    // A file under /proc has no size, and may never end.
    return stats && (stats.size === 0 ? Buffer.alloc(0) : readBytes(path, MAX_BYTES));
  });
}

export function textAt(path: string, bytes = bytesAt(path)): string | undefined {
  if (bytes && !isUtf8(bytes)) throw new RulescError("invalid-settings", `${shortPath(path)}: this file is not UTF-8`);
  return bytes?.toString();
}

const isSame = (left: Buffer | undefined, right: Buffer | undefined): boolean =>
  left && right ? left.equals(right) : left === right;

/** None, if the file is like that already. */
export function putting(path: string, content: Buffer | string | undefined, more: Partial<Edit> = {}): Edit[] {
  const [before, after] = [bytesAt(path), content === undefined ? undefined : Buffer.from(content)];
  return isSame(before, after) ? [] : [{ path, before, after, ...more }];
}

/** `change` is given and gives `undefined` for no file. */
export function editing(
  path: string,
  change: (text: string | undefined) => string | undefined,
  more: Partial<Edit> = {},
): Edit[] {
  const before = bytesAt(path);
  const text = textAt(path, before);
  const changed = about(path, () => change(text));
  return changed === text
    ? []
    : [{ path, before, after: changed === undefined ? undefined : Buffer.from(changed), ...more }];
}

/** Those that writing the file would make, the deepest first. */
export const missingFoldersOf = (path: string): string[] =>
  upwardsFrom(dirname(path)).filter((folder) => !existsSync(folder));

/** Each file is replaced whole, and none if one has changed since it was read, as it may while the user is asked. */
export function apply({ edits, folders = [] }: Change): void {
  const moved = edits.find(({ path, before }) => !isSame(bytesAt(path), before));
  if (moved) throw new RulescError("write-failed", `${shortPath(moved.path)} has just been changed; run this again`);
  writeAtomically(edits.flatMap(({ path, after }): Output[] => (after ? [[path, after]] : [])));
  for (const { path, after, mode } of edits) {
    if (!after) about(path, () => rmSync(path));
    else if (mode !== undefined) about(path, () => chmodSync(path, mode));
  }
  for (const folder of folders)
    if (statSync(folder, { throwIfNoEntry: false }) && readdirSync(folder).length === 0) rmdirSync(folder);
}

/** For `editing` a file that is all ours, and never one that only has its name. */
export function replacing(
  isOurs: (text: string) => unknown,
  text: string | undefined,
): (old: string | undefined) => string | undefined {
  return (old) => {
    if (old && !isOurs(old) && text !== undefined)
      throw new Error("rulesc did not write this file, so move it away first");
    return old && !isOurs(old) ? old : text;
  };
}

/** A file that cannot be edited is the fault of one change, and keeps no other from being made. */
export function attempt(title: string, plan: () => Omit<Change, "title">): Change {
  try {
    return { title, ...plan() };
  } catch (error) {
    return { title, edits: [], notes: [], fault: `${causeOf(error)}; it is left as it is` };
  }
}
