import type { Platform } from "../runtime/types.ts";

export const THIS_PLATFORM: Platform = process.platform === "win32" ? "windows" : "posix";

/** Where a command typed here would run. Loading `node:os` for the home folder would slow every hook call. */
export function thisPlace(): { cwd: string; home: string | undefined } {
  return { cwd: process.cwd(), home: process.env[THIS_PLATFORM === "windows" ? "USERPROFILE" : "HOME"] };
}
