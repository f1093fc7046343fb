import type { Argv, Policy, PrefixRule } from "../runtime/types.ts";
import { type AssessedCommand, type Assessment, assess } from "./assess.ts";
import { textOfCommand } from "./proof.ts";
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

/** One command as the script has it. It has a member for each value of its variables, and for each repetition. */
export interface Group {
  readonly text: string;
  readonly members: AssessedCommand[];
}

/** Each stands before those that it starts. */
export function groupsOf(commands: readonly AssessedCommand[]): Group[] {
  type Branch = Group & { started: Map<string, Branch> | undefined };
  const root: Branch = { text: "", members: [], started: undefined };
  const around = [root];
  for (const each of commands) {
    const text = textOfCommand(each);
    const siblings = ((around[each.depth] ?? root).started ??= new Map<string, Branch>());
    const { nesting = 0, doubt } = each.command?.step ?? {};
    const key = nesting === 0 && doubt === undefined ? text : `\0${nesting} ${doubt} ${text}`;
    const branch = siblings.get(key) ?? { text, members: [], started: undefined };
    siblings.set(key, branch);
    branch.members.push(each);
    around[each.depth + 1] = branch;
  }
  const groups: Group[] = [];
  const addUnder = ({ started }: Branch): void => {
    for (const branch of started?.values() ?? []) {
      groups.push(branch);
      addUnder(branch);
    }
  };
  addUnder(root);
  return groups;
}

export function judgementOf(assessment: Assessment): Judgement {
  const { decision, deciding, commands, gaps } = assessment;
  const sure = new Map<PrefixRule, RuleMatch>();
  const sureMatchOf = (rule: PrefixRule): RuleMatch => {
    const match = sure.get(rule) ?? matchOf(rule);
    sure.set(rule, match);
    return match;
  };
  function judged({ text, members }: Group): JudgedCommand {
    const judgedCommand: JudgedCommand = { text, depth: members[0]?.depth ?? 0, matches: [] };
    if (members.every(({ findings, allowedBy }) => findings.length + allowedBy.length === 0)) return judgedCommand;
    // An allow rule covers the command only if every value has one.
    const isAllowed = members.every(({ allowedBy }) => allowedBy.length > 0);
    const doubts = new Map<PrefixRule, string | undefined>();
    for (const { findings } of members) {
      for (const { rule, doubt } of findings) {
        if (!rule) judgedCommand.doubt ??= doubt;
        else if (!doubts.has(rule) || doubt === undefined) doubts.set(rule, doubt);
      }
    }
    if (isAllowed) for (const { allowedBy } of members) for (const rule of allowedBy) doubts.set(rule, undefined);
    doubts.forEach((doubt, rule) => {
      judgedCommand.matches.push(doubt === undefined ? sureMatchOf(rule) : Object.assign(matchOf(rule), { doubt }));
    });
    return judgedCommand;
  }
  const reason = reasonFor(assessment);
  // Of a command that a restriction caught, it says little that no allow rule covers it.
  const caught =
    deciding && new Set(commands.filter(({ findings }) => findings.length > 0).map(({ command }) => command));
  const unproved: string[] = [];
  const telling = caught ? gaps.filter((gap) => typeof gap === "string" || !caught.has(gap)) : gaps;
  for (const gap of telling.slice(0, MAX_UNPROVED)) {
    // With no other cause, the reason is the first gap.
    const sentence = gap === gaps[0] && decision === undefined && reason !== undefined ? reason : sentenceFor(gap);
    if (!unproved.includes(sentence)) unproved.push(sentence);
  }
  const listed = groupsOf(commands).map(judged);
  return reason === undefined
    ? { decision, commands: listed, unproved }
    : { decision, reason, commands: listed, unproved };
}

/**
 * Reads a script, or an argv, deeply: a restriction survives respelling, and `allow` is proved.
 * Runs nothing and reads no file. Throws `invalid-command` or `invalid-request`.
 */
export function judge(policy: Policy, command: string | Argv, options?: JudgeOptions): Judgement {
  return judgementOf(assess(policy, command, options));
}
