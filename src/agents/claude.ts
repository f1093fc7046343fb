import { type Agent, eventNamed, fetchOf, objectOf, optionalText, textAt } from "./protocol.ts";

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

export const claude: Agent = {
  eventOf: (input) => eventNamed(input.hook_event_name, /^preToolUse$/i),
  read(input) {
    const tool = textAt(input, "tool_name").toLowerCase();
    if (tool !== "bash" && tool !== "powershell" && tool !== "webfetch") return undefined;
    const args = objectOf(input.tool_input, "`tool_input`");
    const mode = input.permission_mode;
    const cannotAsk =
      mode === "bypassPermissions" || mode === "auto" ? `Claude Code may not ask in ${mode} mode` : undefined;
    if (tool === "webfetch") return { ...fetchOf(textAt(args, "url")), cannotAsk };
    return { script: textAt(args, "command"), shell: tool, hosts: [], cwd: optionalText(input, "cwd"), cannotAsk };
  },
  honoursAllow: () => true,
  reply: replyAsClaude,
};
