// The `.rulesc` rules that would have spared the most prompts. Nothing is taken on trust: candidates are compiled and
// linted, and the judge is asked again with them in place.
//
// One rule can uncover the next gap. `make test > out.log` first lacks a rule for `make test`, and only then one for the
// write. So candidates are gathered in rounds. With them all in place, the judge names those that each call needs, the
// few that spare the most are chosen, and they are then added one at a time to count what each really spares.
import { masked } from "../../base/credentials.ts";
import type { Compiled, Source } from "../../base/diagnostics.ts";
import type { Policy } from "../../runtime/types.ts";
import { lint } from "../lint/lint.ts";
import { type Candidate, candidateFor, candidateForHost } from "./candidates.ts";
import { answerToPast, describeCall, type PastCall, rulesBehind } from "./past-call.ts";
import { type Lack, mostSparing } from "./ranking.ts";
import type { Counted } from "./tally.ts";

export interface SuggestedRule {
  /** One line of a `.rulesc` file. */
  rule: string;
  /** How many more calls are allowed with it and the rules before it. It is 0 if they need a later rule too. */
  calls: number;
  /** The commonest call that needs it, with credentials masked. */
  example: string;
  /** What it lets through that nothing proves harmless. */
  cautions: string[];
}

export type Compile = (source: Source) => Compiled<{ policy: Policy }>;

type Calls = readonly Counted<PastCall>[];

const FILE = "(suggested).rulesc";
const ROUNDS = 3;
const MOST_CANDIDATES = 200;

class Suggester {
  private readonly policy: Policy;
  private readonly compile: Compile;
  private readonly candidates = new Map<string, Counted<Candidate>>();

  constructor(policy: Policy, compile: Compile) {
    this.policy = policy;
    this.compile = compile;
  }

  /** The policy with those of the rules that compile and that `lint` passes. Rule N of `kept` is on line N + 1. */
  private extended(rules: readonly string[], lints: boolean): { policy: Policy; kept: readonly string[] } {
    if (rules.length === 0) return { policy: this.policy, kept: rules };
    const compiled = this.compile({ name: FILE, text: rules.join("\n") });
    const policy = compiled.ok ? this.policy.overlay(compiled.policy) : undefined;
    const found = [...compiled.diagnostics, ...(policy && lints ? lint(policy) : [])];
    const kept = rules.filter((_, at) => !found.some(({ file, line }) => file === FILE && line === at + 1));
    if (policy && kept.length === rules.length) return { policy, kept };
    return this.extended(kept.length < rules.length ? kept : [], lints);
  }

  /** Notes the candidates for a call, and tells whether they may be enough. */
  private gather(policy: Policy, { item: call, count }: Counted<PastCall>): boolean {
    const { decision, assessment, rulings } = answerToPast(policy, call);
    if (decision !== undefined) return decision === "allow";
    const found = assessment?.gaps.map((gap) => candidateFor(gap, assessment.place)) ?? [];
    for (const [at, { decision }] of rulings.entries())
      if (decision === undefined) found.push(candidateForHost(call.hosts?.[at]));
    // A secret can reach a rule through a variable, where no mask would know it.
    const isSecret = (): boolean => masked(call.script ?? "") !== (call.script ?? "");
    if (!found.every((each) => each !== undefined) || (found.some(({ isExact }) => isExact) && isSecret()))
      return false;
    for (const candidate of new Map(found.map((each) => [each.rule, each])).values()) {
      const known = this.candidates.get(candidate.rule) ?? { item: candidate, count: 0 };
      known.item.cautions = [...new Set([...known.item.cautions, ...candidate.cautions])];
      known.count += count;
      this.candidates.set(candidate.rule, known);
    }
    return true;
  }

  private likeliest(): string[] {
    return [...this.candidates.values()]
      .filter(({ item, count }) => count > 1 || !item.isExact)
      .sort((left, right) => right.count - left.count)
      .slice(0, MOST_CANDIDATES)
      .map(({ item }) => item.rule);
  }

  /** The calls that the candidates can allow, each with those that it needs. */
  private needsOf(calls: Calls): (Lack & { call: PastCall })[] {
    let hopeful = calls;
    let rules: string[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const { policy } = this.extended(rules, false);
      // A call that still lacks a rule is about to be counted for it again.
      for (const rule of this.candidates.keys()) if (!rules.includes(rule)) this.candidates.delete(rule);
      hopeful = hopeful.filter((call) => this.gather(policy, call));
      const earlier = rules;
      rules = this.likeliest();
      if (rules.every((rule) => earlier.includes(rule))) break;
    }
    const { policy, kept } = this.extended(rules, true);
    return hopeful.flatMap(({ item: call, count }) => {
      const ruling = answerToPast(policy, call);
      const needed = [...rulesBehind(ruling)].flatMap(({ source }) =>
        source?.file === FILE ? (kept[source.line - 1] ?? []) : [],
      );
      return ruling.decision === "allow" ? { item: needed.sort(), count, call } : [];
    });
  }

  suggest(calls: Calls): SuggestedRule[] {
    const needs = this.needsOf(calls);
    const chosen = mostSparing(needs).map(({ item }) => item);
    const reached = needs.filter(({ item }) => item.every((rule) => chosen.includes(rule)));
    const open = new Set(needs);
    return chosen.map((rule, at) => {
      const { policy } = this.extended(chosen.slice(0, at + 1), false);
      let spared = 0;
      for (const each of open)
        if (answerToPast(policy, each.call).decision === "allow" && open.delete(each)) spared += each.count;
      return {
        rule,
        calls: spared,
        example: describeCall(reached.find(({ item }) => item.includes(rule))?.call ?? {}),
        cautions: this.candidates.get(rule)?.item.cautions ?? [],
      };
    });
  }
}

/** `calls` are those with no opinion, the commonest first. */
export function suggestRules(policy: Policy, calls: Calls, compile: Compile): SuggestedRule[] {
  return new Suggester(policy, compile).suggest(calls);
}
