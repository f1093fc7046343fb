// The policy in force: the managed layer, the user's and the project's, of which none weakens another.
import { existsSync, readFileSync } from "node:fs";
import { sep } from "node:path";
import { RulescError } from "../../base/errors.ts";
import { adoptRuleSet, partsOf, ruleSetOf } from "../../runtime/policy.ts";
import { loadPolicy } from "../../runtime/table/loader.ts";
import type { Policy } from "../../runtime/types.ts";
import { causeOf } from "../files.ts";
import { type Places, shortPath } from "../machine.ts";
import { type CompiledLayer, compiledLayer, freshIn, type Part } from "./cache.ts";
import {
  fileNameOf,
  hasRules,
  type LayerFolder,
  projectLayerOf,
  readLayerFolder,
  rulesIn,
  TABLE_FILE,
} from "./folder.ts";

export interface Layer extends LayerFolder, CompiledLayer {
  /** Why only its restrictions count, if that is so. */
  heldBack: "untrusted" | "locked" | undefined;
}

export const WHY_HELD_BACK = {
  untrusted: "until you run `rulesc trust`",
  locked: "because the managed layer switches off its allow rules",
};

/** It holds the content that the user has trusted. */
export const trustFileOf = (layer: LayerFolder, own: string): string => `${own}${sep}trust${sep}${fileNameOf(layer)}`;

export function isTrusted(layer: LayerFolder, own: string): boolean {
  const path = trustFileOf(layer, own);
  return existsSync(path) && readFileSync(path).equals(layer.content);
}

const isTableAlone = ({ files, fault }: LayerFolder): boolean =>
  fault === undefined && files.length === 1 && files[0]?.name === TABLE_FILE;

function tableOf({ folder, files }: LayerFolder): CompiledLayer {
  try {
    return { policy: loadPolicy(files[0]?.bytes as Buffer), fault: undefined, warnings: [] };
  } catch (error) {
    return { policy: undefined, fault: `${shortPath(folder + sep + TABLE_FILE)}: ${causeOf(error)}`, warnings: [] };
  }
}

async function open(layer: LayerFolder, part: Part, { own, managed }: Places, afresh: boolean): Promise<CompiledLayer> {
  if (layer.kind !== "project" && part === "whole" && isTableAlone(layer)) return tableOf(layer);
  // An administrator's rules should owe nothing to a cache that the user can write.
  const sealed = layer.kind === "managed" ? freshIn(managed, layer) : undefined;
  const compiled = sealed ?? (await compiledLayer(layer, part, own, afresh));
  if (sealed || layer.kind !== "managed") return compiled;
  const warning = "it is compiled into a cache that the user can write, until `rulesc install --managed` is run again";
  return { ...compiled, warnings: [...compiled.warnings, warning] };
}

/** The highest first. */
export async function layersFor(project: string | undefined, places: Places, afresh = false): Promise<Layer[]> {
  const { own, managed } = places;
  const projectLayer = project === undefined ? undefined : projectLayerOf(project, places);
  const folders = [
    readLayerFolder("managed", rulesIn(managed)),
    readLayerFolder("user", rulesIn(own)),
    projectLayer === undefined ? undefined : readLayerFolder("project", projectLayer),
  ];
  const layers: Layer[] = [];
  let isLocked = false;
  for (const folder of folders) {
    if (!folder) continue;
    let heldBack: Layer["heldBack"];
    if (isLocked) heldBack = "locked";
    else if (folder.kind === "project" && !isTrusted(folder, own)) heldBack = "untrusted";
    let compiled = await open(folder, heldBack ? "restrictions" : "whole", places, afresh);
    // The last good table is of some other content than the one that was trusted.
    if (folder.kind === "project" && !heldBack && compiled.fault !== undefined)
      [heldBack, compiled] = ["untrusted", await open(folder, "restrictions", places, false)];
    const { policy, fault, warnings } = compiled;
    layers.push({ ...folder, policy, fault, warnings, heldBack });
    if (folder.kind === "managed" && policy) isLocked = partsOf(policy).header.settings?.locksAllowRules ?? false;
  }
  return layers;
}

/** As in Codex, a later `network_rule` undoes an earlier one. Here a layer's restriction is never undone by another. */
function keepingHostRestrictions(whole: Policy, policies: readonly Policy[]): Policy {
  const settled = policies.map((policy) => new Map(partsOf(policy).views.flatMap(({ table }) => table.hosts())));
  const isUndone = (host: string, own: (typeof settled)[number]): boolean =>
    own.get(host) === "allow" && settled.some((other) => (other.get(host) ?? "allow") !== "allow");
  if (!settled.some((own) => [...own.keys()].some((host) => isUndone(host, own)))) return whole;
  const networkRules = policies.flatMap((policy, at) =>
    ruleSetOf(partsOf(policy)).networkRules.filter(({ host }) => !isUndone(host, settled[at] ?? new Map())),
  );
  return adoptRuleSet({ ...ruleSetOf(partsOf(whole)), networkRules });
}

export const isEmpty = (layers: readonly Layer[]): boolean =>
  layers.every((layer) => !hasRules(layer) && layer.fault === undefined);

export const noPolicyIn = ({ own }: Places): string =>
  `there is no policy in ${shortPath(rulesIn(own))}; \`rulesc install\` writes one`;

/** Throws `no-policy`, with the way to mend it. */
export function policyOfLayers(layers: readonly Layer[], places: Places): Policy {
  if (isEmpty(layers)) throw new RulescError("no-policy", noPolicyIn(places));
  // The highest comes last, where its `host_executable` replaces that of another.
  const policies = layers.toReversed().map(({ policy, fault }) => {
    if (policy) return policy;
    throw new RulescError("no-policy", `${fault}; fix or remove it, and check with \`rulesc doctor\``);
  });
  const whole = policies.reduce((base, top) => base.overlay(top));
  return policies.length > 1 ? keepingHostRestrictions(whole, policies) : whole;
}

/** What the user must be told, though the call is judged. */
export function noticeFor(layers: readonly Layer[]): string | undefined {
  const fault = layers.find((layer) => layer.fault !== undefined)?.fault;
  return fault && `${fault}. The last rules that compiled stay in force; see \`rulesc doctor\``;
}
