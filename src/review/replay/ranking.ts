// Which few rules spare the most prompts. A script such as `git add . && git status` needs two rules and gains nothing
// from one, so the choice is among the sets that scripts lack: greedily, the set with the most scripts for each rule.
import type { Counted } from "./tally.ts";

/** The rules that some scripts lack, in sorted order, and how many scripts lack just these. */
export type Lack = Counted<readonly string[]>;

export const MOST_SUGGESTIONS = 10;

function merged(lacks: readonly Lack[]): Lack[] {
  const byRules = new Map<string, Lack>();
  for (const { item, count } of lacks) {
    const key = JSON.stringify(item);
    byRules.set(key, { item, count: count + (byRules.get(key)?.count ?? 0) });
  }
  return [...byRules.values()];
}

/** Each rule, with how many more scripts lack nothing once it is added to those before it. */
export function mostSparing(lacks: readonly Lack[]): Counted<string>[] {
  let open = merged(lacks.filter(({ item }) => item.length > 0));
  const chosen: Counted<string>[] = [];
  for (;;) {
    const [best] = open
      .filter(({ item }) => chosen.length + item.length <= MOST_SUGGESTIONS)
      .sort((left, right) => right.count / right.item.length - left.count / left.item.length);
    if (!best) return chosen;
    for (const rule of best.item) {
      const left = merged(open.map(({ item, count }) => ({ item: item.filter((each) => each !== rule), count })));
      chosen.push({ item: rule, count: left.find(({ item }) => item.length === 0)?.count ?? 0 });
      open = left.filter(({ item }) => item.length > 0);
    }
  }
}
