// Codex records a command twice: as the model's request, and, unless a hook denied it, as an execution with the same id.
// In code mode the request is JavaScript, and each execution has an id of its own. There the executions count, and a
// denied command can be found only if the code spells it out, as in `tools.exec_command({"cmd":"git push"})`.
import { joinWords } from "../../base/words.ts";
import { type Input, optionalText, parseObject } from "../protocol.ts";
import { at, type ToolUse, type Transcript } from "../transcript.ts";

const SHELL_TOOLS: readonly unknown[] = ["exec_command", "shell_command", "shell"];
const SPELLED_COMMAND =
  /\bexec_command\(\s*\{\s*"?cmd"?\s*:\s*("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4}){0,32768}")\s*[,}]/g;
const MOST_OPEN_REQUESTS = 1000;

/** Of a script, or of an argv that may start a shell. */
function scriptOf(command: unknown): unknown {
  if (!Array.isArray(command) || !command.every((word) => typeof word === "string")) return command;
  const isShell = /(?:^|[\\/])(?:(?:ba|z)?sh|pwsh|powershell)(?:\.exe)?$/i.test(command[0] ?? "");
  return isShell && /^-(?:l?c|command)$/i.test(command.at(-2) ?? "") ? command.at(-1) : joinWords(command);
}

function folderAt(address: string | undefined): string | undefined {
  if (!address?.startsWith("file://")) return address;
  return decodeURIComponent(address.slice("file://".length)).replace(/^\/(?=[a-z]:)/i, "");
}

function running(id: unknown, args: Input): ToolUse {
  const cwd = folderAt(optionalText(args, "workdir") ?? optionalText(args, "cwd"));
  return { id: [id], name: "Bash", args: { command: scriptOf(args.cmd ?? args.command) }, cwd };
}

function reader(): (record: Input) => ToolUse[] {
  const requested = new Set<unknown>();
  let spelled: unknown[] = [];

  function executed(item: Input): ToolUse[] {
    if (item.type !== "CommandExecution" || requested.delete(item.id)) return [];
    spelled = spelled.filter((script) => script !== scriptOf(item.command));
    return [running(item.id, item)];
  }

  return (record) => {
    const payload: Input = Object(record.payload);
    const { type, name, call_id: callId, id = callId, input } = payload;
    if (type === "item_completed") return executed(Object(payload.item));
    if (type === "function_call" && (name === "view_image" || SHELL_TOOLS.includes(name))) {
      const args = parseObject(String(payload.arguments), "`arguments`");
      if (name === "view_image") return [{ id: [id], name, args }];
      if (requested.add(callId).size > MOST_OPEN_REQUESTS) requested.delete(requested.values().next().value);
      return [running(id, args)];
    }
    if (type === "custom_tool_call" && name === "apply_patch") return [{ id: [id], name, args: { command: input } }];
    if (type === "custom_tool_call" && name === "exec")
      spelled = [...String(input).matchAll(SPELLED_COMMAND)].map(([, literal = ""]) => JSON.parse(literal));
    if (type !== "custom_tool_call_output") return [];
    const [cmd] = spelled.splice(0);
    const isDenied = cmd !== undefined && JSON.stringify(payload.output ?? "").includes("blocked by PreToolUse hook");
    return isDenied ? [running(id, { cmd })] : [];
  };
}

export const transcript: Transcript = {
  folder: "sessions",
  files: /\.jsonl$/,
  recognises: ({ type }) => type === "session_meta" || type === "response_item" || type === "event_msg",
  cwdIn: ({ type, payload }) => (type === "session_meta" || type === "turn_context" ? at(payload, "cwd") : undefined),
  reader,
};
