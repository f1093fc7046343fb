// The hosts that an agent's own tool contacts, under the same rules as those of a script.
import { RulescError } from "../base/errors.ts";
import { Work } from "../base/limits.ts";
import { canonicalHost } from "../pattern/names.ts";
import { normalizeHost } from "../runtime/match/hosts.ts";
import type { Decision, Policy } from "../runtime/types.ts";
import { allowanceOfHost, restrictionsOnHost } from "./effects/names.ts";
import { knowledgeOf } from "./knowledge.ts";
import { reasonOf } from "./reasons.ts";
import type { Rule } from "./rules.ts";
import { strictnessOf } from "./strictness.ts";
import type { Judgement } from "./types.ts";

export interface HostRuling {
  decision: Decision | undefined;
  reason: string | undefined;
  /** The one that decides. */
  rule: Rule | undefined;
}

export function ruleOnHost(policy: Policy, given: string): HostRuling {
  const { rulebook } = knowledgeOf(policy);
  const bare = normalizeHost(given);
  const name = bare && (canonicalHost(bare) ?? bare);
  const work = new Work();
  const [cited] = restrictionsOnHost(name, rulebook, work).sort(
    (left, right) => strictnessOf(right.rule.decision) - strictnessOf(left.rule.decision),
  );
  const { rule } = cited ?? allowanceOfHost(name, rulebook, work) ?? {};
  if (!cited) return { decision: rule?.decision, reason: undefined, rule };
  const finding = { ...cited, doubt: undefined, effect: { kind: "host" as const, name: name ?? given } };
  const reason = reasonOf({ finding, words: undefined }, { start: "/", home: undefined }, "the call");
  return { decision: cited.rule.decision, reason, rule };
}

/** Holds a host, such as a URL's `hostname`, against the network and host rules. Only a restriction has a reason. */
export function judgeHost(policy: Policy, host: string): Pick<Judgement, "decision" | "reason"> {
  if (typeof host !== "string" || normalizeHost(host) === undefined)
    throw new RulescError("invalid-request", "`judgeHost` takes the name of a host, with no scheme or path");
  const { decision, reason } = ruleOnHost(policy, host);
  return reason === undefined ? { decision } : { decision, reason };
}
