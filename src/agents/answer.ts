// From a policy's decision on a call to what the agent is told.

import { reasonForCall, ruleOnCall } from "../judge/call.ts";
import type { SiteOptions } from "../judge/effects/site.ts";
import { evaluate } from "../runtime/segments/evaluate.ts";
import type { Decision, Policy } from "../runtime/types.ts";
import type { Agent, Answer, Call, HookEvent } from "./protocol.ts";

export interface HookOptions extends Pick<SiteOptions, "project" | "resolve" | "list"> {
  /** What a prompt becomes where the agent cannot ask. */
  cannotAsk: "deny" | "pass";
  /** Nobody is there to ask, which an agent's input does not show. */
  isHeadless: boolean;
  /** The rules that the agent, which is Codex, has loaded itself. */
  codexRules?: Policy | undefined;
  home: string | undefined;
}

interface Ruling {
  decision: Decision | undefined;
  reason: string | undefined;
}

export interface Outcome extends Ruling {
  /** Absent for silence. */
  answer?: Answer;
}

function codexAsks(policy: Policy, { script = "", shell, cwd }: Call, home: string | undefined): boolean {
  const argv = shell === "bash" ? ["bash", "-lc", script] : ["pwsh", "-Command", script];
  const { segments } = evaluate(policy.codexPart(), argv, {
    cwd,
    home,
    unmatched: "allow",
    platform: shell === "bash" ? undefined : "windows",
  });
  // Codex does not open a `.rulesc` file, even for its prefix rules.
  return segments.some(({ matches }) =>
    matches.some(({ decision, source }) => decision !== "allow" && !/\.rulesc$/i.test(source?.file ?? "")),
  );
}

export function answerTo(call: Call, event: HookEvent, agent: Agent, policy: Policy, options: HookOptions): Outcome {
  const ruled = ruleOnCall(policy, call, options);
  const ruling: Ruling = { decision: ruled.decision, reason: reasonForCall(ruled) };
  const { decision, reason = "the policy allows this" } = ruling;
  const saying = (kind: Answer["kind"], advice = ""): Outcome => ({
    ...ruling,
    answer: { kind, reason: `rulesc: ${advice ? reason.replace(/\.?$/, ".") : reason}${advice}` },
  });
  if (decision === undefined) return ruling;
  if (decision === "allow") return agent.honoursAllow(event) ? saying("allow") : ruling;
  if (decision === "forbidden") return saying("deny");
  if (event === "permission") return ruling;
  const cannotAsk = options.isHeadless ? "nobody is there to ask" : call.cannotAsk;
  if (cannotAsk === undefined) return saying("ask");
  // Codex's own rules are about commands.
  const codexRules = options.isHeadless || call.files ? undefined : options.codexRules;
  if (options.cannotAsk === "pass" || (codexRules && codexAsks(codexRules, call, options.home))) return ruling;
  const retry = codexRules
    ? "Run it as a plain command of its own, with the words in the rule's order, so that Codex asks; or ask"
    : "Do not try another spelling. Ask";
  return saying("deny", ` It was not run, because ${cannotAsk}. ${retry} the user to run it, or to change the rule.`);
}
