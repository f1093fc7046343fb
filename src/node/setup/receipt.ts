// `installed.json`: what `install` found in each file that it edited, so that `uninstall` can give back the same bytes, and
// `doctor` can tell a hook that has vanished from one that was never there. It holds no setting of the user's.
import { join } from "node:path";
import type { Found } from "../../agents/settings-text.ts";
import type { Scope } from "../../agents/setup.ts";
import { type Edit, putting, textAt } from "./edits.ts";

export interface Edited {
  agent: string;
  scope: Scope;
  /** There was no such file, nor these folders above it. */
  isNew: boolean;
  folders: string[];
  found: Found;
}

/** By the file's path. */
export type Receipt = Map<string, Edited>;

const pathIn = (base: string): string => join(base, "installed.json");

/** Without it, `uninstall` still takes our entries out, and may leave an empty file. */
export function readReceipt(base: string): Receipt {
  try {
    const files: Record<string, Edited> = JSON.parse(textAt(pathIn(base)) ?? "").files;
    return new Map(Object.entries(files).filter(([, { found, folders }]) => found && Array.isArray(folders)));
  } catch {
    return new Map();
  }
}

export function savingReceipt(base: string, receipt: Receipt): Edit[] {
  const text = `${JSON.stringify({ files: Object.fromEntries(receipt) }, null, 2)}\n`;
  return putting(pathIn(base), receipt.size > 0 ? text : undefined, {
    summary: "the list of the files that were edited",
  });
}
