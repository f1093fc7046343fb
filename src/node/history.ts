// Streams past calls, from the hook's logs, the agents' transcripts and lists of scripts, in bounded memory.
//
// A file is a series of records: its lines, or the messages of one JSON document. It is read as a log until some agent
// recognises a record as its own. So a transcript may start with records that nobody knows, and the faults of a file are
// reported only at its end, when it is clear what the file was.
import { closeSync, openSync } from "node:fs";
import { type Input, parseObject } from "../agents/protocol.ts";
import { RECORDERS, type Recorder } from "../agents/transcripts.ts";
import { RulescError } from "../base/errors.ts";
import { quoted } from "../base/show.ts";
import { type Fault, logReader, NO_CALL, NOT_JSON, NOT_TEXT, refuseDocument } from "../review/replay/log.ts";
import type { PastCall } from "../review/replay/past-call.ts";
import type { SourceLine } from "../runtime/types.ts";
import { causeOf, errorCode } from "./files.ts";
import { documentHead, itemsOf } from "./json-records.ts";
import { chunksOf, linesOf } from "./lines.ts";
import { thisPlace } from "./machine.ts";
import { findTranscripts, SeenUses, sessionReader } from "./transcripts.ts";

export interface HistoryRequest {
  /** `-` is standard input. */
  files?: readonly string[];
  /** The agents whose transcripts are read after the files, newest first; `true` for all. */
  agents?: true | readonly string[] | undefined;
  /** Of the scripts in a list. */
  shell?: PastCall["shell"];
  onRead?(bytes: number): void;
  /** `fault` says what they should have looked like. */
  onBadLines?(fault: string, first: SourceLine, count: number): void;
  /** Once this holds, nothing more is read. */
  isEnough?(): boolean;
}

/** The text is `undefined` if it is too long or not UTF-8. */
type Numbered = [text: string | undefined, line: number];

function recordersNamed(names: true | readonly string[]): readonly Recorder[] {
  const known = RECORDERS.map(({ name }) => name);
  const other = names === true ? undefined : names.find((name) => !known.includes(name));
  if (other === undefined) return RECORDERS.filter(({ name }) => names === true || names.includes(name));
  const message = `--history reads the transcripts of ${known.join(", ")}, and not of ${quoted(other)}`;
  throw new RulescError("invalid-request", `${message}; a policy or a file goes before the option`);
}

function recordIn(text: string): Input | undefined {
  try {
    return text.startsWith("{") ? parseObject(text, "the record") : undefined;
  } catch {
    return undefined;
  }
}

/** `isDocument` is known at once, from the first chunk. */
function recordsOf(
  file: string,
  descriptor: number,
  { onRead, isEnough }: HistoryRequest,
): { isDocument: boolean; records: Iterable<Numbered> } {
  const unread = chunksOf(descriptor);
  const first: Buffer = unread.next().value;
  function* chunks(): Generator<Buffer> {
    for (let chunk: Buffer | undefined = first; chunk && !isEnough?.(); chunk = unread.next().value) {
      onRead?.(chunk.length);
      yield chunk;
    }
  }
  function* lines(): Generator<Numbered> {
    let line = 0;
    for (const text of linesOf(chunks())) yield [text?.trim(), ++line];
  }
  function* messages(head: string, end: number): Generator<Numbered> {
    yield [head.trim(), 1];
    const headLines = head.split("\n").length;
    for (const [text, newlines] of itemsOf(chunks(), end)) yield [text, headLines + newlines + Number(headLines > 1)];
  }
  const document = /\.(?:jsonl|ndjson)$/.test(file) ? undefined : documentHead(first);
  return { isDocument: document !== undefined, records: document ? messages(document.head, document.end) : lines() };
}

function* callsIn(
  file: string,
  known: Recorder | undefined,
  seen: SeenUses,
  request: HistoryRequest,
): Generator<PastCall> {
  const { cwd: here, home } = thisPlace();
  const readLog = logReader(file);
  let readSession = known && sessionReader(file, known, seen);
  const faults = new Map<string, { line: number; count: number }>();

  function* readRecord(text: string, line: number, isDocument: boolean): Generator<PastCall | Fault> {
    const record = recordIn(text);
    const recorder = !readSession && record && RECORDERS.find(({ transcript }) => transcript.recognises(record));
    if (recorder) {
      readSession = sessionReader(file, recorder, seen);
      faults.delete(NO_CALL.fault);
    }
    if (readSession) {
      try {
        yield* record ? readSession(record) : [NOT_JSON];
      } catch (error) {
        yield { fault: `a call should have the arguments that its tool takes, but ${causeOf(error)}` };
      }
    } else if (!isDocument) yield* [readLog(text, line) ?? []].flat();
  }

  const descriptor = file === "-" ? 0 : openSync(file, "r");
  try {
    const { isDocument, records } = recordsOf(file, descriptor, request);
    for (const [text, line] of records) {
      for (const read of text === undefined ? [NOT_TEXT] : text === "" ? [] : readRecord(text, line, isDocument)) {
        if ("fault" in read) {
          const earlier = faults.get(read.fault) ?? { line, count: 0 };
          faults.set(read.fault, { line: earlier.line, count: earlier.count + 1 });
        } else {
          const { script, hosts, files, shell = request.shell, cwd = here, project } = read;
          yield { script, hosts, files, shell, cwd, project, home, source: { file, line } };
        }
      }
    }
    if (isDocument && !readSession) refuseDocument(file);
  } finally {
    if (descriptor !== 0) closeSync(descriptor);
  }
  for (const [fault, { line, count }] of faults) request.onBadLines?.(fault, { file, line }, count);
}

/** Each call comes once, with its folder, project and shell. It throws if a file that is named cannot be read. */
export function* pastCalls(request: HistoryRequest): Generator<PastCall> {
  const { files = [], agents, isEnough = () => false } = request;
  const found = agents ? findTranscripts(recordersNamed(agents), isEnough) : [];
  const seen = new SeenUses();
  for (const { file, recorder } of [...files.map((file) => ({ file, recorder: undefined })), ...found]) {
    if (isEnough()) return;
    try {
      yield* callsIn(file, recorder, seen, request);
    } catch (error) {
      if (!errorCode(error)?.startsWith("E")) throw error;
      if (!recorder) throw new RulescError("invalid-log", `cannot read ${file}: ${causeOf(error)}`);
      request.onBadLines?.(`the file cannot be read: ${causeOf(error)}`, { file, line: 1 }, 1);
    }
  }
}
