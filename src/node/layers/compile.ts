// A layer's folder to its two tables. It is a bundle of its own, which a hook loads only when its cache is stale.
import { join, relative } from "node:path";
import { runInNewContext } from "node:vm";
import type { Diagnostic } from "../../base/diagnostics.ts";
import { shorten } from "../../base/show.ts";
import { compileInputs } from "../../compiler/compile.ts";
import { hasErrors } from "../../compiler/source-file.ts";
import { policyToBytes } from "../../emit/policy-bytes.ts";
import { createPolicy, partsOf } from "../../runtime/policy.ts";
import { loadPolicy } from "../../runtime/table/loader.ts";
import type { Policy } from "../../runtime/types.ts";
import { compareStrings } from "../../starlark/compare.ts";
import { causeOf, errorCode } from "../files.ts";
import { shortPath, THIS_PLATFORM, thisHome } from "../machine.ts";
import { addFile, addOtherEntry, decodeSource, endLayer, groupByFolder, inputsOf, noSources } from "../sources.ts";
import { writeAtomically } from "../write-files.ts";
import type { Entry } from "./cache.ts";
import { type LayerFolder, TABLE_FILE } from "./folder.ts";

const PROJECT_SECONDS = 4;

/** What can only tighten. It is rebuilt from the rules, so that a forged index in a stranger's table counts for nothing. */
function restrictionsOf(policy: Policy): Policy {
  const { settings, networkRules, layers: _layers, ...rules } = policy.withoutAllowRules().rules();
  const { decideHost } = policy.codexPart();
  const restricts = <T extends { decision: string }>(rule: T): boolean => rule.decision !== "allow";
  return createPolicy({
    ...rules,
    networkRules: networkRules.filter((rule) => restricts(rule) && decideHost(rule.host) !== "allow"),
    hostExecutables: [],
    settings: settings && { ...settings, harmlessEnv: [], programs: [] },
  });
}

function tableIn(file: string, bytes: Buffer, diagnostics: Diagnostic[]): Policy | undefined {
  try {
    const policy = createPolicy(loadPolicy(bytes).rules());
    const { platform } = partsOf(policy).header;
    if (platform !== THIS_PLATFORM) throw new Error(`it was compiled for ${platform} paths`);
    return policy;
  } catch (error) {
    diagnostics.push({ severity: "error", code: "invalid-table", message: causeOf(error), file });
    return undefined;
  }
}

function policyIn({ kind, folder, files, others }: LayerFolder, diagnostics: Diagnostic[]): Policy | undefined {
  const found = { ...noSources(), diagnostics };
  let table: Policy | undefined;
  for (const { name, bytes } of files.toSorted((left, right) => compareStrings(left.name, right.name))) {
    const file = join(folder, name);
    if (name === TABLE_FILE) table = tableIn(file, bytes, diagnostics);
    else addFile(found, file, decodeSource(file, bytes, diagnostics));
  }
  for (const name of others) addOtherEntry(found, folder, name);
  for (const input of inputsOf(found))
    input.storedName = kind === "project" ? relative(join(folder, "../.."), input.name) : shortPath(input.name);
  endLayer(found);
  groupByFolder(found);
  const compiled = compileInputs(found, { platform: THIS_PLATFORM, place: { cwd: folder, home: thisHome() } });
  for (const diagnostic of compiled.diagnostics) diagnostics.push(diagnostic);
  if (!compiled.ok || !table) return compiled.ok ? compiled.policy : undefined;
  if (found.rules.length === 0) return table.overlay(compiled.policy);
  // Whether it is a stale copy of the sources or a policy of its own, this is the safe reading.
  const message = "this folder has both rule files and a table, so only the restrictions of the table count";
  diagnostics.push({ severity: "warning", code: "table-beside-sources", message, file: join(folder, TABLE_FILE) });
  return restrictionsOf(table).overlay(compiled.policy);
}

const lineOf = ({ file, line, message }: Diagnostic): string =>
  `${shortPath(file)}${line === undefined ? "" : `:${line}`}: ${shorten(message, 300)}`;

function entryFor(layer: LayerFolder): Entry {
  const diagnostics: Diagnostic[] = [];
  const policy = policyIn(layer, diagnostics);
  const [errors, warnings] = ["error", "warning"].map((wanted) =>
    diagnostics.filter(({ severity }) => severity === wanted).slice(0, 20),
  ) as [Diagnostic[], Diagnostic[]];
  const isGood = policy && !hasErrors(diagnostics);
  return {
    tables: isGood ? { whole: policyToBytes(policy), restrictions: policyToBytes(restrictionsOf(policy)) } : undefined,
    fault: errors.map(lineOf)[0],
    warnings: warnings.map(lineOf),
  };
}

/** A failure is a result too, and is kept, so that a bad project costs its time only once. */
export function compileLayer(layer: LayerFolder): Entry {
  const failing = (fault: string): Entry => ({ tables: undefined, fault, warnings: [] });
  if (layer.fault !== undefined) return failing(layer.fault);
  try {
    if (layer.kind !== "project") return entryFor(layer);
    // Each step of the compiler has a budget, but a stranger can add many of them up.
    return runInNewContext("work()", { work: () => entryFor(layer) }, { timeout: 1000 * PROJECT_SECONDS });
  } catch (error) {
    const isLate = errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    const cause = isLate ? `it takes more than ${PROJECT_SECONDS} s to compile` : causeOf(error);
    return failing(`${shortPath(layer.folder)}: ${cause}`);
  }
}

export function keep(path: string, bytes: Buffer): void {
  try {
    writeAtomically([[path, bytes]]);
  } catch {
    // A home that cannot be written makes every call slower, and no answer wrong.
  }
}
