// The checks on the command, path, host and env rules of `.rulesc` files.
import { holdsCredential, proseHoldsCredential } from "../../base/credentials.ts";
import { knowledgeOf } from "../../judge/knowledge.ts";
import { patternsOf } from "../../judge/rules.ts";
import type { CommandRule, HostRule, Policy, RuleSet } from "../../runtime/types.ts";
import { checkPatternAllow } from "./allows-anything.ts";
import { commandPatternOf } from "./better-rule.ts";
import { Commands } from "./dead/commands.ts";
import { checkDeadRules, type PatternRule } from "./dead/dead-rules.ts";
import { HOSTS, VARIABLES } from "./dead/names.ts";
import { PATHS } from "./dead/paths.ts";
import { checkNarrowFlags } from "./flags.ts";
import type { Openings } from "./openings.ts";
import { isIgnored, type Report, reportCredential } from "./report.ts";
import { checkPatternWords } from "./slips.ts";

/** The prefix restrictions whose words mean the same in a pattern. */
function asCommandRules({ prefixRules }: RuleSet): CommandRule[] {
  return prefixRules.flatMap(({ pattern, decision, source, justification }) => {
    const isPlain = pattern.every((token) => typeof token === "string" && /^[\w-]+$/.test(token));
    const text = isPlain && (decision === "prompt" || decision === "forbidden") && commandPatternOf(pattern);
    return text
      ? { patterns: [text], decision, ...(source && { source }), ...(justification && { justification }) }
      : [];
  });
}

/** The network restrictions that no later rule undoes. */
function asHostRules({ networkRules }: RuleSet, policy: Policy): HostRule[] {
  const { rulebook } = knowledgeOf(policy);
  return networkRules.flatMap(({ host, ...rule }) => {
    const isInForce = /^[a-z][a-z\d.-]*[a-z]$/.test(host) && rulebook.networkRuleOn(host)?.decision === rule.decision;
    return isInForce && rule.decision !== "allow" ? { ...rule, hosts: [host] } : [];
  });
}

function holdsSecret(rule: PatternRule): boolean {
  const texts = [...patternsOf(rule), ...(rule.unless ?? [])];
  return texts.some(holdsCredential) || proseHoldsCredential(rule.justification ?? "");
}

export function checkRulescRules(policy: Policy, rules: RuleSet, openings: Openings, report: Report): void {
  const { commandRules = [], pathRules = [], hostRules = [], envRules = [] } = rules;
  const knowledge = knowledgeOf(policy);
  for (const rule of [...commandRules, ...pathRules, ...hostRules, ...envRules]) {
    if (isIgnored(rule)) continue;
    if (holdsSecret(rule)) reportCredential(rule, report);
    checkPatternWords(rule, report);
    if (!("patterns" in rule)) continue;
    if (rule.decision === "allow") checkPatternAllow(rule, policy, openings, report);
    else checkNarrowFlags(rule, policy, report);
  }
  // Layers with entries of their own read one command in several ways, and a rule may be needed for any of them.
  if (knowledge.apart().length > 0) return;
  checkDeadRules(commandRules, () => asCommandRules(rules), new Commands(knowledge), report);
  checkDeadRules(pathRules, () => [], PATHS, report);
  checkDeadRules(hostRules, () => asHostRules(rules, policy), HOSTS, report);
  checkDeadRules(envRules, () => [], VARIABLES, report);
}
