import { type Agent, eventNamed, fetchOf, objectOf, optionalText, parseObject, textAt } from "../protocol.ts";

// The fields are in snake case if the configuration names the event `PreToolUse`.
export const copilot: Agent = {
  title: "Copilot CLI",
  eventOf: (input) => eventNamed(input.hook_event_name ?? input.hookName, /^preToolUse$/i),
  read(input) {
    const tool = textAt(input, "tool_name" in input ? "tool_name" : "toolName").toLowerCase();
    if (tool !== "bash" && tool !== "powershell" && tool !== "web_fetch" && tool !== "webfetch") return undefined;
    const given = input.toolArgs ?? input.tool_input ?? input.toolInput;
    const args = typeof given === "string" ? parseObject(given, "`toolArgs`") : objectOf(given, "`toolArgs`");
    if (tool === "web_fetch" || tool === "webfetch") return fetchOf(textAt(args, "url"));
    return { script: textAt(args, "command"), shell: tool, hosts: [], cwd: optionalText(input, "cwd") };
  },
  honoursAllow: () => true,
  reply({ kind, reason }, event) {
    if (event === "tool") return { permissionDecision: kind, permissionDecisionReason: reason };
    return kind === "allow" ? { behavior: kind } : { behavior: "deny", message: reason };
  },
};
