import { isLongerThan } from "./size.ts";

export const MAX_SCRIPT_BYTES = 2 ** 20;
export const MAX_DEPTH = 100;

/** A unit is one character read by the metered parser. Counted, not timed, so that no answer depends on the machine. */
const WORK = 6_500_000;

/** The message completes "the script is past the limit of …". */
export class PastLimit extends Error {}

/** What reading one command may cost, all the scripts inside it included. */
export class Work {
  private left: number;

  constructor(units = WORK) {
    this.left = units;
  }

  spend(units: number): void {
    this.left -= units;
    if (this.left < 0) throw new PastLimit("work that one reading may take");
  }

  /** For code in a bundle of its own, whose copy of `PastLimit` nobody would know. */
  spendAt(depth: number, units: number): void {
    checkDepth(depth);
    this.spend(units);
  }
}

export function checkSize(text: string): void {
  if (isLongerThan(text, MAX_SCRIPT_BYTES)) throw new PastLimit("1 MiB");
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new PastLimit(`${MAX_DEPTH} levels of nesting`);
}

/** Does the work, and says which limit ended it, if one did. */
export function limitMetBy(work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    // A long arithmetic or test expression nests without brackets, and only the stack bounds it.
    if (error instanceof RangeError) return "the script is past the limit of nesting";
    if (error instanceof PastLimit) return `the script is past the limit of ${error.message}`;
    throw error;
  }
}
