// Tallies what a policy says of many calls. Every tally is bounded, so its memory does not grow with their number.
import { masked } from "../../base/credentials.ts";
import { type CallRuling, reasonForCall } from "../../judge/call.ts";
import { idOf, kindOf, patternsOf, type Rule } from "../../judge/rules.ts";
import type { RuleKind } from "../../judge/types.ts";
import { partsOf, ruleSetOf } from "../../runtime/policy.ts";
import { RULESC_LISTS, type RuleIn, type RulescList } from "../../runtime/table/table.ts";
import type { Argv, Decision, NetworkRule, Policy, PrefixRule, SourceLine } from "../../runtime/types.ts";
import { type Cause, causesOf } from "./causes.ts";
import { answerToPast, describeCall, type PastCall, rulesBehind } from "./past-call.ts";
import { mostSparing } from "./ranking.ts";
import { prefixesFor } from "./suggested-prefix.ts";
import { type Compile, type SuggestedRule, suggestRules } from "./suggestions.ts";
import { Tally } from "./tally.ts";

export interface StoppedCall {
  decision: Decision;
  /** With credentials masked, as in `reason`. */
  call: string;
  reason: string;
  /** Where it was first seen. */
  source: SourceLine | undefined;
}

export interface NamedRule {
  kind: RuleKind;
  patterns: readonly string[];
  decision: Decision;
  id: string | undefined;
  source: SourceLine | undefined;
}

type WithCalls<T> = T & { calls: number };

export interface ReplayReport {
  total: number;
  answers: Record<Decision | "none", number>;
  /** The strictest first, and then the commonest. */
  stopped: WithCalls<StoppedCall>[];
  hits: WithCalls<NamedRule>[];
  unusedRules: PrefixRule[];
  unusedNetworkRules: NetworkRule[];
  /** The command, path, host and env rules. */
  unusedRulescRules: RuleIn<RulescList>[];
  /** A call can have several. */
  causes: WithCalls<Cause & { example: string }>[];
  suggestedRules: SuggestedRule[];
  /** Prefix rules, for a `.rules` file. `scripts` is how many more are allowed with it and those before it. */
  suggestions: { prefix: Argv; scripts: number }[];
}

const LONGEST_KEPT = 8192;

export const namedRule = (rule: Rule): NamedRule => ({
  kind: kindOf(rule),
  patterns: patternsOf(rule),
  decision: rule.decision,
  id: idOf(rule),
  source: rule.source,
});

const withCalls = <T>(tally: Tally<T>): WithCalls<T>[] =>
  tally.ranked().map(({ item, count }) => ({ ...item, calls: count }));

export class Replay {
  private readonly policy: Policy;
  private readonly answers = { allow: 0, none: 0, prompt: 0, "prompt-user": 0, forbidden: 0 };
  private readonly hits = new Map<Rule, number>();
  /** Apart, so that many prompts cannot crowd out one forbidden call. */
  private readonly stopped = {
    forbidden: new Tally<StoppedCall>(1000),
    "prompt-user": new Tally<StoppedCall>(1000),
    prompt: new Tally<StoppedCall>(1000),
  };
  private readonly causes = new Tally<Cause & { example: string }>(1000);
  private readonly undecided = new Tally<PastCall>(20_000);
  private readonly lackedPrefixes = new Tally<string[]>(50_000);

  constructor(policy: Policy) {
    this.policy = policy;
  }

  /** A reason quotes words as they expand and cuts them short, so it is taken from the script as masked. */
  private reasonOf(call: PastCall, ruling: CallRuling): string {
    const script = call.script && masked(call.script);
    const shown = script === call.script ? ruling : answerToPast(this.policy, { ...call, script });
    const reason = shown.decision === ruling.decision ? reasonForCall(shown) : undefined;
    return masked(reason ?? "the reason would show a credential");
  }

  private addUndecided(call: PastCall, ruling: CallRuling): void {
    for (const cause of causesOf(call, ruling))
      this.causes.add(cause.cause, () => ({ ...cause, example: describeCall(call) }));
    const { script = "", hosts = [], files, shell, cwd, project } = call;
    if (files) return;
    if (script.length <= LONGEST_KEPT)
      this.undecided.add(JSON.stringify([script, hosts, shell, cwd, project]), () => call);
    const prefixes = hosts.length === 0 ? prefixesFor(ruling.assessment?.gaps ?? []) : [];
    if (prefixes.length > 0) this.lackedPrefixes.add(JSON.stringify(prefixes), () => prefixes);
  }

  add(call: PastCall): void {
    const ruling = answerToPast(this.policy, call);
    const { decision } = ruling;
    this.answers[decision ?? "none"]++;
    for (const rule of rulesBehind(ruling)) this.hits.set(rule, (this.hits.get(rule) ?? 0) + 1);
    if (decision === undefined) this.addUndecided(call, ruling);
    else if (decision !== "allow") {
      const text = describeCall(call);
      const make = (): StoppedCall => ({
        decision,
        call: text,
        reason: this.reasonOf(call, ruling),
        source: call.source,
      });
      this.stopped[decision].add(JSON.stringify(text), make);
    }
  }

  report(compile: Compile): ReplayReport {
    const rules = ruleSetOf(partsOf(this.policy));
    const isUnused = (rule: Rule): boolean => !this.hits.has(rule);
    // A network rule counts by its host.
    const hosts = new Set([...this.hits.keys()].flatMap((rule) => ("host" in rule ? rule.host : [])));
    return {
      total: Object.values(this.answers).reduce((sum, count) => sum + count),
      answers: this.answers,
      stopped: Object.values(this.stopped).flatMap(withCalls),
      hits: [...this.hits]
        .map(([rule, calls]) => ({ ...namedRule(rule), calls }))
        .sort((left, right) => right.calls - left.calls),
      unusedRules: rules.prefixRules.filter(isUnused),
      unusedNetworkRules: rules.networkRules.filter(({ host }) => !hosts.has(host)),
      unusedRulescRules: RULESC_LISTS.flatMap<RuleIn<RulescList>>((list) => rules[list] ?? []).filter(isUnused),
      causes: withCalls(this.causes),
      suggestedRules: suggestRules(this.policy, this.undecided.ranked(), compile),
      suggestions: mostSparing(this.lackedPrefixes.ranked()).map(({ item, count }) => ({
        prefix: item.split(" "),
        scripts: count,
      })),
    };
  }
}
