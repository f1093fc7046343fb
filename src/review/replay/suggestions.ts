// The allow rules that would have spared the most prompts. They are narrow on purpose: a person widens them.
import type { Gap } from "../../judge/gaps.ts";
import type { Argv } from "../../runtime/types.ts";
import { prefixFor } from "./suggested-prefix.ts";

export interface Suggestion {
  prefix: Argv;
  /** How many more scripts are allowed with it and the suggestions before it. */
  scripts: number;
}

const MAX_TALLIES = 50_000;
const MAX_SUGGESTIONS = 10;

/** The prefixes that a script lacks, each as its words with spaces between, and how many scripts lack just these. */
interface Tally {
  lacking: string[];
  count: number;
}

function addTally(tallies: Map<string, Tally>, { lacking, count }: Tally): void {
  const key = JSON.stringify(lacking);
  tallies.set(key, { lacking, count: count + (tallies.get(key)?.count ?? 0) });
}

export class Suggester {
  private readonly tallies = new Map<string, Tally>();

  add(gaps: readonly Gap[]): void {
    const prefixes = new Set<string>();
    for (const gap of gaps) {
      const prefix = gap.code === "no-rule" ? prefixFor(gap.command.words) : undefined;
      if (!prefix || prefixes.add(prefix.join(" ")).size > MAX_SUGGESTIONS) return;
    }
    addTally(this.tallies, { lacking: [...prefixes].sort(), count: 1 });
    if (this.tallies.size <= MAX_TALLIES) return;
    // The rarer half goes, so memory is bounded and a count can only be too low.
    const byCount = [...this.tallies].sort(([, left], [, right]) => left.count - right.count);
    for (const [rare] of byCount.slice(0, MAX_TALLIES / 2)) this.tallies.delete(rare);
  }

  /** Greedily: the prefixes that allow the most scripts for each rule added. */
  suggestions(): Suggestion[] {
    let open = this.tallies;
    const suggestions: Suggestion[] = [];
    for (;;) {
      const [best] = [...open.values()]
        .filter(({ lacking }) => suggestions.length + lacking.length <= MAX_SUGGESTIONS)
        .sort((left, right) => right.count / right.lacking.length - left.count / left.lacking.length);
      if (!best) return suggestions;
      for (const rule of best.lacking) {
        const left = new Map<string, Tally>();
        let scripts = 0;
        for (const { lacking, count } of open.values()) {
          const others = lacking.filter((prefix) => prefix !== rule);
          if (others.length === 0) scripts += count;
          else addTally(left, { lacking: others, count });
        }
        suggestions.push({ prefix: rule.split(" "), scripts });
        open = left;
      }
    }
  }
}
