// The rules that a running Codex has loaded, as far as the disk can tell. In doubt there are none, and a prompt is denied.
import { statSync } from "node:fs";
import { compileInputs } from "../compiler/compile.ts";
import { hasErrors } from "../compiler/source-file.ts";
import type { Policy } from "../runtime/types.ts";
import { findLayers } from "./codex-layers.ts";
import { THIS_PLATFORM, thisPlace } from "./machine.ts";

/** Codex starts its hooks in the conversation's folder, and reads its rules once, when the conversation begins. */
export function rulesOfSession(transcript: string | undefined): Policy | undefined {
  const found = findLayers({}, false);
  const options = { platform: THIS_PLATFORM, strict: true, place: thisPlace() };
  const whole = compileInputs(found, options);
  // One broken file makes Codex drop them all.
  if (hasErrors(found.diagnostics) || !whole.ok) return undefined;
  const began = (transcript && statSync(transcript, { throwIfNoEntry: false })?.birthtimeMs) || Infinity;
  const rules = found.rules.filter(({ name }) => statSync(name).mtimeMs <= began);
  const loaded = rules.length === found.rules.length ? whole : compileInputs({ ...found, rules }, options);
  return loaded.ok && rules.length > 0 ? loaded.policy : undefined;
}
