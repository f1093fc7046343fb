import { RulescError } from "../../base/errors.ts";
import { bool, type Checker, listOf, oneOf, optional, recordOf, text } from "../../runtime/table/shape.ts";
import { NAMED_MATCHERS } from "./matchers.ts";
import type { ArgMatcher, ProgramSet, ProgramSpec, Programs } from "./types.ts";

// A registered symbol, so that separately bundled copies of rulesc understand each other's values.
export const PROGRAM_SET = Symbol.for("rulesc.programs");

export function isPrograms(value: unknown): value is Programs {
  return PROGRAM_SET in Object(value);
}

export function programSetOf(programs: Programs): ProgramSet {
  if (isPrograms(programs)) return (programs as Programs & { [PROGRAM_SET]: ProgramSet })[PROGRAM_SET];
  throw new RulescError("invalid-policy", "expected programs from loadPrograms, defaultPrograms or compilePrograms");
}

const named = oneOf(Object.values(NAMED_MATCHERS));
const literal = recordOf<{ Literal: string }>({ Literal: text });
const matcher: Checker<ArgMatcher> = (value, name) => (typeof value === "string" ? named : literal)(value, name);

export const checkProgramSet: Checker<ProgramSet> = recordOf<ProgramSet>({
  specs: listOf(
    recordOf<ProgramSpec>({
      program: text,
      systemPath: listOf(text),
      optionBundling: bool,
      combinedFormat: bool,
      options: listOf(recordOf<ProgramSpec["options"][number]>({ name: text, value: optional(matcher) })),
      required: listOf(text),
      args: listOf(matcher),
      forbidden: optional(text),
    }),
  ),
  substrings: listOf(text),
  patterns: listOf(recordOf<ProgramSet["patterns"][number]>({ regex: text, reason: text })),
});
