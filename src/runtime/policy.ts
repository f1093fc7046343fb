// A policy is a list of views of tables, so `overlay` and `withoutAllowRules` copy no rule.

import { RulescError } from "../base/errors.ts";
import { ALL_DECISIONS, RESTRICTIONS } from "./decisions.ts";
import { createHostMatcher } from "./match/hosts.ts";
import { createMatcher, executablesByName, type Matcher, type View } from "./match/matcher.ts";
import { contentsOf, flatten } from "./table/flatten.ts";
import { mergeHeaders } from "./table/headers.ts";
import { checkRuleSet } from "./table/rule-set.ts";
import { createTable, type Table, type TableHeader } from "./table/table.ts";
import type { Platform, Policy, RuleSet } from "./types.ts";

export interface PolicyParts {
  /** Of an overlay, until one of the other fields is read. */
  unmerged?: { base: PolicyParts; top: PolicyParts; platform: Platform } | undefined;
  readonly views: readonly View<Table>[];
  /** The headers of all the tables, merged. */
  readonly header: TableHeader;
  readonly matcher: Matcher;
  /** It has rules that only `judge` can apply. */
  readonly needsJudge: boolean;
}

// A registered symbol, so that separately bundled copies of rulesc understand each other's policies.
const PARTS = Symbol.for("rulesc.policy");
// Release 1 would answer from the prefix rules alone, so it must not recognize a policy that has others.
const JUDGED_PARTS = Symbol.for("rulesc.policy/2");

export function partsOf(policy: Policy): PolicyParts {
  const branded = policy as { [PARTS]?: PolicyParts; [JUDGED_PARTS]?: PolicyParts } | undefined;
  const parts = branded?.[PARTS] ?? branded?.[JUDGED_PARTS];
  if (!parts) throw new RulescError("invalid-policy", "expected a policy from loadPolicy, createPolicy or compile");
  return parts;
}

export function needsJudge(): never {
  throw new RulescError(
    "needs-judge",
    "this policy has .rulesc rules: use `judge` or `judgeHost`, or `codexPart()` to leave them out",
  );
}

const platformOf = (parts: PolicyParts): Platform => (parts.unmerged ?? parts.header).platform;

/** The policy's own records, which must not be changed or handed to a user. */
export const ruleSetOf = ({ views, header }: PolicyParts): RuleSet => flatten(views, header);

function partsOfViews(views: readonly View<Table>[], header: TableHeader): PolicyParts {
  const { platform, hostExecutables } = header;
  return {
    views,
    header,
    matcher: createMatcher(views, platform, executablesByName(hostExecutables, platform)),
    needsJudge: views.some(({ table, mask }) => (table.rulesc?.mask ?? 0) & mask),
  };
}

function merge(overlay: PolicyParts): PolicyParts {
  const views: View<Table>[] = [];
  const headers: TableHeader[] = [];
  const pending = [overlay];
  for (let parts = pending.pop(); parts; parts = pending.pop()) {
    if (parts.unmerged) pending.push(parts.unmerged.top, parts.unmerged.base);
    else {
      for (const view of parts.views) views.push(view);
      headers.push(parts.header);
    }
  }
  return partsOfViews(views, mergeHeaders(headers));
}

/** Merges the layers when it is first asked something, so that a chain of overlays takes linear time. */
function overlayOf(base: PolicyParts, top: PolicyParts): Policy {
  const [platform, topPlatform] = [platformOf(base), platformOf(top)];
  if (platform !== topPlatform)
    throw new RulescError("platform-mismatch", `cannot lay a ${topPlatform} policy over a ${platform} one`);
  let whole: PolicyParts | undefined;
  function merged(): PolicyParts {
    whole ??= merge(parts);
    parts.unmerged = undefined;
    return whole;
  }
  const parts: PolicyParts = {
    unmerged: { base, top, platform },
    needsJudge: base.needsJudge || top.needsJudge,
    get views() {
      return merged().views;
    },
    get header() {
      return merged().header;
    },
    get matcher() {
      return merged().matcher;
    },
  };
  return policyOfParts(parts, {
    decide: (argv, options) => parts.matcher.decide(argv, options),
    match: (argv, options) => parts.matcher.match(argv, options),
  });
}

function policyOfParts(
  parts: PolicyParts,
  { decide, match }: Pick<Policy, "decide" | "match"> = parts.matcher,
): Policy {
  const through = (change: (view: View<Table>) => View<Table>): Policy =>
    policyOfParts(partsOfViews(parts.views.map(change), parts.header));
  const policy: Policy = {
    ...(parts.needsJudge
      ? { decide: needsJudge, match: needsJudge, decideHost: needsJudge, domains: needsJudge }
      : { decide, match, ...createHostMatcher(() => parts.views.flatMap((view) => view.table.hosts())) }),
    overlay: (top) => overlayOf(parts, partsOf(top)),
    withoutAllowRules: () => through(({ table, mask }) => ({ table, mask: mask & RESTRICTIONS })),
    codexPart: () =>
      parts.needsJudge ? through(({ table, mask }) => ({ table: { ...table, rulesc: undefined }, mask })) : policy,
    rules: () => checkRuleSet(ruleSetOf(parts)),
  };
  return Object.freeze(Object.defineProperty(policy, parts.needsJudge ? JUDGED_PARTS : PARTS, { value: parts }));
}

export function policyOfTable(table: Table): Policy {
  return policyOfParts(partsOfViews([{ table, mask: ALL_DECISIONS }], table.header));
}

/** For rules that are known to be valid and that nobody else holds. */
export function adoptRuleSet(rules: RuleSet): Policy {
  return policyOfTable(createTable(contentsOf(rules)));
}

/** Makes a policy from plain data, which is checked and copied. Throws `invalid-rules`. */
export function createPolicy(rules: RuleSet): Policy {
  return adoptRuleSet(checkRuleSet(rules));
}
