// One of the two policies of a `diff`, with its rules by first word.
import { remembered } from "../../base/remembered.ts";
import { bitOf } from "../../runtime/decisions.ts";
import { executableKey } from "../../runtime/match/paths.ts";
import { type PolicyParts, partsOf, ruleSetOf } from "../../runtime/policy.ts";
import { alternativesOf, foldToken } from "../../runtime/text.ts";
import type { Policy, PrefixRule, RuleSet } from "../../runtime/types.ts";
import { addTo } from "../spellings.ts";

/** A rule as far as it bears on `decide`. Equal rules of both policies share one. */
export interface Shape {
  id: number;
  bit: number;
  isFolded: boolean;
  /** Folded if the rule is. */
  pattern: readonly (readonly string[])[];
}

export const keyOfRule = remembered(
  ({ pattern, decision, canonicalMatching }: PrefixRule): string =>
    decision + (canonicalMatching ? "~" : "") + JSON.stringify(pattern),
);

export class Side {
  readonly rules: RuleSet;
  readonly byHead = new Map<string, Shape[]>();
  readonly byFoldedHead = new Map<string, { shape: Shape; head: string }[]>();
  private readonly parts: PolicyParts;

  constructor(policy: Policy, shapes: Map<string, Shape>) {
    this.parts = partsOf(policy);
    this.rules = ruleSetOf(this.parts);
    for (const rule of this.rules.prefixRules) {
      const key = keyOfRule(rule);
      const isFolded = rule.canonicalMatching === true;
      const shape = shapes.get(key) ?? {
        id: shapes.size,
        bit: bitOf(rule.decision),
        isFolded,
        pattern: rule.pattern.map((position) =>
          isFolded ? alternativesOf(position).map(foldToken) : alternativesOf(position),
        ),
      };
      shapes.set(key, shape);
      for (const head of alternativesOf(rule.pattern[0]!)) {
        addTo(this.byHead, head, shape);
        if (isFolded) addTo(this.byFoldedHead, foldToken(head), { shape, head });
      }
    }
  }

  private headedBy(name: string, accepts: (head: string) => boolean): Shape[] {
    const folded = this.byFoldedHead.size === 0 ? [] : (this.byFoldedHead.get(foldToken(name)) ?? []);
    const shapes = [
      ...(this.byHead.get(name) ?? []),
      ...folded.filter(({ head }) => accepts(head)).map(({ shape }) => shape),
    ];
    return shapes.length < 2 ? shapes : [...new Set(shapes)].sort((left, right) => left.id - right.id);
  }

  /** The rules that the direct pass and the basename pass have left after this first word. */
  passesFor(program: string): [direct: Shape[], byName: Shape[]] {
    const { matcher, header } = this.parts;
    const resolved = matcher.programOf([program]);
    const accepts = (head: string): boolean =>
      matcher.executables.get(executableKey(head, header.platform))?.paths.includes(resolved!.path) ?? true;
    return [this.headedBy(program, () => true), resolved ? this.headedBy(resolved.name, accepts) : []];
  }
}
