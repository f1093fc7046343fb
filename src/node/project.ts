// What `judge` is told of the disk: which folder is the project, and where a path really leads.
import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import type { SiteOptions } from "../judge/effects/site.ts";
import { errorCode } from "./files.ts";
import { thisHome } from "./machine.ts";
import { resolveLinks, upwardsFrom } from "./resolve-path.ts";

/** The command could not get past these either, or not without a privilege that is judged by itself. */
const NO_LINK = new Set(["ENOTDIR", "ENAMETOOLONG", "EACCES"]);
const LONGEST_REMEMBERED = 1024;

/** The git root at or above the folder, unless that holds the home folder; or else the folder itself. */
export function projectAround(folder: string, home: string | undefined): string | undefined {
  if (!isAbsolute(folder)) return undefined;
  const outer = upwardsFrom(home ?? "/");
  return upwardsFrom(join(folder)).find((each) => !outer.includes(each) && existsSync(join(each, ".git"))) ?? folder;
}

/** That of the working folder. */
export const projectHere = (): string => projectAround(process.cwd(), thisHome()) ?? process.cwd();

/** `undefined` if there is none. Only a link has a target. */
function entryAt(path: string): { target?: string } | undefined {
  // It is another process for the command than for us.
  if (path === "/proc/self" || path === "/proc/thread-self") return {};
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isSymbolicLink()) return stats && {};
  } catch (error) {
    if (NO_LINK.has(errorCode(error) ?? "")) return undefined;
    throw error;
  }
  const target = readlinkSync(path);
  if (path.startsWith("/proc/") && target.startsWith("self/")) return { target };
  if (path.startsWith("/proc/") || target.includes("\ufffd")) throw new Error("the link cannot be followed from here");
  return { target };
}

function list(folder: string): { name: string; isLink: boolean }[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      isLink: entry.isSymbolicLink(),
    }));
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ELOOP" || NO_LINK.has(errorCode(error) ?? "")) return [];
    throw error;
  }
}

/**
 * The options by which `judge` sees links. They remember what they have seen, and so serve one call. A policy asks about
 * a hundred paths, most of them in a few folders and under none that exists, so each is found from its parent.
 */
export function viewOfDisk(): Required<Pick<SiteOptions, "resolve" | "list">> {
  const real = new Map([["", ""]]);
  const missing = new Set<string>();
  const linkAt = (path: string): string | undefined => entryAt(path)?.target;

  function resolve(path: string): string {
    const cut = path.lastIndexOf("/");
    const name = path.slice(cut + 1);
    if (sep !== "/" || path.length > LONGEST_REMEMBERED || name === "" || name === "." || name === "..")
      return resolveLinks(path, linkAt);
    const parent = path.slice(0, cut);
    const folder = real.get(parent) ?? resolve(parent);
    const plain = folder === "/" ? `/${name}` : `${folder}/${name}`;
    const entry = missing.has(folder) ? undefined : entryAt(plain);
    if (!entry) missing.add(plain);
    const found = entry?.target === undefined ? plain : resolveLinks(plain, linkAt);
    real.set(path, found);
    return found;
  }
  return { resolve: (path) => real.get(path) ?? resolve(path), list };
}
