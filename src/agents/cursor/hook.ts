import { type Agent, objectOf, optionalText, shellOn, textAt } from "../protocol.ts";

export const cursor: Agent = {
  title: "Cursor",
  eventOf: ({ hook_event_name: name }) =>
    typeof name !== "string" || /^(?:beforeShellExecution|preToolUse)$/i.test(name) ? "tool" : undefined,
  read(input, platform) {
    const tool = optionalText(input, "tool_name");
    if (tool !== undefined && tool !== "Shell" && tool !== "Bash") return undefined;
    const script = textAt(tool === undefined ? input : objectOf(input.tool_input, "`tool_input`"), "command");
    const cannotAsk =
      tool !== undefined
        ? "Cursor does not ask for a preToolUse hook"
        : input.sandbox === true
          ? "Cursor may not ask inside its sandbox"
          : undefined;
    const cwd = optionalText(input, "cwd");
    const roots = (Array.isArray(input.workspace_roots) ? input.workspace_roots : []).filter(
      (root) => typeof root === "string",
    );
    const project = roots.find((root) => `${cwd}/`.startsWith(`${root}/`)) ?? roots[0];
    return { script, shell: shellOn(platform), hosts: [], cwd, project, cannotAsk };
  },
  honoursAllow: () => false,
  reply: ({ kind, reason }) => ({ permission: kind, user_message: reason, agent_message: reason }),
};
