// What changed between two policies besides their rules.
import type { RuleSet } from "../runtime/types.ts";

export interface SettingChange {
  /** As it is named in `rulesc.toml` or `requirements.toml`. */
  setting: string;
  change: "added" | "removed";
  value: string;
  /** Whether it can let through what was stopped before. */
  loosens: boolean;
}

type Loosening = SettingChange["change"] | "either";

const SETTINGS: [setting: string, loosening: Loosening, valuesOf: (rules: RuleSet) => string[]][] = [
  ["shell.wrappers", "removed", ({ settings }) => settings?.wrappers.map((words) => words.join(" ")) ?? []],
  ["shell.harmless_env", "added", ({ settings }) => settings?.harmlessEnv ?? []],
  [
    "programs",
    "either",
    ({ settings }) =>
      settings?.programs.map(
        ({ name, valueOptions, bundles }) =>
          `${name}: value_options = [${[...new Set(valueOptions)].sort().join(", ")}], bundles = ${bundles}`,
      ) ?? [],
  ],
  ["auto_review.ignore_rules", "removed", ({ ignoreAllowRulesFor }) => ignoreAllowRulesFor ?? []],
  ["platform", "either", ({ platform }) => [platform]],
];

export function diffSettings(before: RuleSet, after: RuleSet): SettingChange[] {
  return SETTINGS.flatMap(([setting, loosening, valuesOf]) => {
    const [old, current] = [new Set(valuesOf(before)), new Set(valuesOf(after))];
    const changes = (change: SettingChange["change"], values: Set<string>, others: Set<string>): SettingChange[] =>
      [...values]
        .filter((value) => !others.has(value))
        .map((value) => ({ setting, change, value, loosens: loosening === change || loosening === "either" }));
    return [...changes("removed", old, current), ...changes("added", current, old)];
  });
}
