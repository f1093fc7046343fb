import { closeSync, fchmodSync, fstatSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { RulescError } from "../runtime/errors.ts";
import { causeOf } from "./files.ts";

/** Appends one line of JSON in one write, to a file that only its owner can read: scripts hold secrets. */
export function appendPrivately(path: string, entry: object): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const descriptor = openSync(path, "a", 0o600);
    try {
      const stats = fstatSync(descriptor);
      if (stats.isFile() && stats.mode & 0o077) fchmodSync(descriptor, 0o600);
      writeFileSync(descriptor, `${JSON.stringify(entry)}\n`);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw new RulescError("write-failed", `cannot write the log ${path}: ${causeOf(error)}`);
  }
}
