// `[programs.NAME]` in rulesc.toml: entries in the schema of the catalog.

import { shorten } from "../base/show.ts";
import { Catalog } from "../catalog/catalog.ts";
import { faultsOfReferences } from "../catalog/references.ts";
import type { Entry } from "../catalog/schema.ts";
import { type Fault, faultsOfEntry } from "../catalog/validate.ts";
import { faultsOfExamples } from "../invocation/examples.ts";
import { programKey } from "../runtime/table/table.ts";
import type { Settings } from "../runtime/types.ts";
import { didYouMean } from "../starlark/spelling.ts";
import type { SourceFile } from "./source-file.ts";
import type { TomlTable } from "./toml.ts";

function report({ keys, message, unknown }: Fault, programs: TomlTable, file: SourceFile): void {
  const nearest = unknown && (didYouMean(unknown.word, unknown.known) ?? `write one of ${unknown.known.join(", ")}`);
  file.report("error", {
    code: unknown?.isKey ? "unknown-key" : "invalid-settings",
    message: shorten(message, 300),
    help: message.endsWith("is not an option") ? 'write it as on a command line: "--region"' : nearest,
    at: programs.positionOfPath(keys),
  });
}

/** An entry with no other keys is stored as release 1 stored it, so that its table stays the same. */
function declarationOf(name: string, { examples: _, ...entry }: Entry): Settings["programs"][number] {
  const { value_options: valueOptions = [], bundles = true, ...others } = entry;
  if (Object.keys(others).length === 0) return { name, valueOptions, bundles };
  const names = entry.names && { names: entry.names.map(programKey) };
  return { name, valueOptions, bundles, entry: JSON.stringify({ ...entry, ...names }) };
}

export function readPrograms(programs: TomlTable, declared: Settings["programs"], file: SourceFile): void {
  const entries = new Map<string, Entry>();
  for (const name of programs.keys()) {
    const value = programs.read<unknown>(name, "a table", () => true);
    const faults = faultsOfEntry(name, value);
    for (const fault of faults) report(fault, programs, file);
    if (faults.length === 0) entries.set(name, value as Entry);
  }
  for (const [name, entry] of entries) declared.push(declarationOf(name, entry));
  const catalog = new Catalog(declared.map((each) => ({ ...each, name: programKey(each.name) })));
  for (const [name, entry] of entries) {
    const faults = faultsOfReferences(programKey(name), entry, catalog);
    for (const { keys, message } of faults.length > 0 ? faults : faultsOfExamples(name, entry, catalog))
      report({ keys: [name, ...keys.slice(1)], message }, programs, file);
  }
}
