// How a file's name tells its kind. The hook needs this without the compiler.
export const SETTINGS_FILE = "rulesc.toml";

export type PolicySourceKind = "rules" | "settings" | "requirements";
/** A program policy makes a table of its own. */
export type SourceKind = PolicySourceKind | "programs";

export const isRulescName = (name: string): boolean => /\.rulesc$/i.test(name);

/** Codex's names count in its case only; the others in any, as macOS and Windows would find them. */
export function kindOfName(name: string): SourceKind | undefined {
  if (name.endsWith(".rules") || isRulescName(name)) return "rules";
  if (/\.policy$/i.test(name)) return "programs";
  return name.toLowerCase() === SETTINGS_FILE ? "settings" : undefined;
}

export function isRuleFileName(name: string): boolean {
  return kindOfName(name) === "rules" && name !== ".rules" && name !== ".rulesc";
}
