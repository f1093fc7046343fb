import { isUtf8 } from "node:buffer";
import { readSync } from "node:fs";
import { whenReady } from "./files.ts";

/** Room for a script at its limit, however JSON escapes it. */
const MAX_LINE_BYTES = 8 * 2 ** 20;

/** Streams a file's lines, with `undefined` for one that is too long or not UTF-8. `onRead` is told each chunk's size. */
export function* linesOf(descriptor: number, onRead: (bytes: number) => void): Generator<string | undefined> {
  let pieces: Buffer[] = [];
  let size = 0;
  function finishLine(last: Buffer): string | undefined {
    const line = size + last.length > MAX_LINE_BYTES ? undefined : size === 0 ? last : Buffer.concat([...pieces, last]);
    [pieces, size] = [[], 0];
    return line && isUtf8(line) ? line.toString() : undefined;
  }
  const buffer = Buffer.allocUnsafe(2 ** 16);
  for (let count: number; (count = whenReady(() => readSync(descriptor, buffer))) > 0; ) {
    const chunk = buffer.subarray(0, count);
    let start = 0;
    for (let end: number; (end = chunk.indexOf(10, start)) >= 0; start = end + 1)
      yield finishLine(chunk.subarray(start, end));
    if ((size += count - start) <= MAX_LINE_BYTES) pieces.push(Buffer.from(chunk.subarray(start)));
    onRead(count);
  }
  if (size > 0) yield finishLine(Buffer.alloc(0));
}
