// A hook's input and reply, each with a deadline, because an agent that tires of waiting may let the call through.
import { read } from "node:fs";
import { causeOf, errorCode } from "../node/files.ts";

/** Room for a script at its own limit, however it is escaped. Parsing more could outlast the agent's patience. */
const MAX_INPUT_BYTES = 8 * 2 ** 20;
const INPUT_SECONDS = 5;
const REPLY_SECONDS = 1;

const textOf = (chunks: Buffer[]): string => new TextDecoder().decode(Buffer.concat(chunks));

function isWhole(chunks: Buffer[]): boolean {
  try {
    return Boolean(JSON.parse(textOf(chunks)));
  } catch {
    return false;
  }
}

/** Without `process.stdin`, which would add a fifth to the time of every call. */
export function readHookInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let isReading = false;
    const deadline = setTimeout(() => {
      reject(new Error(`the input did not arrive within ${INPUT_SECONDS} s`));
      // Node cannot exit while a read is blocked. By then the deny has been printed.
      process.once("exit", () => isReading && process.kill(process.pid));
    }, 1000 * INPUT_SECONDS);
    const finish = (error?: unknown): void => {
      clearTimeout(deadline);
      if (error) reject(error);
      else resolve(textOf(chunks));
    };
    function readMore(): void {
      const buffer = Buffer.allocUnsafe(2 ** 16);
      isReading = true;
      read(0, buffer, 0, buffer.length, null, (error, count) => {
        isReading = false;
        if (errorCode(error) === "EAGAIN") setTimeout(readMore, 2).unref();
        else if (error || count === 0) finish(errorCode(error) === "EOF" ? undefined : error);
        else if ((size += count) > MAX_INPUT_BYTES) finish(new Error("the input is past the limit of 8 MiB"));
        // A caller may leave the pipe open after one short message.
        else if (chunks.push(Buffer.from(buffer.subarray(0, count))) < 4 && isWhole(chunks)) finish();
        else readMore();
      });
    }
    readMore();
  });
}

/** For a line that must stop the call. Unlike a plain write, a stream can be given up on when its pipe is full. */
export function sendInTime(stream: NodeJS.WriteStream, line: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (error: unknown): void => reject(new Error(causeOf(error)));
    setTimeout(fail, 1000 * REPLY_SECONDS, `it was not read within ${REPLY_SECONDS} s`);
    stream.on("error", fail).write(`${line}\n`, (error) => (error ? fail(error) : resolve()));
  });
}
