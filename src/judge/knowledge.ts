// What the deep reading needs of one policy. It is gathered as it is asked for, and kept as long as the policy lives.
import { Work } from "../base/limits.ts";
import { Catalog } from "../catalog/catalog.ts";
import type { Syntax } from "../catalog/syntax.ts";
import type { ReadingSettings } from "../invocation/command.ts";
import type { Collector } from "../invocation/commands.ts";
import { wrapperSyntax } from "../invocation/programs.ts";
import { bitOf } from "../runtime/decisions.ts";
import { type PolicyParts, partsOf } from "../runtime/policy.ts";
import { programKey, rulesIn } from "../runtime/table/table.ts";
import type { MatchOptions, Policy, PrefixRule, Settings } from "../runtime/types.ts";
import type { Path } from "../script/paths.ts";
import type { Names } from "../script/step.ts";
import { type Condition, conditionsOf } from "./condition.ts";
import { allowsVariable } from "./effects/names.ts";
import type { SiteOptions } from "./effects/site.ts";
import { type Scope, scopesApart, wholeOf } from "./layers.ts";
import { RuleIndex } from "./rule-index.ts";
import { Rulebook } from "./rulebook.ts";

export interface Context {
  readonly knowledge: Knowledge;
  readonly place: MatchOptions & Pick<SiteOptions, "list">;
  /** The folder in which the script starts. */
  readonly start: Path;
  readonly work: Work;
  readonly reading: Collector;
}

export const HARMLESS_ENV =
  `CI NO_COLOR FORCE_COLOR LANG LC_ALL TZ TERM NODE_ENV RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED
  PYTHONDONTWRITEBYTECODE`.split(/\s+/);
const NONE: readonly never[] = [];
const MAX_CONDITIONS = 50_000;
const PATTERN_COST = 40;

const catalogs = new WeakMap<Settings["programs"], Catalog>();

/** Policies with the same entries share what has been decoded. */
function catalogOf(programs: Settings["programs"]): Catalog {
  const catalog =
    catalogs.get(programs) ?? new Catalog(programs.map((each) => ({ ...each, name: programKey(each.name) })));
  catalogs.set(programs, catalog);
  return catalog;
}

export class Knowledge implements ReadingSettings {
  readonly parts: PolicyParts;
  readonly catalog: Catalog;
  /** How any cmdlet reads its parameters. */
  readonly cmdlet: Syntax;
  readonly rulebook: Rulebook;
  readonly harmlessEnv: Names;
  readonly publicEnv: Names | undefined;
  private readonly scope: Scope;
  private others: Knowledge[] | undefined;
  private readonly wrappers = new Map<string, Syntax[]>();
  private readonly byProgram = new Map<string, PrefixRule[]>();
  private readonly conditions = new Map<string, Condition[]>();
  private readonly indexes = new Map<string, RuleIndex>();
  private all: PrefixRule[] | undefined;

  constructor(parts: PolicyParts, scope = wholeOf(parts)) {
    const { settings } = parts.header;
    this.parts = parts;
    this.scope = scope;
    this.catalog = catalogOf(scope.programs);
    this.rulebook = new Rulebook(parts.views, scope);
    this.cmdlet = this.catalog.syntaxOf({ style: "cmdlet" }, "cmdlet");
    const withAllowed = (access: "read" | "set", listed: ReadonlySet<string>): Names => ({
      has: (name) => listed.has(name) || allowsVariable({ access, name }, this.rulebook),
    });
    this.harmlessEnv = withAllowed("set", new Set([...HARMLESS_ENV, ...(settings?.harmlessEnv ?? [])]));
    this.publicEnv = settings?.publicEnv && withAllowed("read", new Set(settings.publicEnv));
    for (const words of new Map(settings?.wrappers.map((each) => [each.join(" "), each])).values()) {
      const [key, syntax] = [programKey(words[0] ?? ""), wrapperSyntax(words, this.catalog)];
      if (syntax) this.wrappers.set(key, [...this.declaredWrappers(key), syntax]);
    }
  }

  /** The parts of the policy that have a claim to read a script in a way of their own. */
  apart(): readonly Knowledge[] {
    return (this.others ??= scopesApart(this.parts).map((scope) => new Knowledge(this.parts, scope)));
  }

  declaredWrappers(key: string): readonly Syntax[] {
    return this.wrappers.get(key) ?? NONE;
  }

  wrapperNames(): string[] {
    return [...this.catalog.wrapperNames(), ...this.wrappers.keys()];
  }

  /** The cost is the same whether or not they are remembered, so that no answer depends on earlier calls. */
  conditionsOf(tokens: readonly string[], asCmdlet: boolean, work: Work): readonly Condition[] {
    const id = `${asCmdlet} ${tokens.join("\0")}`;
    let conditions = this.conditions.get(id);
    if (!conditions) {
      const syntax = asCmdlet ? this.cmdlet : this.catalog.program(tokens[0] ?? "").syntax;
      conditions = conditionsOf(tokens, syntax, this.catalog, new Work());
      if (this.conditions.size < MAX_CONDITIONS) this.conditions.set(id, conditions);
    }
    work.spend(PATTERN_COST * tokens.length * conditions.length + id.length);
    return conditions;
  }

  /** For a key that has restrictions. */
  indexOn(key: string): RuleIndex {
    let index = this.indexes.get(key);
    if (!index) {
      const { syntax } = this.catalog.program(key);
      const conditionFor = (token: string): Condition | undefined =>
        this.conditionsOf([key, token], false, new Work())[0];
      this.indexes.set(key, (index = new RuleIndex(this.restrictionsOn(key), syntax, conditionFor)));
    }
    return index;
  }

  /** The restrictions with a head of this `programKey`, through the tables' index. */
  restrictionsOn(key: string): readonly PrefixRule[] {
    const known = this.byProgram.get(key);
    if (known) return known;
    const rules = this.parts.views.flatMap(({ table, mask }) => {
      const ids: number[] = [];
      table.searchByProgram(["restrict", key], ids);
      return ids
        .filter((id) => this.scope.has(table, "prefixRules", id))
        .sort((left, right) => left - right)
        .map(table.rule)
        .filter((rule) => bitOf(rule.decision) & mask);
    });
    if (rules.length > 0) this.byProgram.set(key, rules);
    return rules;
  }

  /** Only a program that is not known has to be held against them all. The strictest come first. */
  restrictions(): readonly PrefixRule[] {
    return (this.all ??= this.parts.views
      .flatMap(({ table }) =>
        rulesIn(table).filter((rule, id) => rule.decision !== "allow" && this.scope.has(table, "prefixRules", id)),
      )
      .sort((left, right) => bitOf(right.decision) - bitOf(left.decision)));
  }
}

const gathered = new WeakMap<PolicyParts, Knowledge>();

export function knowledgeOf(policy: Policy): Knowledge {
  const parts = partsOf(policy);
  const knowledge = gathered.get(parts) ?? new Knowledge(parts);
  gathered.set(parts, knowledge);
  return knowledge;
}
