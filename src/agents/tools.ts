// What an agent's tool does, from its arguments. Each agent has a table of these, by the names of its tools.
import { splitRoot } from "../runtime/match/paths.ts";
import type { Platform } from "../runtime/types.ts";
import {
  badInput,
  type Call,
  type FileUse,
  hostOf,
  type Input,
  objectOf,
  optionalText,
  shellOn,
  textAt,
} from "./protocol.ts";

/** `folder` is where the model wants a script to run. */
export type Deed = Partial<Pick<Call, "script" | "shell" | "hosts" | "files">> & { folder?: string | undefined };
export type Tool = (args: Input) => Deed | undefined;
export type Tools = Readonly<Record<string, Tool>>;
export type Place = Pick<Call, "cwd" | "project" | "cannotAsk">;

/** Several tools take a path under more names than they declare, so every tool is read under them all. */
const PATH_KEYS = ["file_path", "filePath", "path", "notebook_path", "dir_path", "paths", "file_paths", "files"];

function pathsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return (Array.isArray(value) ? value : PATH_KEYS.map((key) => (value as Input)[key])).flatMap(pathsIn);
}

function using(args: Input, ...accesses: FileUse["access"][]): { files: FileUse[] } {
  return { files: pathsIn(args).flatMap((path) => accesses.map((access) => ({ access, path }))) };
}

export const reads = (args: Input) => using(args, "read");
export const writes = (args: Input) => using(args, "write");
export const deletes = (args: Input) => using(args, "delete");
/** What an edit answers shows the file's text. */
export const edits = (args: Input) => using(args, "read", "write");

export function searches(args: Input, filterKey: string): { files: FileUse[] } {
  const [paths, glob] = [pathsIn(args), optionalText(args, filterKey)];
  return { files: (paths.length > 0 ? paths : ["."]).map((path) => ({ access: "read", path, isTree: true, glob })) };
}

/** The agents differ on white space and on what ends a line, so whatever any of them takes for a header counts. */
export function patches(patch: string): Deed {
  const files: FileUse[] = [];
  for (const lineEnd of /[\r\u2028\u2029]/.test(patch) ? ["\n", /[\n\r\u2028\u2029]/] : ["\n"]) {
    let updated: string | undefined;
    for (const line of patch.split(lineEnd)) {
      const [, verb, path] = /^[\s\x85]*\*\*\* (Add File|Update File|Delete File|Move to): ?(.*)/s.exec(line) ?? [];
      if (path === undefined) continue;
      if (verb === "Update File") files.push({ access: "read", path: (updated = path) });
      if (verb === "Move to" && updated !== undefined) files.push({ access: "delete", path: updated });
      files.push({ access: verb === "Delete File" ? "delete" : "write", path });
    }
  }
  return { files };
}

export const runs = (args: Input, folderKey?: string): Deed => ({
  script: textAt(args, "command"),
  folder: folderKey && optionalText(args, folderKey),
});
export const runsBash: Tool = (args) => ({ ...runs(args), shell: "bash" });
export const runsPowerShell: Tool = (args) => ({ ...runs(args), shell: "powershell" });

export const fetches = (args: Input): { hosts: string[] } => ({
  hosts: [hostOf(textAt(args, "url")) ?? badInput("the address to fetch is not a URL")],
});

export const toolNamed = (tools: Tools, name: string): Tool | undefined =>
  Object.hasOwn(tools, name) ? tools[name] : undefined;

/** For an agent that takes its matcher as a regular expression. */
export const patternOf = (tools: Tools): string => `^(${Object.keys(tools).join("|")})$`;

/** The model chooses `folder`, and so must not choose the project with it. */
export function callOf({ folder, ...deed }: Deed, place: Place, platform: Platform): Call {
  const cwd = !folder ? place.cwd : splitRoot(folder, platform)[0] ? folder : place.cwd && `${place.cwd}/${folder}`;
  return { shell: shellOn(platform), hosts: [], ...place, ...deed, cwd };
}

export function readTool(tool: Tool | undefined, args: unknown, place: Place, platform: Platform): Call | undefined {
  const deed = tool?.(objectOf(args, "the tool's input"));
  return deed && callOf(deed, place, platform);
}

/** For an input in the form that Claude Code began: `tool_name`, `tool_input` and `cwd`. */
export function readToolInput(tools: Tools, input: Input, platform: Platform, more?: Partial<Place>): Call | undefined {
  const place = { cwd: optionalText(input, "cwd"), ...more };
  return readTool(toolNamed(tools, textAt(input, "tool_name")), input.tool_input, place, platform);
}

export const sampleToolInput = (tool: string, command: string, cwd: string, event = "PreToolUse"): Input => ({
  hook_event_name: event,
  cwd,
  tool_name: tool,
  tool_input: { command },
});
