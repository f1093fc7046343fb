// Reads a hook's input with a deadline, because an agent that tires of waiting lets the call through.
// `process.stdin` would add a fifth to the start-up time.
import { read } from "node:fs";
import { errorCode } from "../node/files.ts";

/** Room for a script at its own limit, however it is escaped, and for the file that some other tool writes. */
const MAX_INPUT_BYTES = 64 * 2 ** 20;
const DEADLINE_SECONDS = 5;

const textOf = (chunks: Buffer[]): string => new TextDecoder().decode(Buffer.concat(chunks));

function isWhole(chunks: Buffer[]): boolean {
  try {
    return Boolean(JSON.parse(textOf(chunks)));
  } catch {
    return false;
  }
}

export function readHookInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const deadline = setTimeout(() => {
      reject(new Error(`the input did not arrive within ${DEADLINE_SECONDS} s`));
      // Node cannot exit while a read is blocked. By now the deny has been printed.
      setTimeout(() => process.kill(process.pid), 200).unref();
    }, 1000 * DEADLINE_SECONDS);
    const finish = (error?: unknown): void => {
      clearTimeout(deadline);
      if (error) reject(error);
      else resolve(textOf(chunks));
    };
    function readMore(): void {
      const buffer = Buffer.allocUnsafe(2 ** 16);
      read(0, buffer, 0, buffer.length, null, (error, count) => {
        if (errorCode(error) === "EAGAIN") setTimeout(readMore, 2).unref();
        else if (error || count === 0) finish(errorCode(error) === "EOF" ? undefined : error);
        else if ((size += count) > MAX_INPUT_BYTES) finish(new Error("the input is past the limit of 64 MiB"));
        // A caller may leave the pipe open after one short message.
        else if (chunks.push(Buffer.from(buffer.subarray(0, count))) < 4 && isWhole(chunks)) finish();
        else readMore();
      });
    }
    readMore();
  });
}
