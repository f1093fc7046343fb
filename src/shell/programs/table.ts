// Which options take a value, for the programs that policies commonly restrict and for the wrappers.
//
// An option that is left out is safe: it is read both ways, which can turn `forbidden` into `prompt`. An option with the
// wrong mark is not, so one whose meaning differs between versions, or between GNU and BSD, is left out.
import { CLOUD_PROGRAMS } from "./cloud.ts";
import { GIT_PROGRAMS } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { PACKAGE_MANAGERS } from "./packages.ts";
import { UTILITIES } from "./utilities.ts";
import { WRAPPER_PROGRAMS } from "./wrappers.ts";

export interface ProgramEntry {
  /** `-m=` takes a value; `-u?` takes one only within its own word; `-a` takes none. Subcommands inherit them. */
  options?: string;
  /** True unless there is a `style`. */
  bundles?: boolean;
  /** `go`: `-x` and `--x` are one option. `find`: `--` ends nothing. `cmdlet`: `-Rec` may be `-Recurse`. */
  style?: "go" | "find" | "cmdlet" | undefined;
  /** What the first operand is, if these options end there. */
  optionsEnd?: "subcommand" | "script" | "program";
  /** They also end after the value of one of these. */
  lastOptions?: string[];
  /** A word with this start, before the subcommand, is no operand: rustup takes `+nightly` off before cargo runs. */
  skips?: string;
  subcommands?: ProgramTable;
}

/** A key holds one or more names, with spaces between. */
export type ProgramTable = Readonly<Record<string, ProgramEntry>>;

export const PROGRAM_TABLE: ProgramTable = {
  ...GIT_PROGRAMS,
  ...PACKAGE_MANAGERS,
  ...CLOUD_PROGRAMS,
  ...UTILITIES,
  ...INTERPRETERS,
  ...WRAPPER_PROGRAMS,
};

/** Options that an allow rule looks past, directly after the program. */
export const HARMLESS_OPTIONS: ReadonlyMap<string, readonly string[]> = new Map([
  ["git", ["--no-pager", "-P", "--no-optional-locks"]],
]);
