import { fstatSync } from "node:fs";
import { printableJson } from "../base/printable.ts";
import { errorCode, writeAll } from "../node/files.ts";

export const STDOUT = 1;
export const STDERR = 2;

/** Synchronous and unbuffered; `console.log` would load streams. A reader that has gone, such as `head`, is no error. */
export function write(descriptor: number, text: string): void {
  try {
    writeAll(descriptor, text);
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

/** For a command that stands in for another: a pipe or file gets that one's very bytes, and a terminal nothing hidden. */
export function printStandInJson(value: unknown, indent = 0): void {
  print(fstatSync(STDOUT).isCharacterDevice() ? printableJson(value, indent) : JSON.stringify(value, null, indent));
}
