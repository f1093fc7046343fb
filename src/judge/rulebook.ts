// The rules of a policy that are no prefix rules, with their patterns read as they are first needed.
import { remembered } from "../base/remembered.ts";
import { canonicalHost } from "../pattern/names.ts";
import { idsFor, indexByProgram } from "../pattern/program-index.ts";
import {
  checkPatterns,
  type ParsedCommandRule,
  type ParsedEnvRule,
  type ParsedHostRule,
  ParsedPathRule,
  parseCommandRule,
  parseEnvRule,
  parseHostRule,
} from "../pattern/rules.ts";
import { bitOf, RESTRICTIONS } from "../runtime/decisions.ts";
import { resolveHosts } from "../runtime/match/hosts.ts";
import type { View } from "../runtime/match/matcher.ts";
import type { Records, RuleIn, RulescList, RulescRules, Table } from "../runtime/table/table.ts";
import { type Search, searchOf } from "../runtime/table/trie.ts";
import type { Decision, NetworkRule, RulescRule } from "../runtime/types.ts";
import type { Scope } from "./layers.ts";

export interface Sides<T> {
  readonly allowing: readonly T[];
  /** The strictest come first. */
  readonly restricting: readonly T[];
}

const MAX_REMEMBERED = 10_000;
const NO_RULES: Sides<never> = { allowing: [], restricting: [] };

const checked = new WeakSet<RulescRules>();
const searchIn = remembered(
  (rules: RulescRules): Search => searchOf(rules.byProgram ?? indexByProgram(rules.commandRules)),
);
const parsedOnce = remembered(parseCommandRule);

function sidesOf<T extends { rule: RulescRule }>(all: readonly T[]): Sides<T> {
  if (all.length === 0) return NO_RULES;
  const restricting = all.filter(({ rule }) => rule.decision !== "allow");
  return {
    allowing: all.filter(({ rule }) => rule.decision === "allow"),
    restricting: restricting.sort((left, right) => bitOf(right.rule.decision) - bitOf(left.rule.decision)),
  };
}

export class Rulebook {
  /** Whether there is a command, path, host or env rule that allows, and one that restricts. */
  readonly allows: boolean;
  readonly restricts: boolean;
  private readonly views: readonly View<Table>[];
  private readonly scope: Scope;
  private readonly byProgram = new Map<string, Sides<ParsedCommandRule>>();
  private allPaths: Sides<ParsedPathRule> | undefined;
  private allHosts: Sides<ParsedHostRule> | undefined;
  private allVariables: Sides<ParsedEnvRule> | undefined;
  private allCommands: Sides<ParsedCommandRule> | undefined;
  private settled: Map<string, [host: string, decision: Decision]> | undefined;
  private networkRules: NetworkRule[] | undefined;
  private hasNetworkRestriction: boolean | undefined;

  constructor(views: readonly View<Table>[], scope: Scope) {
    this.views = views;
    this.scope = scope;
    const decisions = views.reduce((all, { table, mask }) => all | ((table.rulesc?.mask ?? 0) & mask), 0);
    this.allows = (decisions & bitOf("allow")) !== 0;
    this.restricts = (decisions & RESTRICTIONS) !== 0;
    // Only a table has an index, and its patterns were checked when it was written.
    for (const { rulesc } of views.map(({ table }) => table)) {
      if (!rulesc || rulesc.byProgram || checked.has(rulesc)) continue;
      checkPatterns(rulesc);
      checked.add(rulesc);
    }
  }

  private sidesIn<L extends RulescList, T extends { rule: RulescRule }>(
    list: L,
    parse: (rule: RuleIn<L>, id: number, among: RulescRules) => T,
    idsIn?: (rules: RulescRules) => number[],
  ): Sides<T> {
    const all: T[] = [];
    for (const { table, mask } of this.views) {
      if (!table.rulesc) continue;
      const records = table.rulesc[list] as Records<RuleIn<L>>;
      for (const id of idsIn?.(table.rulesc) ?? Array(records.ruleCount).keys()) {
        const rule = this.scope.has(table, list, id) ? records.rule(id) : undefined;
        if (rule && bitOf(rule.decision) & mask) all.push(parse(rule, id, table.rulesc));
      }
    }
    return sidesOf(all);
  }

  get paths(): Sides<ParsedPathRule> {
    return (this.allPaths ??= this.sidesIn(
      "pathRules",
      (rule, id, { outlines }) => new ParsedPathRule(rule, outlines?.[id]),
    ));
  }

  get hosts(): Sides<ParsedHostRule> {
    return (this.allHosts ??= this.sidesIn("hostRules", parseHostRule));
  }

  get variables(): Sides<ParsedEnvRule> {
    return (this.allVariables ??= this.sidesIn("envRules", parseEnvRule));
  }

  /** The command rules that may name the program of this key, through the tables' index. */
  commandsOn(key: string): Sides<ParsedCommandRule> {
    if (!this.allows && !this.restricts) return NO_RULES;
    let rules = this.byProgram.get(key);
    if (!rules) {
      rules = this.sidesIn("commandRules", parsedOnce, (all) => idsFor(key, searchIn(all)));
      if (this.byProgram.size < MAX_REMEMBERED) this.byProgram.set(key, rules);
    }
    return rules;
  }

  /** Only a program that is not known has to be held against them all. */
  commands(): Sides<ParsedCommandRule> {
    return (this.allCommands ??= this.sidesIn("commandRules", parsedOnce));
  }

  /** What the network rules have settled, by canonical host. Of two spellings of one host, the stricter counts. */
  private network(): Map<string, [host: string, decision: Decision]> {
    if (this.settled) return this.settled;
    const entries = this.views.flatMap(({ table }) => table.hosts());
    const resolved = resolveHosts(entries.map(([host, decision]) => ({ host, decision })));
    const byStrictness = resolved.toSorted((left, right) => bitOf(left[1]) - bitOf(right[1]));
    const keyOf = (host: string): string => (/^[a-z][a-z\d.-]*$/.test(host) ? host : (canonicalHost(host) ?? host));
    return (this.settled = new Map(byStrictness.map(([host, decision]) => [keyOf(host), [host, decision]])));
  }

  /** The one that decides for this canonical host. */
  networkRuleOn(name: string): NetworkRule | undefined {
    const [host, decision] = this.network().get(name) ?? [];
    if (host === undefined) return undefined;
    this.networkRules ??= this.views.flatMap(({ table }) => table.networkRules());
    return this.networkRules.findLast((rule) => rule.host === host && rule.decision === decision);
  }

  restrictsHosts(): boolean {
    this.hasNetworkRestriction ??= [...this.network().values()].some(([, decision]) => decision !== "allow");
    return this.hasNetworkRestriction || this.hosts.restricting.length > 0;
  }
}
