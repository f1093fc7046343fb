import { isAbsolute, join, resolve, sep } from "node:path";
import { RulescError } from "../base/errors.ts";
import type { Platform } from "../runtime/types.ts";

export const THIS_PLATFORM: Platform = process.platform === "win32" ? "windows" : "posix";

/** Loading `node:os` for this would slow every hook call. */
export function thisHome(): string | undefined {
  return process.env[THIS_PLATFORM === "windows" ? "USERPROFILE" : "HOME"];
}

/** Where a command typed here would run. */
export function thisPlace(): { cwd: string; home: string | undefined } {
  return { cwd: process.cwd(), home: thisHome() };
}

/** Where rulesc keeps its own files. */
export interface Places {
  home: string | undefined;
  /** `~/.rulesc`, or where `RULESC_HOME` has moved it. */
  own: string;
  /** The administrator's. No variable moves it, since a project can set variables. */
  managed: string;
}

export function thisPlaces(): Places {
  const home = thisHome();
  const own = process.env.RULESC_HOME || (home && join(home, ".rulesc"));
  if (!own || !isAbsolute(own))
    throw new RulescError("no-home", "RULESC_HOME, or else the home folder, must be set to an absolute path");
  const managed =
    process.platform === "win32"
      ? "C:\\ProgramData\\rulesc"
      : process.platform === "darwin"
        ? "/Library/Application Support/rulesc"
        : "/etc/rulesc";
  return { home, own: resolve(own), managed };
}

/** With `~` for the home folder. */
export function shortPath(path: string, home = thisHome()): string {
  return home && path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}
