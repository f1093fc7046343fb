// An extension for pi, which has no questions of its own. So a prompt is put to the user from here.
import { callHook } from "./call-hook.ts";

interface Context {
  cwd: string;
  hasUI: boolean;
  ui: { confirm(title: string, text: string): Promise<boolean>; notify?(text: string, level: "warning"): void };
}

type Handler = (event: { toolName: string; input: unknown }, context: Context) => Promise<object | undefined>;

const UNJUDGED = new Set(["ls", "find"]);

const onToolCall: Handler = async ({ toolName, input }, context) => {
  if (UNJUDGED.has(toolName)) return undefined;
  const { cwd, hasUI } = context;
  const { decision, reason, notice } = await callHook({
    event: { type: "tool_call", toolName, input },
    context: { cwd, hasUI },
  });
  if (notice && hasUI) context.ui.notify?.(notice, "warning");
  if (decision === "allow" || decision === "none") return undefined;
  if (decision === "deny" || !hasUI) return { block: true, reason };
  const isApproved = (await context.ui.confirm("Run this?", reason)) === true;
  return isApproved ? undefined : { block: true, reason: `The user declined. ${reason}` };
};

export default function rulesc(pi: { on(event: "tool_call", handler: Handler): void }): void {
  pi.on("tool_call", onToolCall);
}
