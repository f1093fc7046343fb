import { printable } from "../base/printable.ts";
import { readAtRevision } from "../node/git-sources.ts";
import { PastComparison } from "../review/diff/past.ts";
import { failsGate, reportOf } from "../review/diff/report.ts";
import { adoptRuleSet, partsOf } from "../runtime/policy.ts";
import { isTable } from "../runtime/table/container.ts";
import { loadPolicy } from "../runtime/table/loader.ts";
import type { Platform, Policy } from "../runtime/types.ts";
import { compilePolicy } from "./compile-sources.ts";
import { FORMATS } from "./diff-formats.ts";
import { usageError } from "./failure.ts";
import { openPolicy, openPolicyOr } from "./open-policy.ts";
import { printError } from "./output.ts";

interface Options {
  base?: string;
  failOn?: "looser" | "any";
  format: keyof typeof FORMATS;
  json?: boolean;
  history?: true | string[];
  log?: string[];
}

function openAtRevision(revision: string, path: string, platform: Platform): Policy {
  const files = readAtRevision(revision, path);
  if (files.length === 0) {
    printError(printable(`note: ${revision} has no policy at ${path}, so the old policy is empty`));
    return adoptRuleSet({ platform, prefixRules: [], networkRules: [], hostExecutables: [] });
  }
  return isTable(files[0]!.bytes) ? loadPolicy(files[0]!.bytes) : compilePolicy(files, { quiet: true }).policy;
}

export async function diff(
  given: string | undefined,
  second: string | undefined,
  { base, failOn, format, json, history, log = [] }: Options,
): Promise<number> {
  const first = given ?? (base === undefined ? undefined : (await import("./policy-here.ts")).projectLayerHere());
  if (first === undefined) usageError("give the old policy, or --base REV in a project that has .rulesc/rules");
  const after = await openPolicyOr(second ?? (base === undefined ? undefined : first));
  const before =
    base === undefined ? await openPolicy([first]) : openAtRevision(base, first, partsOf(after).header.platform);
  const report = reportOf(before, after);
  if (history || log.length > 0) {
    const past = new PastComparison(before, after);
    (await import("./read-history.ts")).readHistory(log, { ...(history && { history }) }, (call) => past.add(call));
    report.history = past.report();
  }
  FORMATS[json ? "json" : format](report);
  return failOn !== undefined && failsGate(report, failOn) ? 1 : 0;
}
