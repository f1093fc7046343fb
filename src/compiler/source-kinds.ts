// The kinds of source that make a policy, in the order in which they are read, and how a file's name tells its kind.
import { readRequirements } from "./requirements.ts";
import { type Compilation, runRulesFile } from "./rules-file.ts";
import { isRulescName, runRulescFile } from "./rulesc-file.ts";
import { readSettings } from "./settings.ts";
import type { SourceFile } from "./source-file.ts";

export const SETTINGS_FILE = "rulesc.toml";

export const POLICY_SOURCES = [
  {
    kind: "rules",
    read: (file, compilation) => (isRulescName(file.name) ? runRulescFile : runRulesFile)(file, compilation),
  },
  { kind: "settings", read: (file, { rules }) => readSettings(file, rules) },
  { kind: "requirements", read: readRequirements },
] as const satisfies { kind: string; read(file: SourceFile, compilation: Compilation): void }[];

export type PolicySourceKind = (typeof POLICY_SOURCES)[number]["kind"];
/** A program policy makes a table of its own. */
export type SourceKind = PolicySourceKind | "programs";

/** Codex's names count in its case only; the others in any, as macOS and Windows would find them. */
export function kindOfName(name: string): SourceKind | undefined {
  if (name.endsWith(".rules") || isRulescName(name)) return "rules";
  if (/\.policy$/i.test(name)) return "programs";
  return name.toLowerCase() === SETTINGS_FILE ? "settings" : undefined;
}
