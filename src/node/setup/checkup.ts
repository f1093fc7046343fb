// What `doctor` finds out. A fault is something that is set up and does not work; all else is a note.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { SCOPES } from "../../agents/setup.ts";
import type { Known } from "../../agents/setups.ts";
import { partsOf, ruleSetOf } from "../../runtime/policy.ts";
import { RULE_LISTS } from "../../runtime/table/flatten.ts";
import type { Policy } from "../../runtime/types.ts";
import { causeOf } from "../files.ts";
import { logOf } from "../hook-log.ts";
import { type Layer, layersFor, policyOfLayers, WHY_HELD_BACK } from "../layers/in-force.ts";
import { AGAIN, checkHook, type HookReport } from "./hook-check.ts";
import { runsAnotherCopy } from "./program.ts";
import { readReceipt } from "./receipt.ts";
import { type Probe, probesFor } from "./self-test.ts";
import { baseOf, filesOf, isFound, type Site } from "./site.ts";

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

function reportOfLayer({ kind, folder, files, policy, fault, warnings, heldBack }: Layer): LayerReport {
  const hash = createHash("sha256");
  for (const { name, bytes } of files) hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  const effect = policy ? "the last rules that compiled stay in force" : "every call is denied";
  return {
    layer: kind,
    folder,
    sources: files.map(({ name }) => name),
    hash: `sha256:${hash.digest("hex")}`,
    trusted: kind === "project" && heldBack !== "locked" ? heldBack === undefined : null,
    counts: !policy ? "nothing" : heldBack ? "restrictions" : "whole",
    faults: fault === undefined ? [] : [`${fault}; ${effect}`],
    notes: [...(heldBack ? [`only its restrictions count, ${WHY_HELD_BACK[heldBack]}`] : []), ...warnings],
  };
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

function restrictsNothing(policy: Policy): boolean {
  const rules = ruleSetOf(partsOf(policy));
  return [...RULE_LISTS, "networkRules" as const].every((list) =>
    (rules[list] ?? []).every(({ decision }) => decision === "allow"),
  );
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
  if (policy && restrictsNothing(policy)) notes.push('the policy restricts nothing; use("recommended") is a start');
  const probes = probesFor(policy, site.machine);
  const reports = {
    layers: layers.map(reportOfLayer),
    agents: agents.map((agent) => reportOfAgent(agent, site, probes)),
  };
  const hooks = reports.agents.flatMap((agent) => agent.hooks);
  if (readReceipt(site.places.own).size > 0 && runsAnotherCopy(site))
    notes.push("the hooks run another version of rulesc than this one; `rulesc install` makes them run this one");
  return { ok: [...reports.layers, ...hooks].every(({ faults }) => faults.length === 0), ...reports, notes };
}
