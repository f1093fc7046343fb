import { printable } from "../base/printable.ts";
import { isPrograms, programSetOf } from "../codex/classify/program-set.ts";
import { hasErrors } from "../compiler/source-file.ts";
import { findLayers } from "../node/codex-layers.ts";
import { addSource, inputsOf, noSources, readSource, storeRelativeNames } from "../node/sources.ts";
import { type Output, writeAtomically } from "../node/write-files.ts";
import { partsOf, ruleSetOf } from "../runtime/policy.ts";
import type { Platform } from "../runtime/types.ts";
import { checkOutputName, contentFor, refuseOverwritingSources } from "./compile-outputs.ts";
import { compileFound } from "./compile-sources.ts";
import { reportFailure, usageError } from "./failure.ts";
import { print, printError } from "./output.ts";
import { summarize, summarizePrograms } from "./summary.ts";
import { plural } from "./terminal.ts";
import { watch } from "./watch.ts";

interface Options {
  output: string[];
  requirements?: string;
  codex?: boolean;
  ignoreRules?: boolean;
  platform?: Platform;
  strict?: boolean;
  watch?: boolean;
}

function showOutput([path, content]: Output): string {
  return `${printable(path)} (${(Buffer.byteLength(content) / 1000).toFixed(1)} kB)`;
}

async function compileOnce(paths: string[], options: Options): Promise<number> {
  const found = options.codex ? findLayers(options, true) : noSources();
  for (const path of paths) addSource(found, path, options.strict ?? false);
  if (options.requirements !== undefined)
    found.requirements.push(...readSource(options.requirements, found.diagnostics));
  const inputs = inputsOf(found);
  if (inputs.length === 0 && !hasErrors(found.diagnostics)) {
    found.diagnostics.push({
      severity: "error",
      code: "no-sources",
      message: "Codex would load no rules here",
      file: "",
    });
  }
  refuseOverwritingSources(options.output, inputs);
  storeRelativeNames(inputs);
  const isForPrograms = found.programs.length > 0 && found.programs.length === inputs.length;
  const compiled = isForPrograms
    ? (await import("./compile-programs.ts")).compileFoundPrograms(found, options.strict)
    : compileFound(found, options);
  const outputs: Output[] = [];
  for (const path of options.output) outputs.push([path, await contentFor(path, compiled)]);
  writeAtomically(outputs);
  const summary = isPrograms(compiled)
    ? summarizePrograms(programSetOf(compiled))
    : summarize(ruleSetOf(partsOf(compiled)));
  print(`compiled ${summary} from ${plural(inputs.length, "file")} to ${outputs.map(showOutput).join(" and ")}`);
  return 0;
}

export async function compile(paths: string[], options: Options): Promise<number> {
  if (options.ignoreRules && !options.codex) usageError("--ignore-rules goes with --codex");
  if (paths.length === 0 && options.requirements === undefined && !options.codex)
    usageError("name a source to compile; see `rulesc compile --help`");
  options.output.forEach(checkOutputName);
  if (!options.watch) return compileOnce(paths, options);
  printError("watching for changes; press Ctrl-C to stop");
  const watched = (): string[] => [
    ...paths,
    ...(options.requirements ? [options.requirements] : []),
    ...(options.codex ? findLayers(options, true).consulted : []),
  ];
  return watch(watched, () => compileOnce(paths, options).catch(reportFailure));
}
