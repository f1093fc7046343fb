import { trimEnd } from "../../runtime/text.ts";
import { type Agent, checkAddresses, hostOf, type Input, optionalText, textAt } from "../protocol.ts";
import {
  edits,
  fetches,
  patternOf,
  reads,
  readToolInput,
  runs,
  sampleToolInput,
  searches,
  type Tool,
  type Tools,
  writes,
} from "../tools.ts";

/** The request is free text, in which a sentence's punctuation may or may not belong to an address. */
function hostsIn(args: Input): string[] {
  const url = optionalText(args, "url");
  const prompt = url === undefined ? textAt(args, "prompt") : (optionalText(args, "prompt") ?? "");
  const addresses = [...new Set(prompt.match(/https?:[/\\]*[^\s/\\?#]+/gi))];
  checkAddresses(addresses.join(""));
  const readings = addresses.flatMap((address) => [
    address,
    trimEnd(address, /[^\w]/),
    address.split(/[,;"'<>()`]/)[0]!,
  ]);
  return [...(url === undefined ? [] : fetches(args).hosts), ...readings.flatMap((address) => hostOf(address) ?? [])];
}

/** A relative path that is not there stands for any file of that name in the project, unless the edit makes the file. */
const replaces: Tool = (args) => ({
  files: edits(args).files.map((file) =>
    args.old_string === "" || /^(?:\/|[a-z]:[\\/])/i.test(file.path) ? file : { ...file, fallback: "search" },
  ),
});

/** Each pattern is a search of the folders before its first wildcard. */
const readsMany: Tool = (args) => ({
  files: reads({ paths: [args.include, args.paths] }).files.map(({ access, path }) => {
    const wildcard = path.search(/[*?[{]/);
    const end = wildcard < 0 ? path.length : path.lastIndexOf("/", wildcard) + 1;
    return { access, path: path.slice(0, end), isTree: true, glob: path.slice(end) };
  }),
});

const greps: Tool = (args) => searches(args, "include_pattern" in args ? "include_pattern" : "include");

export const TOOLS: Tools = {
  run_shell_command: (args) => runs(args, "dir_path"),
  web_fetch: (args) => ({ hosts: hostsIn(args) }),
  read_file: reads,
  read_many_files: readsMany,
  write_file: writes,
  replace: replaces,
  grep_search: greps,
  search_file_content: greps,
};
export const MATCHER: string = patternOf(TOOLS);

export const gemini: Agent = {
  title: "Gemini CLI",
  eventOf: ({ hook_event_name: name }) => (typeof name !== "string" || name === "BeforeTool" ? "tool" : undefined),
  read: (input, platform) => readToolInput(TOOLS, input, platform, { project: optionalText(input, "cwd") }),
  sample: (script, cwd) => sampleToolInput("run_shell_command", script, cwd, "BeforeTool"),
  honoursAllow: () => false,
  reply: ({ kind, reason }) =>
    kind === "ask" ? { decision: kind, systemMessage: reason } : { decision: kind, reason },
  silence: {},
  noticeKey: "systemMessage",
};
