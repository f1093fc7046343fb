// JSON that is too large to hold, cut down to records that `JSON.parse` can take.
//
// What makes a transcript large is the output of tools, and images: long strings that no call needs. So a record is
// copied into a buffer of fixed size, and once that is half full, each further long string becomes `null`:
//
//   {"name":"Write","content":"...a gigabyte...","path":"a"}   ->   {"name":"Write","content":null,"path":"a"}
//
// A transcript that is one document is first cut into the items of its list of messages.

/** Room for a script at its limit, however JSON escapes it. */
export const MAX_RECORD_BYTES: number = 8 * 2 ** 20;
const LONG_STRING = 4096;
const [QUOTE, BACKSLASH, COMMA, NEWLINE, SPACE, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,\n []{}');

export class RecordBuffer {
  /** How many line ends have gone by. */
  newlines = 0;
  private readonly bytes = Buffer.allocUnsafeSlow(MAX_RECORD_BYTES);
  private length = 0;
  private depth = 0;
  /** Where the open string starts in `bytes`; -1 outside a string. */
  private stringStart = -1;
  private isEscaped = false;
  private isDropping = false;

  get isEmpty(): boolean {
    return this.length === 0;
  }

  /** Copies up to the `,` or `]` that ends an item of a list, and gives its index; -1 if the chunk has none. */
  add(chunk: Buffer, start = 0): number {
    for (let at = start; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (this.stringStart >= 0) this.addToString(byte);
      else if (byte <= (SPACE as number)) this.newlines += Number(byte === NEWLINE);
      else if (this.depth === 0 && (byte === COMMA || byte === CLOSE_LIST)) return at;
      else {
        if (byte === QUOTE) this.stringStart = this.length;
        else if (byte === OPEN_LIST || byte === OPEN_OBJECT) this.depth++;
        else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) this.depth--;
        this.put(byte);
      }
    }
    return -1;
  }

  private put(byte: number): void {
    if (this.length < MAX_RECORD_BYTES) this.bytes[this.length] = byte;
    this.length++;
  }

  private addToString(byte: number): void {
    if (!this.isDropping) this.put(byte);
    if (byte === QUOTE && !this.isEscaped) {
      this.stringStart = -1;
      this.isDropping = false;
    } else if (!this.isDropping && this.length > MAX_RECORD_BYTES / 2 && this.length - this.stringStart > LONG_STRING) {
      this.length = this.stringStart;
      for (const each of Buffer.from("null")) this.put(each);
      this.isDropping = true;
    }
    this.isEscaped = byte === BACKSLASH && !this.isEscaped;
  }

  /** Empties the buffer. The record is good until the next `add`, and is `undefined` if even so it did not fit. */
  take(): Buffer | undefined {
    const { length } = this;
    this.length = 0;
    return length <= MAX_RECORD_BYTES ? this.bytes.subarray(0, length) : undefined;
  }
}

/** If a file starts as an object with a list of `messages`: that object without them, and where they start. */
export function documentHead(first: Buffer): { head: string; end: number } | undefined {
  const found = /"messages"\s*:\s*\[/.exec(first.toString("latin1"));
  if (!found) return undefined;
  const end = found.index + found[0].length;
  const head = `${first.toString("utf8", 0, end).replace(/^\ufeff/, "")}]}`;
  try {
    JSON.parse(head);
    return { head, end };
  } catch {
    return undefined;
  }
}

/** The items of the list that opens before `start` in the first chunk, each with the number of line ends before it. */
export function* itemsOf(chunks: Iterable<Buffer>, start: number): Generator<[string | undefined, number]> {
  const item = new RecordBuffer();
  let newlines = 0;
  for (const chunk of chunks) {
    for (let end: number; (end = item.add(chunk, start)) >= 0; start = end + 1) {
      if (!item.isEmpty) yield [item.take()?.toString(), newlines];
      if (chunk[end] === CLOSE_LIST) return;
      newlines = item.newlines;
    }
    start = 0;
  }
  if (!item.isEmpty) yield [item.take()?.toString(), newlines];
}
