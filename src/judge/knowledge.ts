// What the deep reading needs of one policy. It is gathered as it is asked for, and kept as long as the policy lives.
import { bitOf } from "../runtime/decisions.ts";
import { type PolicyParts, partsOf } from "../runtime/policy.ts";
import { prefixRulesOf, programKey } from "../runtime/table/table.ts";
import type { Policy, PrefixRule } from "../runtime/types.ts";
import { Syntaxes } from "../shell/options.ts";
import { WRAPPER_TABLE, type WrapperEntry } from "../shell/wrapper-table.ts";

const HARMLESS_ENV = `CI NO_COLOR FORCE_COLOR LANG LC_ALL TZ TERM NODE_ENV RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED
  PYTHONDONTWRITEBYTECODE`.split(/\s+/);
const NONE: readonly never[] = [];

export class Knowledge {
  readonly parts: PolicyParts;
  readonly syntaxes: Syntaxes;
  readonly harmlessEnv: ReadonlySet<string>;
  readonly publicEnv: ReadonlySet<string> | undefined;
  private readonly wrappers = new Map<string, readonly WrapperEntry[]>();
  private readonly byProgram = new Map<string, PrefixRule[]>();
  private all: PrefixRule[] | undefined;

  constructor(parts: PolicyParts) {
    const { settings } = parts.header;
    this.parts = parts;
    this.syntaxes = new Syntaxes(settings?.programs);
    this.harmlessEnv = new Set([...HARMLESS_ENV, ...(settings?.harmlessEnv ?? [])]);
    this.publicEnv = settings?.publicEnv && new Set(settings.publicEnv);
    for (const [name, entry] of WRAPPER_TABLE) this.wrappers.set(name, [entry]);
    for (const [program, ...subcommand] of settings?.wrappers ?? []) {
      const name = programKey(program!);
      const known = this.wrappersNamed(name);
      if (!known.some((entry) => String(entry.subcommand ?? "") === String(subcommand)))
        this.wrappers.set(name, [...known, { subcommand, assigns: true }]);
    }
  }

  wrappersNamed(key: string): readonly WrapperEntry[] {
    return this.wrappers.get(key) ?? NONE;
  }

  wrapperNames(): string[] {
    return [...this.wrappers.keys()];
  }

  /** The restrictions with a head of this `programKey`, through the tables' index. */
  restrictionsOn(key: string): readonly PrefixRule[] {
    const known = this.byProgram.get(key);
    if (known) return known;
    const rules = this.parts.views.flatMap(({ table, mask }) => {
      const ids: number[] = [];
      table.searchByProgram(["restrict", key], ids);
      return ids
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
      .flatMap(({ table }) => prefixRulesOf(table).filter((rule) => rule.decision !== "allow"))
      .sort((left, right) => bitOf(right.decision) - bitOf(left.decision)));
  }
}

const gathered = new WeakMap<PolicyParts, Knowledge>();

export function knowledgeOf(policy: Policy): Knowledge {
  const parts = partsOf(policy);
  return gathered.get(parts) ?? gathered.set(parts, new Knowledge(parts)).get(parts)!;
}
