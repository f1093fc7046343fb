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
