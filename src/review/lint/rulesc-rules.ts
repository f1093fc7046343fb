// The checks on the command, path, host and env rules of `.rulesc` files.
import { holdsCredential, proseHoldsCredential } from "../../base/credentials.ts";
import { knowledgeOf } from "../../judge/knowledge.ts";
import { patternsOf } from "../../judge/rules.ts";
import type { Policy, RuleSet } from "../../runtime/types.ts";
import { Commands } from "../inclusion/commands.ts";
import { HOSTS, VARIABLES } from "../inclusion/names.ts";
import { PATHS } from "../inclusion/paths.ts";
import { asCommandRules, asHostRules, type PatternRule, patternRulesOf } from "../inclusion/rules.ts";
import { checkPatternAllow } from "./allows-anything.ts";
import { checkDeadRules } from "./dead-rules.ts";
import { checkNarrowFlags } from "./flags.ts";
import type { Openings } from "./openings.ts";
import { isIgnored, type Report, reportCredential } from "./report.ts";
import { checkPatternWords } from "./slips.ts";

function holdsSecret(rule: PatternRule): boolean {
  const texts = [...patternsOf(rule), ...(rule.unless ?? [])];
  return texts.some(holdsCredential) || proseHoldsCredential(rule.justification ?? "");
}

export function checkRulescRules(policy: Policy, rules: RuleSet, openings: Openings, report: Report): void {
  const { commandRules = [], pathRules = [], hostRules = [], envRules = [] } = rules;
  const knowledge = knowledgeOf(policy);
  for (const rule of patternRulesOf(rules)) {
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
  checkDeadRules(
    hostRules,
    () => asHostRules(rules, knowledge).filter(({ decision }) => decision !== "allow"),
    HOSTS,
    report,
  );
  checkDeadRules(envRules, () => [], VARIABLES, report);
}
