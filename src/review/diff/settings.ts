// What changed between two policies besides their rules.
import { programKey } from "../../runtime/table/table.ts";
import type { RuleSet } from "../../runtime/types.ts";

export interface SettingChange {
  /** As it is named in `rulesc.toml` or `requirements.toml`. */
  setting: string;
  change: "added" | "removed";
  value: string;
  /** Whether it can let through what was stopped before. */
  loosens: boolean;
}

const EVERY_VARIABLE = "every variable";

type Loosening = SettingChange["change"] | "either";

/** Declarations of one program add up, except that the last says whether it bundles. Where one has more keys, their order counts. */
function programsOf({ settings }: RuleSet): string[] {
  const programs = settings?.programs ?? [];
  const bundling = new Map(programs.map(({ name, bundles }) => [programKey(name), bundles]));
  const counts = new Map<string, number>();
  const rankAt = (at: number): string => {
    const key = programKey(programs[at]?.name ?? "");
    const rank = (counts.get(key) ?? 0) + 1;
    counts.set(key, rank);
    return rank > 1 ? ` (${rank})` : "";
  };
  return programs.map(({ name, valueOptions, entry }, at) =>
    entry !== undefined
      ? `${name}${rankAt(at)}: ${entry}`
      : `${name}: value_options = [${[...new Set(valueOptions)].sort().join(", ")}], bundles = ${bundling.get(programKey(name))}`,
  );
}

const SETTINGS: [setting: string, loosening: Loosening, valuesOf: (rules: RuleSet) => string[]][] = [
  ["shell.wrappers", "removed", ({ settings }) => settings?.wrappers.map((words) => words.join(" ")) ?? []],
  ["shell.harmless_env", "added", ({ settings }) => settings?.harmlessEnv ?? []],
  ["shell.public_env", "added", ({ settings }) => settings?.publicEnv ?? [EVERY_VARIABLE]],
  ["programs", "either", programsOf],
  ["auto_review.ignore_rules", "removed", ({ ignoreAllowRulesFor }) => ignoreAllowRulesFor ?? []],
  ["platform", "either", ({ platform }) => [platform]],
];

export function diffSettings(before: RuleSet, after: RuleSet): SettingChange[] {
  return SETTINGS.flatMap(([setting, loosening, valuesOf]) => {
    const [old, current] = [new Set(valuesOf(before)), new Set(valuesOf(after))];
    const changes = (change: SettingChange["change"], values: Set<string>, others: Set<string>): SettingChange[] =>
      [...values]
        .filter((value) => !others.has(value) && !others.has(EVERY_VARIABLE))
        .map((value) => ({ setting, change, value, loosens: loosening === change || loosening === "either" }));
    return [...changes("removed", old, current), ...changes("added", current, old)];
  });
}
