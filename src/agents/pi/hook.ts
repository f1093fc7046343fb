// Our extension hands on pi's `event`, and `cwd` and `hasUI` of its `context`.
import { PLUGIN_REPLIES } from "../plugin-replies.ts";
import { type Agent, objectOf, optionalText, textAt } from "../protocol.ts";
import { edits, reads, readTool, runsBash, runsPowerShell, searches, type Tools, toolNamed, writes } from "../tools.ts";

const TOOLS: Tools = {
  bash: runsBash,
  powershell: runsPowerShell,
  read: reads,
  write: writes,
  edit: edits,
  grep: (args) => searches(args, "glob"),
};

export const pi: Agent = {
  ...PLUGIN_REPLIES,
  title: "pi",
  read(input, platform) {
    const [event, context] = [objectOf(input.event, "`event`"), objectOf(input.context, "`context`")];
    const cannotAsk = context.hasUI === true ? undefined : "nobody is there to ask";
    const place = { cwd: optionalText(context, "cwd"), cannotAsk };
    return readTool(toolNamed(TOOLS, textAt(event, "toolName")), event.input, place, platform);
  },
  sample: (command, cwd) => ({
    event: { type: "tool_call", toolName: "bash", input: { command } },
    context: { cwd, hasUI: false },
  }),
  honoursAllow: () => false,
};
