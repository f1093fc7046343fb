// Most agents take a hook's crash for consent. So once the agent is known, every failure is its deny, with exit code 0.
// If even that cannot be written, it is exit code 2 with a reason on stderr, which blocks too.
import { AGENTS, callerOf } from "../agents/agents.ts";
import {
  type Agent,
  type Answer,
  type Call,
  type HookEvent,
  type Input,
  optionalText,
  parseObject,
} from "../agents/protocol.ts";
import { printable } from "../base/printable.ts";
import { causeOf } from "../node/files.ts";
import type { LogEntry } from "../node/hook-log.ts";
import { THIS_PLATFORM } from "../node/machine.ts";
import { appendPrivately } from "../node/private-log.ts";
import { isFailure } from "./failure.ts";
import { type Arguments, HELP, optionsOf, splitArguments } from "./hook-arguments.ts";
import type { Ruled } from "./hook-ruling.ts";
import { readHookInput, sendInTime } from "./hook-streams.ts";
import { print, printError } from "./output.ts";

/** One input, as far as it could be read and judged. */
interface Exchange {
  agent: Agent;
  event: HookEvent | undefined;
  input: Input;
  calls: Call[];
  /** One for each call, or a refusal of them all. */
  results: Partial<Ruled>[];
}

function refusalFor(error: unknown): Answer {
  const message = error instanceof Error ? error.message : String(error);
  const [, what, where] =
    (isFailure(error) && /error\[[^\]]*\](?:\x1b\[0m)?: (.*)\n.*-->\S* (.*)/.exec(error.detail)) || [];
  const cause = printable(where ? `${message}: ${where}: ${what}` : message);
  return {
    kind: "deny",
    reason: `rulesc could not judge this call, and so refuses it: ${cause}. Tell the user; another command will not help.`,
  };
}

/** Gives the exit code. */
async function send(reply: string, answer: Answer | undefined): Promise<number> {
  try {
    if (answer && answer.kind !== "allow") await sendInTime(process.stdout, reply);
    else print(reply);
    return 0;
  } catch (error) {
    const { reason } = answer?.kind === "deny" ? answer : refusalFor(`the reply cannot be written: ${causeOf(error)}`);
    await sendInTime(process.stderr, reason).catch(() => {});
    return 2;
  }
}

async function judgeInput(named: Agent, args: Arguments): Promise<Exchange> {
  const exchange: Exchange = { agent: named, event: "tool", input: {}, calls: [], results: [] };
  try {
    const text = readHookInput();
    // It loads while the input arrives. If it fails, that matters only to a call that needs it.
    const ruling = import("./hook-ruling.ts");
    ruling.catch(() => {});
    const input = (exchange.input = parseObject(await text, "the input"));
    const agent = (exchange.agent = callerOf(named, input));
    const event = (exchange.event = agent.eventOf(input));
    exchange.calls = [(event && agent.read(input, THIS_PLATFORM)) ?? []].flat();
    if (event && exchange.calls.length > 0) {
      const options = { ...optionsOf(args), transcript: optionalText(input, "transcript_path") };
      exchange.results = await (await ruling).ruleOnCalls(exchange.calls, event, agent, options);
    }
  } catch (error) {
    exchange.results = (exchange.calls.length > 0 ? exchange.calls : [0]).map(() => ({ answer: refusalFor(error) }));
  }
  return exchange;
}

function entriesFor({ event, calls, results }: Exchange, { operands, values }: Arguments): LogEntry[] {
  return results.map(({ decision = null, answer, reason = answer?.reason, project }, at) => {
    const { script, shell, cwd, hosts, files } = calls[at] ?? {};
    return {
      time: new Date().toISOString(),
      agent: operands[0] ?? "",
      event,
      ...(script !== undefined && { script, shell, cwd, project }),
      ...(files?.length && { files, cwd, project }),
      ...(hosts?.length && { hosts }),
      decision,
      answer: answer?.kind ?? null,
      reason,
      ...(values.has("--audit") && { audit: true }),
    };
  });
}

/** Of several scripts, all must be allowed. */
function strictestOf(results: Exchange["results"]): Answer | undefined {
  const ofKind = (kind?: Answer["kind"]): Partial<Ruled> | undefined =>
    results.find(({ answer }) => answer?.kind === kind);
  return (ofKind("deny") ?? ofKind("ask") ?? ofKind() ?? ofKind("allow"))?.answer;
}

async function respond(named: Agent, args: Arguments): Promise<number> {
  const exchange = await judgeInput(named, args);
  const { agent, event = "tool", input, results } = exchange;
  let answer = strictestOf(results);
  let notice = results[0]?.notice;
  const log = args.values.get("--log");
  // `doctor` marks its calls where no model can, so that they do not pass for a sign of life.
  const logsByDefault = (args.operands.length === 1 || args.values.has("--audit")) && !input.rulesc_self_test;
  try {
    for (const entry of log || logsByDefault ? entriesFor(exchange, args) : [])
      if (log) appendPrivately(log, entry);
      else (await import("./hook-ruling.ts")).logByDefault(entry);
  } catch (error) {
    // Nobody asked for the default log, so a full disk does not stop the work.
    if (!log) notice ??= causeOf(error);
    else if (answer?.kind !== "deny") answer = refusalFor(error);
  }
  if (args.values.has("--audit")) answer = undefined;
  let reply = answer ? agent.reply(answer, event) : agent.silence;
  if (notice !== undefined) {
    const text = `rulesc: ${printable(notice)}`;
    if (answer && answer.kind !== "allow")
      reply = agent.reply({ ...answer, reason: `${answer.reason}\n${text}` }, event);
    if (agent.noticeKey) reply = { [agent.noticeKey]: text, ...reply };
    else await sendInTime(process.stderr, text).catch(() => {});
  }
  return reply ? send(JSON.stringify(reply), answer) : 0;
}

export async function hook(args: string[]): Promise<number> {
  const split = splitArguments(args);
  if (split.values.has("--help") || split.values.has("-h")) {
    print(HELP);
    return 0;
  }
  const agent = AGENTS.get(split.operands[0] ?? "");
  if (!agent) {
    // With no agent there is no deny to print; most agents block on exit code 2.
    printError(`error: the hook's first argument must be one of ${[...AGENTS.keys()].join(", ")}`);
    return 2;
  }
  return respond(agent, split);
}
