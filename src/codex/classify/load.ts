import { DEFAULT_TABLE } from "../../generated/default-table.ts";
import { decode, openContainer } from "../../runtime/table/container.ts";
import { createClassifier } from "./classifier.ts";
import { checkProgramSet, PROGRAM_SET } from "./program-set.ts";
import { compilePattern } from "./regex.ts";
import type { ProgramSet, Programs } from "./types.ts";

/** For a set that is known to be valid and that nobody else holds. */
export function adoptProgramSet(set: ProgramSet): Programs {
  const classify = createClassifier(
    set,
    set.patterns.map(({ regex }) => compilePattern(regex)),
  );
  return Object.freeze(Object.defineProperty({ classify }, PROGRAM_SET, { value: set }));
}

/** Opens a table of program policies. Throws `invalid-table` or `wrong-table-kind`. */
export function loadPrograms(bytes: Uint8Array): Programs {
  const section = openContainer(bytes, "programs", ["programs"]).get("programs");
  return decode(section, (value, name) => adoptProgramSet(checkProgramSet(value, name)));
}

let defaults: Programs | undefined;

/** The built-in policy for cat, cp, head, ls, printenv, pwd, rg, sed and which. */
export function defaultPrograms(): Programs {
  return (defaults ??= loadPrograms(Uint8Array.from(DEFAULT_TABLE)));
}
