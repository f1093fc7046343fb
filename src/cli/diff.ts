import { type Change, type Comparison, compare, loosens, type Region } from "../analysis/diff.ts";
import { compareScripts, type ScriptChange } from "../analysis/diff-scripts.ts";
import type { SettingChange } from "../analysis/diff-settings.ts";
import { readAtRevision } from "../node/git-sources.ts";
import { isTable } from "../runtime/container.ts";
import { loadPolicy } from "../runtime/loader.ts";
import { executableKey, resolveProgram } from "../runtime/paths.ts";
import { adoptRuleSet, partsOf } from "../runtime/policy.ts";
import { printable } from "../runtime/printable.ts";
import { shorten, showCommand, showPattern, showSource } from "../runtime/show.ts";
import type { Argv, Platform, Policy, PrefixRule, SourceLine } from "../runtime/types.ts";
import { compilePolicy } from "./compile-sources.ts";
import { usageError } from "./failure.ts";
import { openPolicy } from "./open-policy.ts";
import { print, printError } from "./output.ts";
import { paint, plural, printJson, showDecision } from "./terminal.ts";

interface Options {
  base?: string;
  failOn?: "looser" | "any";
  json?: boolean;
}

/** A rule that gives the answer, or the `host_executable` that keeps the name's rules from giving one. */
type Cause = { source: SourceLine | undefined } & (
  | { pattern: PrefixRule["pattern"] }
  | { hostExecutable: string }
  | { host: string }
);
type Causes = Record<"rulesBefore" | "rulesAfter", Cause[]>;

function causesOfCommand(policy: Policy, command: Argv): Cause[] {
  const { matcher, header } = partsOf(policy);
  const deciding = matcher.find(command).hits.filter(({ rule }) => rule.decision === policy.decide(command));
  if (deciding.length > 0) return deciding.map(({ rule: { pattern, source } }) => ({ pattern, source }));
  const name = resolveProgram(command[0]!, header.platform)?.name ?? "";
  const declared =
    policy.decide([name, ...command.slice(1)]) && matcher.executables.get(executableKey(name, header.platform));
  return declared ? [{ hostExecutable: declared.name, source: declared.source }] : [];
}

function hostCausesOf(policy: Policy): (host: string) => Cause[] {
  const rules = partsOf(policy).views.flatMap(({ table }) => table.networkRules());
  const deciding = new Map(
    rules
      .filter(({ host, decision }) => decision === policy.decideHost(host))
      .map(({ host, source }) => [host, [{ host, source }]]),
  );
  return (host) => deciding.get(host) ?? [];
}

function withCause({ cause, causeIsIn, ...change }: ScriptChange): Omit<ScriptChange, "cause" | "causeIsIn"> & Causes {
  const { source } = cause;
  const causes = ["pattern" in cause ? { pattern: cause.pattern, source } : { hostExecutable: cause.name, source }];
  return {
    ...change,
    rulesBefore: causeIsIn === "before" ? causes : [],
    rulesAfter: causeIsIn === "after" ? causes : [],
  };
}

function withCauses(comparison: Comparison, before: Policy, after: Policy) {
  const [oldCauses, newCauses] = [hostCausesOf(before), hostCausesOf(after)];
  const { scripts, complete } = compareScripts(before, after);
  return {
    commands: comparison.commands.map((region) => ({
      ...region,
      rulesBefore: causesOfCommand(before, region.command),
      rulesAfter: causesOfCommand(after, region.command),
    })),
    hosts: comparison.hosts.map((change) => ({
      ...change,
      rulesBefore: oldCauses(change.host),
      rulesAfter: newCauses(change.host),
    })),
    scripts: scripts.map(withCause),
    settings: comparison.settings ?? [],
    complete: comparison.complete && complete,
  };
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

function linesOfScript(change: ReturnType<typeof withCause>): string[] {
  const script = printable(shorten(change.script, 200));
  if (change.isCertain) return linesOfChange(change, script, ["in the deep reading, which the hook uses"]);
  const details = ["in the deep reading of some other spelling; this could not be ruled out"];
  return linesOfChange(change, script, details, change.loosens ? "may be looser" : "may be stricter");
}

const lineOfSetting = ({ setting, change, value }: SettingChange): string[] => [
  `  ${setting}: ${change} ${printable(value)}`,
];

function show({ commands, hosts, scripts, settings, complete }: ReturnType<typeof withCauses>): void {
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
  first: string,
  second: string | undefined,
  { base, failOn, json }: Options,
): Promise<number> {
  if (base === undefined && second === undefined) usageError("give two policies, or one with --base REV");
  const after = await openPolicy([second ?? first]);
  const before =
    base === undefined ? await openPolicy([first]) : openAtRevision(base, first, partsOf(after).header.platform);
  const report = withCauses(compare(before, after), before, after);
  const forJson = (change: Change & { loosens?: boolean }): object => ({
    ...change,
    before: change.before ?? null,
    after: change.after ?? null,
    loosens: change.loosens ?? loosens(change),
  });
  const { commands, hosts, scripts, settings } = report;
  if (json)
    printJson({ ...report, commands: commands.map(forJson), hosts: hosts.map(forJson), scripts: scripts.map(forJson) });
  else show(report);
  const directions = [
    ...[...commands, ...hosts].map(loosens),
    ...[...scripts, ...settings].map((change) => change.loosens),
  ];
  return failOn !== undefined && (!report.complete || directions.some((isLooser) => isLooser || failOn === "any"))
    ? 1
    : 0;
}
