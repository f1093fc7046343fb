// The deep reading from end to end: read the script, find the restrictions, and prove what can be proved.

import { RulescError } from "../base/errors.ts";
import { checkSize, limitMetBy, Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { checkArgv } from "../runtime/argv.ts";
import { bitOf } from "../runtime/decisions.ts";
import { readPowerShell } from "../runtime/segments/powershell.ts";
import { powerShellScriptIndex } from "../runtime/segments/segments.ts";
import { programKey } from "../runtime/table/table.ts";
import type { Argv, Decision, Policy } from "../runtime/types.ts";
import { knownWords } from "../script/word.ts";
import { allowRulesFor, trustedName } from "./allow-rules.ts";
import { type Context, findingsOf, keysOf } from "./findings.ts";
import { knowledgeOf } from "./knowledge.ts";
import { type Gap, proveBlock } from "./proof.ts";
import { Reader } from "./reader.ts";
import type { Command, Finding } from "./reading.ts";
import type { JudgeOptions } from "./types.ts";

export interface Assessment {
  decision: Decision | undefined;
  commands: readonly Command[];
  /** The finding that decided, if one did. */
  deciding: { command: Command; finding: Finding } | undefined;
  fault: string | undefined;
  gaps: Gap[];
}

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
function readWordsAsPrograms(script: string, reader: Reader, context: Context): void {
  const texts = [script, script.replace(/[`'"\u2018-\u201e]/g, "")];
  const words = new Set(texts.flatMap((text) => text.split(/[\s;|&(){}[\],=<>$@#`'"\u2018-\u201e]+/)));
  for (const word of words) {
    context.work.spend(24);
    const [rule] = keysOf(programKey(word.replace(/[\u2013-\u2015]/g, "-")), context).flatMap((key) =>
      context.knowledge.restrictionsOn(key),
    );
    const doubt = "the PowerShell script is not literal";
    if (rule)
      reader.commands.push({ words: knownWords([word]), depth: 0, doubt, findings: [{ rule, doubt }], allowedBy: [] });
  }
  reader.top.problems.push("the PowerShell script is not literal");
}

function read({ argv, script, isPowerShell }: Request, reader: Reader, context: Context): void {
  checkSize(script ?? argv!.join(" "));
  const commands = script === undefined ? [argv!] : isPowerShell ? readPowerShell(script, true) : undefined;
  if (commands) reader.read(commands);
  else if (isPowerShell) readWordsAsPrograms(script!, reader, context);
  else reader.read({ script: script!, isSh: argv !== undefined && programKey(argv[0]!) === "sh" });
}

function prove({ argv, script }: Request, reader: Reader, context: Context, gaps: Gap[]): void {
  if (argv && script !== undefined) {
    const words = knownWords(argv);
    const allowedBy = allowRulesFor(words, context);
    if (allowedBy.length > 0) {
      reader.commands.unshift({ words, depth: 0, doubt: undefined, findings: [], allowedBy });
      return;
    }
    if (!/^(?:(?:ba|z)?sh|pwsh|powershell)(?:\.exe)?$/.test(trustedName(argv[0]!, context) ?? ""))
      gaps.push(`the shell ${quoted(argv[0]!)} is not in a trusted place`);
  }
  const place = reader.movesFolder || context.isPowerShell ? {} : context.place;
  proveBlock(reader.top, { ...context, place }, gaps);
  if (gaps.length === 0 && reader.top.commands.length === 0) gaps.push("the script holds no command");
}

export const decisionOf = ({ rule, doubt }: Finding): Decision => (doubt === undefined ? rule.decision : "prompt");

/** The strictest; then a certain one before a doubt, and a longer pattern before a shorter. */
function weightOf(finding: Finding): number {
  const { rule, doubt } = finding;
  return (
    1e4 * bitOf(decisionOf(finding)) +
    (doubt === undefined ? 1e3 : 0) +
    100 * bitOf(rule.decision) +
    Math.min(rule.pattern.length, 99)
  );
}

export function assess(policy: Policy, command: string | Argv, options: JudgeOptions = {}): Assessment {
  const request = requestOf(command, options.shell);
  const knowledge = knowledgeOf(policy);
  const reader = new Reader(knowledge, new Work(), options.home);
  // Matching has a budget of its own, so that what was read before a limit is still judged.
  const context: Context = {
    knowledge,
    place: options,
    isPowerShell: request.isPowerShell,
    work: new Work(MATCHING_WORK),
  };
  const gaps: Gap[] = [];
  const readingLimit = limitMetBy(() => read(request, reader, context));
  const matchingLimit = limitMetBy(() => {
    for (const found of reader.commands) if (found.findings.length === 0) found.findings = findingsOf(found, context);
    if (readingLimit === undefined) prove(request, reader, context, gaps);
  });
  const fault = readingLimit ?? reader.fault ?? matchingLimit;

  let deciding: Assessment["deciding"];
  for (const found of reader.commands) {
    for (const finding of found.findings)
      if (!deciding || weightOf(finding) > weightOf(deciding.finding)) deciding = { command: found, finding };
  }
  const otherwise = fault !== undefined ? "prompt" : gaps.length === 0 ? "allow" : undefined;
  return {
    decision: deciding ? decisionOf(deciding.finding) : otherwise,
    commands: reader.commands,
    deciding,
    fault,
    gaps,
  };
}
