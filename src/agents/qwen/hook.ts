import { replyAsClaude } from "../claude/hook.ts";
import { type Agent, eventNamed, optionalText } from "../protocol.ts";
import {
  edits,
  fetches,
  patternOf,
  reads,
  readToolInput,
  runs,
  sampleToolInput,
  searches,
  type Tools,
  writes,
} from "../tools.ts";

export const TOOLS: Tools = {
  run_shell_command: (args) => runs(args, "directory"),
  monitor: (args) => runs(args, "directory"),
  web_fetch: fetches,
  read_file: reads,
  zoom_image: reads,
  write_file: writes,
  edit: edits,
  notebook_edit: edits,
  grep_search: (args) => searches(args, "glob"),
};
export const MATCHER: string = patternOf(TOOLS);

export const qwen: Agent = {
  title: "Qwen Code",
  eventOf: (input) => eventNamed(input.hook_event_name, /^PreToolUse$/),
  read: (input, platform) => readToolInput(TOOLS, input, platform, { project: optionalText(input, "cwd") }),
  sample: (script, cwd) => sampleToolInput("run_shell_command", script, cwd),
  projectVariable: "QWEN_PROJECT_DIR",
  honoursAllow: () => false,
  reply: replyAsClaude,
  noticeKey: "systemMessage",
};
