import { replyAsClaude } from "../claude/hook.ts";
import { type Agent, eventNamed, hostOf, optionalText, textAt } from "../protocol.ts";
import { patches, patternOf, reads, readToolInput, runs, sampleToolInput, type Tool, type Tools } from "../tools.ts";

export const TOOLS: Tools = {
  Bash: runs,
  apply_patch: (args) => patches(textAt(args, "command")),
  view_image: reads,
};
export const MATCHER: string = patternOf(TOOLS);

const asksToRun: Tool = (args) => {
  const description = optionalText(args, "description");
  if (!description?.startsWith("network-access ")) return runs(args);
  // The model writes this field when it asks to leave the sandbox, so an allowed host must not allow the command.
  const target = description.slice("network-access ".length);
  const script = args.command === description ? undefined : optionalText(args, "command");
  return { script, hosts: [hostOf(target) ?? target] };
};

const eventOf: Agent["eventOf"] = (input) => eventNamed(input.hook_event_name, /^PreToolUse$/);

export const codex: Agent = {
  title: "Codex",
  eventOf,
  read(input, platform) {
    const tools = eventOf(input) === "permission" ? { ...TOOLS, Bash: asksToRun } : TOOLS;
    return readToolInput(tools, input, platform, { cannotAsk: "a hook cannot make Codex ask" });
  },
  sample: (script, cwd) => ({ ...sampleToolInput("Bash", script, cwd), turn_id: "sample" }),
  honoursAllow: (event) => event === "permission",
  reply: replyAsClaude,
  noticeKey: "systemMessage",
};
