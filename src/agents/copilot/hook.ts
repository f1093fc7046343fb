import { type Agent, eventNamed, optionalText, parseObject, textAt } from "../protocol.ts";
import {
  edits,
  fetches,
  patches,
  reads,
  readTool,
  runsBash,
  runsPowerShell,
  searches,
  type Tool,
  type Tools,
  toolNamed,
  writes,
} from "../tools.ts";

/** A path that is not there is tried as a list of paths. */
const greps: Tool = (args) => ({
  files: searches(args, "glob").files.flatMap((file) =>
    [...new Set([file.path, ...(file.path.match(/\S+/g) ?? []), ...(file.path.match(/[^\s,]+/g) ?? [])])].map(
      (path) => ({ ...file, path }),
    ),
  ),
});

const TOOLS: Tools = {
  bash: runsBash,
  powershell: runsPowerShell,
  web_fetch: fetches,
  view: reads,
  create: writes,
  edit: edits,
  str_replace_editor: (args) => (args.command === "view" ? reads(args) : edits(args)),
  apply_patch: (args) => patches(textAt(args, "patch" in args ? "patch" : "input")),
  grep: greps,
  rg: greps,
};
export const MATCHER: string = Object.keys(TOOLS).join("|");

/** If the configuration names the event `PreToolUse`, the fields are in snake case and the tools have Claude Code's names. */
const BORROWED: Tools = { webfetch: fetches, read: reads, write: writes };

export const copilot: Agent = {
  title: "Copilot CLI",
  eventOf: (input) => eventNamed(input.hook_event_name ?? input.hookName, /^preToolUse$/i),
  read(input, platform) {
    const name = textAt(input, "tool_name" in input ? "tool_name" : "toolName").toLowerCase();
    const tool = toolNamed(TOOLS, name) ?? toolNamed(BORROWED, name);
    if (!tool) return undefined;
    const given = input.toolArgs ?? input.tool_input ?? input.toolInput;
    const place = { cwd: optionalText(input, "cwd") };
    if (typeof given !== "string") return readTool(tool, given, place, platform);
    // A patch comes as bare text, and other arguments may come as JSON text.
    if ((name === "apply_patch" || name === "edit") && !/^\s*\{/.test(given))
      return readTool(TOOLS.apply_patch, { input: given }, place, platform);
    return readTool(tool, parseObject(given, "`toolArgs`"), place, platform);
  },
  sample: (command, cwd) => ({ cwd, toolName: "bash", toolArgs: { command } }),
  projectVariable: "COPILOT_PROJECT_DIR",
  honoursAllow: () => true,
  reply({ kind, reason }, event) {
    if (event === "tool") return { permissionDecision: kind, permissionDecisionReason: reason };
    return kind === "allow" ? { behavior: kind } : { behavior: "deny", message: reason };
  },
};
