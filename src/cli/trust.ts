import { rmSync } from "node:fs";
import { printable } from "../base/printable.ts";
import { compileLayer } from "../node/layers/compile.ts";
import { projectLayerOf, readLayerFolder } from "../node/layers/folder.ts";
import { isTrusted, layersFor, trustFileOf } from "../node/layers/in-force.ts";
import { shortPath, thisPlaces } from "../node/machine.ts";
import { projectHere } from "../node/project.ts";
import { writeAtomically } from "../node/write-files.ts";
import { adoptRuleSet } from "../runtime/policy.ts";
import { loadPolicy } from "../runtime/table/loader.ts";
import type { RuleSet } from "../runtime/types.ts";
import { requireConsent } from "./consent.ts";
import { Failure } from "./failure.ts";
import { linesOfPolicy } from "./inspect.ts";
import { print } from "./output.ts";

/** All that the table of restrictions leaves out. */
function looseningsIn(rules: RuleSet): RuleSet {
  const allowing = <T extends { decision: string }>(list: T[] = []): T[] =>
    list.filter(({ decision }) => decision === "allow");
  const { platform, hostExecutables, settings: { harmlessEnv = [], programs = [] } = {} } = rules;
  return {
    platform,
    hostExecutables,
    settings: { wrappers: [], harmlessEnv, programs },
    prefixRules: allowing(rules.prefixRules),
    networkRules: allowing(rules.networkRules),
    commandRules: allowing(rules.commandRules),
    pathRules: allowing(rules.pathRules),
    hostRules: allowing(rules.hostRules),
    envRules: allowing(rules.envRules),
  };
}

export async function trust({ yes, revoke }: { yes?: boolean; revoke?: boolean }): Promise<number> {
  const places = thisPlaces();
  const folder = projectLayerOf(projectHere(), places);
  const layer = folder === undefined ? undefined : readLayerFolder("project", folder);
  if (!layer) throw new Failure("this project has no rules in .rulesc/rules, so there is nothing to trust");
  const name = printable(shortPath(layer.folder));
  if (revoke) {
    rmSync(trustFileOf(layer, places.own), { force: true });
    print(`Only the restrictions of ${name} count now.`);
    return 0;
  }
  const { tables, fault } = compileLayer(layer);
  if (!tables) throw new Failure(`${fault}; fix that first`);
  const lines = linesOfPolicy(adoptRuleSet(looseningsIn(loadPolicy(tables.whole).rules())), true);
  print(lines.length > 0 ? [`${name} loosens the policy by:`, ...lines, ""].join("\n") : `${name} loosens nothing.`);
  if (!isTrusted(layer, places.own)) {
    await requireConsent("Trust these rules until one of their files changes?", yes);
    // What was shown, whatever the folder holds by now.
    writeAtomically([[trustFileOf(layer, places.own), layer.content]]);
  }
  print("These rules are trusted until one of their files changes.");
  if ((await layersFor(projectHere(), places)).some(({ heldBack }) => heldBack === "locked"))
    print("Their allow rules still do not count, because the managed layer switches them off.");
  return 0;
}
