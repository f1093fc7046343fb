// What `compile -o NAME` writes, which the name decides, and the names that it refuses.
import { statSync } from "node:fs";
import type { Programs } from "../codex/classify/types.ts";
import type { Input } from "../compiler/source-file.ts";
import { toBytes } from "../emit/to-bytes.ts";
import { toJavaScript, toModule } from "../emit/to-module.ts";
import { targetOf } from "../node/write-files.ts";
import type { Policy } from "../runtime/types.ts";
import { usageError } from "./failure.ts";

const SOURCE_NAME = /\.(?:rulesc?|policy|toml)$/i;
const TEXT_NAME = /\.(?:jsonc?|ya?ml|[jt]sx|d\.[cm]?ts)$/i;
const ADVICE = "name it policy.bin for a table, or policy.ts or policy.js for a module";

/** `undefined` for what is not a file, or cannot be looked at: writing it will say why. */
function identityOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

export function checkOutputName(path: string): void {
  if (SOURCE_NAME.test(path)) usageError(`the output ${path} is named like a source file; ${ADVICE}`);
  if (TEXT_NAME.test(path))
    usageError(`the output ${path} is named like a kind of file that rulesc does not write; ${ADVICE}`);
}

/** A link, of either kind, can give a source any name. */
export function refuseOverwritingSources(outputs: readonly string[], inputs: readonly Input[]): void {
  for (const path of outputs) {
    const identity = identityOf(path);
    if (identity === undefined) continue;
    const source = inputs.find(({ name }) => identityOf(name) === identity)?.name;
    if (source !== undefined || SOURCE_NAME.test(targetOf(path)))
      usageError(`the output ${path} is the source file ${source ?? targetOf(path)}; ${ADVICE}`);
  }
}

export async function contentFor(path: string, compiled: Policy | Programs): Promise<string | Uint8Array> {
  if (/\.[cm]?ts$/i.test(path)) return toModule(compiled);
  if (/\.[cm]?js$/i.test(path)) return toJavaScript(compiled, /\.cjs$/i.test(path) ? "commonjs" : "module");
  return toBytes(compiled);
}
