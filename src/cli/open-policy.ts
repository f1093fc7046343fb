// Opens what the commands call POLICY. The compiler is loaded only if there is something to compile.

import { causeOf, errorCode, readBytes } from "../node/files.ts";
import { isTable, MAX_TABLE_BYTES } from "../runtime/table/container.ts";
import { loadPolicy } from "../runtime/table/loader.ts";
import type { Policy } from "../runtime/types.ts";
import { LoadFailure, type OpenOptions, type SourcePath } from "./opening.ts";
import { printError } from "./output.ts";

/** A table, loaded by `load`, or else the source that is there. */
export function openTable<T>(path: string, load: (bytes: Uint8Array) => T): { table: T } | SourcePath {
  try {
    const bytes = readBytes(path, MAX_TABLE_BYTES);
    // A table cut down to nothing must not pass for an empty rule file.
    const isSource =
      !isTable(bytes) &&
      (/\.(?:rulesc?|policy)$/.test(path) || (!path.endsWith(".bin") && bytes.length > 0 && bytes[0] !== 0x89));
    return isSource ? { path, bytes } : { table: load(bytes) };
  } catch (error) {
    if (errorCode(error) === "EISDIR") return { path, bytes: undefined };
    throw new LoadFailure("read", path, `cannot load ${path}: ${causeOf(error)}`);
  }
}

/** For a command that stands in for Codex. */
export function codexPartOf(policy: Policy): Policy {
  const part = policy.codexPart();
  if (part !== policy)
    printError(
      "note: this answers as Codex would, without the policy's command, path, host and env rules; see `rulesc explain`",
    );
  return part;
}

/** Several paths are layers, lowest first. */
export async function openPolicy(paths: readonly string[], options: OpenOptions = {}): Promise<Policy> {
  const layers: Policy[] = [];
  const sources: SourcePath[] = [];
  const compileSources = async (): Promise<void> => {
    if (sources.length > 0)
      layers.push((await import("./compile-sources.ts")).compilePolicy(sources.splice(0), options).policy);
  };
  for (const path of paths) {
    const opened = openTable(path, loadPolicy);
    if ("table" in opened) {
      await compileSources();
      layers.push(opened.table);
    } else sources.push(opened);
  }
  await compileSources();
  return layers.reduce((base, top) => base.overlay(top));
}

/** The policy that is named, or else the one in force in the project of this folder. */
export async function openPolicyOr(path: string | undefined, project?: string): Promise<Policy> {
  return path === undefined ? (await import("./policy-here.ts")).policyHere(project) : openPolicy([path]);
}
