import { writeSync } from "node:fs";
import { errorCode, whenReady } from "../node/files.ts";

export const STDOUT = 1;
export const STDERR = 2;

/** Synchronous and unbuffered; `console.log` would load streams. A reader that has gone, such as `head`, is no error. */
export function write(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  try {
    for (let written = 0; written < bytes.length; ) written += whenReady(() => writeSync(descriptor, bytes, written));
  } catch (error) {
    if (errorCode(error) !== "EPIPE") throw error;
  }
}

export function print(...lines: string[]): void {
  write(STDOUT, `${lines.join("\n")}\n`);
}

export function printError(...lines: string[]): void {
  write(STDERR, `${lines.join("\n")}\n`);
}
