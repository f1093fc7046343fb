// Every change between two policies, each with the rules behind it, and whether a gate lets them through.
import { joinWords } from "../../base/words.ts";
import { assess } from "../../judge/assess.ts";
import { EXAMPLE_PLACE } from "../../judge/examples.ts";
import { ruleOnHost } from "../../judge/fetch.ts";
import { type Cited, idOf, isPrefixRule, kindOf, patternOf } from "../../judge/rules.ts";
import type { RuleKind } from "../../judge/types.ts";
import { executableKey, resolveProgram } from "../../runtime/match/paths.ts";
import { partsOf } from "../../runtime/policy.ts";
import type { Argv, HostExecutable, Policy, PrefixRule, SourceLine } from "../../runtime/types.ts";
import { type Change, type Comparison, compare, loosens, type Region } from "./diff.ts";
import type { PastReport } from "./past.ts";
import { compareScripts, type ScriptChange, type Trial, trialOf } from "./scripts.ts";
import { type ReportedSetting, reportedSettings } from "./setting-scripts.ts";

/** A rule that gives the answer, or the `host_executable` that keeps the name's rules from giving one. */
export type Cause = { source: SourceLine | undefined } & (
  | { pattern: PrefixRule["pattern"] }
  | { hostExecutable: string }
  | { host: string }
  | { kind: RuleKind; text: string; id: string | undefined }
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

export interface ReportedScript extends Omit<ScriptChange, "cause" | "causeIsIn">, Causes {
  /** Where no script shows the change of a host rule, an agent's fetch tool may. */
  fetch?: Change & { host: string };
}

function fetchFor(
  { cause, isCertain, loosens: isLooser }: ScriptChange,
  old: Policy,
  current: Policy,
): ReportedScript["fetch"] {
  if (isCertain || !("rule" in cause) || !("hosts" in cause.rule)) return undefined;
  const host = patternOf(cause).replace("*", "zq");
  const [before, after] = [old, current].map((policy) => ruleOnHost(policy, host).decision);
  return before !== after && loosens({ before, after }) === isLooser ? { host, before, after } : undefined;
}

export interface DiffReport {
  /** By Codex's matching. `judged` is what the deep reading makes of the example. */
  commands: (Region & Causes & { judged: Trial })[];
  hosts: (Comparison["hosts"][number] & Causes)[];
  scripts: ReportedScript[];
  settings: ReportedSetting[];
  complete: boolean;
  /** `false` only if it is shown that nothing is looser. */
  mayLoosen: boolean;
  history?: PastReport;
}

function causeOf(cause: Cited | HostExecutable): Cause {
  if (!("rule" in cause)) return { hostExecutable: cause.name, source: cause.source };
  const { rule } = cause;
  const { source } = rule;
  if (isPrefixRule(rule)) return { pattern: rule.pattern, source };
  return "host" in rule
    ? { host: rule.host, source }
    : { kind: kindOf(rule), text: patternOf(cause), id: idOf(rule), source };
}

function withCause(whole: ScriptChange, before: Policy, after: Policy): ReportedScript {
  const { cause, causeIsIn, ...change } = whole;
  const fetch = fetchFor(whole, before, after);
  const causesIn = (side: typeof causeIsIn, policy: Policy): Cause[] => {
    if (side === causeIsIn) return [causeOf(cause)];
    const isStopped = change.isCertain && (change[side] ?? "allow") !== "allow";
    const { rule, pattern } = (isStopped && assess(policy, change.script, EXAMPLE_PLACE).deciding?.finding) || {};
    return rule ? [causeOf({ rule, pattern })] : [];
  };
  return {
    ...change,
    ...(fetch && { fetch }),
    rulesBefore: causesIn("before", before),
    rulesAfter: causesIn("after", after),
  };
}

export function reportOf(old: Policy, current: Policy): DiffReport {
  const comparison = compare(old, current);
  const [before, after] = [old.codexPart(), current.codexPart()];
  const [oldCauses, newCauses] = [hostCausesOf(before), hostCausesOf(after)];
  const { scripts, complete, hasAllLoosenings } = compareScripts(old, current);
  const { commands, hosts } = comparison;
  const settings = reportedSettings(old, current);
  const isLooser = [...commands, ...hosts].some(loosens) || [...scripts, ...settings].some((change) => change.loosens);
  return {
    commands: commands.map((region) => ({
      ...region,
      rulesBefore: causesOfCommand(before, region.command),
      rulesAfter: causesOfCommand(after, region.command),
      judged: trialOf(joinWords(region.command), old, current),
    })),
    hosts: hosts.map((change) => ({
      ...change,
      rulesBefore: oldCauses(change.host),
      rulesAfter: newCauses(change.host),
    })),
    scripts: scripts.map((change) => withCause(change, old, current)),
    settings,
    complete: comparison.complete && complete,
    mayLoosen: isLooser || !comparison.complete || !hasAllLoosenings,
  };
}

export function failsGate(report: DiffReport, on: "looser" | "any"): boolean {
  const { commands, hosts, scripts, settings, complete, mayLoosen, history } = report;
  const past = history?.changes ?? [];
  if (on === "looser") return mayLoosen || past.some((change) => change.loosens);
  return !complete || [commands, hosts, scripts, settings, past].some((changes) => changes.length > 0);
}
