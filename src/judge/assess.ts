// The deep reading from end to end: read the script, find the restrictions, and prove what can be proved.

import { checkSize, limitMetBy, Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { type Command, flattened, type Reading } from "../invocation/command.ts";
import { Collector } from "../invocation/commands.ts";
import type { Start } from "../invocation/start.ts";
import { checkArgv } from "../runtime/argv.ts";
import { bitOf } from "../runtime/decisions.ts";
import { powerShellScriptIndex } from "../runtime/segments/segments.ts";
import { programKey } from "../runtime/table/table.ts";
import type { Argv, Decision, Policy } from "../runtime/types.ts";
import { type Path, startFolder } from "../script/paths.ts";
import type { Shell, Span, Step } from "../script/step.ts";
import { folderOnWindows, isWindowsPath, type Speller } from "../script/windows-paths.ts";
import { knownWords, type Word } from "../script/word.ts";
import { allowRulesFor, trustedName } from "./allow-rules.ts";
import { commandFindingsOf } from "./command-rules.ts";
import { Deeds } from "./effects/deeds.ts";
import { findingsOnVariable, restrictionsOnEffects } from "./effects/restrictions.ts";
import { Site, type SiteOptions } from "./effects/site.ts";
import { type Finding, findingsOf } from "./findings.ts";
import type { Gap } from "./gaps.ts";
import { type Context, type Knowledge, knowledgeOf } from "./knowledge.ts";
import { emptyProof, Prover } from "./proof.ts";
import { type Cited, isPrefixRule } from "./rules.ts";
import type { JudgeOptions } from "./types.ts";

export interface AssessedCommand {
  readonly words: readonly Word[];
  /** How many wrappers stand around it. */
  readonly depth: number;
  /** Absent for the agent's own shell. */
  readonly command?: Command;
  findings: readonly Finding[];
  allowedBy: readonly Cited[];
}

export interface PlacedFinding {
  readonly finding: Finding;
  readonly span: Span;
  /** Absent for an expansion, an assignment, and a compound command's redirection. */
  readonly words: readonly Word[] | undefined;
}

export interface Assessment {
  decision: Decision | undefined;
  commands: readonly AssessedCommand[];
  reading: Reading;
  findings: readonly PlacedFinding[];
  /** The finding that decided, if one did. */
  deciding: PlacedFinding | undefined;
  fault: string | undefined;
  gaps: Gap[];
  /** The allow rules for effects that belong to no simple command. */
  alsoAllowedBy: readonly Cited[];
  /** From where paths are shown. */
  place: { readonly start: Path; readonly home: string | undefined };
}

const NONE: readonly never[] = [];
export const MATCHING_WORK = 4_000_000;

interface Request {
  /** The agent's own shell, or the one command. */
  argv?: Argv;
  script?: string;
  shell: Shell;
}

function requestOf(command: string | Argv, shell: JudgeOptions["shell"] = "bash"): Request {
  if (typeof command === "string") return { script: command, shell };
  checkArgv(command);
  const isShell = command.length === 3 && /^(?:ba|z)?sh$/.test(programKey(command[0]!)) && /^-l?c$/.test(command[1]!);
  const start = isShell ? 2 : powerShellScriptIndex(command);
  // PowerShell joins all that follows `-Command` into its script.
  return start > 0
    ? { argv: command, script: command.slice(start).join(" "), shell: isShell ? "bash" : "powershell" }
    : { argv: command, shell: "bash" };
}

function startOf({ argv = [], script, shell }: Request): Start {
  checkSize(script ?? argv.join(" "));
  const program = programKey(argv[0] ?? "");
  return script === undefined
    ? { kind: "command", words: knownWords(argv) }
    : { kind: "script", script, shell, isSh: program === "sh", isWindows: program === "powershell" };
}

/** A script as one part of a policy reads it, with all that meets that part's restrictions. */
class Hearing {
  readonly commands: AssessedCommand[] = [];
  readonly findings: PlacedFinding[] = [];
  gaps: Gap[] = [];
  readonly alsoAllowedBy: Cited[] = [];
  readonly reading: Collector;
  readonly context: Context;
  readonly speller: Speller;
  private readonly request: Request;
  private readonly whole: Span;
  private readonly unmoved: readonly Path[];
  private readonly deeds: Deeds;
  private readonly readingLimit: string | undefined;
  private matchingLimit: string | undefined;

  /** Matching has a budget of its own, so that what was read before a limit is still judged. */
  constructor(
    request: Request,
    knowledge: Knowledge,
    options: SiteOptions,
    budgets: { reading: Work; matching: Work },
  ) {
    const cwd = options.cwd ?? options.project;
    const isWindows = knowledge.parts.header.platform === "windows" || isWindowsPath(cwd ?? options.home);
    const start = startFolder(cwd && folderOnWindows(cwd));
    this.speller = {
      home: options.home && folderOnWindows(options.home),
      dialect: { shell: request.shell, isWindows },
    };
    const work = budgets.matching;
    let site: Site | undefined;
    const siteOf = (): Site => (site ??= new Site(options, isWindows, work));
    const reading = new Collector(knowledge, budgets.reading, options.resolve && ((raw) => siteOf().real(raw)));
    this.request = request;
    this.reading = reading;
    this.whole = { start: 0, end: (request.script ?? request.argv?.join(" ") ?? "").length };
    this.unmoved = [start];
    this.context = { knowledge, place: options, start, work, reading };
    this.deeds = new Deeds(this.context, siteOf);
    this.readingLimit = limitMetBy(() => reading.read([startOf(request)], this.unmoved, this.speller, this.whole));
    for (const [command, depth] of flattened(reading.outermost))
      this.commands.push({ words: command.words, depth, command, findings: NONE, allowedBy: NONE });
    this.matchingLimit = limitMetBy(() => this.find());
  }

  get fault(): string | undefined {
    return this.readingLimit ?? this.reading.fault ?? this.matchingLimit;
  }

  private note(found: readonly Finding[], span: Span, assessed?: AssessedCommand): void {
    if (found.length === 0) return;
    if (assessed) assessed.findings = assessed.findings.length === 0 ? found : [...assessed.findings, ...found];
    for (const finding of found) this.findings.push({ finding, span, words: assessed?.words });
  }

  private noteEffects(step: Step, assessed?: AssessedCommand): void {
    const result = restrictionsOnEffects(step, assessed?.command, this.deeds);
    if (!result) return;
    this.note(result.findings, step, assessed);
    for (const effect of new Set(result.open))
      this.gaps.push({ code: "open", effect, span: step, command: assessed?.command });
  }

  private find(): void {
    const { commands, context, reading, deeds } = this;
    const { rulebook } = context.knowledge;
    for (const each of commands)
      if (each.command) this.note(findingsOf(each.command, context), each.command.step, each);
    if (!rulebook.restricts && !rulebook.restrictsHosts()) return;
    for (const each of rulebook.restricts ? commands : NONE)
      if (each.command) this.note(commandFindingsOf(each.command, context), each.command.step, each);
    for (const { use, span, doubt } of rulebook.variables.restricting.length > 0 ? reading.variables : NONE)
      this.note(findingsOnVariable(use, doubt, deeds), span);
    for (const each of commands) if (each.command) this.noteEffects(each.command.step, each);
    for (const step of reading.bareSteps) this.noteEffects(step);
  }

  /** Its gaps come before those that the restrictions have left open. */
  prove(): void {
    if (this.readingLimit !== undefined) return;
    this.matchingLimit ??= limitMetBy(() => {
      this.gaps = this.gapsInProof().concat(this.gaps);
    });
  }

  private gapsInProof(): Gap[] {
    const { request, reading, context, commands, whole: span } = this;
    const proof = emptyProof();
    const [shell] = request.script === undefined ? [] : (request.argv ?? []);
    if (request.argv && shell !== undefined) {
      const { dialect } = this.speller;
      const words = knownWords(request.argv);
      const allowedBy = allowRulesFor({ words, dialect }, context).map((rule) => ({ rule }));
      if (allowedBy.length > 0) {
        commands.unshift({ words, depth: 0, findings: NONE, allowedBy });
        return [];
      }
      if (!/^(?:(?:ba|z)?sh|pwsh|powershell)(?:\.exe)?$/.test(trustedName(shell, dialect, context) ?? ""))
        proof.gaps.push({ code: "wrapper", sentence: `the shell ${quoted(shell)} is not in a trusted folder`, span });
    }
    new Prover(this.deeds, this.unmoved).proveBlock(reading.top, proof);
    if (proof.gaps.length === 0 && reading.top.commands.length === 0)
      proof.gaps.push({ code: "no-command", sentence: "the script contains no command", span });
    const byCommand = new Map<Command | undefined, readonly Cited[]>();
    for (const [command, rules] of proof.allowedBy) {
      const earlier = byCommand.get(command);
      if (command) byCommand.set(command, earlier ? [...earlier, ...rules] : rules);
      else this.alsoAllowedBy.push(...rules);
    }
    for (const each of commands) each.allowedBy = byCommand.get(each.command) ?? NONE;
    return proof.gaps;
  }
}

export const decisionOf = ({ rule, doubt }: Finding): Decision =>
  rule && doubt === undefined ? rule.decision : "prompt";

/** The strictest; then a certain one before a doubt, a rule before none, and a narrower rule before a wider. */
export function weightOf(finding: Finding): number {
  const { rule, doubt, effect } = finding;
  const isAboutDeleting = rule && "paths" in rule && effect?.kind === "delete" && !rule.access.includes("write");
  const length = rule && isPrefixRule(rule) ? rule.pattern.length : (finding.pattern?.split(" ").length ?? 1);
  const ofRule = rule ? 100 * bitOf(rule.decision) + Math.min(length + Number(isAboutDeleting ?? 0), 99) : 0;
  return 1e4 * bitOf(decisionOf(finding)) + (doubt === undefined ? 1e3 : 0) + ofRule;
}

function decidingAmong(findings: readonly PlacedFinding[]): PlacedFinding | undefined {
  let deciding: PlacedFinding | undefined;
  for (const each of findings) if (!deciding || weightOf(each.finding) > weightOf(deciding.finding)) deciding = each;
  return deciding;
}

export function assess(policy: Policy, command: string | Argv, options: SiteOptions = {}): Assessment {
  const request = requestOf(command, options.shell);
  const knowledge = knowledgeOf(policy);
  const budgetsOf = (): { reading: Work; matching: Work } => ({
    reading: new Work(),
    matching: new Work(MATCHING_WORK),
  });
  const hearing = new Hearing(request, knowledge, options, budgetsOf());
  hearing.prove();
  const { commands, reading, findings, gaps, alsoAllowedBy } = hearing;
  let { fault } = hearing;
  let deciding = decidingAmong(findings);
  let shared: ReturnType<typeof budgetsOf> | undefined;
  for (const part of knowledge.apart()) {
    const other = new Hearing(request, part, options, (shared ??= budgetsOf()));
    const found = decidingAmong(other.findings);
    if (found && (!deciding || weightOf(found.finding) > weightOf(deciding.finding))) findings.push((deciding = found));
    if (gaps.length === 0) gaps.push(...other.gaps.slice(0, 1));
    fault ??= other.fault;
  }
  const otherwise = fault !== undefined ? "prompt" : gaps.length === 0 ? "allow" : undefined;
  const decision = deciding ? decisionOf(deciding.finding) : otherwise;
  const place = { start: hearing.context.start, home: hearing.speller.home };
  return {
    decision,
    commands,
    reading,
    findings,
    deciding,
    fault,
    gaps,
    alsoAllowedBy,
    place,
  };
}
