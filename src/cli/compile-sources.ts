import type { Compiled } from "../base/diagnostics.ts";
import { compileInputs } from "../compiler/compile.ts";
import { hasErrors, type Input } from "../compiler/source-file.ts";
import { THIS_PLATFORM, thisPlace } from "../node/machine.ts";
import {
  addFile,
  addSource,
  decodeSource,
  endLayer,
  type FoundSources,
  groupByFolder,
  inputsOf,
  noSources,
} from "../node/sources.ts";
import type { Platform, Policy } from "../runtime/types.ts";
import { renderDiagnostics } from "./diagnostics.ts";
import { LoadFailure, type OpenOptions, type SourcePath } from "./opening.ts";
import { STDERR, write } from "./output.ts";

/** Prints the warnings and hands the result on, or fails with all the diagnostics. */
export function settle<T>(found: FoundSources, compiled: Compiled<T>, { quiet, withoutSource }: OpenOptions = {}): T {
  const diagnostics = [...found.diagnostics, ...compiled.diagnostics];
  const rendered = renderDiagnostics(diagnostics, withoutSource ? [] : inputsOf(found));
  for (const diagnostic of diagnostics) withoutSource?.push(diagnostic);
  if (compiled.ok && !hasErrors(diagnostics)) {
    if (!withoutSource && !quiet) write(STDERR, rendered);
    return compiled;
  }
  const errors = diagnostics.filter((diagnostic) => diagnostic.severity === "error");
  const { code, file } = errors[0]!;
  const stage = code === "unreadable" || code === "encoding" ? "read" : "parse";
  throw new LoadFailure(
    stage,
    file,
    `could not compile, because of ${errors.length === 1 ? "an error" : `${errors.length} errors`}`,
    rendered,
  );
}

export function refuseMixing(found: FoundSources, strangers: readonly Input[], message: string): void {
  const help =
    "a table holds rules or program policies, never both; `rulesc classify` is the command for program policies";
  for (const { name } of strangers)
    found.diagnostics.push({ severity: "error", code: "mixed-sources", message, help, file: name });
}

export function compileFound(found: FoundSources, options: OpenOptions & { platform?: Platform }): Policy {
  refuseMixing(found, found.programs, "this is a program policy, where rules are expected");
  const { strict, platform = THIS_PLATFORM } = options;
  groupByFolder(found);
  return settle(found, compileInputs(found, { strict, platform, place: thisPlace() }), options).policy;
}

export function compilePolicy(
  paths: readonly SourcePath[],
  options: OpenOptions,
): { policy: Policy; sources: Input[] } {
  const found = noSources();
  for (const { path, bytes } of paths) {
    if (bytes) addFile(found, path, decodeSource(path, bytes, found.diagnostics));
    else addSource(found, path, options.strict ?? false);
    endLayer(found);
  }
  // Codex loads a file of any name, whatever it declares.
  if (options.strict) for (const input of found.rules) input.mayBeOtherKind = false;
  return { policy: compileFound(found, options), sources: inputsOf(found) };
}
