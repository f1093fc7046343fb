import { proseHoldsCredential } from "../../base/credentials.ts";
import type { Diagnostic } from "../../base/diagnostics.ts";
import { quoted } from "../../base/show.ts";
import { knowledgeOf } from "../../judge/knowledge.ts";
import { partsOf, ruleSetOf } from "../../runtime/policy.ts";
import type { NetworkRule, Policy, PrefixRule } from "../../runtime/types.ts";
import { checkPrefixAllow } from "./allows-anything.ts";
import { type Covered, findCovered } from "./coverage.ts";
import { checkLateFlags, checkNarrowFlags } from "./flags.ts";
import { Openings } from "./openings.ts";
import { checkPaths } from "./paths.ts";
import { isIgnored, named, placeOf, type Report } from "./report.ts";
import { checkRulescRules } from "./rulesc-rules.ts";
import { checkSynonyms } from "./synonyms.ts";
import { checkTokens } from "./tokens.ts";

function reportCovered({ rule, code, by, isRemovable }: Covered, report: Report): void {
  const other = `the ${by.decision} rule ${named(by)}${placeOf(by)}`;
  if (code === "never-decides") {
    report(
      rule,
      code,
      `${named(rule)} never decides, because ${other} is stricter`,
      "the strictest match wins, however short: remove this rule, or narrow the other",
    );
  } else {
    const help = isRemovable
      ? "remove it; `rulesc lint --fix` does so for a plain top-level call"
      : "remove it by hand, if its justification or spelling is not needed";
    report(rule, code, `${named(rule)} adds nothing to ${other}`, help);
  }
}

function checkHosts(policy: Policy, rules: readonly NetworkRule[], report: Report): void {
  const denials = new Map<string, NetworkRule>();
  for (const rule of rules) {
    const { host, decision, justification = "" } = rule;
    const [final, denial] = [policy.decideHost(host), denials.get(host)];
    if (proseHoldsCredential(justification) || host.includes("@")) {
      report(
        rule,
        "credential",
        "this rule holds what looks like a credential",
        "remove it, and replace the credential",
      );
    } else if (decision === "allow" && denial && final === "allow") {
      report(
        rule,
        "undone-deny",
        `this allows ${quoted(host)}, and so undoes the deny${placeOf(denial)}`,
        "for a host the last rule wins, whatever its protocol: remove one of the two",
      );
    } else if (decision !== "forbidden" && decision !== final) {
      report(
        rule,
        "never-decides",
        `this rule never decides, because another makes ${quoted(host)} ${final}`,
        "for a host the last allow or deny wins, whatever its protocol: remove this rule",
      );
    }
    if (decision === "forbidden") denials.set(host, rule);
  }
}

export function lintWithFixes(whole: Policy): { diagnostics: Diagnostic[]; removable: PrefixRule[] } {
  const policy = whole.codexPart();
  const rules = ruleSetOf(partsOf(policy));
  const openings = new Openings(policy, rules);
  const found = new Map<string, Diagnostic>();
  const report: Report = (origin, code, message, help) => {
    if (isIgnored(origin, code)) return;
    const { source } = origin;
    const severity = code === "credential" ? "error" : "warning";
    found.set(`${source?.file}:${source?.line}:${message}`, { severity, code, message, help, file: "", ...source });
  };
  const covered = findCovered(policy, rules);
  for (const each of covered) reportCovered(each, report);
  for (const rule of rules.prefixRules) {
    checkTokens(rule, knowledgeOf(policy).catalog, report);
    if (rule.decision === "allow") checkPrefixAllow(rule, policy, openings, report);
    else {
      checkSynonyms(rule, policy, report);
      checkNarrowFlags(rule, whole, report);
    }
  }
  checkLateFlags(rules.prefixRules, policy, report);
  if (whole !== policy) checkRulescRules(whole, ruleSetOf(partsOf(whole)), openings, report);
  checkPaths(policy, rules, report);
  checkHosts(policy, rules.networkRules, report);
  return {
    diagnostics: [...found.values()].sort((left, right) =>
      left.file === right.file ? (left.line ?? 0) - (right.line ?? 0) : left.file < right.file ? -1 : 1,
    ),
    removable: covered
      .filter(({ rule, isRemovable }) => isRemovable && !rule.lintIgnore?.includes("redundant"))
      .map(({ rule }) => rule),
  };
}

/** Finds likely mistakes in a policy, by file and line. No finding repeats a credential. */
export function lint(policy: Policy): Diagnostic[] {
  return lintWithFixes(policy).diagnostics;
}
