// Appends one line to a rule file that other processes may be appending to.
//
// Our own writers take turns under a lock, so none doubles a line. Codex locks with flock, which Node cannot take; so
// the line goes out in a single appending write, which no other write can split or overwrite.

import { isUtf8 } from "node:buffer";
import { closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { RulescError } from "../base/errors.ts";
import { MAX_SOURCE_BYTES } from "../compiler/source-file.ts";
import { causeOf, errorCode, readBytes } from "./files.ts";

/** A killed writer's lock is taken over after this long. A live one holds it for one read and one write. */
const STALE_MS = 5000;
const PATIENCE_MS = 30_000;

function failure(code: string, action: string, error: unknown): RulescError {
  return new RulescError(code, `cannot ${action}: ${causeOf(error)}`);
}

function attempt<T>(code: string, action: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw failure(code, action, error);
  }
}

/** The folder itself, but not its parents: a missing Codex home is a mistake in the path. */
function createFolder(folder: string): void {
  try {
    mkdirSync(folder);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw failure("folder-failed", `create ${folder}`, error);
  }
}

function readText(file: string): string {
  const bytes = readBytes(file, MAX_SOURCE_BYTES);
  if (!isUtf8(bytes)) throw new Error("it is not a rule file in UTF-8");
  return bytes.toString();
}

function writeWhole(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  const { size } = fstatSync(descriptor);
  if (size + bytes.length > MAX_SOURCE_BYTES) throw new Error("it would be past the limit of 64 MiB");
  const written = writeSync(descriptor, bytes);
  if (written === bytes.length) return;
  // Half a line would make Codex drop every rule file.
  if (fstatSync(descriptor).size === size + written) ftruncateSync(descriptor, size);
  throw new Error("there is no room for the whole line");
}

/** The library's own retries would also wait out errors that never pass. */
async function waitForLock(file: string): Promise<() => Promise<void>> {
  const { lock } = (await import("proper-lockfile")).default;
  for (const deadline = Date.now() + PATIENCE_MS; ; await setTimeout(10 + 60 * Math.random())) {
    try {
      return await lock(file, { stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      if (errorCode(error) !== "ELOCKED" || Date.now() > deadline) throw failure("lock-failed", `lock ${file}`, error);
    }
  }
}

/** Writes nothing, and gives false, if `isRedundant` says so of the file's lines. */
export async function appendLine(
  file: string,
  line: string,
  isRedundant: (lines: string[]) => boolean,
): Promise<boolean> {
  createFolder(dirname(file));
  const descriptor = attempt("open-failed", `open ${file}`, () => openSync(file, "a"));
  try {
    const release = await waitForLock(file);
    try {
      const text = attempt("read-failed", `read ${file}`, () => readText(file));
      if (isRedundant(text.replace(/^\ufeff/, "").split(/\r?\n/))) return false;
      attempt("write-failed", `write ${file}`, () =>
        writeWhole(descriptor, `${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`),
      );
      return true;
    } finally {
      // A lock that cannot be removed goes stale by itself.
      await release().catch(() => {});
    }
  } finally {
    closeSync(descriptor);
  }
}
