// What `judge` is told of the disk: which folder is the project, and where a path really leads.
import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { SiteOptions } from "../judge/effects/site.ts";
import { errorCode } from "./files.ts";
import { resolveLinks, upwardsFrom } from "./resolve-path.ts";

/** The command could not get past these either, or not without a privilege that is judged by itself. */
const NO_LINK = new Set(["ENOTDIR", "ENAMETOOLONG", "EACCES"]);

/** The git root at or above the folder, unless that holds the home folder; or else the folder itself. */
export function projectAround(folder: string, home: string | undefined): string | undefined {
  if (!isAbsolute(folder)) return undefined;
  const outer = upwardsFrom(home ?? "/");
  return upwardsFrom(join(folder)).find((each) => !outer.includes(each) && existsSync(join(each, ".git"))) ?? folder;
}

function linkAt(path: string): string | undefined {
  // It is another process for the command than for us.
  if (path === "/proc/self" || path === "/proc/thread-self") return undefined;
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
  } catch (error) {
    if (NO_LINK.has(errorCode(error) ?? "")) return undefined;
    throw error;
  }
  const target = readlinkSync(path);
  if (path.startsWith("/proc/") && target.startsWith("self/")) return target;
  if (path.startsWith("/proc/") || target.includes("\ufffd")) throw new Error("the link cannot be followed from here");
  return target;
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

/** The options by which `judge` sees links. They remember what they have seen, and so serve one call. */
export function viewOfDisk(): Required<Pick<SiteOptions, "resolve" | "list">> {
  const links = new Map<string, string | undefined>();
  const remembered = (path: string): string | undefined => {
    if (!links.has(path)) links.set(path, linkAt(path));
    return links.get(path);
  };
  return { resolve: (path) => resolveLinks(path, remembered), list };
}
