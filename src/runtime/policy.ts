// A policy is a list of views of tables, so `overlay` and `withoutAllowRules` copy no rule.
import { ALL_DECISIONS, bitOf, RESTRICTIONS } from "./decisions.ts";
import { RulescError } from "./errors.ts";
import { mergeHeaders } from "./headers.ts";
import { createHostMatcher } from "./hosts.ts";
import { createMatcher, executablesByName, type Matcher, type View } from "./matcher.ts";
import { checkRuleSet } from "./rule-set.ts";
import { createTable, prefixRulesOf, type Table, type TableHeader } from "./table.ts";
import type { Platform, Policy, RuleSet } from "./types.ts";

export interface PolicyParts {
  /** Known without merging the layers. */
  readonly platform: Platform;
  readonly views: readonly View<Table>[];
  /** The headers of all the tables, merged. */
  readonly header: TableHeader;
  readonly matcher: Matcher;
}

// A registered symbol, so that separately bundled copies of rulesc understand each other's policies.
const PARTS = Symbol.for("rulesc.policy");

export function partsOf(policy: Policy): PolicyParts {
  const parts = (policy as { [PARTS]?: PolicyParts } | undefined)?.[PARTS];
  if (!parts) throw new RulescError("invalid-policy", "expected a policy from loadPolicy, createPolicy or compile");
  return parts;
}

/** The policy's own records, which must not be changed or handed to a user. */
export function ruleSetOf({ views, header }: PolicyParts): RuleSet {
  return {
    ...header,
    prefixRules: views.flatMap(({ table, mask }) => prefixRulesOf(table).filter((rule) => bitOf(rule.decision) & mask)),
    networkRules: views.flatMap(({ table }) => table.networkRules()),
  };
}

/** The layers under each overlay that has not been asked anything yet. */
const unmerged = new WeakMap<PolicyParts, PolicyParts[]>();

function partsOfViews(views: readonly View<Table>[]): PolicyParts {
  const header = views.length === 1 ? views[0]!.table.header : mergeHeaders(views.map((view) => view.table.header));
  const { platform, hostExecutables } = header;
  return {
    views,
    header,
    platform,
    matcher: createMatcher(views, platform, executablesByName(hostExecutables, platform)),
  };
}

function viewsUnder(overlay: PolicyParts): View<Table>[] {
  const views: View<Table>[] = [];
  const pending = [overlay];
  for (let parts = pending.pop(); parts; parts = pending.pop()) {
    const layers = unmerged.get(parts);
    if (layers) pending.push(layers[1]!, layers[0]!);
    else for (const view of parts.views) views.push(view);
  }
  return views;
}

/** Merges the layers when it is first asked something, so that a chain of overlays takes linear time. */
function overlayOf(base: PolicyParts, top: PolicyParts): Policy {
  const platform = base.platform;
  // A policy from release 1 has its platform in the header only.
  const topPlatform = top.platform ?? top.header.platform;
  if (platform !== topPlatform)
    throw new RulescError("platform-mismatch", `cannot lay a ${topPlatform} policy over a ${platform} one`);
  let whole: PolicyParts | undefined;
  function merged(): PolicyParts {
    if (!whole) {
      whole = partsOfViews(viewsUnder(parts));
      unmerged.delete(parts);
    }
    return whole;
  }
  const parts: PolicyParts = {
    platform,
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
  unmerged.set(parts, [base, top]);
  return policyOfParts(parts, {
    decide: (argv, options) => merged().matcher.decide(argv, options),
    match: (argv, options) => merged().matcher.match(argv, options),
  });
}

function policyOfParts(
  parts: PolicyParts,
  { decide, match }: Pick<Policy, "decide" | "match"> = parts.matcher,
): Policy {
  const policy: Policy = {
    decide,
    match,
    ...createHostMatcher(() => parts.views.flatMap((view) => view.table.hosts())),
    overlay: (top) => overlayOf(parts, partsOf(top)),
    withoutAllowRules: () =>
      policyOfParts(partsOfViews(parts.views.map(({ table, mask }) => ({ table, mask: mask & RESTRICTIONS })))),
    rules: () => checkRuleSet(ruleSetOf(parts)),
  };
  return Object.freeze(Object.defineProperty(policy, PARTS, { value: parts }));
}

export function policyOfTable(table: Table): Policy {
  return policyOfParts(partsOfViews([{ table, mask: ALL_DECISIONS }]));
}

/** For rules that are known to be valid and that nobody else holds. */
export function adoptRuleSet({ prefixRules, networkRules, ...header }: RuleSet): Policy {
  return policyOfTable(
    createTable({
      header,
      ruleCount: prefixRules.length,
      rule: (id) => prefixRules[id]!,
      networkRules: () => networkRules,
    }),
  );
}

/** Makes a policy from plain data, which is checked and copied. Throws `invalid-rules`. */
export function createPolicy(rules: RuleSet): Policy {
  return adoptRuleSet(checkRuleSet(rules));
}
