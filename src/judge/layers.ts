// No layer weakens another's restriction, though an entry in `[programs]` can change how any command is read.
//
// So where layers differ in their entries, a script is read again in each way that a restriction has a claim to: as its own
// layer alone reads it, and as each stack of layers up to some point does. If only the second of three layers has entries,
// the first and the third are also held against the script as the built-in catalog reads it. The strictest finding counts.
import type { PolicyParts } from "../runtime/policy.ts";
import { RULE_LISTS, type RuleList, recordsOf } from "../runtime/table/flatten.ts";
import type { Table } from "../runtime/table/table.ts";
import type { Layer, Settings } from "../runtime/types.ts";

/** Some of a policy's rules, and the entries under which they are read. */
export interface Scope {
  readonly programs: Settings["programs"];
  has(table: Table, list: RuleList, id: number): boolean;
}

interface Part {
  readonly table: Table;
  readonly from: Layer;
  readonly to: Layer;
  readonly programs: Settings["programs"];
}

const NO_PROGRAMS: Settings["programs"] = [];

export const wholeOf = ({ header }: PolicyParts): Scope => ({
  programs: header.settings?.programs ?? NO_PROGRAMS,
  has: () => true,
});

function partsIn(table: Table): Part[] {
  const starts = table.layers ?? [{}];
  return starts.map((from, at) => {
    const next = starts[at + 1];
    const to: Layer = next ? { programs: 0, ...Object.fromEntries(RULE_LISTS.map((list) => [list, 0])), ...next } : {};
    return { table, from, to, programs: table.header.settings?.programs.slice(from.programs, to.programs) ?? [] };
  });
}

const hasRules = ({ table, from, to }: Part): boolean =>
  RULE_LISTS.some((list) => (from[list] ?? 0) < (to[list] ?? recordsOf(table, list)?.ruleCount ?? 0)) ||
  table.networkRules().length > 0;

function scopeOf(parts: readonly Part[]): Scope {
  const programs = parts.flatMap((part) => part.programs);
  return {
    programs: programs.length > 0 ? programs : NO_PROGRAMS,
    has: (table, list, id) =>
      parts.some((part) => part.table === table && id >= (part.from[list] ?? 0) && id < (part.to[list] ?? Infinity)),
  };
}

/** None, if all layers read a script as the whole policy does. */
export function scopesApart({ views, header }: PolicyParts): Scope[] {
  if (!header.settings?.programs.length) return [];
  const parts = views.flatMap(({ table }) => partsIn(table));
  const declaring = parts.filter(({ programs }) => programs.length > 0);
  const groups = [
    parts.filter(({ programs }) => programs.length === 0),
    ...(declaring.length > 1 ? declaring.map((part) => [part]) : []),
    ...declaring.slice(1).map((part) => parts.slice(0, parts.indexOf(part))),
  ];
  return groups.filter((group) => group.some(hasRules)).map(scopeOf);
}
