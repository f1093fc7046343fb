import type { Decision } from "./types.ts";

export const DECISIONS: readonly Decision[] = ["allow", "prompt", "prompt-user", "forbidden"];

// A set of decisions is a mask with one bit for each, so the strictest is the highest bit.
export const ALL_DECISIONS = 15;
export const RESTRICTIONS = 14;

export function bitOf(decision: Decision): number {
  return decision === "allow" ? 1 : decision === "prompt" ? 2 : decision === "prompt-user" ? 4 : 8;
}

const STRICTEST: readonly (Decision | undefined)[] = [undefined, ...DECISIONS];

export function strictestIn(mask: number): Decision | undefined {
  return STRICTEST[32 - Math.clz32(mask)];
}

export function strictestOf(items: readonly { decision: Decision }[]): Decision | undefined {
  let mask = 0;
  for (const item of items) mask |= bitOf(item.decision);
  return strictestIn(mask);
}
