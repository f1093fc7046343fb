import type { Argv, Policy, PrefixRule } from "../runtime/types.ts";
import { type Assessment, assess } from "./assess.ts";
import { textOfCommand } from "./proof.ts";
import type { Command } from "./reading.ts";
import { reasonFor, sentenceFor } from "./reasons.ts";
import type { JudgedCommand, Judgement, JudgeOptions, RuleMatch } from "./types.ts";

const MAX_UNPROVED = 100;

/** A copy, so that the caller cannot change the policy through it. */
function matchOf({ pattern, decision, justification, source }: PrefixRule): RuleMatch {
  const match: RuleMatch = {
    pattern: pattern.map((position) => (typeof position === "string" ? position : [...position])),
    decision,
  };
  if (justification !== undefined) match.justification = justification;
  if (source) match.source = { ...source };
  return match;
}

export function judgementOf(assessment: Assessment): Judgement {
  const { decision, commands, gaps } = assessment;
  const sure = new Map<PrefixRule, RuleMatch>();
  const sureMatchOf = (rule: PrefixRule): RuleMatch => sure.get(rule) ?? sure.set(rule, matchOf(rule)).get(rule)!;
  const judged = (command: Command): JudgedCommand => ({
    text: textOfCommand(command),
    depth: command.depth,
    matches: [
      ...command.findings.map(({ rule, doubt }) =>
        doubt === undefined ? sureMatchOf(rule) : { ...sureMatchOf(rule), doubt },
      ),
      ...command.allowedBy.map(sureMatchOf),
    ],
  });
  const reason = reasonFor(assessment);
  // Of a command that a restriction caught, it says little that no allow rule covers it.
  const telling = gaps.filter((gap) => typeof gap === "string" || gap.findings.length === 0);
  return {
    decision,
    ...(reason === undefined ? {} : { reason }),
    commands: commands.map(judged),
    unproved: [...new Set(telling.slice(0, MAX_UNPROVED).map(sentenceFor))],
  };
}

/**
 * Reads a script, or an argv, deeply: a restriction survives respelling, and `allow` is proved.
 * Runs nothing and reads no file. Throws `invalid-command` or `invalid-request`.
 */
export function judge(policy: Policy, command: string | Argv, options?: JudgeOptions): Judgement {
  return judgementOf(assess(policy, command, options));
}
