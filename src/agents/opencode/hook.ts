// Our plugin hands on what opencode gives its hooks, with the project's `directory`, and `canAsk` where it can:
//
//   version 1   {"tool.execute.before": {input: {tool}, output: {args}}}
//   version 2   {"tool.execute.before": {tool, input}}, or {"permission.evaluate": {action, resources}}

import type { Platform } from "../../runtime/types.ts";
import { PLUGIN_REPLIES } from "../plugin-replies.ts";
import { type Agent, badInput, type Call, type Input, objectOf, optionalText, textAt } from "../protocol.ts";
import {
  callOf,
  edits,
  fetches,
  patches,
  reads,
  readTool,
  runs,
  searches,
  type Tools,
  toolNamed,
  writes,
} from "../tools.ts";

export const TOOLS: Tools = {
  bash: (args) => runs(args, "workdir"),
  shell: (args) => runs(args, "workdir"),
  webfetch: fetches,
  read: reads,
  write: writes,
  edit: edits,
  multiedit: edits,
  apply_patch: (args) => patches(textAt(args, "patchText")),
  patch: (args) => patches(textAt(args, "patchText")),
  grep: (args) => searches(args, "include"),
};

/** Given a file to search, version 1 searches the whole folder that holds it. */
const FIRST_TOOLS: Tools = {
  ...TOOLS,
  grep: (args) => ({
    files: searches(args, "include").files.map((file) => (args.path ? { ...file, fallback: "parent" } : file)),
  }),
};

function placeOf(input: Input, title: string): Pick<Call, "cwd" | "project" | "cannotAsk"> {
  const cwd = optionalText(input, "directory");
  return { cwd, project: cwd, cannotAsk: input.canAsk === true ? undefined : `a plugin cannot make ${title} ask here` };
}

const eventIn = (input: Input, name = "tool.execute.before"): Input => objectOf(input[name], `\`${name}\``);

export function readVersion1(tools: Tools, title: string, input: Input, platform: Platform): Call | undefined {
  const { input: about, output } = eventIn(input);
  const tool = toolNamed(tools, textAt(objectOf(about, "`input`"), "tool"));
  return readTool(tool, objectOf(output, "`output`").args, placeOf(input, title), platform);
}

export const opencode: Agent = {
  ...PLUGIN_REPLIES,
  title: "opencode",
  read(input, platform) {
    const place = placeOf(input, "opencode");
    if ("permission.evaluate" in input) {
      const { action, resources } = eventIn(input, "permission.evaluate");
      if (action !== "webfetch") return undefined;
      const urls = Array.isArray(resources) ? resources : badInput("the input has no list in `resources`");
      return callOf({ hosts: urls.flatMap((url) => fetches({ url }).hosts) }, place, platform);
    }
    const event = eventIn(input);
    if (!("tool" in event)) return readVersion1(FIRST_TOOLS, "opencode", input, platform);
    const call = readTool(toolNamed(TOOLS, textAt(event, "tool")), event.input, place, platform);
    const folder = call?.script === undefined ? undefined : optionalText(event.input as Input, "workdir");
    return call && /^~(?:[\\/]|$)/.test(folder ?? "") ? { ...call, cwd: folder } : call;
  },
  sample: (command, directory) => ({
    "tool.execute.before": { input: { tool: "bash" }, output: { args: { command } } },
    directory,
  }),
  honoursAllow: () => true,
};
