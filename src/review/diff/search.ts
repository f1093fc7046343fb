// Walks two policies side by side, one word at a time, to find the commands whose answers differ.
//
// A state holds, for each pass of each policy, the strictest decision so far and the rules that could still raise it.
// Words that leave the same rules alive share a branch, and a word that no rule names ends the walk with the answers of
// its parent. Where both policies are in the same state nothing below can differ, so the cost follows the change.
import { strictestIn } from "../../runtime/decisions.ts";
import { foldToken } from "../../runtime/text.ts";
import type { Decision } from "../../runtime/types.ts";
import { addTo, freshSpelling } from "../spellings.ts";
import type { Shape } from "./side.ts";

interface Pass {
  bit: number;
  alive: readonly Shape[];
}

/** The direct and basename passes of the old policy, then those of the new. */
type State = readonly Pass[];

/** Only those that hold a change, or lead to one, are kept. */
export interface Branch {
  before: Decision | undefined;
  after: Decision | undefined;
  children: { words: string[]; branch: Branch }[];
}

const MAX_WORDS = 2000;
const NOTHING: Pass = { bit: 0, alive: [] };

export class OutOfBudget extends Error {}

function advance(bitSoFar: number, matching: readonly Shape[], length: number): Pass {
  const bit = matching.reduce(
    (strictest, shape) => (shape.pattern.length === length ? Math.max(strictest, shape.bit) : strictest),
    bitSoFar,
  );
  return { bit, alive: matching.filter((shape) => shape.pattern.length > length && shape.bit > bit) };
}

/** The basename pass counts only while the direct pass has found nothing. */
function settle(direct: Pass, byName: Pass): Pass[] {
  if (direct.bit !== 0) return [direct, NOTHING];
  return direct.alive.length === 0 ? [byName, NOTHING] : [direct, byName];
}

const keyOf = (passes: State): string =>
  passes.map(({ bit, alive }) => `${bit}:${alive.map((shape) => shape.id)}`).join(" ");

export class Search {
  isComplete = true;
  private budget: number;
  private readonly branches = new Map<string, Branch | undefined>();

  constructor(budget: number) {
    this.budget = budget;
  }

  readonly spend = (units: number): void => {
    if ((this.budget -= units) < 0) throw new OutOfBudget();
  };

  /** Does the work, and notes it if the budget ends it. */
  attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
      this.isComplete = false;
    }
  }

  /** The branches for words of this `length`, each given with the rules that it leaves in the four passes. */
  childrenOf(
    words: Iterable<[string, readonly (readonly Shape[])[]]>,
    parent: State | undefined,
    length: number,
  ): Branch["children"] {
    const groups = new Map<string, { words: string[]; state: State; size: number }>();
    const children: Branch["children"] = [];
    this.attempt(() => {
      for (const [word, matching] of words) {
        const size = matching.reduce((sum, shapes) => sum + shapes.length, 0);
        this.spend(8 + size);
        const passes = matching.map((shapes, index) => advance(parent?.[index]?.bit ?? 0, shapes, length));
        const [before, after] = [settle(passes[0]!, passes[1]!), settle(passes[2]!, passes[3]!)];
        const [oldKey, newKey] = [keyOf(before), keyOf(after)];
        if (oldKey === newKey) continue;
        const key = `${length} ${oldKey} ${newKey}`;
        const group = groups.get(key) ?? groups.set(key, { words: [], state: [...before, ...after], size }).get(key)!;
        group.words.push(word);
      }
    });
    // Small branches first, so that a hard one cannot use up their budget.
    for (const [key, { state }] of [...groups].sort(([, left], [, right]) => left.size - right.size)) {
      if (!this.branches.has(key)) this.branches.set(key, this.branchOf(state, length));
    }
    for (const [key, { words }] of groups) {
      const branch = this.branches.get(key);
      if (branch) children.push({ words, branch });
    }
    return children;
  }

  private branchOf(state: State, length: number): Branch | undefined {
    const [before, after] = [0, 2].map((index) => strictestIn(state[index]!.bit || state[index + 1]!.bit));
    const goesOn = state.some(({ alive }) => alive.length > 0);
    if (goesOn && length >= MAX_WORDS) this.isComplete = false;
    const children =
      goesOn && length < MAX_WORDS ? this.childrenOf(this.nextWords(state, length), state, length + 1) : [];
    return before !== after || children.length > 0 ? { before, after, children } : undefined;
  }

  private *nextWords(state: State, at: number): Generator<[string, Shape[][]]> {
    const indexes = state.map(({ alive }) => {
      const [exact, folded] = [new Map<string, Shape[]>(), new Map<string, Shape[]>()];
      for (const shape of alive) {
        this.spend(shape.pattern[at]!.length);
        for (const token of shape.pattern[at]!) addTo(shape.isFolded ? folded : exact, token, shape);
      }
      return { exact, folded };
    });
    const exactWords = new Set(indexes.flatMap(({ exact }) => [...exact.keys()]));
    const foldedWords = new Set(indexes.flatMap(({ folded }) => [...folded.keys()]));
    const fresh = [...foldedWords].flatMap(
      (folded) => freshSpelling(folded, (word) => exactWords.has(word), this.spend) ?? [],
    );
    for (const word of [...exactWords, ...fresh]) {
      const matching = indexes.map(({ exact, folded }) => {
        const [some, others] = [exact.get(word) ?? [], folded.size === 0 ? undefined : folded.get(foldToken(word))];
        return others ? [...some, ...others].sort((left, right) => left.id - right.id) : some;
      });
      yield [word, matching];
    }
  }
}
