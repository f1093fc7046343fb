import { AGENTS } from "../agents/agents.ts";
import { thisHome } from "../node/machine.ts";
import { usageError } from "./failure.ts";
import type { RulingOptions } from "./hook-ruling.ts";

export const HELP = `Usage: rulesc hook [options] <agent> [policy]

Answer one hook call of a coding agent, given as JSON on standard input

Arguments:
  agent                    ${[...AGENTS.keys()].join(", ")}
  policy                   a table, a rule file or a folder of them (default: the policy in force)

Options:
  --audit                  log what the answer would be, and stay silent
  --no-allow               never approve a call; only ask and deny
  --cannot-ask <deny|pass> what a prompt becomes where the agent cannot ask (default: deny)
  --headless               nobody is there to answer, so a prompt is denied
  --same-rules             Codex has loaded these rules too: stay silent where it will ask
  --log <file>             append each call and its answer as a line of JSON (default, with no policy: ~/.rulesc/log/)
  -h, --help               display help for command

Example:
  rulesc hook claude`;

const SWITCHES = ["--audit", "--no-allow", "--headless", "--same-rules"];

export interface Arguments {
  operands: string[];
  values: Map<string, string | undefined>;
}

/** By hand, and without failing: the agent's name must be found even on a line with a mistake. */
export function splitArguments(args: readonly string[]): Arguments {
  const split: Arguments = { operands: [], values: new Map() };
  for (let at = 0; at < args.length; at++) {
    const [, name, value] = /^(-[^=]*)(?:=(.*))?$/s.exec(args[at]!) ?? [];
    if (name === undefined) split.operands.push(args[at]!);
    else split.values.set(name, value ?? (name === "--log" || name === "--cannot-ask" ? args[++at] : undefined));
  }
  return split;
}

export function optionsOf({ operands, values }: Arguments): RulingOptions {
  for (const [name, value] of values) {
    const isValid =
      name === "--log"
        ? value
        : name === "--cannot-ask"
          ? value === "deny" || value === "pass"
          : SWITCHES.includes(name) && value === undefined;
    if (!isValid) usageError(`the hook's option ${name} is not valid; see \`rulesc hook --help\``);
  }
  if (operands.length > 2) usageError("the hook takes an agent and at most one policy; see `rulesc hook --help`");
  const [name = "", policy] = operands;
  return {
    name,
    policy,
    cannotAsk: values.get("--cannot-ask") === "pass" ? "pass" : "deny",
    isHeadless: values.has("--headless"),
    sameRules: values.has("--same-rules") && name === "codex",
    neverAllows: values.has("--no-allow"),
    home: thisHome(),
  };
}
