// The past calls whose answer would change, counted in bounded memory.
import type { Policy } from "../../runtime/types.ts";
import { answerToPast, describeCall, type PastCall } from "../replay/past-call.ts";
import { type Change, loosens } from "./diff.ts";

export interface PastChange extends Change {
  loosens: boolean;
  calls: number;
  /** The first few that differ from each other, with credentials masked. */
  examples: string[];
}

export interface PastReport {
  total: number;
  /** One for each pair of answers; what loosens comes first, and then what is commonest. */
  changes: PastChange[];
}

const MOST_EXAMPLES = 3;

export class PastComparison {
  private readonly policies: readonly [Policy, Policy];
  private readonly changes = new Map<string, PastChange>();
  private total = 0;

  constructor(before: Policy, after: Policy) {
    this.policies = [before, after];
  }

  add(call: PastCall): void {
    this.total++;
    const [before, after] = this.policies.map((policy) => answerToPast(policy, call).decision);
    if (before === after) return;
    const key = `${before} ${after}`;
    const change = this.changes.get(key) ?? {
      before,
      after,
      loosens: loosens({ before, after }),
      calls: 0,
      examples: [],
    };
    this.changes.set(key, change);
    change.calls++;
    if (change.examples.length < MOST_EXAMPLES)
      change.examples = [...new Set([...change.examples, describeCall(call)])];
  }

  report(): PastReport {
    const changes = [...this.changes.values()].sort(
      (left, right) => Number(right.loosens) - Number(left.loosens) || right.calls - left.calls,
    );
    return { total: this.total, changes };
  }
}
