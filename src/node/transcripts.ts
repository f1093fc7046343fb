// The agents' transcripts on this machine, and the calls in the records of one.
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Input } from "../agents/protocol.ts";
import type { ToolUse } from "../agents/transcript.ts";
import type { Recorder } from "../agents/transcripts.ts";
import type { PastCall } from "../review/replay/past-call.ts";
import { splitRoot } from "../runtime/match/paths.ts";
import { isWindowsPath } from "../script/windows-paths.ts";
import { errorCode, readBytes } from "./files.ts";
import { thisHome } from "./machine.ts";
import { projectAround } from "./project.ts";
import { thisSite } from "./setup/site.ts";

export interface Found {
  file: string;
  recorder: Recorder;
  changed: number;
}

const DEEPEST = 6;
const MAX_BESIDE_BYTES = 2 ** 20;
const REMEMBERED_USES = 100_000;
const LONGEST_ID = 200;

/** Newest first. No link below an agent's folder is followed, and a folder that cannot be listed is passed over. */
export function findTranscripts(recorders: readonly Recorder[], isEnough: () => boolean): Found[] {
  const { machine } = thisSite("");
  const found: Found[] = [];
  function walk(recorder: Recorder, root: string, below: string, depth: number): void {
    try {
      // Codex names its folders by date.
      for (const entry of readdirSync(join(root, below), { withFileTypes: true }).reverse()) {
        if (isEnough()) return;
        const path = `${below}/${entry.name}`;
        if (entry.isDirectory() && depth < DEEPEST) walk(recorder, root, path, depth + 1);
        if (!entry.isFile() || !recorder.transcript.files.test(path)) continue;
        const stats = statSync(join(root, path), { throwIfNoEntry: false });
        if (stats) found.push({ file: join(root, path), recorder, changed: stats.mtimeMs });
      }
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
    }
  }
  for (const each of recorders) walk(each, join(each.setup.folder(machine), each.transcript.folder), "", 0);
  return found.sort((left, right) => right.changed - left.changed);
}

/** Remembers the latest uses in two generations, so that its memory is bounded. */
export class SeenUses {
  private older = new Set<string>();
  private newer = new Set<string>();

  isNew(agent: string, { id }: ToolUse): boolean {
    if (id.at(-1) == null) return true;
    const key = JSON.stringify([agent, ...id]);
    if (this.newer.has(key) || this.older.has(key)) return false;
    if (key.length <= LONGEST_ID && this.newer.add(key).size >= REMEMBERED_USES)
      [this.older, this.newer] = [this.newer, new Set()];
    return true;
  }
}

function cwdBeside(file: string, { transcript: { beside } }: Recorder): unknown {
  const other = beside?.fileFor(resolve(file));
  if (other === undefined || other === resolve(file)) return undefined;
  try {
    return statSync(other).isFile() ? beside?.cwdIn(readBytes(other, MAX_BESIDE_BYTES).toString()) : undefined;
  } catch {
    // A transcript that was copied elsewhere has no such file.
    return undefined;
  }
}

/** A reader for the records of one file, in order. It throws where the hook would refuse a call as malformed. */
export function sessionReader(
  file: string,
  recorder: Recorder,
  seen: SeenUses,
): (record: Input) => Generator<PastCall> {
  const { agent, transcript } = recorder;
  const usesIn = transcript.reader();
  let cwd = process.cwd();
  let project: string | undefined;
  // The session's first folder gives the project, since the model chooses the later ones.
  function enter(folder: unknown): void {
    if (typeof folder !== "string" || folder === "") return;
    cwd = folder;
    project ??= agent.projectVariable ? folder : (projectAround(folder, thisHome()) ?? folder);
  }
  enter(cwdBeside(file, recorder));
  return function* (record) {
    enter(transcript.cwdIn(record));
    for (const use of usesIn(record)) {
      if (!seen.isNew(recorder.name, use)) continue;
      const platform = isWindowsPath(cwd) ? "windows" : "posix";
      const folder = !use.cwd ? cwd : splitRoot(use.cwd, platform)[0] ? use.cwd : `${cwd}/${use.cwd}`;
      const input = transcript.hookInput?.(use, folder) ?? { tool_name: use.name, tool_input: use.args, cwd: folder };
      for (const call of [agent.read(input, platform) ?? []].flat()) {
        const { script, shell, hosts, files } = call;
        yield { script, shell, hosts, files, cwd: call.cwd, project: call.project ?? project };
      }
    }
  };
}
