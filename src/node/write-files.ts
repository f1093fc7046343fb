import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RulescError } from "../runtime/errors.ts";
import { causeOf } from "./files.ts";

export type Output = [path: string, content: Uint8Array | string];

/** Writes every file beside its target first and then renames, so a reader sees the old file or the new, whole. */
export function writeAtomically(outputs: readonly Output[]): void {
  const staged: { path: string; temporary: string; target: string }[] = [];
  let current = "";
  try {
    for (const [path, content] of outputs) {
      current = path;
      const old = existsSync(path) ? statSync(path) : undefined;
      // A device such as /dev/null must not be replaced; a folder fails here, before anything is renamed.
      if (old && !old.isFile()) writeFileSync(path, content);
      else {
        const target = old ? realpathSync(path) : path;
        mkdirSync(dirname(target), { recursive: true });
        const temporary = join(dirname(target), `.rulesc-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
        staged.push({ path, temporary, target });
        writeFileSync(temporary, content, { flag: "wx", flush: true, mode: old?.mode });
        if (old) chmodSync(temporary, old.mode);
      }
    }
    for (const { path, temporary, target } of staged) {
      current = path;
      renameSync(temporary, target);
    }
  } catch (error) {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
    throw new RulescError("write-failed", `cannot write ${current}: ${causeOf(error)}`);
  }
}
