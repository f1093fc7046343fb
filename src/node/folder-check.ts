import { statSync } from "node:fs";
import { isAbsolute, resolve, sep } from "node:path";
import { RulescError } from "../base/errors.ts";
import { programSetOf } from "../codex/classify/program-set.ts";
import type { ArgType, Exec, Programs } from "../codex/classify/types.ts";
import { causeOf } from "./files.ts";
import { isWithin, resolveLinks } from "./resolve-path.ts";

/** All absolute. The folders must be canonical already; neither list implies the other. */
export interface Folders {
  cwd?: string;
  readable: readonly string[];
  writeable: readonly string[];
}

export type FolderError =
  | { type: "ReadablePathNotInReadableFolders" | "WriteablePathNotInWriteableFolders"; file: string; folders: string[] }
  | { type: "CannotCheckRelativePath"; file: string }
  | { type: "CannotCanonicalizePath"; file: string; error: string }
  | { type: "CannotCheckUnknownArg"; value: string };

export type FolderCheck = { ok: true; executable: string } | { ok: false; error: FolderError };

interface Use {
  type: ArgType;
  value: string;
}

/** The values of the command, and the reads that their types do not show. */
function usesOf(programs: Programs, { program, flags, opts, args }: Exec): Use[] {
  // With --files, rg takes no pattern: its first operand is a path like the others.
  if (program === "rg" && flags.some((flag) => flag.name === "--files") && args.length > 0) {
    return [
      ...args.map(({ type, value }): Use => ({ type: type === "OpaqueNonFile" ? "ReadableFile" : type, value })),
      ...opts,
    ];
  }
  const readsCwd = programSetOf(programs).specs.some(
    (spec) =>
      spec.program === program && spec.args.includes("ReadableFilesOrCwd") && spec.args.length === args.length + 1,
  );
  return [...args, ...(readsCwd ? [{ type: "ReadableFile", value: "." } as const] : []), ...opts];
}

function errorFor({ type, value }: Use, { cwd, readable, writeable }: Folders): FolderError | undefined {
  if (type === "Unknown") return { type: "CannotCheckUnknownArg", value };
  if (type !== "ReadableFile" && type !== "WriteableFile") return undefined;
  if (!isAbsolute(value) && cwd === undefined) return { type: "CannotCheckRelativePath", file: value };
  let file: string;
  try {
    file = resolveLinks(sep !== "/" ? resolve(cwd ?? "", value) : isAbsolute(value) ? value : `${cwd}/${value}`);
  } catch (error) {
    return { type: "CannotCanonicalizePath", file: value, error: causeOf(error) };
  }
  const folders = type === "ReadableFile" ? readable : writeable;
  if (folders.some((folder) => isWithin(file, resolve(folder)))) return undefined;
  return {
    type: type === "ReadableFile" ? "ReadablePathNotInReadableFolders" : "WriteablePathNotInWriteableFolders",
    file,
    folders: [...folders],
  };
}

function isExecutable(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && (process.platform === "win32" || (stats.mode & 0o111) !== 0);
  } catch {
    return false;
  }
}

/**
 * Checks that a command which `programs` accepted reads and writes only within the folders, following links, and names
 * the executable to run. Throws `invalid-request` for a folder that is not absolute.
 */
export function checkFolders(programs: Programs, exec: Exec, folders: Folders): FolderCheck {
  const { cwd, readable, writeable } = folders;
  const relative = [...readable, ...writeable, ...(cwd === undefined ? [] : [cwd])].find(
    (folder) => !isAbsolute(folder),
  );
  if (relative !== undefined)
    throw new RulescError("invalid-request", `the folder ${JSON.stringify(relative)} is not absolute`);
  for (const use of usesOf(programs, exec)) {
    const error = errorFor(use, folders);
    if (error) return { ok: false, error };
  }
  return { ok: true, executable: exec.system_path.find(isExecutable) ?? exec.program };
}
