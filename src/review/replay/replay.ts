// Tallies what a policy says of many calls. It keeps no call, so its memory does not grow with their number.
import type { Rule } from "../../judge/rules.ts";
import { partsOf, ruleSetOf } from "../../runtime/policy.ts";
import { RULESC_LISTS, type RuleIn, type RulescList } from "../../runtime/table/table.ts";
import type { Decision, NetworkRule, Policy, PrefixRule } from "../../runtime/types.ts";
import { answerToPast, type PastCall } from "./past-call.ts";
import { Suggester, type Suggestion } from "./suggestions.ts";

export interface ReplayReport {
  total: number;
  answers: Record<Decision | "none", number>;
  unusedRules: PrefixRule[];
  unusedNetworkRules: NetworkRule[];
  /** The command, path, host and env rules. */
  unusedRulescRules: RuleIn<RulescList>[];
  suggestions: Suggestion[];
}

export class Replay {
  private readonly policy: Policy;
  private readonly answers = { allow: 0, none: 0, prompt: 0, "prompt-user": 0, forbidden: 0 };
  private readonly fired = new Set<Rule | string>();
  private readonly suggester = new Suggester();

  constructor(policy: Policy) {
    this.policy = policy;
  }

  /** A network rule counts by its host. */
  private note(rule: Rule | undefined): void {
    if (rule) this.fired.add("host" in rule ? rule.host : rule);
  }

  add(call: PastCall): void {
    const { decision, rulings, assessment } = answerToPast(this.policy, call);
    for (const { rule } of rulings) this.note(rule);
    if (assessment) {
      const { commands, findings, alsoAllowedBy, gaps } = assessment;
      for (const { finding } of findings) this.note(finding.rule);
      for (const { rule } of [...commands.flatMap(({ allowedBy }) => allowedBy), ...alsoAllowedBy]) this.note(rule);
      if (decision === undefined && rulings.length === 0) this.suggester.add(gaps);
    }
    this.answers[decision ?? "none"]++;
  }

  report(): ReplayReport {
    const rules = ruleSetOf(partsOf(this.policy));
    const { prefixRules, networkRules } = rules;
    return {
      total: Object.values(this.answers).reduce((sum, count) => sum + count),
      answers: this.answers,
      unusedRules: prefixRules.filter((rule) => !this.fired.has(rule)),
      unusedNetworkRules: networkRules.filter(({ host }) => !this.fired.has(host)),
      unusedRulescRules: RULESC_LISTS.flatMap<RuleIn<RulescList>>((list) => rules[list] ?? []).filter(
        (rule) => !this.fired.has(rule),
      ),
      suggestions: this.suggester.suggestions(),
    };
  }
}
