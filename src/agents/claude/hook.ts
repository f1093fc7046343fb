import { type Agent, type Call, eventNamed, fetchOf, type Input, objectOf, optionalText, textAt } from "../protocol.ts";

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

/** `Monitor` watches a command's output, or a WebSocket. */
function monitorOf(args: Input, cwd: string | undefined): Call {
  const hosts = args.ws === undefined ? [] : fetchOf(textAt(objectOf(args.ws, "`ws`"), "url")).hosts;
  const script = hosts.length > 0 && args.command === undefined ? undefined : textAt(args, "command");
  return { script, shell: "bash", hosts, cwd };
}

export const claude: Agent = {
  title: "Claude Code",
  eventOf: (input) => eventNamed(input.hook_event_name, /^preToolUse$/i),
  read(input) {
    const tool = textAt(input, "tool_name").toLowerCase();
    if (tool !== "bash" && tool !== "powershell" && tool !== "monitor" && tool !== "webfetch") return undefined;
    const args = objectOf(input.tool_input, "`tool_input`");
    if (tool === "webfetch") return fetchOf(textAt(args, "url"));
    const cwd = optionalText(input, "cwd");
    return tool === "monitor" ? monitorOf(args, cwd) : { script: textAt(args, "command"), shell: tool, hosts: [], cwd };
  },
  projectVariable: "CLAUDE_PROJECT_DIR",
  honoursAllow: () => true,
  reply: replyAsClaude,
};
