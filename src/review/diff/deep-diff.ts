import { joinWords } from "../../base/words.ts";
import type { Decision, Policy } from "../../runtime/types.ts";
import { loosens } from "./diff.ts";
import { reportOf } from "./report.ts";
import { trialOf } from "./scripts.ts";

export interface DeepDiff {
  /**
   * A short script for each change, with what `judge` answers in `/home/user/project` under the home folder `/home/user`.
   * `undefined` is no opinion. What loosens comes first.
   */
  changes: { script: string; before: Decision | undefined; after: Decision | undefined }[];
  /** `false` only if it is shown that nothing is looser. It can be `true` where no script was found. */
  mayLoosen: boolean;
  /** `false`: the budget ran out, and there may be more changes than these. */
  complete: boolean;
}

/** Which scripts change their answer under `judge`, over every kind of rule and the settings. */
export function deepDiff(before: Policy, after: Policy): DeepDiff {
  const { commands, hosts, scripts, settings, mayLoosen, complete } = reportOf(before, after);
  const changes = [
    ...commands.map(({ judged }) => judged),
    ...hosts.map(({ host }) => trialOf(joinWords(["curl", host]), before, after)),
    ...scripts.map(({ script, before, after }) => ({ script, before, after })),
    ...settings.flatMap(({ witness }) => witness ?? []),
  ].filter((trial) => trial.before !== trial.after);
  return {
    changes: changes.sort((left, right) => Number(loosens(right)) - Number(loosens(left))),
    mayLoosen,
    complete,
  };
}
