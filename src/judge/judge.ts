import { RulescError } from "../base/errors.ts";
import { quoted } from "../base/show.ts";
import type { Argv, Policy } from "../runtime/types.ts";
import { type AssessedCommand, type Assessment, assess } from "./assess.ts";
import { judgedEffectsOf, judgedFindingsOf, judgedGapsOf, matchOf, tellingGapsOf } from "./details.ts";
import { textOfCommand } from "./proof.ts";
import { reasonFor, sentenceFor } from "./reasons.ts";
import type { Cited, Rule } from "./rules.ts";
import type { JudgedCommand, Judgement, JudgeOptions, RuleMatch } from "./types.ts";

const MAX_UNPROVED = 100;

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

function judgedCommandOf({ text, members }: Group): JudgedCommand {
  const judged: JudgedCommand = { text, depth: members[0]?.depth ?? 0, matches: [] };
  if (members.every(({ findings, allowedBy }) => findings.length + allowedBy.length === 0)) return judged;
  const matches = new Map<Rule, Cited & { doubt?: string | undefined }>();
  for (const { findings } of members) {
    for (const { rule, pattern, doubt } of findings) {
      if (!rule) judged.doubt ??= doubt;
      else if (!matches.has(rule) || doubt === undefined) matches.set(rule, { rule, pattern, doubt });
    }
  }
  // An allow rule covers the command only if every value has one.
  if (members.every(({ allowedBy }) => allowedBy.length > 0))
    for (const { allowedBy } of members) for (const cited of allowedBy) matches.set(cited.rule, cited);
  for (const cited of matches.values()) {
    const match: RuleMatch = matchOf(cited);
    if (cited.doubt !== undefined) match.doubt = cited.doubt;
    judged.matches.push(match);
  }
  return judged;
}

const ASSESSMENT = Symbol("assessment");

function lazily<T>(make: (assessment: Assessment) => T): PropertyDescriptor {
  const known = new WeakMap<Assessment, T>();
  return {
    enumerable: true,
    get(this: { [ASSESSMENT]: Assessment }): T {
      const assessment = this[ASSESSMENT];
      const value = known.get(assessment) ?? make(assessment);
      known.set(assessment, value);
      return value;
    },
  };
}

// Most callers want the decision alone, and the effects would cost them more than it does.
const [FINDINGS, EFFECTS, GAPS] = [lazily(judgedFindingsOf), lazily(judgedEffectsOf), lazily(judgedGapsOf)];

export function judgementOf(assessment: Assessment): Judgement {
  const { decision, gaps, place } = assessment;
  const reason = reasonFor(assessment);
  const unproved: string[] = [];
  for (const gap of tellingGapsOf(assessment).slice(0, MAX_UNPROVED)) {
    // With no other cause, the reason is the first gap.
    const sentence =
      gap === gaps[0] && decision === undefined && reason !== undefined ? reason : sentenceFor(gap, place);
    if (!unproved.includes(sentence)) unproved.push(sentence);
  }
  const commands = groupsOf(assessment.commands).map(judgedCommandOf);
  const judgement: Partial<Record<keyof Judgement, unknown>> =
    reason === undefined ? { decision, commands, unproved } : { decision, reason, commands, unproved };
  Object.defineProperty(judgement, ASSESSMENT, { value: assessment });
  // An empty list is cheaper than a getter.
  if (assessment.findings.length === 0) judgement.findings = [];
  else Object.defineProperty(judgement, "findings", FINDINGS);
  if (gaps.length === 0) judgement.gaps = [];
  else Object.defineProperty(judgement, "gaps", GAPS);
  return Object.defineProperty(judgement, "effects", EFFECTS) as Judgement;
}

/** The last changes nothing here, but lets one object serve `decide` too. */
const OPTION_TYPES = new Map(
  Object.entries({
    cwd: "string",
    home: "string",
    project: "string",
    resolve: "function",
    shell: "string",
    resolveHostExecutables: "boolean",
  }),
);

/** A misspelt option would leave a restriction without its folder. */
function checkOptions(options: JudgeOptions): void {
  const refuse = (problem: string): never => {
    throw new RulescError("invalid-request", problem);
  };
  for (const key in options) {
    const [value, type] = [options[key as keyof JudgeOptions], OPTION_TYPES.get(key)];
    if (value === undefined || typeof value === type || (value === null && type)) continue;
    refuse(type ? `\`${key}\` must be a ${type}` : `\`judge\` has no option ${quoted(key)}`);
  }
  const { shell = "bash", project } = options;
  if (shell !== "bash" && shell !== "powershell") refuse('`shell` must be "bash" or "powershell"');
  if (project && !/^(?:[A-Za-z]:)?[\\/]/.test(project)) refuse("`project` must be an absolute path");
}

/**
 * Reads a script, or an argv, deeply: a restriction survives respelling, and `allow` is proved.
 * Runs nothing and reads no file, though `resolve` may. Throws `invalid-command`, `invalid-request` or `invalid-rules`.
 */
export function judge(policy: Policy, command: string | Argv, options: JudgeOptions = {}): Judgement {
  checkOptions(options);
  return judgementOf(assess(policy, command, options));
}
