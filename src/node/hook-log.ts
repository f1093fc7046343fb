// The log that an installed hook keeps unasked: a file for each agent, of bounded size, with credentials masked.
import { existsSync, readdirSync, renameSync } from "node:fs";
import { sep } from "node:path";
import type { Call } from "../agents/protocol.ts";
import { masked } from "../base/credentials.ts";
import { thisPlaces } from "./machine.ts";
import { appendPrivately } from "./private-log.ts";

export interface LogEntry extends Partial<Pick<Call, "script" | "cwd" | "project" | "hosts" | "files">> {
  agent: string;
  reason: string | undefined;
  [other: string]: unknown;
}

const MAX_FILE_BYTES = 4 * 2 ** 20;
const LONGEST_TEXT = 32_768;
/** One past what the judge takes, so that a replay gives the same answer. */
const LONGEST_PATH = 4097;
const MOST_ITEMS = 100;

const folderOf = (own: string): string => `${own}${sep}log${sep}`;

export const logOf = (agent: string, own: string): string => `${folderOf(own)}${agent}.jsonl`;

export function defaultLogs(): string[] {
  const folder = folderOf(thisPlaces().own);
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => (name.endsWith(".jsonl") ? folder + name : []));
}

export function logByDefault(entry: LogEntry): void {
  const { script, reason, hosts, files } = entry;
  const isCut =
    [script, reason].some((text = "") => text.length > LONGEST_TEXT) ||
    [hosts, files].some((list = []) => list.length > MOST_ITEMS);
  const shown = (text: string | undefined): string | undefined => text && masked(text.slice(0, LONGEST_TEXT));
  const short = (text: string | undefined): string | undefined => text?.slice(0, LONGEST_PATH);
  const bounded = {
    ...entry,
    script: shown(script),
    cwd: short(entry.cwd),
    project: short(entry.project),
    hosts: hosts?.slice(0, MOST_ITEMS),
    files: files?.slice(0, MOST_ITEMS).map((use) => ({ ...use, path: short(use.path), glob: short(use.glob) })),
    reason: shown(reason),
    cut: isCut || undefined,
  };
  const path = logOf(entry.agent, thisPlaces().own);
  if (appendPrivately(path, bounded) < MAX_FILE_BYTES) return;
  try {
    renameSync(path, path.replace(/jsonl$/, "1.jsonl"));
  } catch {
    // Another hook has just moved it.
  }
}
