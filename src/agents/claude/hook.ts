import { type Agent, eventNamed, objectOf, optionalText, textAt } from "../protocol.ts";
import {
  edits,
  fetches,
  reads,
  readTool,
  runsBash,
  runsPowerShell,
  sampleToolInput,
  searches,
  type Tool,
  type Tools,
  writes,
} from "../tools.ts";

/** Codex takes the same replies, and discards one with a field that it does not know. */
export const replyAsClaude: Agent["reply"] = ({ kind, reason }, event) => ({
  hookSpecificOutput:
    event === "tool"
      ? { hookEventName: "PreToolUse", permissionDecision: kind, permissionDecisionReason: reason }
      : {
          hookEventName: "PermissionRequest",
          decision: kind === "allow" ? { behavior: kind } : { behavior: "deny", message: reason },
        },
});

/** It watches a command's output, or a WebSocket. */
const monitors: Tool = (args) => {
  if (args.ws === undefined) return runsBash(args);
  return { ...fetches(objectOf(args.ws, "`ws`")), ...(args.command !== undefined && runsBash(args)) };
};

export const TOOLS: Tools = {
  Bash: runsBash,
  PowerShell: runsPowerShell,
  Monitor: monitors,
  WebFetch: fetches,
  Read: reads,
  Write: writes,
  Edit: edits,
  MultiEdit: edits,
  NotebookEdit: edits,
  Grep: (args) => searches(args, "glob"),
};
export const MATCHER: string = Object.keys(TOOLS).join("|");

export const claude: Agent = {
  title: "Claude Code",
  eventOf: (input) => eventNamed(input.hook_event_name, /^preToolUse$/i),
  read(input, platform) {
    const name = textAt(input, "tool_name").toLowerCase();
    const tool = Object.entries(TOOLS).find(([each]) => each.toLowerCase() === name)?.[1];
    return readTool(tool, input.tool_input, { cwd: optionalText(input, "cwd") }, platform);
  },
  sample: (script, cwd) => ({ ...sampleToolInput("Bash", script, cwd), prompt_id: "sample" }),
  projectVariable: "CLAUDE_PROJECT_DIR",
  honoursAllow: () => true,
  reply: replyAsClaude,
  noticeKey: "systemMessage",
};
