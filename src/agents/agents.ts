// Which agent is calling. A hook that is set up under the wrong name would pass over tools that it does not know, or
// reply in a form that the caller ignores. So such a call is refused, in the caller's own form.
import { TOOLS as CLAUDE_TOOLS, claude } from "./claude/hook.ts";
import { cline } from "./cline/hook.ts";
import { TOOLS as CODEX_TOOLS, codex } from "./codex/hook.ts";
import { copilot } from "./copilot/hook.ts";
import { cursor } from "./cursor/hook.ts";
import { TOOLS as DROID_TOOLS, droid } from "./droid/hook.ts";
import { TOOLS as GEMINI_TOOLS, gemini } from "./gemini/hook.ts";
import { kilo } from "./kilo/hook.ts";
import { opencode } from "./opencode/hook.ts";
import { pi } from "./pi/hook.ts";
import { type Agent, badInput, type Input, optionalText } from "./protocol.ts";
import { TOOLS as QWEN_TOOLS, qwen } from "./qwen/hook.ts";
import { type Tools, toolNamed } from "./tools.ts";

export const AGENTS: ReadonlyMap<string, Agent> = new Map(
  Object.entries({ claude, codex, gemini, copilot, cursor, opencode, qwen, droid, pi, cline, kilo }),
);

/** The agents that could have sent this, the likeliest first; none if nothing in it tells. */
function sendersOf(input: Input): Agent[] {
  const event = optionalText(input, "hook_event_name");
  const tool = optionalText(input, "tool_name") ?? "";
  if ("cursor_version" in input || event === "beforeShellExecution" || event === "beforeReadFile") return [cursor];
  if ("clineVersion" in input || input.hookName === "tool_call") return [cline];
  if ("permission.evaluate" in input) return [opencode];
  if ("tool.execute.before" in input) {
    const { tool: second, input: first } = Object(input["tool.execute.before"]);
    return second !== undefined ? [opencode] : first?.tool === "background_process" ? [kilo] : [opencode, kilo];
  }
  if ("toolName" in Object(input.event)) return [pi];
  if ("toolName" in input) return [copilot];
  if (event === "BeforeTool") return [gemini];
  if ("turn_id" in input && !("prompt_id" in input)) return [codex];
  const having = (agent: Agent, tools: Tools): Agent[] => (toolNamed(tools, tool) ? [agent] : []);
  const hasMode = "permission_mode" in input;
  const [asGemini, asQwen] = [event === undefined ? having(gemini, GEMINI_TOOLS) : [], having(qwen, QWEN_TOOLS)];
  if (tool === "web_fetch" && !hasMode) return [...asGemini, copilot];
  if (asGemini.length + asQwen.length > 0) return [...asGemini, ...asQwen];
  if (/[\\/]\.factory[\\/]sessions[\\/]/.test(optionalText(input, "transcript_path") ?? "")) return [droid];
  if ("prompt_id" in input) return "tool_call_id" in input && "timestamp" in input ? [qwen] : [claude];
  // Copilot CLI borrows Claude Code's form, with a time and without the mode.
  const isClaudes = toolNamed(CLAUDE_TOOLS, tool) || /^(?:bash|powershell|webfetch)$/i.test(tool);
  if (isClaudes && !hasMode && "timestamp" in input) return [copilot];
  const borrowing = !isClaudes ? [] : hasMode ? [claude] : [claude, copilot];
  return [...borrowing, ...having(codex, CODEX_TOOLS), ...having(droid, DROID_TOOLS)];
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
  const advice = `it needs \`rulesc hook ${name}\``;
  return {
    ...sender,
    read: () => badInput(`the hook is set up for ${named.title}, but the call is from ${sender.title}; ${advice}`),
  };
}
