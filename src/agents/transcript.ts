// How an agent records its sessions. A format only finds the uses of tools; the agent's `read` then says what each does,
// just as it does for the hook.
import type { Input } from "./protocol.ts";

export interface ToolUse {
  /** The same whenever a transcript repeats this use, even in another file, and different for any other use. */
  id: unknown[];
  name: unknown;
  args: unknown;
  /** If it is not the folder that the records last named. */
  cwd?: string | undefined;
}

export interface Transcript {
  /** Below the agent's own folder. */
  folder: string;
  /** For a path below that, with `/` between names. */
  files: RegExp;
  /** Whether no other agent writes such a record. */
  recognises(record: Input): boolean;
  /** The working folder, if the record names it. */
  cwdIn(record: Input): unknown;
  /** For an agent that keeps the working folder in another file. */
  beside?: { fileFor(transcript: string): string; cwdIn(text: string): unknown };
  /** A reader for the records of one file, in order. */
  reader(): (record: Input) => ToolUse[];
  /** What the agent would have sent its hook, if not Claude Code's form. */
  hookInput?(use: ToolUse, cwd: string): Input;
}

const isObject = (value: unknown): value is Input => typeof value === "object" && value !== null;

/** What lies at these keys, however little of the way exists. */
export const at = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);

export const objectsIn = (list: unknown): Input[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** For a message in the form of Anthropic's API. Some providers number calls anew each time, so `scope` tells them apart. */
export function toolUsesIn(message: unknown, ...scope: unknown[]): ToolUse[] {
  return objectsIn(at(message, "content")).flatMap(({ type, id, name, input }) =>
    type === "tool_use" ? { id: [...scope, id], name, args: input } : [],
  );
}
