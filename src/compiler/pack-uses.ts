// The packs that the files of one layer use. Their rules are added when the layer ends, since the order of calls must
// not matter: a `skip` in one file also holds for a `use` of the same pack in the next, and for none in another layer.
import type { RuleIn, RulescList } from "../runtime/table/table.ts";
import type { RuleSet } from "../runtime/types.ts";

export type PackRule = { [L in RulescList]: { readonly list: L; readonly rule: RuleIn<L> } }[RulescList];

export interface Pack {
  readonly name: string;
  /** Its opening comment. */
  readonly about: string;
  /** The packs that it uses itself. */
  readonly uses: readonly string[];
  /** By id, with those of the packs that it uses. */
  readonly rules: ReadonlyMap<string, PackRule>;
}

export interface Shelf {
  readonly names: readonly string[];
  pack(name: string): Pack | undefined;
}

export class PackUses {
  readonly shelf: Shelf;
  /** Those of this layer. */
  readonly used = new Set<Pack>();
  private readonly skipped = new Set<string>();
  private readonly exceptions = new Map<string, Set<string>>();
  /** The ids of the rules that a lower layer has added unchanged, each with that layer's group. */
  private readonly added = new Map<string, number | undefined>();

  constructor(shelf: Shelf) {
    this.shelf = shelf;
  }

  skip(id: string): void {
    this.skipped.add(id);
  }

  except(id: string, patterns: readonly string[]): void {
    const known = this.exceptions.get(id) ?? new Set();
    for (const pattern of patterns) this.exceptions.set(id, known.add(pattern));
  }

  /** A rule is not added again if a layer of the same group has it unchanged. */
  endLayer(rules: RuleSet, group: number | undefined): void {
    const { used, skipped, exceptions, added } = this;
    for (const [id, { list, rule }] of [...used].flatMap((pack) => [...pack.rules])) {
      if (skipped.has(id) || (added.has(id) && added.get(id) === group)) continue;
      const further = exceptions.get(id);
      const unless = further && { unless: [...new Set([...(rule.unless ?? []), ...further])] };
      // The user cannot edit a pack, so `lint` speaks only of the exceptions that were added to it.
      const lintIgnore = further ? ["redundant", "never-decides", "overruled-read", "narrow-flags"] : ["*"];
      ((rules[list] ??= []) as (typeof rule)[]).push({ ...structuredClone(rule), ...unless, lintIgnore });
      if (further) skipped.add(id);
      else added.set(id, group);
    }
    for (const each of [used, skipped, exceptions]) each.clear();
  }
}
