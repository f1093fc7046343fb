// For each entry, those of another decision that it competes with. Their number can be quadratic, so it is limited.
import { RulescError } from "../../base/errors.ts";
import type { Permission, Target, Verdict } from "../../base/permissions.ts";
import { Overlaps } from "./overlaps.ts";
import { outranks } from "./precedence.ts";

interface Contender {
  readonly entry: Permission;
  readonly blindSpots: readonly Target[];
}

export interface Contest<T> {
  readonly contender: T;
  /** In the order of the entries. */
  readonly rivals: readonly T[];
  /** The looser rivals that outrank it. */
  readonly exceptions: readonly T[];
}

const STRICTNESS: Record<Verdict, number> = { allow: 0, prompt: 1, forbidden: 2 };
const MOST_PAIRS = 1_000_000;
const MOST_EXCEPTIONS = 20_000;

function refuseAt({ file, line }: Permission, problem: string): never {
  const help = "join entries with wildcards, or remove some";
  throw new RulescError("invalid-settings", `${file}: line ${line}: ${problem}; ${help}`);
}

export function contestsOf<T extends Contender>(
  all: readonly T[],
  targetsOf: (each: T) => readonly Target[],
): Contest<T>[] {
  const othersThan = (decision: Verdict): Overlaps<[number, T]> =>
    new Overlaps(
      [...all.entries()].filter(([, { entry }]) => entry.decision !== decision),
      ([, { entry, blindSpots }]) => [...entry.within, ...entry.around, ...blindSpots],
    );
  const others = { allow: othersThan("allow"), prompt: othersThan("prompt"), forbidden: othersThan("forbidden") };
  let [met, excepted] = [0, 0];
  return all.map((contender) => {
    const { entry } = contender;
    const found = new Set(targetsOf(contender).flatMap((target) => others[entry.decision].with(target)));
    const rivals = [...found].sort((left, right) => left[0] - right[0]).map(([, rival]) => rival);
    const exceptions = rivals.filter(
      ({ entry: other }) => STRICTNESS[other.decision] < STRICTNESS[entry.decision] && outranks(other, entry),
    );
    met += rivals.length;
    excepted += exceptions.length;
    // Each pair is met from both its sides.
    if (met > 2 * MOST_PAIRS)
      refuseAt(entry, "more than 1,000,000 pairs of entries with different decisions may overlap");
    if (excepted > MOST_EXCEPTIONS) refuseAt(entry, "the restrictions need more than 20,000 exceptions");
    return { contender, rivals, exceptions };
  });
}
