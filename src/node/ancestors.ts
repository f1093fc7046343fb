import { readFileSync, readlinkSync } from "node:fs";
import type { Process } from "../agents/launch.ts";

/** Between the hook and its agent stand a shell, `timeout` and little else. */
const MOST = 6;

/** The processes above this one, the nearest first. Only Linux shows them without starting another. */
export function* ancestors(): Generator<Process> {
  try {
    for (let [pid, count] = [process.ppid, 0]; pid > 0 && count < MOST; count++) {
      const folder = `/proc/${pid}`;
      yield {
        argv: readFileSync(`${folder}/cmdline`, "utf8").split("\0"),
        hasTerminal: [0, 1].every((fd) => /^\/dev\/(?:pts\/|tty|console)/.test(readlinkSync(`${folder}/fd/${fd}`))),
      };
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`${folder}/status`, "utf8"))?.[1]);
    }
  } catch {
    // There is no /proc, or the process is another user's.
  }
}
