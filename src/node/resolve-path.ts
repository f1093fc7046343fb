import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, normalize, parse, sep } from "node:path";
import { errorCode } from "./files.ts";

const MOST_LINKS = 40;

/** The path and each folder above it, by its text alone. */
export function upwardsFrom(path: string): string[] {
  const upwards = [path];
  while (dirname(upwards.at(-1)!) !== upwards.at(-1)) upwards.push(dirname(upwards.at(-1)!));
  return upwards;
}

/** By their text alone. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

function linkTarget(path: string): string | undefined {
  try {
    if (!lstatSync(path).isSymbolicLink()) return undefined;
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
  if (path.startsWith("/proc/")) throw new Error("a link under /proc leads elsewhere for each process");
  const target = readlinkSync(path);
  if (target.includes("\ufffd")) throw new Error("the target of a link is not UTF-8");
  return target;
}

/**
 * Where an absolute path leads, taken one component at a time as the system would: a link is followed, even to
 * nowhere, before a `..` after it applies. What does not exist is kept as text.
 */
export function resolveLinks(path: string, linkAt = linkTarget): string {
  const pending: string[] = [];
  let resolved = "";
  function enter(given: string): void {
    // Windows alone folds `..` as text before it looks at links.
    const next = sep === "/" ? given : normalize(given);
    if (isAbsolute(next)) resolved = parse(next).root;
    for (const part of next.slice(parse(next).root.length).split(sep).reverse()) pending.push(part);
  }
  enter(path);
  for (let links = 0; pending.length > 0; ) {
    const part = pending.pop()!;
    const next = part === ".." ? dirname(resolved) : join(resolved, part);
    const target = linkAt(next);
    if (target === undefined) resolved = next;
    else if (++links > MOST_LINKS) throw new Error("too many levels of symbolic links");
    else enter(target);
  }
  return resolved;
}
