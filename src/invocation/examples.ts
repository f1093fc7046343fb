// Runs the examples of an entry: each is a command and all its effects.
import { Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { type Entry, SHELL_PREFIX } from "../catalog/schema.ts";
import type { Fault } from "../catalog/validate.ts";
import type { Shell } from "../script/step.ts";
import { effectsOf, type ReadingSettings } from "./command.ts";
import { Collector } from "./commands.ts";
import { showEffect } from "./effects.ts";

const CWD = "/work/project";
const HOME = "/home/user";

export const settingsFor = (catalog: Catalog): ReadingSettings => ({
  catalog,
  harmlessEnv: new Set(),
  publicEnv: undefined,
  declaredWrappers: () => [],
  wrapperNames: () => [],
});

/** Those of its first command, sorted. */
function effectsOfExample(script: string, shell: Shell, catalog: Catalog): string[] {
  const work = new Work();
  const dialect = { shell, isWindows: shell !== "bash" };
  const collector = new Collector(settingsFor(catalog), work);
  collector.read([{ kind: "script", script, shell }], [CWD], { home: HOME, dialect }, { start: 0, end: script.length });
  // A program of Windows is read after the one of Unix that has its name.
  const at = Number(collector.outermost[1]?.key?.startsWith("windows:") ?? 0);
  const effects = collector.outermost.slice(at, at + 1).flatMap((command) => effectsOf(command, work));
  return [...new Set(effects.map((effect) => showEffect(effect, CWD, HOME)))].sort();
}

export function faultsOfExamples(name: string, { examples = {} }: Entry, catalog: Catalog): Fault[] {
  const isCmdlet = catalog.program(name).syntax.style === "cmdlet";
  const shell = isCmdlet ? "powershell" : SHELL_PREFIX.test(name) ? "cmd" : "bash";
  return Object.entries(examples).flatMap(([script, text]) => {
    const actual = effectsOfExample(script, shell, catalog).join("; ");
    const parts = (effects: string): string => [...new Set(effects.split(/;\s*/))].sort().join();
    return parts(actual) === parts(text)
      ? []
      : { keys: [name, "examples", script], message: `the effects of this example are ${JSON.stringify(actual)}` };
  });
}
