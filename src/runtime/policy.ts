// A policy is a list of views of tables, so `overlay` and `withoutAllowRules` copy no rule.

import { RulescError } from "../base/errors.ts";
import { ALL_DECISIONS, bitOf, RESTRICTIONS } from "./decisions.ts";
import { createHostMatcher } from "./match/hosts.ts";
import { createMatcher, executablesByName, type Matcher, type View } from "./match/matcher.ts";
import { mergeHeaders } from "./table/headers.ts";
import { checkRuleSet } from "./table/rule-set.ts";
import { createTable, prefixRulesOf, type Table, type TableHeader } from "./table/table.ts";
import type { Platform, Policy, RuleSet } from "./types.ts";

export interface PolicyParts {
  /** Of an overlay, until one of the other fields is read. */
  unmerged?: { base: PolicyParts; top: PolicyParts; platform: Platform } | undefined;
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

const platformOf = (parts: PolicyParts): Platform => (parts.unmerged ?? parts.header).platform;

/** The policy's own records, which must not be changed or handed to a user. */
export function ruleSetOf({ views, header }: PolicyParts): RuleSet {
  return {
    ...header,
    prefixRules: views.flatMap(({ table, mask }) => prefixRulesOf(table).filter((rule) => bitOf(rule.decision) & mask)),
    networkRules: views.flatMap(({ table }) => table.networkRules()),
  };
}

function partsOfViews(views: readonly View<Table>[], header: TableHeader): PolicyParts {
  const { platform, hostExecutables } = header;
  return { views, header, matcher: createMatcher(views, platform, executablesByName(hostExecutables, platform)) };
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
  const policy: Policy = {
    decide,
    match,
    ...createHostMatcher(() => parts.views.flatMap((view) => view.table.hosts())),
    overlay: (top) => overlayOf(parts, partsOf(top)),
    withoutAllowRules: () =>
      policyOfParts(
        partsOfViews(
          parts.views.map(({ table, mask }) => ({ table, mask: mask & RESTRICTIONS })),
          parts.header,
        ),
      ),
    rules: () => checkRuleSet(ruleSetOf(parts)),
  };
  return Object.freeze(Object.defineProperty(policy, PARTS, { value: parts }));
}

export function policyOfTable(table: Table): Policy {
  return policyOfParts(partsOfViews([{ table, mask: ALL_DECISIONS }], table.header));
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
