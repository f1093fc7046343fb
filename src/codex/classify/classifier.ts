// The three gates: program patterns, forbidden substrings, and then the program's specs in order.
import { checkArgv } from "../../runtime/argv.ts";
import { type SpecTest, testFor } from "./spec.ts";
import type { ClassifyError, ProgramSet, ProgramSpec, Programs } from "./types.ts";

export interface ProgramPattern {
  test(program: string): boolean;
}

/** `patterns` are those of the set, compiled. */
export function createClassifier(set: ProgramSet, patterns: readonly ProgramPattern[]): Programs["classify"] {
  const byProgram = new Map<string, [ProgramSpec, SpecTest][]>();
  for (const spec of set.specs) {
    if (!byProgram.has(spec.program)) byProgram.set(spec.program, []);
    byProgram.get(spec.program)!.push([spec, testFor(spec)]);
  }
  return (argv) => {
    checkArgv(argv);
    const [program, args] = [argv[0]!, argv.slice(1)];
    const exec_call = { program, args };
    const pattern = set.patterns.find((_, index) => patterns[index]!.test(program));
    if (pattern) return { result: "forbidden", reason: pattern.reason, cause: { Program: { program, exec_call } } };
    const arg = args.find((word) => set.substrings.some((substring) => word.includes(substring)));
    if (arg !== undefined)
      return {
        result: "forbidden",
        reason: `arg \`${arg}\` contains forbidden substring`,
        cause: { Arg: { arg, exec_call } },
      };

    let error: ClassifyError = { type: "NoSpecForProgram", program };
    for (const [{ forbidden }, test] of byProgram.get(program) ?? []) {
      const exec = test(args);
      if ("type" in exec) error = exec;
      else if (forbidden !== undefined) return { result: "forbidden", reason: forbidden, cause: { Exec: { exec } } };
      else {
        const mayWrite = [...exec.opts, ...exec.args].some(
          ({ type }) => type === "WriteableFile" || type === "Unknown",
        );
        return { result: mayWrite ? "match" : "safe", match: exec };
      }
    }
    return { result: "unverified", error };
  };
}
