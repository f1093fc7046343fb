import type { Argv } from "../../runtime/types.ts";

export type ArgType =
  | { Literal: string }
  | "OpaqueNonFile"
  | "ReadableFile"
  | "WriteableFile"
  | "PositiveInteger"
  | "SedCommand"
  | "Unknown";
export type ArgMatcher = Exclude<ArgType, "Unknown"> | "ReadableFiles" | "ReadableFilesOrCwd" | "UnverifiedVarargs";

/** A command that a spec accepted, with each argument typed. */
export interface Exec {
  program: string;
  flags: { name: string }[];
  opts: { name: string; value: string; type: ArgType }[];
  args: { index: number; type: ArgType; value: string }[];
  system_path: string[];
}

export interface ExecCall {
  program: string;
  args: string[];
}

export interface Positional {
  index: number;
  value: string;
}

export type ClassifyError =
  | { type: "NoSpecForProgram" | "DoubleDashNotSupportedYet"; program: string }
  | { type: "UnknownOption" | "OptionMissingValue"; program: string; option: string }
  | { type: "OptionFollowedByOptionInsteadOfValue"; program: string; option: string; value: string }
  | { type: "MissingRequiredOptions"; program: string; options: string[] }
  | { type: "UnexpectedArguments"; program: string; args: Positional[] }
  | { type: "RangeEndOutOfBounds"; end: number; len: number }
  | { type: "PrefixOverlapsSuffix" | "EmptyFileName" }
  | { type: "LiteralValueDidNotMatch"; expected: string; actual: string }
  | { type: "InvalidPositiveInteger"; value: string }
  | { type: "SedCommandNotProvablySafe"; command: string }
  | { type: "NotEnoughArgs"; program: string; args: Positional[]; arg_patterns: ArgMatcher[] }
  | { type: "VarargMatcherDidNotMatchAnything"; program: string; matcher: ArgMatcher }
  | { type: "MultipleVarargPatterns"; program: string; first: ArgMatcher; second: ArgMatcher };

export type Classification =
  | { result: "safe" | "match"; match: Exec }
  | {
      result: "forbidden";
      reason: string;
      cause:
        | { Program: { program: string; exec_call: ExecCall } }
        | { Arg: { arg: string; exec_call: ExecCall } }
        | { Exec: { exec: Exec } };
    }
  | { result: "unverified"; error: ClassifyError };

/** Immutable. */
export interface Programs {
  /** `safe` writes no file; `match` may write those it types as writeable. Throws `invalid-command`. */
  classify(argv: Argv): Classification;
}

/** One `define_program` call. */
export interface ProgramSpec {
  program: string;
  systemPath: string[];
  optionBundling: boolean;
  combinedFormat: boolean;
  /** Without a `value`, a flag. */
  options: { name: string; value?: ArgMatcher }[];
  /** The names of the required options, sorted by code point. */
  required: string[];
  args: ArgMatcher[];
  forbidden?: string;
}

export interface ProgramSet {
  specs: ProgramSpec[];
  substrings: string[];
  patterns: { regex: string; reason: string }[];
}
