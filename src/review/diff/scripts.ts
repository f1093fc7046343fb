// The changes that the hook sees and `decide` does not, each with a script that has been run through both policies.

import { joinWords } from "../../base/words.ts";
import { assess } from "../../judge/assess.ts";
import type { Argv, Policy } from "../../runtime/types.ts";
import { type Change, loosens } from "./diff.ts";
import { Search } from "./search.ts";
import { type Suspect, suspectsOf } from "./suspects.ts";

export interface ScriptChange extends Change {
  script: string;
  loosens: boolean;
  /** `false`: no script was found whose answer changes, and none could be ruled out. `script` is then only near it. */
  isCertain: boolean;
  cause: Suspect["cause"];
  causeIsIn: "before" | "after";
}

const BUDGET = 20_000_000;
const TRIAL_COST = 500;

function* oneWay(stricter: Policy, looser: Policy, search: Search): Generator<Omit<ScriptChange, "loosens">> {
  const decided = (argv: Argv): Change => ({ before: stricter.decide(argv), after: looser.decide(argv) });
  for (const { commands, cause, side } of suspectsOf(stricter, looser, search.spend)) {
    // The exact diff shows this one already.
    if (commands.some((argv) => loosens(decided(argv)))) continue;
    search.spend(TRIAL_COST * commands.length);
    const trials = commands.map(joinWords).map((script) => ({
      script,
      before: assess(stricter, script).decision,
      after: assess(looser, script).decision,
    }));
    const witness = trials.find(loosens);
    const causeIsIn = side === "stricter" ? "before" : "after";
    yield { ...(witness ?? trials[0]!), isCertain: witness !== undefined, cause, causeIsIn };
  }
}

/** If neither this nor `compare` finds a loosening, and both are complete, `judge` is nowhere looser. */
export function compareScripts(before: Policy, after: Policy): { scripts: ScriptChange[]; complete: boolean } {
  const search = new Search(BUDGET);
  const scripts: ScriptChange[] = [];
  search.attempt(() => {
    for (const change of oneWay(before, after, search)) scripts.push({ ...change, loosens: true });
    for (const change of oneWay(after, before, search)) {
      const causeIsIn = change.causeIsIn === "before" ? "after" : "before";
      scripts.push({ ...change, before: change.after, after: change.before, causeIsIn, loosens: false });
    }
  });
  return { scripts, complete: search.isComplete };
}
