import { readFileSync, readlinkSync } from "node:fs";
import type { Process } from "../agents/launch.ts";

/** Between the hook and its agent stand a shell, `timeout` and little else. */
const MOST = 6;

/** The processes above this one, the nearest first. Only Linux shows them without starting another. */
export function ancestors(): Process[] {
  const found: Process[] = [];
  try {
    for (let pid = process.ppid; pid > 0 && found.length < MOST; ) {
      const folder = `/proc/${pid}`;
      found.push({
        argv: readFileSync(`${folder}/cmdline`, "utf8").split("\0"),
        hasTerminal: [0, 1].every((fd) => /^\/dev\/(?:pts\/|tty|console)/.test(readlinkSync(`${folder}/fd/${fd}`))),
      });
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`${folder}/status`, "utf8"))?.[1]);
    }
  } catch {
    // There is no /proc, or the process is another user's.
  }
  return found;
}
