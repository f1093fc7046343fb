// The deep reading from end to end: read the script, find the restrictions, and prove what can be proved.

import { RulescError } from "../base/errors.ts";
import { checkSize, limitMetBy, Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { type Command, flattened, type Reading } from "../invocation/command.ts";
import { Collector } from "../invocation/commands.ts";
import type { Start } from "../invocation/start.ts";
import { checkArgv } from "../runtime/argv.ts";
import { bitOf } from "../runtime/decisions.ts";
import { readPowerShell } from "../runtime/segments/powershell.ts";
import { powerShellScriptIndex } from "../runtime/segments/segments.ts";
import { programKey } from "../runtime/table/table.ts";
import type { Argv, Decision, Policy, PrefixRule } from "../runtime/types.ts";
import { type Path, startFolder } from "../script/paths.ts";
import type { Step } from "../script/step.ts";
import { knownWords, type Word } from "../script/word.ts";
import { allowRulesFor, trustedName } from "./allow-rules.ts";
import { type Finding, findingsOf, keysOf } from "./findings.ts";
import { type Context, knowledgeOf } from "./knowledge.ts";
import { type Gap, type Proof, proveBlock } from "./proof.ts";
import type { JudgeOptions } from "./types.ts";

export interface AssessedCommand {
  readonly words: readonly Word[];
  /** How many wrappers stand around it. */
  readonly depth: number;
  /** Absent for the agent's own shell, and for a word of PowerShell text that is not literal. */
  readonly command?: Command;
  findings: readonly Finding[];
  allowedBy: readonly PrefixRule[];
}

export interface Assessment {
  decision: Decision | undefined;
  commands: readonly AssessedCommand[];
  /** The redirections that belong to no simple command. */
  bareSteps: readonly Step[];
  /** The finding that decided, if one did. */
  deciding: { command: AssessedCommand; finding: Finding } | undefined;
  fault: string | undefined;
  gaps: Gap[];
}

const NONE: readonly never[] = [];
const NOT_LITERAL = "the PowerShell script is not literal";
const MATCHING_WORK = 4_000_000;

interface Request {
  /** The agent's own shell, or the one command. */
  argv?: Argv;
  script?: string;
  isPowerShell: boolean;
}

function requestOf(command: string | Argv, shell: JudgeOptions["shell"]): Request {
  if (shell !== undefined && shell !== "bash" && shell !== "powershell")
    throw new RulescError("invalid-request", '`shell` must be "bash" or "powershell"');
  if (typeof command === "string") return { script: command, isPowerShell: shell === "powershell" };
  checkArgv(command);
  const isShell = command.length === 3 && /^(?:ba|z)?sh$/.test(programKey(command[0]!)) && /^-l?c$/.test(command[1]!);
  const start = isShell ? 2 : powerShellScriptIndex(command);
  // PowerShell joins all that follows `-Command` into its script.
  return start > 0
    ? { argv: command, script: command.slice(start).join(" "), isPowerShell: !isShell }
    : { argv: command, isPowerShell: false };
}

/** Of a PowerShell script that is not literal, only the words can be told. Each may be a program. */
function addWordsAsPrograms(script: string, context: Context, commands: AssessedCommand[]): void {
  const texts = [script, script.replace(/[`'"\u2018-\u201e]/g, "")];
  const words = new Set(texts.flatMap((text) => text.split(/[\s;|&(){}[\],=<>$@#`'"\u2018-\u201e]+/)));
  for (const word of words) {
    context.work.spend(24);
    const [rule] = keysOf(programKey(word.replace(/[\u2013-\u2015]/g, "-")), context).flatMap((key) =>
      context.knowledge.restrictionsOn(key),
    );
    if (rule)
      commands.push({ words: knownWords([word]), depth: 0, findings: [{ rule, doubt: NOT_LITERAL }], allowedBy: NONE });
  }
}

/** `undefined` for PowerShell text that is not literal. */
function startsOf({ argv = [], script, isPowerShell }: Request): Start[] | undefined {
  checkSize(script ?? argv.join(" "));
  if (script !== undefined && !isPowerShell)
    return [{ kind: "script", script, isSh: programKey(argv[0] ?? "") === "sh" }];
  const commands = script === undefined ? [argv] : readPowerShell(script, true);
  const distinct = commands && [...new Map(commands.map((words) => [words.join("\0"), words])).values()];
  return distinct?.map((words) => ({ kind: "command", words: knownWords(words) }));
}

function prove(
  { argv, script }: Request,
  { top }: Reading,
  context: Context,
  proof: Proof,
  commands: AssessedCommand[],
): void {
  const [shell] = script === undefined ? [] : (argv ?? []);
  if (argv && shell !== undefined) {
    const words = knownWords(argv);
    const allowedBy = allowRulesFor(words, context);
    if (allowedBy.length > 0) {
      commands.unshift({ words, depth: 0, findings: NONE, allowedBy });
      return;
    }
    if (!/^(?:(?:ba|z)?sh|pwsh|powershell)(?:\.exe)?$/.test(trustedName(shell, context) ?? ""))
      proof.gaps.push(`the shell ${quoted(shell)} is not in a trusted place`);
  }
  proveBlock(top, context, proof);
  if (proof.gaps.length === 0 && top.commands.length === 0) proof.gaps.push("the script holds no command");
  for (const each of commands) each.allowedBy = (each.command && proof.allowedBy.get(each.command)) ?? NONE;
}

export const decisionOf = ({ rule, doubt }: Finding): Decision =>
  rule && doubt === undefined ? rule.decision : "prompt";

/** The strictest; then a certain one before a doubt, a rule before none, and a longer pattern before a shorter. */
function weightOf(finding: Finding): number {
  const { rule, doubt } = finding;
  const ofRule = rule ? 100 * bitOf(rule.decision) + Math.min(rule.pattern.length, 99) : 0;
  return 1e4 * bitOf(decisionOf(finding)) + (doubt === undefined ? 1e3 : 0) + ofRule;
}

export function assess(policy: Policy, command: string | Argv, options: JudgeOptions = {}): Assessment {
  const request = requestOf(command, options.shell);
  const knowledge = knowledgeOf(policy);
  const start = startFolder(options.cwd);
  const unmoved: readonly Path[] = [start];
  // Matching has a budget of its own, so that what was read before a limit is still judged.
  const context: Context = {
    knowledge,
    place: options,
    start,
    isPowerShell: request.isPowerShell,
    work: new Work(MATCHING_WORK),
  };
  const collector = new Collector(knowledge, new Work());
  const commands: AssessedCommand[] = [];
  const readingLimit = limitMetBy(() => {
    const starts = startsOf(request);
    if (starts) collector.read(starts, unmoved, options.home);
    else {
      collector.top.problems.push(NOT_LITERAL);
      addWordsAsPrograms(request.script ?? "", context, commands);
    }
  });
  for (const [found, depth] of flattened(collector.outermost))
    commands.push({ words: found.words, depth, command: found, findings: NONE, allowedBy: NONE });
  const proof: Proof = { gaps: [], allowedBy: new Map(), unmoved };
  const matchingLimit = limitMetBy(() => {
    for (const each of commands) if (each.command) each.findings = findingsOf(each.command, context);
    if (readingLimit === undefined) prove(request, collector, context, proof, commands);
  });
  const fault = readingLimit ?? collector.fault ?? matchingLimit;

  let deciding: Assessment["deciding"];
  for (const found of commands) {
    for (const finding of found.findings)
      if (!deciding || weightOf(finding) > weightOf(deciding.finding)) deciding = { command: found, finding };
  }
  const { gaps } = proof;
  const otherwise = fault !== undefined ? "prompt" : gaps.length === 0 ? "allow" : undefined;
  const decision = deciding ? decisionOf(deciding.finding) : otherwise;
  return { decision, commands, bareSteps: collector.bareSteps, deciding, fault, gaps };
}
