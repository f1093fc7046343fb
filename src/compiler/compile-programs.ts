import type { Compiled, Diagnostic, Source } from "../base/diagnostics.ts";
import { adoptProgramSet } from "../codex/classify/load.ts";
import type { Programs } from "../codex/classify/types.ts";
import { type ProgramCompilation, runPolicyFile } from "./policy-file.ts";
import { hasErrors, readEach } from "./source-file.ts";

/** Compiles `.policy` sources into one policy. Faults in them come back as diagnostics. */
export function compilePrograms(
  sources: readonly Source[],
  options: { strict?: boolean } = {},
): Compiled<{ programs: Programs }> {
  const diagnostics: Diagnostic[] = [];
  const compilation: ProgramCompilation = {
    set: { specs: [], substrings: [], patterns: [] },
    byProgram: new Map(),
    strict: options.strict ?? false,
  };
  readEach(sources, diagnostics, (file) => runPolicyFile(file, compilation));
  return hasErrors(diagnostics)
    ? { ok: false, diagnostics }
    : { ok: true, programs: adoptProgramSet(compilation.set), diagnostics };
}
