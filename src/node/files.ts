// Reading with a limit and with errors that people can use.
import { closeSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { RulescError } from "../base/errors.ts";

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** "no such file or directory", from "ENOENT: no such file or directory, open 'x'". */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message;
}

/** A pipe or terminal that another process made non-blocking answers EAGAIN instead of waiting. */
export function whenReady<T>(transfer: () => T, deadline = Infinity): T {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== "EAGAIN" || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

export function writeAll(descriptor: number, text: string, deadline?: number): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; )
    written += whenReady(() => writeSync(descriptor, bytes, written), deadline);
}

/** Reads to the end, or refuses as soon as there is more than `limit`; a device or a pipe may have no end. */
export function readAll(descriptor: number, limit: number, expected = 0): Buffer {
  let buffer = Buffer.allocUnsafeSlow(Math.min(expected, limit) + 65_536);
  for (let length = 0; expected <= limit && length <= limit; ) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length, limit + 1));
    const count = whenReady(() => readSync(descriptor, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.subarray(0, length);
    length += count;
  }
  throw new RulescError("limit", `it is past the limit of ${limit / 2 ** 20} MiB`);
}

export function readBytes(path: string, limit: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    return readAll(descriptor, limit, fstatSync(descriptor).size);
  } finally {
    closeSync(descriptor);
  }
}
