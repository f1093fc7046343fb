// Between tables and one rule set of plain data.
//
// A rule set forgets which table a rule came from. That matters only where one layer has `[programs]`, which must not hide
// the restrictions of another. Then `layers` says where each layer starts.
import { bitOf } from "../decisions.ts";
import type { View } from "../match/matcher.ts";
import type { Decision, Layer, RuleSet } from "../types.ts";
import {
  type Records,
  RULESC_LISTS,
  type RulescRules,
  rulesIn,
  type Table,
  type TableContents,
  type TableHeader,
} from "./table.ts";

type Rule = { decision: Decision };

export const RULE_LISTS = ["prefixRules", ...RULESC_LISTS] as const;
export type RuleList = (typeof RULE_LISTS)[number];

export const recordsOf = (table: TableContents, list: RuleList): Records<Rule> | undefined =>
  list === "prefixRules" ? table : table.rulesc?.[list];

/** The tables' own records, which must not be changed or handed to a user. */
export function flatten(views: readonly View<Table>[], header: TableHeader): RuleSet {
  const lists: { [L in RuleList]?: Rule[] } = { prefixRules: [] };
  const layers: Layer[] = [];
  let programs = 0;
  for (const { table, mask } of views) {
    const isKept = (rule: Rule): number => bitOf(rule.decision) & mask;
    for (const start of table.layers ?? [{}]) {
      const layer: Layer = { programs: programs + (start.programs ?? 0) };
      for (const list of RULE_LISTS) {
        const before = start[list] ? rulesIn(recordsOf(table, list)).slice(0, start[list]) : [];
        layer[list] = (lists[list]?.length ?? 0) + before.filter(isKept).length;
      }
      layers.push(layer);
    }
    for (const list of RULE_LISTS)
      for (const rule of rulesIn(recordsOf(table, list))) if (isKept(rule)) (lists[list] ??= []).push(rule);
    programs += table.header.settings?.programs.length ?? 0;
  }
  const networkRules = views.flatMap(({ table }) => table.networkRules());
  return { ...header, ...lists, networkRules, ...(programs > 0 && layers.length > 1 && { layers }) } as RuleSet;
}

export function contentsOf(rules: RuleSet): TableContents {
  const { prefixRules, networkRules, commandRules, pathRules, hostRules, envRules, layers, ...header } = rules;
  let mask = 0;
  function held<T extends Rule>(list: T[] = []): Records<T> {
    for (const rule of list) mask |= bitOf(rule.decision);
    return { ruleCount: list.length, rule: (id) => list[id]! };
  }
  const rulesc: RulescRules = {
    commandRules: held(commandRules),
    pathRules: held(pathRules),
    hostRules: held(hostRules),
    envRules: held(envRules),
    mask,
  };
  return { header, layers, rulesc: mask ? rulesc : undefined, ...held(prefixRules), networkRules: () => networkRules };
}
