// Which agent is calling. A hook that is set up under the wrong name would pass over tools that it does not know, or
// reply in a form that the caller ignores. So such a call is refused, in the caller's own form.
import { claude } from "./claude/hook.ts";
import { codex } from "./codex/hook.ts";
import { copilot } from "./copilot/hook.ts";
import { cursor } from "./cursor/hook.ts";
import { gemini } from "./gemini/hook.ts";
import { type Agent, badInput, type Input, optionalText } from "./protocol.ts";

export const AGENTS: ReadonlyMap<string, Agent> = new Map(Object.entries({ claude, codex, gemini, cursor, copilot }));

const unsupported = (title: string): Agent => ({ ...claude, title });
const [qwen, droid] = [unsupported("Qwen Code"), unsupported("Droid")];
const cline: Agent = {
  ...unsupported("Cline"),
  eventOf: (input) => (input.hookName === "tool_call" ? "tool" : undefined),
  reply: (answer, event) => ({ ...claude.reply(answer, event), cancel: true, errorMessage: answer.reason }),
};

/** The agents that could have sent this, the likeliest first; none if nothing in it tells. */
function sendersOf(input: Input): Agent[] {
  const event = optionalText(input, "hook_event_name");
  const tool = optionalText(input, "tool_name") ?? "";
  if ("cursor_version" in input || event === "beforeShellExecution") return [cursor];
  if ("clineVersion" in input) return [cline];
  if ("toolName" in input) return [copilot];
  if (event === "BeforeTool") return [gemini];
  if ("turn_id" in input && !("prompt_id" in input)) return [codex];
  if (tool === "Execute") return [droid];
  const hasMode = "permission_mode" in input;
  if (/^(?:run_shell_command|monitor)$/.test(tool)) return event === undefined ? [gemini, qwen] : [qwen];
  if (tool === "web_fetch") return hasMode ? [qwen] : event === undefined ? [gemini, copilot] : [copilot];
  if ("prompt_id" in input) return [claude];
  if (!/^(?:bash|powershell|webfetch|monitor)$/i.test(tool)) return [];
  // Copilot CLI borrows Claude Code's form, less the mode. Codex has this one tool.
  return [claude, ...(hasMode ? [] : [copilot]), ...(tool === "Bash" ? [codex] : [])];
}

/** For an agent that is not listed here. Tools of MCP servers are the user's own affair. */
function refuseUnknownShell({ title }: Agent, input: Input): undefined {
  const tool = optionalText(input, "tool_name") ?? "";
  const runsCommand =
    /^(?!mcp).*(?:bash|shell|exec|command|terminal)/i.test(tool) && "command" in Object(input.tool_input);
  if (runsCommand) badInput(`the hook is set up for ${title}, which has no tool \`${tool.slice(0, 80)}\``);
}

/** The agent to answer: one that reads the call, or else one that refuses it. */
export function callerOf(named: Agent, input: Input): Agent {
  const senders = sendersOf(input);
  const [sender] = senders;
  if (!sender)
    return { ...named, read: (_, platform) => named.read(input, platform) ?? refuseUnknownShell(named, input) };
  if (senders.includes(named)) return named;
  // These two also run the hooks in Claude Code's settings, with inputs of their own.
  if (named === claude && (sender === cursor || sender === copilot)) return sender;
  const name = [...AGENTS].find(([, agent]) => agent === sender)?.[0];
  const advice = name ? `it needs \`rulesc hook ${name}\`` : "rulesc has no hook for that agent";
  return {
    ...sender,
    read: () => badInput(`the hook is set up for ${named.title}, but the call is from ${sender.title}; ${advice}`),
  };
}
