// The layers of the working folder, for a command whose POLICY is left out.
import { relative } from "node:path";
import { printable } from "../base/printable.ts";
import { projectLayerOf } from "../node/layers/folder.ts";
import { isEmpty, layersFor, noPolicyIn, noticeFor, policyOfLayers, WHY_HELD_BACK } from "../node/layers/in-force.ts";
import { shortPath, thisPlaces } from "../node/machine.ts";
import { projectHere } from "../node/project.ts";
import type { Policy } from "../runtime/types.ts";
import { usageError } from "./failure.ts";
import { printError } from "./output.ts";

export function projectLayerHere(): string | undefined {
  const folder = projectLayerOf(projectHere(), thisPlaces());
  return folder && (relative(process.cwd(), folder) || ".");
}

export async function policyHere(project = projectHere()): Promise<Policy> {
  const places = thisPlaces();
  const layers = await layersFor(project, places);
  // As before there were layers, to name no policy where there is none is bad usage.
  if (isEmpty(layers)) usageError(`name a policy, since ${noPolicyIn(places)}`);
  const policy = policyOfLayers(layers, places);
  const notice = noticeFor(layers);
  if (notice !== undefined) printError(`warning: ${printable(notice)}`);
  for (const { folder, heldBack } of layers) {
    if (heldBack)
      printError(`note: only the restrictions of ${printable(shortPath(folder))} count, ${WHY_HELD_BACK[heldBack]}`);
  }
  return policy;
}
