// From matches to Codex's answer, in Codex's words.

import { checkSize, limitMetBy, Work } from "../../base/limits.ts";
import { joinWords } from "../../base/words.ts";
import { adoptRuleSet, needsJudge, partsOf } from "../../runtime/policy.ts";
import { evaluate } from "../../runtime/segments/evaluate.ts";
import { bashScriptOf } from "../../runtime/segments/segments.ts";
import type { Argv, Decision, EvaluateOptions, Evaluation, Match, Platform, Policy } from "../../runtime/types.ts";
import { readLoosely } from "../../script/bash/loose.ts";
import { isBannedPrefix } from "./banned-prefixes.ts";
import { type Danger, dangerTestFor } from "./danger.ts";
import { type ApprovalRequest, checkRequest, type Verdict } from "./request.ts";

interface Assessment extends Evaluation {
  /** Of the first dangerous segment. */
  danger: Danger;
  /** The limit that the command is past, if any. */
  limit: string | undefined;
  options: EvaluateOptions;
}

function fallbackFor(danger: Danger, { approvalPolicy, sandbox, escalated }: ApprovalRequest): Decision {
  if (approvalPolicy === "never") return danger ? "forbidden" : "allow";
  return danger || approvalPolicy === "untrusted" || (escalated && sandbox === "restricted") ? "prompt" : "allow";
}

function assess(policy: Policy, request: ApprovalRequest, platform: Platform): Assessment {
  const { command, cwd, home } = request;
  const work = new Work();
  const readings = new Map<string, readonly Argv[]>();
  const script = bashScriptOf(command, platform);
  let limit = limitMetBy(() => checkSize(script ?? command.join(" ")));
  function read(text: string): readonly Argv[] {
    if (!readings.has(text)) limit ??= limitMetBy(() => readings.set(text, readLoosely(text, work)));
    return readings.get(text) ?? [];
  }
  // Read even if a rule covers the whole argv, since nothing past a limit may run unasked.
  if (script !== undefined) read(script);

  const dangerOf = dangerTestFor(command, platform, read);
  let danger: Danger;
  function unmatched(segment: Argv): Decision {
    const own = limit === undefined ? dangerOf(segment) : undefined;
    danger ??= own;
    return fallbackFor(own, request);
  }
  const options = { cwd, home, platform, unmatched };
  const evaluation = evaluate(policy, command, options);
  const decision = limit !== undefined && evaluation.decision === "allow" ? "prompt" : evaluation.decision;
  return { ...evaluation, decision, danger, limit, options };
}

/** The longest match with the verdict's decision; on a tie, the last. */
function decidingRule({ decision, segments }: Evaluation): Match | undefined {
  let deciding: Match | undefined;
  for (const { matches } of segments) {
    for (const match of matches) {
      if (match.decision === decision && match.matchedPrefix.length >= (deciding?.matchedPrefix.length ?? 0))
        deciding = match;
    }
  }
  return deciding;
}

function whyForbidden(rule: Match | undefined, danger: Danger): string {
  if (rule) return rule.justification ?? `policy forbids commands starting with \`${joinWords(rule.matchedPrefix)}\``;
  return danger === "forced-rm" ? "rm -f style commands are not permitted. Use a safer approach" : "blocked by policy";
}

function amendmentForAsking(
  policy: Policy,
  request: ApprovalRequest,
  { segments, options }: Assessment,
): Argv | undefined {
  const prefix = request.requestedPrefix;
  if (prefix?.length && !isBannedPrefix(prefix) && segments.every(({ matches }) => matches.length === 0)) {
    const { platform } = partsOf(policy).header;
    const added = adoptRuleSet({
      platform,
      prefixRules: [{ pattern: [...prefix], decision: "allow" }],
      networkRules: [],
      hostExecutables: [],
    });
    if (evaluate(policy.overlay(added), request.command, options).decision === "allow") return prefix;
  }
  return segments.find(({ matches, decision }) => matches.length === 0 && decision === "prompt")?.argv;
}

/** What Codex would do with one command. Throws `invalid-request` or `invalid-command`. */
export function approve(policy: Policy, request: ApprovalRequest): Verdict {
  checkRequest(request);
  const { command, approvalPolicy, ignoreAllowRules, overlay, platform = partsOf(policy).header.platform } = request;
  if (partsOf(policy).needsJudge) needsJudge();
  const base = ignoreAllowRules ? policy.withoutAllowRules() : policy;
  const view = overlay ? base.overlay(overlay) : base;
  const assessment = assess(view, request, platform);
  const { decision, segments, danger, limit } = assessment;
  const proposing = (amendment: Argv | undefined): { amendment?: Argv } =>
    amendment && !ignoreAllowRules ? { amendment: [...amendment] } : {};

  if (decision === "allow") {
    const matched = segments.filter(({ matches }) => matches.length > 0).length;
    return {
      action: "run",
      bypassSandbox: matched === segments.length,
      ...proposing(matched === 0 ? segments[0]!.argv : undefined),
    };
  }
  const rule = decidingRule(assessment);
  const reject = (reason: string): Verdict => ({ action: "reject", reason });
  if (decision === "forbidden") return reject(`\`${joinWords(command)}\` rejected: ${whyForbidden(rule, danger)}`);
  if (approvalPolicy === "never")
    return reject(limit ?? "approval required by policy, but AskForApproval is set to Never");

  const { rules, sandboxApproval } =
    typeof approvalPolicy === "object" ? approvalPolicy : { rules: true, sandboxApproval: true };
  if (rule) {
    if (!rules) return reject("approval required by policy rule, but AskForApproval::Granular.rules is false");
    const humanOnly = decision === "prompt-user";
    const why = rule.justification === undefined ? " by policy" : `: ${rule.justification}`;
    return {
      action: "ask",
      humanOnly,
      reason: `\`${joinWords(command)}\` requires ${humanOnly ? "human " : ""}approval${why}`,
    };
  }
  if (!sandboxApproval && request.escalated)
    return reject("approval required by policy, but AskForApproval::Granular.sandbox_approval is false");
  if (limit !== undefined) return { action: "ask", humanOnly: false, reason: limit };
  return {
    action: "ask",
    humanOnly: false,
    ...proposing(sandboxApproval ? amendmentForAsking(view, request, assessment) : undefined),
  };
}
