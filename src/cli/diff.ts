import { printable } from "../base/printable.ts";
import { shorten, showCommand, showPattern, showSource } from "../base/show.ts";
import { readAtRevision } from "../node/git-sources.ts";
import { type Change, loosens, type Region } from "../review/diff/diff.ts";
import {
  type Cause,
  type Causes,
  type DiffReport,
  failsGate,
  type ReportedScript,
  reportOf,
} from "../review/diff/report.ts";
import type { SettingChange } from "../review/diff/settings.ts";
import { adoptRuleSet, partsOf } from "../runtime/policy.ts";
import { isTable } from "../runtime/table/container.ts";
import { loadPolicy } from "../runtime/table/loader.ts";
import type { Platform, Policy } from "../runtime/types.ts";
import { compilePolicy } from "./compile-sources.ts";
import { usageError } from "./failure.ts";
import { openPolicy, openPolicyOr } from "./open-policy.ts";
import { print, printError } from "./output.ts";
import { paint, plural, printJson, showDecision } from "./terminal.ts";

interface Options {
  base?: string;
  failOn?: "looser" | "any";
  json?: boolean;
}

function linesOfChange(
  change: Change & Causes,
  subject: string,
  details: string[] = [],
  answers = `${showDecision(change.before)} -> ${showDecision(change.after)}`,
): string[] {
  const show = (cause: Cause): string =>
    `${"pattern" in cause ? shorten(showPattern(cause.pattern)) : "host" in cause ? "network_rule" : `host_executable(${showCommand([cause.hostExecutable])})`}  ${showSource(cause.source)}`;
  const causes = [
    ...change.rulesBefore.slice(0, 3).map((cause) => `was: ${show(cause)}`),
    ...change.rulesAfter.slice(0, 3).map((cause) => `now: ${show(cause)}`),
  ];
  return [
    `  ${answers}  ${paint("bold", subject)}`,
    ...[...details, ...causes].map((line) => paint("dim", `      ${line.trimEnd()}`)),
  ];
}

function linesOfRegion(region: Region & Causes): string[] {
  // Every region of a name holds that name at any other path as well, which goes without saying.
  const heads = [region.pattern[0]!].flat();
  const names = new Set(heads);
  const telling = heads.filter(
    (head, at) => at === 0 || !names.has(/^(?:\/|C:\\)x+[\\/](.*?)(?:\.exe)?$/.exec(head)?.[1] ?? "\0"),
  );
  const pattern = [telling.length === 1 ? telling[0]! : telling, ...region.pattern.slice(1)];
  return linesOfChange(
    region,
    shorten(showCommand(region.command), 200),
    pattern.some(Array.isArray) ? [`all: ${shorten(showPattern(pattern), 400)}`] : [],
  );
}

function linesOfScript(change: ReportedScript): string[] {
  const script = printable(shorten(change.script, 200));
  if (change.isCertain) return linesOfChange(change, script, ["in the deep reading, which the hook uses"]);
  const details = ["in the deep reading of some other spelling; this could not be ruled out"];
  return linesOfChange(change, script, details, change.loosens ? "may be looser" : "may be stricter");
}

const lineOfSetting = ({ setting, change, value }: SettingChange): string[] => [
  `  ${setting}: ${change} ${printable(value)}`,
];

function show({ commands, hosts, scripts, settings, complete }: DiffReport): void {
  const changes = [
    ...commands.map((region) => ({ isLooser: loosens(region), lines: linesOfRegion(region) })),
    ...hosts.map((change) => ({
      isLooser: loosens(change),
      lines: linesOfChange(change, `host ${printable(change.host)}`),
    })),
    ...scripts.map((change) => ({ isLooser: change.loosens, lines: linesOfScript(change) })),
    ...settings.map((change) => ({ isLooser: change.loosens, lines: lineOfSetting(change) })),
  ];
  const [looser, stricter] = [true, false].map((wanted) => changes.filter(({ isLooser }) => isLooser === wanted)) as [
    typeof changes,
    typeof changes,
  ];
  for (const [title, group] of Object.entries({ Looser: looser, Stricter: stricter })) {
    if (group.length > 0) print(paint("bold", title), group.flatMap(({ lines }) => lines).join("\n"), "");
  }
  if (changes.length > 0)
    print(`${plural(changes.length, "change")}: ${looser.length} looser, ${stricter.length} stricter`);
  if (!complete) print("incomplete: the budget ran out, so there may be changes that are not shown");
  else if (changes.length === 0) print("no change: every command and host gets the same answer");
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
  { base, failOn, json }: Options,
): Promise<number> {
  const first = given ?? (base === undefined ? undefined : (await import("./policy-here.ts")).projectLayerHere());
  if (first === undefined) usageError("give the old policy, or --base REV in a project that has .rulesc/rules");
  const after = await openPolicyOr(second ?? (base === undefined ? undefined : first));
  const before =
    base === undefined ? await openPolicy([first]) : openAtRevision(base, first, partsOf(after).header.platform);
  const report = reportOf(before, after);
  const forJson = (change: Change & { loosens?: boolean }): object => ({
    ...change,
    before: change.before ?? null,
    after: change.after ?? null,
    loosens: change.loosens ?? loosens(change),
  });
  const { commands, hosts, scripts } = report;
  if (json)
    printJson({ ...report, commands: commands.map(forJson), hosts: hosts.map(forJson), scripts: scripts.map(forJson) });
  else show(report);
  return failOn !== undefined && failsGate(report, failOn) ? 1 : 0;
}
