import { replyAsClaude } from "../claude/hook.ts";
import { type Agent, textAt } from "../protocol.ts";
import {
  edits,
  fetches,
  patches,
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
  Execute: runs,
  FetchUrl: fetches,
  Read: reads,
  slack_post_file: reads,
  Create: writes,
  Edit: edits,
  ApplyPatch: (args) => patches(textAt(args, "patch" in args ? "patch" : "input")),
  Grep: (args) => searches(args, "glob_pattern"),
};
export const MATCHER: string = patternOf(TOOLS);

export const droid: Agent = {
  title: "Droid",
  eventOf: ({ hook_event_name: name }) => (typeof name !== "string" || name === "PreToolUse" ? "tool" : undefined),
  read: (input, platform) => readToolInput(TOOLS, input, platform, { cannotAsk: "Droid may run it without asking" }),
  sample: (script, cwd) => sampleToolInput("Execute", script, cwd),
  projectVariable: "FACTORY_PROJECT_DIR",
  honoursAllow: () => true,
  reply: replyAsClaude,
  noticeKey: "systemMessage",
};
