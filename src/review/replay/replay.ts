// Tallies what a policy says of many calls. It keeps no call, so its memory does not grow with their number.
import { assess } from "../../judge/assess.ts";
import { strictestAnswer } from "../../judge/strictness.ts";
import { normalizeHost } from "../../runtime/match/hosts.ts";
import { partsOf, ruleSetOf } from "../../runtime/policy.ts";
import type { Decision, NetworkRule, Policy, PrefixRule } from "../../runtime/types.ts";
import type { LoggedCall } from "./log.ts";
import { Suggester, type Suggestion } from "./suggestions.ts";

export interface ReplayReport {
  total: number;
  answers: Record<Decision | "none", number>;
  unusedRules: PrefixRule[];
  unusedNetworkRules: NetworkRule[];
  suggestions: Suggestion[];
}

export class Replay {
  private readonly policy: Policy;
  private readonly answers = { allow: 0, none: 0, prompt: 0, "prompt-user": 0, forbidden: 0 };
  private readonly fired = new Set<PrefixRule | string | undefined>();
  private readonly suggester = new Suggester();

  constructor(policy: Policy) {
    this.policy = policy;
  }

  add({ script, hosts = [], ...options }: LoggedCall): void {
    const decisions = hosts.map(this.policy.decideHost);
    for (const [at, host] of hosts.entries()) if (decisions[at]) this.fired.add(normalizeHost(host));
    if (script !== undefined) {
      const { decision, commands, gaps } = assess(this.policy, script, options);
      for (const { findings, allowedBy } of commands) {
        for (const { rule } of findings) this.fired.add(rule);
        for (const rule of allowedBy) this.fired.add(rule);
      }
      if (decision === undefined && hosts.length === 0) this.suggester.add(gaps);
      decisions.push(decision);
    }
    this.answers[strictestAnswer(decisions) ?? "none"]++;
  }

  report(): ReplayReport {
    const { prefixRules, networkRules } = ruleSetOf(partsOf(this.policy));
    return {
      total: Object.values(this.answers).reduce((sum, count) => sum + count),
      answers: this.answers,
      unusedRules: prefixRules.filter((rule) => !this.fired.has(rule)),
      unusedNetworkRules: networkRules.filter(({ host }) => !this.fired.has(host)),
      suggestions: this.suggester.suggestions(),
    };
  }
}
