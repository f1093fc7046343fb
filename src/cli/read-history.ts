// Past calls for a command that takes logs and `--history`, with its progress, warnings and failures.
import { isatty } from "node:tty";
import { printable } from "../base/printable.ts";
import { showSource } from "../base/show.ts";
import type { JudgeOptions } from "../judge/types.ts";
import { pastCalls } from "../node/history.ts";
import type { PastCall } from "../review/replay/past-call.ts";
import { Failure } from "./failure.ts";
import { printError, STDERR, write } from "./output.ts";
import { plural, showCount } from "./terminal.ts";

export interface HistoryOptions extends Pick<JudgeOptions, "shell"> {
  /** The agents whose transcripts are read; `true` for all. */
  history?: true | string[];
}

const MOST_WARNINGS = 5;

/** On a terminal one line is rewritten; elsewhere a line is added now and then. */
function progressLine(): { show(text: () => string): void; end(): void } {
  const isTerminal = isatty(STDERR);
  let shownAt = Date.now();
  return {
    show(text) {
      if (Date.now() - shownAt < (isTerminal ? 200 : 2000)) return;
      shownAt = Date.now();
      write(STDERR, isTerminal ? `\r\x1b[K${text()}` : `${text()}\n`);
    },
    end: () => write(STDERR, isTerminal ? "\r\x1b[K" : ""),
  };
}

/** Hands over each call, and gives the number of bad lines. It fails if there is no call. */
export function readHistory(
  files: readonly string[],
  { history, shell }: HistoryOptions,
  take: (call: PastCall) => void,
): number {
  const progress = progressLine();
  const faults = new Map<string, { count: number; first: string }>();
  let [calls, read, skipped] = [0, 0, 0];
  for (const call of pastCalls({
    files,
    agents: history,
    shell,
    onRead(bytes) {
      read += bytes;
      progress.show(() => `${plural(calls, "call")} in ${showCount(Math.ceil(read / 1e6))} MB so far`);
    },
    onBadLines(fault, source, count) {
      skipped += count;
      const known = faults.get(fault);
      if (known) known.count += count;
      else if (faults.size < MOST_WARNINGS) faults.set(fault, { count, first: showSource(source) });
    },
  })) {
    calls++;
    take(call);
  }
  progress.end();
  for (const [fault, { count, first }] of faults)
    printError(`warning: skipped ${plural(count, "bad line")}, the first at ${first}; ${printable(fault)}`);
  if (calls > 0) return skipped;
  if (files.length > 0) throw new Failure("there is no call to replay");
  throw new Failure(
    history ? "no transcript with a call was found" : "the hook has logged no call yet; name a log, or give --history",
  );
}
