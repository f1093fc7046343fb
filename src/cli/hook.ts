// Most agents take a hook's crash for consent. So once the agent is known, every failure is its deny, with exit code 0.
// If even that cannot be written, it is exit code 2 with a reason on stderr, which blocks too.
import { AGENTS, callerOf } from "../agents/agents.ts";
import type { HookOptions, Outcome } from "../agents/answer.ts";
import { type Agent, type Answer, type Call, type HookEvent, parseObject } from "../agents/protocol.ts";
import { printable } from "../base/printable.ts";
import { causeOf } from "../node/files.ts";
import { THIS_PLATFORM, thisHome } from "../node/machine.ts";
import { appendPrivately } from "../node/private-log.ts";
import { isFailure, usageError } from "./failure.ts";
import { readHookInput, sendInTime } from "./hook-streams.ts";
import { print, printError } from "./output.ts";

const HELP = `Usage: rulesc hook [options] <agent> <policy>

Answer one hook call of a coding agent, given as JSON on standard input

Arguments:
  agent                    ${[...AGENTS.keys()].join(", ")}
  policy                   a table, a rule file or a folder of them; a table is fastest

Options:
  --cannot-ask <deny|pass> what a prompt becomes where the agent cannot ask (default: deny)
  --headless               nobody is there to ask, so the agent cannot
  --same-rules             Codex has loaded these rules too: stay silent where it will ask
  --log <file>             append each call and its answer as a line of JSON
  -h, --help               display help for command

Example:
  rulesc hook claude .rulesc/policy.bin --log ~/.rulesc/hook.jsonl`;

interface Arguments {
  operands: string[];
  values: Map<string, string | undefined>;
}

/** By hand, and without failing: the agent's name must be found even on a line with a mistake. */
function splitArguments(args: readonly string[]): Arguments {
  const split: Arguments = { operands: [], values: new Map() };
  for (let at = 0; at < args.length; at++) {
    const [, name, value] = /^(-[^=]*)(?:=(.*))?$/s.exec(args[at]!) ?? [];
    if (name === undefined) split.operands.push(args[at]!);
    else split.values.set(name, value ?? (name === "--log" || name === "--cannot-ask" ? args[++at] : undefined));
  }
  return split;
}

function optionsOf({ operands, values }: Arguments): HookOptions & { sameRules: boolean } {
  for (const [name, value] of values) {
    const isValid =
      name === "--log"
        ? value
        : name === "--cannot-ask"
          ? value === "deny" || value === "pass"
          : (name === "--same-rules" || name === "--headless") && value === undefined;
    if (!isValid) usageError(`the hook's option ${name} is not valid; see \`rulesc hook --help\``);
  }
  if (operands.length !== 2) usageError("the hook takes an agent and one policy; see `rulesc hook --help`");
  return {
    cannotAsk: values.get("--cannot-ask") === "pass" ? "pass" : "deny",
    isHeadless: values.has("--headless"),
    sameRules: values.has("--same-rules") && operands[0] === "codex",
    home: thisHome(),
  };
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

async function respond(named: Agent, args: Arguments): Promise<number> {
  let agent = named;
  let event: HookEvent | undefined = "tool";
  let call: Call | undefined;
  let result: Partial<Outcome> & { project?: string | undefined } = {};
  try {
    const text = readHookInput();
    // It loads while the input arrives. If it fails, that matters only to a call that needs it.
    const ruling = import("./hook-ruling.ts");
    ruling.catch(() => {});
    const input = parseObject(await text, "the input");
    agent = callerOf(named, input);
    event = agent.eventOf(input);
    [call] = [event && agent.read(input, THIS_PLATFORM)].flat();
    if (event && call) {
      const options = optionsOf(args);
      const { ruleOnCall } = await ruling;
      result = await ruleOnCall(args.operands[1]!, call, event, agent, options);
    }
  } catch (error) {
    result = { answer: refusalFor(error) };
  }
  const log = args.values.get("--log");
  try {
    if (log && (call || result.answer)) {
      const { script, shell, cwd, hosts } = call ?? {};
      const { decision = null, answer, reason = answer?.reason, project } = result;
      const subject = { ...(script !== undefined && { script, shell, cwd, project }), ...(hosts?.length && { hosts }) };
      appendPrivately(log, {
        time: new Date().toISOString(),
        agent: args.operands[0],
        event,
        ...subject,
        decision,
        answer: answer?.kind ?? null,
        reason,
      });
    }
  } catch (error) {
    if (result.answer?.kind !== "deny") result = { answer: refusalFor(error) };
  }
  const reply = result.answer ? agent.reply(result.answer, event ?? "tool") : agent.silence;
  return reply ? send(JSON.stringify(reply), result.answer) : 0;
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
