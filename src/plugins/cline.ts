// A plugin for Cline. Unlike a hook file's `cancel`, its refusal does not end the task.
import { callHook, type Reply, type Verdict } from "./call-hook.ts";

interface Session {
  cwd?: string;
  workspaceInfo?: { rootPath?: string };
}

/** Cline gives a plugin 3 s, and then runs the tool. It does so too if the plugin throws. */
const PATIENCE = 2500;
const UNJUDGED = new Set(["ask_question", "skills", "submit_and_exit"]);

let session: Session | undefined;

function verdictIn({ cancel, errorMessage }: Reply): Verdict | undefined {
  if (typeof cancel !== "boolean") return undefined;
  return { decision: cancel ? "deny" : "none", reason: String(errorMessage ?? "rulesc gave no reason") };
}

export default {
  name: "rulesc",
  manifest: { capabilities: ["hooks"] },
  setup(_: unknown, given?: Session): void {
    session = given;
  },
  hooks: {
    async beforeTool({ tool, input }: { tool?: { name: string }; input: unknown }): Promise<object | undefined> {
      if (tool && UNJUDGED.has(tool.name)) return undefined;
      const cwd = session?.cwd ?? process.cwd();
      const workspaceRoots = [session?.workspaceInfo?.rootPath ?? cwd];
      const call = { hookName: "tool_call", workspaceRoots, cwd, tool_call: { name: tool?.name, input } };
      const { decision, reason } = await callHook(call, verdictIn, PATIENCE);
      return decision === "none" ? undefined : { skip: true, reason };
    },
  },
};
