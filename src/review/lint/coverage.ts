// Finds the rules that add nothing, because other rules match all their commands at least as strictly.
import { bitOf } from "../../runtime/decisions.ts";
import { AS_WRITTEN } from "../../runtime/match/matcher.ts";
import { adoptRuleSet, partsOf } from "../../runtime/policy.ts";
import { programKey } from "../../runtime/table/table.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { Policy, PrefixRule, RuleSet } from "../../runtime/types.ts";
import { isBuiltin } from "../../script/builtins.ts";
import { uncoveredCorner } from "../coverage.ts";
import { keyOfRule } from "../diff/side.ts";
import { addTo } from "../spellings.ts";

export interface Covered {
  rule: PrefixRule;
  code: "never-decides" | "redundant";
  by: PrefixRule;
  /** `decide` is all that the rule bears on, so that `--fix` may remove it. */
  isRemovable: boolean;
}

function coversOf(rule: PrefixRule, policy: Policy, counts: (other: PrefixRule) => boolean): PrefixRule[] | undefined {
  const { matcher } = partsOf(policy);
  const covers: PrefixRule[] = [];
  const uncovered = uncoveredCorner(rule.pattern, (corner) => {
    // The head must be spelled alike, since each spelling has its own `host_executable` list.
    const cover = matcher
      .find(corner, AS_WRITTEN)
      .hits.find(
        ({ rule: other, head }) =>
          head === corner[0] && other !== rule && (other.canonicalMatching || !rule.canonicalMatching) && counts(other),
      )?.rule;
    if (cover) covers.push(cover);
    return cover;
  });
  return uncovered ? undefined : covers;
}

const saysNoMore = (rule: PrefixRule, other: PrefixRule): boolean =>
  rule.justification === undefined || rule.justification === other.justification;

/** The deep reading proves a builtin only by a rule that matches all of its words. */
function provesAsMuch(rule: PrefixRule, other: PrefixRule): boolean {
  if (rule.decision !== "allow" || other.pattern.length === rule.pattern.length) return true;
  return !alternativesOf(rule.pattern[0]!).some((head) => isBuiltin(programKey(head)));
}

function isRemovableUnder(rule: PrefixRule, other: PrefixRule): boolean {
  // Only the longer rule tells the deep reading that `-XPOST` may be `-X POST`.
  const endsInLetter =
    other.pattern.length < rule.pattern.length &&
    alternativesOf(other.pattern.at(-1)!).some((token) => /^-[^-]$/.test(token));
  return (
    saysNoMore(rule, other) &&
    !other.canonicalMatching === !rule.canonicalMatching &&
    (rule.decision === "allow" || !endsInLetter)
  );
}

const widthOf = ({ pattern }: PrefixRule): number =>
  pattern.reduce((width, position) => width * alternativesOf(position).length, 1);

/** All the redundant rules can go at once: none is reported on the strength of one reported before it. */
export function findCovered(policy: Policy, rules: RuleSet): Covered[] {
  const covered: Covered[] = [];
  const twins = new Map<string, PrefixRule[]>();
  for (const rule of rules.prefixRules) addTo(twins, keyOfRule(rule), rule);
  const distinct: PrefixRule[] = [];
  for (const group of twins.values()) {
    const kept = group.find((rule) => rule.justification !== undefined) ?? group[0]!;
    distinct.push(kept);
    for (const rule of group) {
      if (rule !== kept && saysNoMore(rule, kept))
        covered.push({ rule, code: "redundant", by: kept, isRemovable: true });
    }
  }
  // Many copies of one rule would be met again by every probe.
  const hasManyTwins = [...twins.values()].some((group) => group.length > 16);
  const searched = hasManyTwins ? adoptRuleSet({ ...rules, prefixRules: distinct }) : policy;
  const gone = new Set(covered.map(({ rule }) => rule));

  // Narrow rules before wide ones, and later before earlier, so that it is the former that go.
  for (const rule of distinct.reverse().sort((left, right) => widthOf(left) - widthOf(right))) {
    const bit = bitOf(rule.decision);
    // A restriction's justification is what the user is told, so a rule with its own is not redundant.
    const standsIn = (other: PrefixRule): boolean =>
      other.decision === rule.decision &&
      provesAsMuch(rule, other) &&
      (rule.decision === "allow" || saysNoMore(rule, other));
    const isStricter = (other: PrefixRule): boolean => bitOf(other.decision) > bit;
    const covers = coversOf(rule, searched, (other) => !gone.has(other) && (isStricter(other) || standsIn(other)));
    if (!covers) continue;
    const stricter = covers.every(isStricter) ? covers : coversOf(rule, searched, isStricter);
    if (stricter) covered.push({ rule, code: "never-decides", by: stricter[0]!, isRemovable: false });
    else {
      const isRemovable = covers.every((other) => !isStricter(other) && isRemovableUnder(rule, other));
      covered.push({ rule, code: "redundant", by: covers.find((other) => !isStricter(other))!, isRemovable });
      if (!rule.lintIgnore?.includes("redundant")) gone.add(rule);
    }
  }
  return covered;
}
