// Collects every command that a script can start, through substitutions and wrappers. It knows no rule.
//
// Each step is read through the catalog, and whatever it starts is followed at once, so a wrapper stands before its
// commands. Three things depend on the whole script, and are followed at its end: quoted text that something evaluates, a
// file that is both written and run, and a variable that is set for all later commands.
import { checkDepth, type Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { isLanguage, type Language } from "../catalog/schema.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "../catalog/syntax.ts";
import { executableKey } from "../runtime/match/paths.ts";
import { programKey } from "../runtime/table/table.ts";
import { asDashReads } from "../script/bash/dash.ts";
import { evaluatedTexts, readBash } from "../script/bash/read.ts";
import { changeBy, NO_OPS, variablesSetBy } from "../script/builtins.ts";
import { type Path, UNKNOWN_PATH } from "../script/paths.ts";
import { foldersOf } from "../script/shell-state.ts";
import {
  type Assignment,
  type Dialect,
  type Input,
  NO_INPUT,
  type Session,
  type Shell,
  type Span,
  type Step,
  UNKNOWN_SYNTAX,
  type VariableUse,
} from "../script/step.ts";
import { readCmd, readPowerShell } from "../script/windows.ts";
import { isPlainDialect, type Speller, withPlainTargets } from "../script/windows-paths.ts";
import { anyWords, doubtAbout, knownWord, textOf, type Word, withStart } from "../script/word.ts";
import { type Block, type Command, emptyBlock, type Reading, type ReadingSettings } from "./command.ts";
import { type Physical, workingFolders } from "./meanings.ts";
import { boundBy } from "./parameters.ts";
import { printedBy } from "./printed.ts";
import { invoke, KnownProgram, keyOf, mayHaveKey } from "./programs.ts";
import { startsOf } from "./readers/choose.ts";
import { commandsIn } from "./readers/inline-code.ts";
import { lineOfBatchFile } from "./readers/windows.ts";
import { mayStart } from "./screen.ts";
import type { Start } from "./start.ts";
import { startedByEnvironment, unwrap } from "./unwrap.ts";
import { type FedText, WrittenFiles } from "./written-files.ts";

/** What a command inherits from those around it. */
interface Place {
  readonly block: Block;
  readonly parent: Command | undefined;
  /** Of syntax and wrappers together. */
  readonly nesting: number;
  readonly doubt: string | undefined;
  /** `script`: the text may not be a script at all, so a syntax error means nothing. `match`: only a match does. */
  readonly guess: "script" | "match" | undefined;
  /** The shell is `sh`, which `eval` and `trap` inherit. */
  readonly isSh: boolean;
  readonly dialect: Dialect;
  readonly folders: readonly Path[];
  readonly home: string | undefined;
  readonly keepsEnvironment: boolean;
  readonly assignments: readonly Assignment[];
  readonly input: Input;
  /** Absent in the script that was given. */
  readonly span: Span | undefined;
}

const COMMAND_COST = 80;
const WORD_COST = 12;
const NONE: readonly never[] = [];

const READERS = { bash: readBash, powershell: readPowerShell, cmd: readCmd };
const ELSEWHERE: Dialect = { shell: "bash", isWindows: false };

const perhapsMoved = (place: Place): Place => ({ ...place, folders: foldersOf([...place.folders, UNKNOWN_PATH]) });

function assignmentIn(word: Word): Assignment[] {
  const [start, name] = /^(\w+)=/.exec(word.pieces[0] ?? "") ?? [];
  return start && name ? [{ name, value: withStart(word, word.pieces[0]?.slice(start.length) ?? "") }] : [];
}

export class Collector implements Reading {
  readonly top = emptyBlock();
  readonly outermost: Command[] = [];
  readonly bareSteps: Step[] = [];
  readonly variables: { use: VariableUse; span: Span; doubt: string | undefined }[] = [];
  fault: string | undefined;
  private readonly physical: Physical | undefined;
  private readonly settings: ReadingSettings;
  private readonly catalog: Catalog;
  private readonly work: Work;
  private readonly session: Session;
  private readonly written: WrittenFiles;
  private readonly filesRun: { file: Word; language: Language | undefined; place: Place }[] = [];
  private readonly lasting: Assignment[] = [];
  private readonly exported: Assignment[] = [];
  private readonly environmentReaders = new Map<Syntax, { program: KnownProgram; place: Place }>();

  constructor(settings: ReadingSettings, work: Work, physical?: Physical) {
    const { catalog, harmlessEnv, publicEnv } = settings;
    this.physical = physical;
    this.settings = settings;
    this.catalog = catalog;
    this.work = work;
    this.written = new WrittenFiles(work);
    this.session = {
      work,
      harmlessEnv,
      publicEnv,
      printedBy: (words) => printedBy(words, catalog, work),
      builtinNamed: (shell, name) => catalog.builtinNamed(shell, name),
      bind: (builtin, words) => boundBy(words, catalog.program(builtin).syntax, work),
      tampered: new Set(),
      functions: new Set(),
      quotedTexts: [],
      evaluatesText: false,
      isDisturbed: false,
      mayBeFed: false,
      substitutes: false,
      crossesDescriptors: false,
    };
  }

  get crossesDescriptors(): boolean {
    return this.session.crossesDescriptors;
  }

  /** The text that the script holds and may feed to the command. Throws `PastLimit`. */
  textsFedTo(command: Command): FedText[] {
    return this.written.fedTo(command);
  }

  /** `whole` is the place of all the text. Throws `PastLimit`. */
  read(starts: readonly Start[], folders: readonly Path[], { home, dialect }: Speller, whole: Span): void {
    const place: Place = {
      block: this.top,
      parent: undefined,
      nesting: 0,
      doubt: undefined,
      guess: undefined,
      isSh: false,
      dialect,
      folders,
      home,
      keepsEnvironment: true,
      assignments: NONE,
      input: NO_INPUT,
      span: undefined,
    };
    for (const start of starts) this.follow(start, start.kind === "script" ? place : { ...place, span: whole });
    // What is followed here can add to each of the three.
    for (let isDone = false; !isDone; ) {
      isDone = true;
      for (const { program, place: own } of this.lasting.length > 0 ? this.environmentReaders.values() : NONE) {
        for (const start of startedByEnvironment(program, this.lasting, this.work)) this.follow(start, own);
      }
      this.lasting.length = 0;
      for (const { file, language, place: own } of this.filesRun) {
        this.work.spend(COMMAND_COST + own.folders.join("").length);
        for (const { text, isLiteral } of this.written.take(file, own.folders, own)) {
          isDone = false;
          this.readFile(
            text,
            file,
            language,
            isLiteral ? own : { ...own, doubt: own.doubt ?? `the script writes ${quoted(textOf(file))} and runs it` },
          );
        }
      }
      for (const { text, script } of evaluatedTexts(this.session))
        this.guess(script, perhapsMoved({ ...place, span: whole }), `the script can evaluate the text ${quoted(text)}`);
    }
  }

  private guess(script: string, place: Place, why: string, shell: Shell = "bash"): void {
    const guess = place.guess ?? "script";
    this.readScript(script, {
      ...place,
      dialect: { ...place.dialect, shell },
      block: emptyBlock(),
      nesting: place.nesting + 1,
      doubt: place.doubt ?? why,
      guess,
    });
  }

  private readFile(text: string, file: Word, given: Language | undefined, place: Place): void {
    const [, interpreter = ""] = /^#!\s*(?:\S*\/env\s+)?(\S+)/.exec(text) ?? [];
    const { input } = this.catalog.program(programKey(interpreter)).syntax.entry;
    const language = given ?? (isLanguage(input) ? input : undefined);
    const [extension, isBatch] = /\.(?:ps1|(bat|cmd))$/i.exec(file.pieces.at(-1) ?? "") ?? [];
    const shell = extension === undefined ? "bash" : isBatch ? "cmd" : "powershell";
    const start: Start = language
      ? { kind: "code", code: text, language }
      : { kind: "script", script: text, isSh: false, shell };
    this.follow(start, { ...place, guess: place.guess ?? "script", input: NO_INPUT });
  }

  private follow(start: Start, outer: Place): void {
    let place = start.isMoved ? perhapsMoved(outer) : outer;
    if (start.isCutOff || start.doubt !== undefined)
      place = { ...place, doubt: place.doubt ?? start.doubt, input: start.isCutOff ? NO_INPUT : place.input };
    const aside = (): Place => ({ ...place, block: emptyBlock() });
    switch (start.kind) {
      case "command":
        this.addStep(this.stepOf(start.words, place), place);
        break;
      case "alias":
        this.addStep(this.stepOf(start.words, place), aside());
        break;
      case "unreadable":
        this.session.evaluatesText = true;
        this.addCommand(this.stepOf([anyWords(start.text)], place), place).unreadable = start.why;
        break;
      case "script": {
        const { shell = "bash", isSh = shell === "bash" && place.isSh } = start;
        const isWindows = place.dialect.isWindows || start.isWindows === true;
        const isSame = isSh === place.isSh && shell === place.dialect.shell && isWindows === place.dialect.isWindows;
        const inShell = isSame ? place : { ...place, isSh, dialect: { shell, isWindows } };
        this.readScript(start.script, inShell);
        // `git grep -Otee` empties the files that it finds, though `tee` alone does nothing.
        if (start.isOpen && !NO_OPS.has(start.script.trim())) {
          const sentence = `${quoted(start.script.trim())} is started with arguments that are not known`;
          place.block.problems.push({ problem: { sentence }, span: place.span ?? { start: 0, end: 0 } });
        }
        const forDash = inShell.isSh ? asDashReads(start.script) : start.script;
        if (forDash !== start.script)
          this.guess(
            forDash,
            { ...inShell, span: place.span ?? { start: 0, end: start.script.length } },
            "sh may be dash, which reads the script in another way",
          );
        break;
      }
      case "code": {
        this.work.spend(3 * start.code.length);
        const doubt = place.doubt ?? "inline code may run it as a command";
        const within: Place = { ...aside(), nesting: place.nesting + 1, guess: "match", doubt, input: NO_INPUT };
        const found: Start[] = start.language
          ? commandsIn(start.code, start.language)
          : [{ kind: "script", script: start.code, isSh: false }];
        const { evaluatesText, quotedTexts } = this.session;
        const textCount = quotedTexts.length;
        for (const each of found) this.follow(each, within);
        // Text that may be no script at all says nothing about the script around it.
        this.session.evaluatesText = evaluatesText;
        quotedTexts.length = textCount;
        break;
      }
      case "file":
        this.addFile(start.words, start.language, aside());
    }
  }

  /** A file of code is a program, though never a builtin or a wrapper of the same name. */
  private addFile([file, ...args]: readonly Word[], language: Language | undefined, place: Place): void {
    if (!file) return;
    this.filesRun.push({ file, language, place });
    if (file.count === "any" || (language ? file.value === undefined : file.pieces.join("") === "")) return;
    const program =
      file.value !== undefined && !/[\\/]/.test(file.value)
        ? knownWord(`./${file.value}`, file.text, file.spelled)
        : file;
    this.addCommand(this.stepOf([program, ...args], place), place).isFile = true;
  }

  private stepOf(words: readonly Word[], { folders, input, nesting, span }: Place): Step {
    const { start = 0, end = 0 } = span ?? {};
    return {
      words,
      assignments: NONE,
      lasts: false,
      redirections: NONE,
      input,
      folders,
      start,
      end,
      nesting,
      doubt: undefined,
    };
  }

  private readScript(script: string, place: Place): void {
    const { folders, home, keepsEnvironment, nesting, isSh, dialect, block, guess, span, doubt } = place;
    // Of several commands, the first may take any part of the input.
    const { texts, source } = place.input;
    const input =
      texts.length === 0 || /^[\w ./=:@+-]*$/.test(script) ? place.input : { texts, source: source ?? "file" };
    READERS[dialect.shell](script, this.session, {
      folders,
      home,
      keepsEnvironment,
      nesting,
      isSh,
      dialect,
      input,
      span,
      onStep: (step) =>
        this.addStep(withPlainTargets(step, place), step.isAside ? { ...place, block: emptyBlock() } : place),
      // The parts of a construct that has been named already need no sentence of their own.
      onProblem: (problem, at) =>
        (problem.sentence !== UNKNOWN_SYNTAX || block.problems.length === 0) &&
        block.problems.push({ problem, span: at }),
      onVariable: (use, at) => guess !== "match" && this.variables.push({ use, span: at, doubt }),
      onFault: (fault, isSyntax) => {
        if (guess === undefined || (guess === "script" && !isSyntax)) this.fault ??= fault;
      },
    });
  }

  private addCommand(step: Step, { block, parent, doubt, guess, home, dialect }: Place): Command {
    checkDepth(step.nesting);
    this.work.spend(COMMAND_COST + WORD_COST * step.words.length);
    const command: Command = {
      step,
      words: step.words,
      key: step.builtin ?? (step.words[0] && keyOf(step.words[0])),
      doubt: doubt ?? step.doubt,
      needsMatch: guess === "match",
      home,
      dialect,
      program: undefined,
      unreadable: undefined,
      isFile: false,
      starts: NONE,
      started: [],
      inside: emptyBlock(),
      problem: undefined,
      wrapper: undefined,
      environment: NONE,
    };
    (parent?.started ?? this.outermost).push(command);
    block.commands.push(command);
    return command;
  }

  private noteSetting(name: string | undefined, span: Span, doubt: string | undefined): void {
    this.variables.push({ use: { access: "set", name }, span, doubt });
  }

  private addStep(step: Step, outer: Place): void {
    for (const assignment of step.assignments) {
      if (outer.guess !== "match" && outer.dialect.shell === "bash")
        this.noteSetting(assignment.name, step, outer.doubt ?? step.doubt);
      if (step.lasts) this.exported.push(assignment);
      if (step.lasts && /^[A-Z]/.test(assignment.name)) this.lasting.push(assignment);
    }
    const { words, folders, input, nesting } = step;
    const [program] = words;
    if (!program) {
      if (step.redirections.length === 0 || outer.guess === "match") return;
      this.bareSteps.push(outer.doubt === undefined ? step : { ...step, doubt: outer.doubt });
      outer.block.bareSteps.push(step);
      if (outer.dialect.shell === "powershell") this.written.noteRedirected(step, outer);
      return;
    }
    const command = this.addCommand(step, outer);
    const assignments = step.assignments.length === 0 ? outer.assignments : [...outer.assignments, ...step.assignments];
    const place: Place = {
      block: command.inside,
      parent: command,
      nesting: nesting + 1,
      doubt: command.doubt,
      guess: outer.guess,
      isSh: outer.isSh,
      dialect: outer.dialect,
      folders,
      home: outer.home,
      keepsEnvironment: outer.keepsEnvironment,
      assignments,
      input,
      span: step,
    };
    const { key } = command;
    if (program.pieces.length > 1 || /[\\/]|\.(?:bat|cmd)$/.test(program.value ?? ""))
      this.filesRun.push({ file: program, language: undefined, place });
    if (key === undefined) {
      this.addUnknownProgram(program, command, place);
      return;
    }
    const { shell, isWindows } = outer.dialect;
    if (shell === "bash") this.noteBuiltin(command, place, outer.parent !== undefined);
    const name = isPlainDialect(outer.dialect) ? key : executableKey(key, "windows");
    const { syntax } = this.catalog.program(name);
    if (isWindows && step.builtin === undefined) this.addWindowsReadings(command, name, syntax, outer);
    this.written.note(command);
    if (syntax !== UNKNOWN_PROGRAM) {
      command.program = new KnownProgram(words, syntax, this.catalog);
      this.addStarted(command, command.program, place);
    }
    for (const declared of this.settings.declaredWrappers(key)) {
      const { starts } = unwrap(invoke(words, declared, this.catalog, this.work), input, this.work);
      // As in `bash run.sh ls`, with `bash run.sh` declared: the shell's being transparent says nothing of the script.
      if (command.wrapper && starts.length > 0)
        command.problem ??= { sentence: `${quoted(key)} runs a wrapper that rulesc.toml names` };
      for (const start of starts) this.follow(start, { ...place, keepsEnvironment: false });
    }
  }

  private noteBuiltin({ words, key, step, doubt }: Command, place: Place, isWrapped: boolean): void {
    if (isWrapped) {
      const change = changeBy(words);
      this.session.evaluatesText ||= change.kind === "anything" && change.evaluatesText;
    }
    for (const name of variablesSetBy(words)) this.noteSetting(name, step, doubt);
    if (key === "alias") this.guessAliases(words, place);
  }

  /** The name may be that of a batch file, or of a program of Windows that is not the one of Unix. */
  private addWindowsReadings({ words, key = "", step }: Command, name: string, syntax: Syntax, place: Place): void {
    const isNative = place.dialect.shell !== "bash";
    const builtin = isNative ? this.catalog.builtinNamed("windows", name) : undefined;
    if (builtin) this.addStep({ ...step, builtin, redirections: NONE }, place);
    const isBatch = /\.(?:bat|cmd)$/.test(key) || (isNative && syntax.entry.traits?.includes("batch"));
    const line = isBatch ? lineOfBatchFile(words.slice(1)) : undefined;
    if (line === undefined) return;
    const sentence = `${quoted(name)} may be a batch file, whose arguments cmd reads as a part of its line`;
    place.block.problems.push({ problem: { sentence }, span: step });
    this.guess(`echo ${line}`, { ...place, folders: step.folders, span: step }, sentence, "cmd");
  }

  private problemOfSetting(variables: readonly Word[]): Command["problem"] {
    const harmful = variables.find(({ value }) => !this.settings.harmlessEnv.has(value?.split("=", 1)[0] ?? ""));
    if (!harmful) return undefined;
    const [name = ""] = harmful.spelled.split("=", 1);
    const sentence = `the script sets ${quoted(name)}`;
    return harmful.value === undefined ? { sentence } : { sentence, unless: { access: "set", name } };
  }

  private addStarted(command: Command, program: KnownProgram, place: Place): void {
    const { syntax } = program;
    const { transparent, shaping, environment, reader } = syntax.entry;
    if (environment && !this.environmentReaders.has(syntax)) this.environmentReaders.set(syntax, { program, place });
    if (environment) {
      this.work.spend(this.exported.length);
      command.environment = [...this.exported, ...place.assignments];
    }
    const byEnvironment = environment ? startedByEnvironment(program, place.assignments, this.work) : NONE;
    if (byEnvironment.length === 0 && !mayStart(command.words, syntax, this.work)) return;
    const { starts, problem, variables = NONE } = startsOf(program, command, this.session);
    for (const start of byEnvironment) starts.push(start);
    const kind =
      transparent !== undefined ? "transparent" : shaping !== undefined || reader === "find" ? "utility" : undefined;
    command.wrapper = kind;
    command.problem = problem === undefined ? this.problemOfSetting(variables) : { sentence: problem };
    for (const word of variables)
      if (word.pieces.some((piece) => piece.includes("=")))
        this.noteSetting(assignmentIn(word)[0]?.name, command.step, command.doubt);
    if (starts.length === 0) return;
    command.starts = starts;
    const invocation = program.invocation(this.work);
    const isElsewhere = invocation.syntaxes.some(({ entry }) => entry.elsewhere);
    const isOfWindows = syntax.style === "cmdlet" || reader === "powershell" || reader === "cmd";
    const within: Place = {
      ...place,
      folders: isElsewhere ? [UNKNOWN_PATH] : workingFolders(invocation, place.folders, place, this.physical),
      dialect: isElsewhere ? ELSEWHERE : place.dialect,
      home: isElsewhere ? undefined : place.home,
      keepsEnvironment: place.keepsEnvironment && (isOfWindows || (kind !== undefined && problem === undefined)),
      assignments:
        variables.length === 0 ? place.assignments : [...place.assignments, ...variables.flatMap(assignmentIn)],
    };
    // A command that a variable names would be started again by each of its own commands.
    for (const start of starts) this.follow(start, environment ? { ...within, assignments: NONE } : within);
  }

  /** It may be a wrapper, and so start anything. */
  private addUnknownProgram(program: Word, command: Command, place: Place): void {
    this.session.evaluatesText = true;
    const names = program.count === "any" ? [] : this.settings.wrapperNames();
    const isAnyName = program.pieces.at(-1) === "" && !program.admits;
    if (!isAnyName) this.work.spend(names.length * (COMMAND_COST + program.spelled.length));
    if (names.some((name) => isAnyName || (mayHaveKey(program, name) && this.wouldStart(name, program, command))))
      this.follow({ kind: "unreadable", text: `<what ${textOf(program)} starts>`, why: doubtAbout(program) }, place);
  }

  /** If the unknown program were this wrapper. */
  private wouldStart(name: string, program: Word, command: Command): boolean {
    if (this.settings.declaredWrappers(name).length > 0) return true;
    const { syntax } = this.catalog.program(name);
    const further = program.count === "one" ? [] : [{ ...program, count: "any" as const }];
    const words = [knownWord(name), ...further, ...command.words.slice(1)];
    return (
      startsOf(new KnownProgram(words, syntax, this.catalog), { ...command, key: name }, this.session).starts.length > 0
    );
  }

  private guessAliases(words: readonly Word[], place: Place): void {
    const why = "the script defines an alias";
    for (const word of words.slice(1)) {
      const text = /=(.+)/s.exec(word.value ?? "")?.[1];
      if (word.value === undefined)
        this.follow({ kind: "unreadable", text: `<what ${textOf(word)} stands for>`, why }, place);
      else if (text !== undefined) this.guess(`${text} $@`, place, why);
    }
  }
}
