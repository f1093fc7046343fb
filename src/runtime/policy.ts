// A policy is a list of views of tables, so `overlay` and `withoutAllowRules` copy no rule.
import { ALL_DECISIONS, bitOf, RESTRICTIONS } from "./decisions.ts";
import { RulescError } from "./errors.ts";
import { createHostMatcher } from "./hosts.ts";
import { createMatcher, executablesByName, type Matcher, type View } from "./matcher.ts";
import { checkRuleSet } from "./rule-set.ts";
import { createTable, prefixRulesOf, type Table, type TableHeader } from "./table.ts";
import type { Policy, RuleSet } from "./types.ts";

export interface PolicyParts {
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

function mergeHeaders(base: TableHeader, top: TableHeader): TableHeader {
  if (base.platform !== top.platform) {
    throw new RulescError("platform-mismatch", `cannot lay a ${top.platform} policy over a ${base.platform} one`);
  }
  const merged = { ...base, ...top, hostExecutables: [...base.hostExecutables, ...top.hostExecutables] };
  if (base.ignoreAllowRulesFor && top.ignoreAllowRulesFor) {
    merged.ignoreAllowRulesFor = [...base.ignoreAllowRulesFor, ...top.ignoreAllowRulesFor];
  }
  if (base.settings && top.settings) {
    merged.settings = {
      wrappers: [...base.settings.wrappers, ...top.settings.wrappers],
      harmlessEnv: [...base.settings.harmlessEnv, ...top.settings.harmlessEnv],
      programs: [...base.settings.programs, ...top.settings.programs],
    };
  }
  return merged;
}

/** The policy's own records, which must not be changed or handed to a user. */
export function ruleSetOf({ views, header }: PolicyParts): RuleSet {
  return {
    ...header,
    prefixRules: views.flatMap(({ table, mask }) => prefixRulesOf(table).filter((rule) => bitOf(rule.decision) & mask)),
    networkRules: views.flatMap(({ table }) => table.networkRules()),
  };
}

export function policyOfViews(views: readonly View<Table>[]): Policy {
  const header = views.map((view) => view.table.header).reduce(mergeHeaders);
  const matcher = createMatcher(views, header.platform, executablesByName(header.hostExecutables, header.platform));
  const parts: PolicyParts = { views, header, matcher };
  const policy: Policy = {
    decide: matcher.decide,
    match: matcher.match,
    ...createHostMatcher(() => views.flatMap((view) => view.table.hosts())),
    overlay: (top) => policyOfViews([...views, ...partsOf(top).views]),
    withoutAllowRules: () => policyOfViews(views.map(({ table, mask }) => ({ table, mask: mask & RESTRICTIONS }))),
    rules: () => checkRuleSet(ruleSetOf(parts)),
  };
  return Object.freeze(Object.defineProperty(policy, PARTS, { value: parts }));
}

export function policyOfTable(table: Table): Policy {
  return policyOfViews([{ table, mask: ALL_DECISIONS }]);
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
