import { checkProgramSet, isPrograms, programSetOf } from "../codex/classify/program-set.ts";
import type { Programs } from "../codex/classify/types.ts";
import type { Policy } from "../runtime/types.ts";
import { encode, writeContainer } from "./container-writer.ts";
import { policyToBytes } from "./policy-bytes.ts";

/** The table for `loadPolicy` or `loadPrograms`. The same rules always give the same bytes. */
export function toBytes(compiled: Policy | Programs): Uint8Array {
  if (!isPrograms(compiled)) return policyToBytes(compiled);
  return writeContainer([["programs", true, encode(checkProgramSet(programSetOf(compiled), "programs"))]]);
}
