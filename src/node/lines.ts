import { isUtf8 } from "node:buffer";
import { readSync } from "node:fs";
import { whenReady } from "./files.ts";
import { MAX_RECORD_BYTES, RecordBuffer } from "./json-records.ts";

/** A file in pieces, each good until the next is asked for. The first is full, unless it is all there is. */
export function* chunksOf(descriptor: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(2 ** 16);
  for (let length = buffer.length; length === buffer.length; ) {
    length = 0;
    for (let count = 1; count > 0 && length < buffer.length; length += count)
      count = whenReady(() => readSync(descriptor, buffer, length, buffer.length - length, null));
    yield buffer.subarray(0, length);
  }
}

/** Streams lines, with `undefined` for one that is too long or not UTF-8. A long JSON object only loses its long strings. */
export function* linesOf(chunks: Iterable<Buffer>): Generator<string | undefined> {
  let pieces: Buffer[] = [];
  let size = 0;
  let record: RecordBuffer | undefined;
  function keep(piece: Buffer): void {
    if ((size += piece.length) <= MAX_RECORD_BYTES) pieces.push(Buffer.from(piece));
    else {
      if (/^\s*\{\s*"/.test(Buffer.concat(pieces.slice(0, 2), 64).toString())) record = new RecordBuffer();
      for (const each of [...pieces.splice(0), piece]) record?.add(each);
    }
  }
  function finishLine(last: Buffer): string | undefined {
    if (size > 0) keep(last);
    const line = size === 0 ? last : size <= MAX_RECORD_BYTES ? Buffer.concat(pieces) : record?.take();
    [pieces, size, record] = [[], 0, undefined];
    return line && isUtf8(line) ? line.toString() : undefined;
  }
  for (const chunk of chunks) {
    let start = 0;
    for (let end: number; (end = chunk.indexOf(10, start)) >= 0; start = end + 1)
      yield finishLine(chunk.subarray(start, end));
    if (start < chunk.length) keep(chunk.subarray(start));
  }
  if (size > 0) yield finishLine(Buffer.alloc(0));
}
