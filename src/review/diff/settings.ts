// What changed between two policies besides the rules of Codex's language. These are compared as they are written.
import { RULE_LISTS } from "../../runtime/table/flatten.ts";
import { programKey, type RulescList } from "../../runtime/table/table.ts";
import type { Origin, RuleSet } from "../../runtime/types.ts";

export interface SettingChange {
  /** As it is named in `rulesc.toml` or `requirements.toml`, or the builtin of a `.rulesc` file. */
  setting: string;
  change: "added" | "removed";
  value: string;
  /** Whether it can let through what was stopped before. */
  loosens: boolean;
}

export const EVERY_VARIABLE = "every variable";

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

type Setting = [setting: string, loosening: Loosening, valuesOf: (rules: RuleSet) => string[]];

/** What a rule says, without why and where. */
function meaningOf(rule: Origin & { justification?: string; id?: string }): string {
  const { source: _source, lintIgnore: _codes, justification: _why, id: _id, ...fields } = rule;
  return JSON.stringify(fields, Object.keys(fields).sort());
}

function ruleSettings(builtin: string, list: RulescList): Setting[] {
  const valuesOf = (isAllow: boolean) => (rules: RuleSet) =>
    (rules[list] ?? []).filter(({ decision }) => (decision === "allow") === isAllow).map(meaningOf);
  return [
    [builtin, "added", valuesOf(true)],
    [builtin, "removed", valuesOf(false)],
  ];
}

/** The restrictions that are also held against a script without some layer's `[programs]`, each with the entries it keeps. */
function shieldedIn(rules: RuleSet): string[] {
  const { layers = [], settings } = rules;
  return layers.flatMap((from, at) => {
    const to = layers[at + 1];
    const namesIn = (start?: number): string =>
      (settings?.programs ?? [])
        .slice(start, to?.programs)
        .map(({ name }) => name)
        .join(", ");
    const entries = `own [${namesIn(from.programs)}], with those below [${namesIn()}]`;
    return RULE_LISTS.flatMap((list) =>
      (rules[list] ?? [])
        .slice(from[list], to?.[list])
        .flatMap((rule) => (rule.decision === "allow" ? [] : `${meaningOf(rule)} under ${entries}`)),
    );
  });
}

const RULES: Setting[] = [
  ...ruleSettings("command_rule", "commandRules"),
  ...ruleSettings("path_rule", "pathRules"),
  ...ruleSettings("host_rule", "hostRules"),
  ...ruleSettings("env_rule", "envRules"),
];

const SETTINGS: Setting[] = [
  ["layers", "removed", shieldedIn],
  ["shell.wrappers", "removed", ({ settings }) => settings?.wrappers.map((words) => words.join(" ")) ?? []],
  ["shell.harmless_env", "added", ({ settings }) => settings?.harmlessEnv ?? []],
  ["shell.public_env", "added", ({ settings }) => settings?.publicEnv ?? [EVERY_VARIABLE]],
  ["lock_allow_rules", "removed", ({ settings }) => (settings?.locksAllowRules ? ["true"] : [])],
  ["programs", "either", programsOf],
  ["auto_review.ignore_rules", "removed", ({ ignoreAllowRulesFor }) => ignoreAllowRulesFor ?? []],
  ["platform", "either", ({ platform }) => [platform]],
];

/** `withRules`: the command, path, host and env rules count as settings too. */
export function diffSettings(before: RuleSet, after: RuleSet, withRules: boolean): SettingChange[] {
  return (withRules ? [...RULES, ...SETTINGS] : SETTINGS).flatMap(([setting, loosening, valuesOf]) => {
    const [old, current] = [new Set(valuesOf(before)), new Set(valuesOf(after))];
    const changes = (change: SettingChange["change"], values: Set<string>, others: Set<string>): SettingChange[] =>
      [...values]
        .filter((value) => !others.has(value) && !others.has(EVERY_VARIABLE))
        .map((value) => ({ setting, change, value, loosens: loosening === change || loosening === "either" }));
    return [...changes("removed", old, current), ...changes("added", current, old)];
  });
}
