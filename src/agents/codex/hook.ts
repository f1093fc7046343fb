import { replyAsClaude } from "../claude/hook.ts";
import { type Agent, eventNamed, hostOf, objectOf, optionalText, shellOn, textAt } from "../protocol.ts";

const eventOf: Agent["eventOf"] = (input) => eventNamed(input.hook_event_name, /^PreToolUse$/);

export const codex: Agent = {
  title: "Codex",
  eventOf,
  read(input, platform) {
    if (textAt(input, "tool_name") !== "Bash") return undefined;
    const args = objectOf(input.tool_input, "`tool_input`");
    const call = {
      shell: shellOn(platform),
      cwd: optionalText(input, "cwd"),
      cannotAsk: "a hook cannot make Codex ask",
    };
    const description = eventOf(input) === "permission" ? optionalText(args, "description") : undefined;
    if (!description?.startsWith("network-access ")) return { ...call, script: textAt(args, "command"), hosts: [] };
    // The model writes this field when it asks to leave the sandbox, so an allowed host must not allow the command.
    const target = description.slice("network-access ".length);
    const script = args.command === description ? undefined : optionalText(args, "command");
    return { ...call, script, hosts: [hostOf(target) ?? target] };
  },
  honoursAllow: (event) => event === "permission",
  reply: replyAsClaude,
};
