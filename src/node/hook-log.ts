// The log that an installed hook keeps unasked: a file for each agent, of bounded size, with credentials masked.
import { existsSync, readdirSync, renameSync } from "node:fs";
import { sep } from "node:path";
import { masked } from "../base/credentials.ts";
import { thisPlaces } from "./machine.ts";
import { appendPrivately } from "./private-log.ts";

export interface LogEntry {
  agent: string;
  script?: string | undefined;
  reason: string | undefined;
  [other: string]: unknown;
}

const MAX_FILE_BYTES = 4 * 2 ** 20;
const LONGEST_TEXT = 32_768;
const MOST_ITEMS = 100;

const folderOf = (own: string): string => `${own}${sep}log${sep}`;

export const logOf = (agent: string, own: string): string => `${folderOf(own)}${agent}.jsonl`;

export function defaultLogs(): string[] {
  const folder = folderOf(thisPlaces().own);
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => (name.endsWith(".jsonl") ? folder + name : []));
}

export function logByDefault(entry: LogEntry): void {
  let isCut = false;
  function bounded(value: unknown): unknown {
    if (typeof value !== "string" && !Array.isArray(value))
      return typeof value === "object" && value
        ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, bounded(each)]))
        : value;
    isCut ||= value.length > (Array.isArray(value) ? MOST_ITEMS : LONGEST_TEXT);
    return Array.isArray(value) ? value.slice(0, MOST_ITEMS).map(bounded) : masked(value.slice(0, LONGEST_TEXT));
  }
  const path = logOf(entry.agent, thisPlaces().own);
  if (appendPrivately(path, Object.assign(bounded(entry) as object, isCut && { cut: true })) < MAX_FILE_BYTES) return;
  try {
    renameSync(path, path.replace(/jsonl$/, "1.jsonl"));
  } catch {
    // Another hook has just moved it.
  }
}
