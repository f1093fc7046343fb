import { closeSync, constants, existsSync, fchmodSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { RulescError } from "../base/errors.ts";
import { printableJson } from "../base/printable.ts";
import { causeOf, writeAll } from "./files.ts";

/** A pipe with no reader then fails at once, and a full one can be given up on. */
const APPEND_WITHOUT_WAITING = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK;
const PATIENCE_MS = 1000;

/** As a full disk or a kill leaves it. */
function endsInMidLine(path: string, size: number): boolean {
  const descriptor = openSync(path, "r");
  try {
    const last = Buffer.alloc(1);
    return readSync(descriptor, last, 0, 1, size - 1) === 1 && last[0] !== 10;
  } finally {
    closeSync(descriptor);
  }
}

/** Appends one line of JSON in one write, to a file that only its owner can read: scripts hold secrets. Gives the size. */
export function appendPrivately(path: string, entry: object): number {
  try {
    if (!existsSync(path)) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const descriptor = openSync(path, APPEND_WITHOUT_WAITING, 0o600);
    try {
      const stats = fstatSync(descriptor);
      if (stats.isFile() && stats.mode & 0o077) fchmodSync(descriptor, 0o600);
      const start = stats.isFile() && stats.size > 0 && endsInMidLine(path, stats.size) ? "\n" : "";
      const line = `${start}${printableJson(entry)}\n`;
      writeAll(descriptor, line, Date.now() + PATIENCE_MS);
      return stats.size + line.length;
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw new RulescError("write-failed", `cannot write the log ${path}: ${causeOf(error)}`);
  }
}
