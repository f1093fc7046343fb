// The rules of a policy that are no prefix rules, with their patterns read as they are first needed.
import { canonicalHost } from "../pattern/names.ts";
import { idsFor, indexByProgram } from "../pattern/program-index.ts";
import {
  asValid,
  type ParsedCommandRule,
  type ParsedEnvRule,
  type ParsedHostRule,
  type ParsedPathRule,
  parseCommandRule,
  parseEnvRule,
  parseHostRule,
  parsePathRule,
} from "../pattern/rules.ts";
import { bitOf, RESTRICTIONS } from "../runtime/decisions.ts";
import { resolveHosts } from "../runtime/match/hosts.ts";
import type { View } from "../runtime/match/matcher.ts";
import type { Records, RuleIn, RulescList, RulescRules, Table } from "../runtime/table/table.ts";
import { type Search, searchOf } from "../runtime/table/trie.ts";
import type { CommandRule, Decision, NetworkRule, RulescRule } from "../runtime/types.ts";
import type { Scope } from "./layers.ts";

export interface Sides<T> {
  readonly allowing: readonly T[];
  /** The strictest come first. */
  readonly restricting: readonly T[];
}

const MAX_REMEMBERED = 10_000;
const NO_RULES: Sides<never> = { allowing: [], restricting: [] };

const searches = new WeakMap<RulescRules, Search>();
const parsedCommandRules = new WeakMap<CommandRule, ParsedCommandRule>();

function remembered<K extends object, V>(known: WeakMap<K, V>, key: K, make: (key: K) => V): V {
  const value = known.get(key) ?? make(key);
  known.set(key, value);
  return value;
}

const searchIn = (rules: RulescRules): Search =>
  remembered(searches, rules, () => searchOf(rules.byProgram ?? asValid(() => indexByProgram(rules.commandRules))));
const parsedOnce = (rule: CommandRule): ParsedCommandRule => remembered(parsedCommandRules, rule, parseCommandRule);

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
  readonly paths: Sides<ParsedPathRule>;
  readonly hosts: Sides<ParsedHostRule>;
  readonly variables: Sides<ParsedEnvRule>;
  private readonly views: readonly View<Table>[];
  private readonly scope: Scope;
  private readonly byProgram = new Map<string, Sides<ParsedCommandRule>>();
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
    this.paths = sidesOf(this.rulesIn("pathRules").map(parsePathRule));
    this.hosts = sidesOf(this.rulesIn("hostRules").map(parseHostRule));
    this.variables = sidesOf(this.rulesIn("envRules").map(parseEnvRule));
  }

  private rulesIn<L extends RulescList>(list: L, idsIn?: (rules: RulescRules) => number[]): RuleIn<L>[] {
    return this.views.flatMap(({ table, mask }) => {
      if (!table.rulesc) return [];
      const { ruleCount, rule } = table.rulesc[list] as Records<RuleIn<L>>;
      return (idsIn?.(table.rulesc) ?? Array.from({ length: ruleCount }, (_, id) => id))
        .filter((id) => this.scope.has(table, list, id))
        .map((id) => rule(id))
        .filter(({ decision }) => bitOf(decision) & mask);
    });
  }

  /** The command rules that may name the program of this key, through the tables' index. */
  commandsOn(key: string): Sides<ParsedCommandRule> {
    if (!this.allows && !this.restricts) return NO_RULES;
    let rules = this.byProgram.get(key);
    if (!rules) {
      rules = sidesOf(this.rulesIn("commandRules", (all) => idsFor(key, searchIn(all))).map(parsedOnce));
      if (this.byProgram.size < MAX_REMEMBERED) this.byProgram.set(key, rules);
    }
    return rules;
  }

  /** Only a program that is not known has to be held against them all. */
  commands(): Sides<ParsedCommandRule> {
    return (this.allCommands ??= sidesOf(this.rulesIn("commandRules").map(parsedOnce)));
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
