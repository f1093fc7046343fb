// What `doctor` finds out. A fault is something that is set up and does not work; all else is a note.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { lineInPlugin, pluginText } from "../../agents/hook-line.ts";
import { type Hook, hooksIn, isSameJson, quirksOf, shapeOf } from "../../agents/settings-text.ts";
import { type HookLine, SCOPES, type Scope, type SettingsForm, type Switch } from "../../agents/setup.ts";
import type { Known } from "../../agents/setups.ts";
import type { Policy } from "../../runtime/types.ts";
import { causeOf } from "../files.ts";
import { logOf } from "../hook-log.ts";
import { readLayerFolder } from "../layers/folder.ts";
import { type Layer, layersFor, policyOfLayers } from "../layers/in-force.ts";
import { shortPath } from "../machine.ts";
import { rulesBeside, trustStateOf, trustsOf } from "./codex.ts";
import { about, textAt } from "./edits.ts";
import { shippedPlugin } from "./plans.ts";
import { folderOf, promptsOf } from "./policy.ts";
import { installingProgram } from "./program.ts";
import { readReceipt } from "./receipt.ts";
import { type Probe, probesFor, selfTest } from "./self-test.ts";
import { baseOf, filesOf, isFound, lineFor, type Site } from "./site.ts";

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

export interface AgentReport {
  name: string;
  title: string;
  found: boolean;
  configured: boolean;
  hooks: HookReport[];
  /** When a hook with no POLICY last logged a call. */
  lastSeen: string | null;
  gaps: readonly string[];
}

export interface LayerReport {
  layer: Layer["kind"];
  folder: string;
  sources: string[];
  /** Of the sources' names and bytes, wherever they lie. */
  hash: string;
  /** `null` for a layer that needs no trust. */
  trusted: boolean | null;
  counts: "whole" | "restrictions" | "nothing";
  faults: string[];
  notes: string[];
}

export interface Checkup {
  ok: boolean;
  layers: LayerReport[];
  agents: AgentReport[];
  notes: string[];
}

const AGAIN = "run `rulesc install` again";
const TRUST_FAULTS = {
  untrusted:
    "Codex skips the hook until you trust it: in Codex with /hooks, or with `rulesc install codex --trust-hook`",
  changed:
    "Codex skips the hook, which has changed since you trusted it: trust it in /hooks, or with `rulesc install codex --trust-hook`",
  disabled: "the hook is disabled in Codex; enable it there with /hooks",
};

function reportOfLayer({ kind, folder, files, policy, fault, warnings, heldBack }: Layer): LayerReport {
  const hash = createHash("sha256");
  for (const { name, bytes } of files) hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  const effect = policy ? "the last rules that compiled stay in force" : "every call is denied";
  const limits = {
    untrusted: "only its restrictions count, until `rulesc trust`",
    locked: "only its restrictions count, as the managed layer says",
  };
  return {
    layer: kind,
    folder,
    sources: files.map(({ name }) => name),
    hash: `sha256:${hash.digest("hex")}`,
    trusted: kind === "project" && heldBack !== "locked" ? heldBack === undefined : null,
    counts: !policy ? "nothing" : heldBack ? "restrictions" : "whole",
    faults: fault === undefined ? [] : [`${fault}; ${effect}`],
    notes: [...(heldBack ? [limits[heldBack]] : []), ...warnings],
  };
}

const isSet = ({ file, key, value }: Switch, { machine }: Site): boolean =>
  [key.reduce((inner, name) => Object(inner)[name], machine.settingsIn(file))].flat().includes(value);

function checkEntries(text: string, hooks: Hook[], line: HookLine, form: SettingsForm, report: HookReport): void {
  for (const quirk of quirksOf(text))
    if (form.refuses.includes(quirk))
      report.faults.push(`the agent passes over the whole file, because it has ${quirk}`);
  if (!hooks.every(({ isOurs }) => isOurs))
    report.notes.push("it was set up by hand, so its entry is not checked; `rulesc install` covers more tools");
  else {
    for (const [event, item] of Object.entries(form.entries(line))) {
      const found = hooks.find((hook) => hook.event === event)?.item;
      if (!found || found.matcher !== Object(item).matcher)
        report.faults.push(`its ${event} entry does not cover every tool; ${AGAIN}`);
      else if (!isSameJson(found, item)) report.notes.push(`its ${event} entry has been edited`);
    }
  }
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
      report.notes.push(`the rules by which Codex asks are out of date, so a new prompt is denied; ${AGAIN}`);
  } catch {
    // The layer's own report has the fault.
  }
}

/** Fills the report in. `false` if the file has no hook of rulesc. */
function checkHook(known: Known, site: Site, probes: Probe[], report: HookReport): boolean {
  const { name, agent, setup } = known;
  const { scope, file } = report;
  const { form } = setup;
  const text = textAt(file) ?? "";
  const all = "plugin" in form ? [] : about(file, () => hooksIn(text, shapeOf(form, file)));
  const ours = all.filter(({ isOurs }) => isOurs);
  const hooks =
    ours.length > 0 ? ours : all.filter(({ command }) => new RegExp(`rulesc.*\\shook\\s+${name}\\b`).test(command));
  const command = "plugin" in form ? lineInPlugin(text)?.command : hooks[0]?.command;
  if (command === undefined) return false;
  report.command = command;
  report.audit = /\s--audit\b/.test(command);
  const line = { command, blocksOnFailure: !report.audit };
  if (report.audit) report.notes.push("it only audits: it logs, and stops nothing");
  if ("entries" in form) checkEntries(text, hooks, line, form, report);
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
    const isByHand = "entries" in form && ours.length === 0;
    const fault = selfTest(command, agent, isByHand ? probesFor(undefined, site.machine) : probes, site.machine);
    report.selfTest = fault === undefined ? "passed" : "failed";
    if (fault !== undefined) report.faults.push(fault);
  }
  return true;
}

function reportOfAgent(known: Known, site: Site, probes: Probe[]): AgentReport {
  const { name, title, setup } = known;
  const files = filesOf(setup, site);
  const hooks = SCOPES.flatMap((scope) => {
    const file = files[scope];
    if (file === undefined) return [];
    const report: HookReport = {
      scope,
      file,
      command: null,
      audit: false,
      trusted: null,
      switchedOff: null,
      selfTest: "not run",
      faults: [],
      notes: [],
    };
    // A user's hook that now lies in a file which the agent does not read is gone too.
    const wasInstalled = [...readReceipt(baseOf(site, scope))].some(
      ([path, edited]) => path === file || (scope === "user" && edited.scope === scope && edited.agent === name),
    );
    try {
      if (checkHook(known, site, probes, report)) return report;
      report.faults.push(`the hook that was installed here is gone; ${AGAIN}, or \`rulesc uninstall ${name}\``);
    } catch (error) {
      report.faults.push(causeOf(error));
    }
    return wasInstalled || report.command !== null ? report : [];
  });
  const log = logOf(name, site.places.own);
  const [seen] = [log, logOf(`${name}.1`, site.places.own)].flatMap(
    (path) => statSync(path, { throwIfNoEntry: false }) ?? [],
  );
  const configured = hooks.some(({ command }) => command !== null);
  return {
    name,
    title,
    found: isFound(setup, site),
    configured,
    hooks,
    lastSeen: seen?.mtime.toISOString() ?? null,
    gaps: setup.gaps,
  };
}

export async function checkUp(agents: readonly Known[], site: Site): Promise<Checkup> {
  const layers = await layersFor(site.machine.project, site.places, true);
  const notes: string[] = [];
  let policy: Policy | undefined;
  try {
    policy = policyOfLayers(layers, site.places);
  } catch (error) {
    if (layers.every(({ fault }) => fault === undefined)) notes.push(causeOf(error));
  }
  const probes = probesFor(policy, site.machine);
  const reports = {
    layers: layers.map(reportOfLayer),
    agents: agents.map((agent) => reportOfAgent(agent, site, probes)),
  };
  const hooks = reports.agents.flatMap((agent) => agent.hooks);
  const isInstalled = readReceipt(site.places.own).size > 0;
  if (
    isInstalled &&
    installingProgram(site, "user").edits.some(({ path, before, after }) => before && after && path.endsWith(".cjs"))
  )
    notes.push("the hooks run another version of rulesc than this one; `rulesc install` makes them run this");
  return { ok: [...reports.layers, ...hooks].every(({ faults }) => faults.length === 0), ...reports, notes };
}
