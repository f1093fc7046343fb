// The changes that the hook sees and `decide` does not, each with a script that has been run through both policies.
import { joinWords } from "../../base/words.ts";
import { assess } from "../../judge/assess.ts";
import { EXAMPLE_PLACE } from "../../judge/examples.ts";
import type { Cited } from "../../judge/rules.ts";
import { partsOf, ruleSetOf } from "../../runtime/policy.ts";
import type { Argv, HostExecutable, Policy } from "../../runtime/types.ts";
import { type Change, loosens } from "./diff.ts";
import { type RuleSuspect, ruleSuspectsOf } from "./rule-suspects.ts";
import { Search } from "./search.ts";
import { suspectsOf } from "./suspects.ts";

export interface Trial extends Change {
  script: string;
}

export interface ScriptChange extends Trial {
  loosens: boolean;
  /** `false`: no script was found whose answer changes, and none could be ruled out. `script` is then only near it. */
  isCertain: boolean;
  cause: Cited | HostExecutable;
  causeIsIn: "before" | "after";
}

export interface ScriptComparison {
  scripts: ScriptChange[];
  complete: boolean;
  /** No loosening is missing from `scripts`, even if a tightening is. */
  hasAllLoosenings: boolean;
}

const BUDGET = 10_000_000;
const TRIAL_COST = 500;
const PATTERN_TRIAL_COST = 2500;
const MOST_TRIALS = 96;

export const trialOf = (script: string, before: Policy, after: Policy): Trial => ({
  script,
  before: assess(before, script, EXAMPLE_PLACE).decision,
  after: assess(after, script, EXAMPLE_PLACE).decision,
});

/** A trial is held against each path, host and env rule, and against the command rules for its program. */
function weightOf(policy: Policy): number {
  const { commandRules = [], pathRules = [], hostRules = [], envRules = [] } = ruleSetOf(partsOf(policy));
  return 2 * commandRules.length + 8 * (pathRules.length + hostRules.length + envRules.length);
}

/** `cost` is that of trying one of its scripts. */
type Lead = Omit<RuleSuspect, "cause"> & { cause: ScriptChange["cause"]; cost: number };

function* suspectsIn(stricter: Policy, looser: Policy, search: Search): Generator<Lead> {
  const [old, current] = [stricter.codexPart(), looser.codexPart()];
  const isShownExactly = (argv: Argv): boolean => loosens({ before: old.decide(argv), after: current.decide(argv) });
  for (const { commands, cause, side } of suspectsOf(stricter, looser, search.spend)) {
    if (commands.some(isShownExactly)) continue;
    yield {
      scripts: commands.map(joinWords),
      cause: "pattern" in cause ? { rule: cause } : cause,
      side,
      cost: TRIAL_COST,
    };
  }
  const cost = PATTERN_TRIAL_COST + weightOf(stricter) + weightOf(looser);
  for (const suspect of ruleSuspectsOf(stricter, looser)) yield { ...suspect, cost };
}

function* oneWay(stricter: Policy, looser: Policy, search: Search): Generator<Omit<ScriptChange, "loosens">> {
  const shown = new Set<string>();
  for (const { scripts, cause, side, cost } of suspectsIn(stricter, looser, search)) {
    const trials = new Map<string, Trial>();
    let witness: Trial | undefined;
    for (const script of scripts) {
      if (trials.has(script)) continue;
      search.spend(cost);
      const trial = trialOf(script, stricter, looser);
      if (loosens(trial)) witness = trial;
      if (witness || trials.set(script, trial).size === MOST_TRIALS) break;
    }
    if (witness && shown.size === shown.add(witness.script).size) continue;
    const [nearest = trialOf("true", stricter, looser)] = witness ? [witness] : trials.values();
    yield { ...nearest, isCertain: witness !== undefined, cause, causeIsIn: side === "stricter" ? "before" : "after" };
  }
}

/** If neither this nor `compare` finds a loosening, and both have found all, `judge` is nowhere looser. */
export function compareScripts(before: Policy, after: Policy): ScriptComparison {
  const [forLooser, forStricter] = [new Search(BUDGET), new Search(BUDGET)];
  const scripts: ScriptChange[] = [];
  forLooser.attempt(() => {
    for (const change of oneWay(before, after, forLooser)) scripts.push({ ...change, loosens: true });
  });
  forStricter.attempt(() => {
    for (const change of oneWay(after, before, forStricter)) {
      const causeIsIn = change.causeIsIn === "before" ? "after" : "before";
      scripts.push({ ...change, before: change.after, after: change.before, causeIsIn, loosens: false });
    }
  });
  return { scripts, complete: forLooser.isComplete && forStricter.isComplete, hasAllLoosenings: forLooser.isComplete };
}
