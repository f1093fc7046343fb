import type { Programs } from "../codex/classify/types.ts";
import { compilePrograms } from "../compiler/compile-programs.ts";
import { decodeSource, type FoundSources, noSources } from "../node/sources.ts";
import { refuseMixing, settle } from "./compile-sources.ts";

export function compileFoundPrograms(found: FoundSources, strict?: boolean): Programs {
  return settle(found, compilePrograms(found.programs, { strict })).programs;
}

export function compileProgramFile(path: string, bytes: Buffer): Programs {
  const found = noSources();
  (/\.rulesc?$/.test(path) ? found.rules : found.programs).push(...decodeSource(path, bytes, found.diagnostics));
  refuseMixing(found, found.rules, "this is a rule file, where a program policy is expected");
  return compileFoundPrograms(found);
}
