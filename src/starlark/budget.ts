import { StarlarkError } from "./errors.ts";

export const MAX_NESTING = 200;
/** A token's nodes take up to 300 bytes, so this keeps a file's tree under 1 GB. */
export const MAX_TOKENS = 3_000_000;
export const MAX_CALL_DEPTH = 49;
export const MAX_VALUE_DEPTH = 1000;
const STEPS = 30_000_000;
const BYTES = 400 * 2 ** 20;

export function pastLimit(what: string, at?: number, help?: string): StarlarkError {
  return new StarlarkError("limit", `this is past the limit of ${what}`, { at, help });
}

/**
 * What one file may spend. Work is charged before it is done, in proportion to the size of its operands, so that
 * no single operation can outrun the limit. Bytes count everything ever allocated, not what is still alive.
 */
export class Budget {
  private steps = STEPS;
  private bytes = BYTES;

  step(count: number): void {
    this.steps -= count;
    if (this.steps < 0) {
      throw pastLimit(
        `${STEPS.toLocaleString("en")} evaluation steps`,
        undefined,
        "look for a loop that runs too long",
      );
    }
  }

  /** For native code that reads so many characters or moves so many items. */
  scan(length: number): void {
    this.step(Math.floor(length / 32));
  }

  allocate(bytes: number): void {
    this.bytes -= bytes;
    if (this.bytes < 0) {
      throw pastLimit(`${BYTES / 2 ** 20} MiB of allocated values`, undefined, "look for a value that keeps growing");
    }
  }

  /** For a new list or tuple. */
  allocateItems(count: number): void {
    this.allocate(64 + 16 * count);
  }

  allocateText(length: number): void {
    this.allocate(24 + 2 * length);
  }
}
