// Every change between two policies, each with the rules behind it, and whether a gate lets them through.
import { executableKey, resolveProgram } from "../../runtime/match/paths.ts";
import { partsOf } from "../../runtime/policy.ts";
import type { Argv, Policy, PrefixRule, SourceLine } from "../../runtime/types.ts";
import { type Comparison, compare, loosens, type Region } from "./diff.ts";
import { compareScripts, type ScriptChange } from "./scripts.ts";
import type { SettingChange } from "./settings.ts";

/** A rule that gives the answer, or the `host_executable` that keeps the name's rules from giving one. */
export type Cause = { source: SourceLine | undefined } & (
  | { pattern: PrefixRule["pattern"] }
  | { hostExecutable: string }
  | { host: string }
);
export type Causes = Record<"rulesBefore" | "rulesAfter", Cause[]>;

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

export type ReportedScript = Omit<ScriptChange, "cause" | "causeIsIn"> & Causes;

export interface DiffReport {
  commands: (Region & Causes)[];
  hosts: (Comparison["hosts"][number] & Causes)[];
  scripts: ReportedScript[];
  settings: SettingChange[];
  complete: boolean;
}

function withCause({ cause, causeIsIn, ...change }: ScriptChange): ReportedScript {
  const { source } = cause;
  const causes = ["pattern" in cause ? { pattern: cause.pattern, source } : { hostExecutable: cause.name, source }];
  return {
    ...change,
    rulesBefore: causeIsIn === "before" ? causes : [],
    rulesAfter: causeIsIn === "after" ? causes : [],
  };
}

export function reportOf(old: Policy, current: Policy): DiffReport {
  const comparison = compare(old, current);
  const [before, after] = [old.codexPart(), current.codexPart()];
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

export function failsGate({ commands, hosts, scripts, settings, complete }: DiffReport, on: "looser" | "any"): boolean {
  const directions = [
    ...[...commands, ...hosts].map(loosens),
    ...[...scripts, ...settings].map((change) => change.loosens),
  ];
  return !complete || directions.some((isLooser) => isLooser || on === "any");
}
