// Whether one agent's hook in one file would run, and answer rightly.
import { lineInPlugin, pluginText } from "../../agents/hook-line.ts";
import { type Hook, hooksIn, isSameJson, quirksOf, shapeOf } from "../../agents/settings-text.ts";
import type { HookLine, Scope, SettingsForm, Switch } from "../../agents/setup.ts";
import type { Known } from "../../agents/setups.ts";
import { readLayerFolder } from "../layers/folder.ts";
import { shortPath } from "../machine.ts";
import { rulesBeside, trustStateOf, trustsOf } from "./codex.ts";
import { about, textAt } from "./edits.ts";
import { folderOf, promptsOf } from "./policy.ts";
import { type Probe, probesFor, selfTest } from "./self-test.ts";
import { filesOf, lineFor, type Site, shippedPlugin } from "./site.ts";

export interface HookReport {
  scope: Scope;
  file: string;
  command: string | null;
  audit: boolean;
  /** `null` where the agent needs no trust. */
  trusted: boolean | null;
  /** The setting, with its file. */
  switchedOff: string | null;
  selfTest: "passed" | "failed" | "not run";
  faults: string[];
  notes: string[];
}

export const AGAIN = "run `rulesc install` again";
const TRUST_FAULTS = {
  untrusted:
    "Codex skips the hook until you trust it: in Codex with /hooks, or with `rulesc install codex --trust-hook`",
  changed:
    "Codex skips the hook, which has changed since you trusted it: trust it in /hooks, or with `rulesc install codex --trust-hook`",
  disabled: "the hook is disabled in Codex; enable it there with /hooks",
};

const isSet = ({ file, key, value }: Switch, { machine }: Site): boolean =>
  [key.reduce((inner, name) => Object(inner)[name], machine.settingsIn(file))].flat().includes(value);

/** Ours; or else those that someone wrote by hand, for an event that can stop a call. */
function hooksFor(name: string, all: readonly Hook[], form: SettingsForm): Hook[] {
  const ours = all.filter(({ isOurs }) => isOurs);
  const events = Object.keys(form.entries({ command: "", blocksOnFailure: true })).map((event) => event.toLowerCase());
  const isByHand = ({ event, command }: Hook): boolean =>
    events.includes(event.toLowerCase()) && command.includes("rulesc") && command.includes(` hook ${name}`);
  return ours.length > 0 ? ours : all.filter(isByHand);
}

function coversShell({ item: { matcher } }: Hook, { agent }: Known): boolean {
  const { tool_name: name, toolName: tool = name } = agent.sample("", "/");
  return !matcher || matcher === "*" || tool === undefined || new RegExp(String(matcher)).test(String(tool));
}

/** The user may put hooks of their own into our item, and give ours longer. Any other edit could keep it from blocking. */
function isAsWritten({ item, position }: Hook, written: object): boolean {
  const hookIn = (group: object, at: number): Record<string, unknown> => Object(group).hooks?.[at] ?? group;
  const [found, wanted] = [{ ...hookIn(item, position[1]) }, hookIn(written, 0)];
  for (const key of ["timeout", "timeoutSec"]) if (Number(found[key]) > Number(wanted[key])) found[key] = wanted[key];
  return item.matcher === Object(written).matcher && isSameJson(found, wanted);
}

function checkEntries(known: Known, hooks: Hook[], line: HookLine, form: SettingsForm, report: HookReport): void {
  if (!hooks.every(({ isOurs }) => isOurs)) {
    report.notes.push("it was set up by hand; `rulesc install` may cover more tools, and fails closed");
    if (!hooks.some((hook) => coversShell(hook, known)))
      report.faults.push("its matcher does not include the shell tool");
    return;
  }
  for (const [event, item] of Object.entries(form.entries(line)))
    if (!hooks.some((hook) => hook.event === event && isAsWritten(hook, item)))
      report.faults.push(`its ${event} entry is not the one that this rulesc writes; ${AGAIN}`);
  if (form.needsTimeout && !/timeout'? \d/.test(line.command))
    report.notes.push("its line has no `timeout`, so a hook that hangs lets the call through");
}

function checkCodex(hooks: Hook[], site: Site, report: HookReport): void {
  const { scope, file } = report;
  if (scope !== "managed") {
    const state = trustStateOf(trustsOf(hooks, file, site), site);
    report.trusted = state === "trusted";
    if (state !== "trusted") report.faults.push(TRUST_FAULTS[state]);
  }
  const layer = readLayerFolder(scope, folderOf(site, scope));
  try {
    if (layer && !report.audit && hooks[0]?.isOurs && textAt(rulesBeside(file)) !== promptsOf(site, layer))
      report.notes.push(
        `the rules that make Codex ask are out of date, so a call that meets a new prompt rule is denied; ${AGAIN}`,
      );
  } catch {
    // The layer's own report has the fault.
  }
}

/** Fills the report in. `false` if the file has no hook of rulesc. */
export function checkHook(known: Known, site: Site, probes: Probe[], report: HookReport): boolean {
  const { name, agent, setup } = known;
  const { scope, file } = report;
  const { form } = setup;
  const text = textAt(file) ?? "";
  const hooks =
    "plugin" in form
      ? []
      : hooksFor(
          name,
          about(file, () => hooksIn(text, shapeOf(form, file))),
          form,
        );
  const command = "plugin" in form ? lineInPlugin(text)?.command : hooks[0]?.command;
  if (command === undefined) return false;
  report.command = command;
  report.audit = /\s--audit\b/.test(command);
  const line = { command, blocksOnFailure: !report.audit };
  if (report.audit) report.notes.push("it only audits: it logs, and stops nothing");
  for (const quirk of "entries" in form ? quirksOf(text).filter((each) => form.refuses.includes(each)) : [])
    report.faults.push(`the agent ignores the whole file, because it has ${quirk}`);
  if ("entries" in form) checkEntries(known, hooks, line, form, report);
  else if (text.replaceAll("\r\n", "\n") !== pluginText(line, shippedPlugin(site, form.plugin)))
    report.faults.push(`the plugin is not the one that this rulesc ships; ${AGAIN}`);
  if (name === "codex") checkCodex(hooks, site, report);

  const { machine } = site;
  const switches = setup.switches?.({ machine, folder: setup.folder(machine), files: filesOf(setup, site), command });
  const off = switches?.find((each) => !(each.sparesManaged && scope === "managed") && isSet(each, site));
  if (off) {
    report.switchedOff = `${off.key.join(".")} in ${shortPath(off.file)}`;
    report.faults.push(`it is switched off by ${report.switchedOff}`);
  }

  // A project's file is a stranger's, and to run what it says would be to run their code.
  const manners = [false, true].map((approves) => ({ audits: report.audit, approves }));
  if (scope === "project" && !manners.some((manner) => lineFor(name, setup, scope, manner, site).command === command))
    report.notes.push("its command is not the one that `rulesc install --project` writes, so it was not run");
  else {
    const isByHand = hooks.some(({ isOurs }) => !isOurs);
    const fault = selfTest(command, agent, isByHand ? probesFor(undefined, site.machine) : probes, site.machine);
    report.selfTest = fault === undefined ? "passed" : "failed";
    if (fault !== undefined) report.faults.push(fault);
  }
  return true;
}
