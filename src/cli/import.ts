import { lstatSync } from "node:fs";
import type { Diagnostic } from "../base/diagnostics.ts";
import { printable } from "../base/printable.ts";
import { isRulescName } from "../compiler/source-names.ts";
import { findPermissionFiles, importPermissions } from "../node/import.ts";
import { shortPath } from "../node/machine.ts";
import { thisSite } from "../node/setup/site.ts";
import { readSource } from "../node/sources.ts";
import { writeAtomically } from "../node/write-files.ts";
import { summaryOf } from "../review/import/report.ts";
import { renderDiagnostics } from "./diagnostics.ts";
import { Failure, usageError } from "./failure.ts";
import { printError, STDOUT, write } from "./output.ts";

const AGENTS = "Claude Code, Gemini CLI, opencode or Cursor";
const MERGED = "note: these rules hold together, for every agent and project that uses the file; read the allows first";

function checkOutput(output: string, force: boolean): void {
  if (!isRulescName(output)) usageError("the name of the output must end in .rulesc");
  if (!force && lstatSync(output, { throwIfNoEntry: false }))
    throw new Failure(`${output} is there already; choose another name, or add --force to replace it`);
}

export function importFiles(named: string[], { output, force = false }: { output?: string; force?: boolean }): number {
  if (output !== undefined) checkOutput(output, force);
  const { machine } = thisSite(__dirname);
  const paths = named.length > 0 ? [...new Set(named)] : findPermissionFiles(machine);
  const faults: Diagnostic[] = [];
  const sources = paths.flatMap((path) => readSource(path, faults));
  if (faults.length > 0) throw new Failure("nothing was imported", 1, renderDiagnostics(faults, []));
  const { text, files } = importPermissions(sources, machine);
  if (files.length === 0)
    throw new Failure(
      `found no permissions of ${AGENTS}${named.length > 0 ? ` in ${named.join(", ")}` : "; name a file"}`,
    );
  if (output === undefined) write(STDOUT, text);
  else writeAtomically([[output, text]]);
  const empty = named.filter((path) => !files.some(({ name }) => name === shortPath(path)));
  printError(
    ...summaryOf(files),
    ...(files.length > 1 ? [MERGED] : []),
    ...empty.map((path) => `warning: found no permissions of ${AGENTS} in ${printable(path)}`),
    ...(output === undefined ? [] : [`wrote ${printable(output)}`]),
  );
  return 0;
}
