// A plugin for opencode 1 and Kilo, which call `server`, and for opencode 2, which calls `setup`. To throw is to refuse.
//
// Only version 2 lets a plugin ask. Its `--auto` says yes to every question, from another process, where a plugin cannot
// see it. So we ask only under ACP, which has no such switch, and with a request of our own: opencode makes none for a
// script such as `> file`.
import { callHook } from "./call-hook.ts";

interface FirstContext {
  directory: string;
  client?: { tui?: { showToast?(request: object): Promise<unknown> } };
}

interface ToolCall {
  tool: string;
  input: unknown;
  id: string;
  sessionID: string;
  messageID: string;
  agent?: string | undefined;
}

interface Request {
  sessionID: string;
  agent?: string | undefined;
  action: string;
  resources: string[];
  source?: { type: "tool"; messageID: string; id: string } | undefined;
}

type Evaluation = Request & { effect: "allow" | "ask" | "deny"; message?: string };

interface SecondContext {
  app?: { name?: string };
  location: { directory: string };
  tool?: { hook?(name: "execute.before" | "execute.after", handler: (call: ToolCall) => unknown): Promise<unknown> };
  permission: {
    hook(name: "evaluate", handler: (request: Evaluation) => unknown): Promise<unknown>;
    assert?(request: Request): Promise<unknown>;
  };
}

/** What `execute` does comes as calls and requests of their own. */
const UNJUDGED = new Set([
  "execute",
  "glob",
  "list",
  "question",
  "skill",
  "subagent",
  "task",
  "todoread",
  "todowrite",
  "websearch",
]);
const OUR_ACTION = "rulesc";

async function server({ directory, client }: FirstContext) {
  return {
    async "tool.execute.before"(input: { tool: string }, { args }: { args: unknown }): Promise<void> {
      if (UNJUDGED.has(input.tool)) return;
      const { decision, reason, notice } = await callHook({
        "tool.execute.before": { input, output: { args } },
        directory,
      });
      if (notice) client?.tui?.showToast?.({ body: { message: notice, variant: "warning" } }).catch(() => {});
      if (decision === "deny" || decision === "ask") throw new Error(reason);
    },
  };
}

async function setup(context: SecondContext): Promise<void> {
  // Version 1 calls this too.
  if (!context.tool?.hook) return;
  const { permission } = context;
  const canAsk = context.app?.name === "acp" && permission.assert !== undefined;
  /** The calls under way that have passed the hook, each with whether it was allowed. */
  const judged = new Map<string, { tool: string; isAllowed: boolean; url: unknown }>();
  const keyOf = (sessionID: string, id: string | undefined): string => `${sessionID} ${id}`;

  /** Throws unless the call may go on. Says whether a rule allows it. */
  async function enforce(
    event: object,
    { sessionID, agent, source }: Omit<Request, "action" | "resources">,
  ): Promise<boolean> {
    const { decision, reason } = await callHook({ ...event, directory: context.location.directory, canAsk });
    if (decision === "allow" || decision === "none") return decision === "allow";
    if (decision === "deny" || !canAsk) throw new Error(reason);
    await permission.assert?.({ sessionID, agent, source, action: OUR_ACTION, resources: [reason] }).catch((cause) => {
      throw new Error(`It was not approved. ${reason}`, { cause });
    });
    return false;
  }

  async function evaluate(request: Evaluation): Promise<void> {
    const { action, resources, sessionID, source } = request;
    const call = judged.get(keyOf(sessionID, source?.id));
    if (action === OUR_ACTION) Object.assign(request, { effect: "ask", message: resources[0] });
    else if (
      action === call?.tool &&
      call.isAllowed &&
      (action === "shell" || resources.every((url) => url === call.url))
    )
      request.effect = "allow";
    else if (action === "webfetch" && !resources.every((url) => url === call?.url))
      await enforce({ "permission.evaluate": { action, resources } }, request).catch(({ message }) =>
        Object.assign(request, { effect: "deny", message }),
      );
  }

  // First, so that no question of ours is ever answered by opencode's default.
  await permission.hook("evaluate", evaluate);
  await context.tool.hook("execute.before", async ({ tool, input, id, sessionID, messageID, agent }) => {
    judged.delete(keyOf(sessionID, id));
    if (UNJUDGED.has(tool)) return;
    const source = { type: "tool", messageID, id } as const;
    const isAllowed = await enforce({ "tool.execute.before": { tool, input } }, { sessionID, agent, source });
    judged.set(keyOf(sessionID, id), { tool, isAllowed, url: tool === "webfetch" ? Object(input).url : undefined });
  });
  await context.tool.hook("execute.after", ({ sessionID, id }) => void judged.delete(keyOf(sessionID, id)));
}

export default { id: "rulesc", server, setup };
