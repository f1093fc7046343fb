// From one command to its steps: one for each value of its variables, and for each thing that its name can stand for.
import { type Path, UNKNOWN_PATH } from "../paths.ts";
import { always, movedTo, type Outcome, perhapsMoved, type ShellState } from "../shell-state.ts";
import { type Bound, type Input, type Redirection, type Span, type Step, stepAt } from "../step.ts";
import { pathsFrom } from "../windows-paths.ts";
import { knownWord, unknownWord, type Word } from "../word.ts";
import { changesByCommand, mayBeCmdlet, withoutValues } from "./changes.ts";
import { impliedWordsOf, pipedWordsOf, problemOfCmdlet, problemOfVariables } from "./cmdlets.ts";
import { type Evaluation, type Script, underEveryValue } from "./evaluate.ts";
import { folderNamedBy, MOVERS, type Reading, readingsOf } from "./names.ts";
import { mayBeNothing, valuesFor } from "./outputs.ts";
import type { NodeOf } from "./tree.ts";
import { ANYTHING, itemsOf, joinedText, type Value } from "./values.ts";
import { asOperands, cmdletWordsOf, legacyWordsOf, programWordsOf } from "./words.ts";

/** Where a command stands. */
export interface Point {
  readonly state: ShellState;
  readonly span: Span;
  readonly nesting: number;
  /** What the stage before it hands on. */
  readonly input: Value | undefined;
}

const MOST_PUSHED = 8;
const COMMAND_COST = 250;
const NONE: readonly never[] = [];

export function emit({ launch }: Script, { state, span, nesting }: Omit<Point, "input">, parts: Partial<Step>): void {
  launch.onStep(stepAt(state.folders, span, nesting, parts));
}

export function inputOf(value: Value | undefined, { launch }: Script): Input {
  if (!value) return launch.input;
  const items = itemsOf(value);
  const isSpelled = items.length > 0 && items.every(({ kind, count }) => kind === "text" && count === "one");
  return isSpelled ? { texts: [joinedText(items, "\n")], source: undefined } : { texts: NONE, source: "pipe" };
}

export function redirectionsOf(nodes: readonly NodeOf<"Redirection">[], evaluation: Evaluation): Redirection[] {
  return nodes.flatMap(({ operator, target }) => {
    if (!target) return [];
    const text = evaluation.sourceOf(target);
    const targets = asOperands(evaluation.valueOf(target), { text, spelled: text }).filter(
      ({ kind }) => kind !== "null",
    );
    return targets.map((each) => ({
      access: operator === "<" ? "read" : "write",
      target: each,
      isOutput: /^[1*]?>/.test(operator),
    }));
  });
}

class CommandReader {
  /** Where it may lead, if it is a change of folder. */
  readonly destinations: Path[] = [];
  private readonly node: NodeOf<"Command">;
  private readonly script: Script;
  private readonly point: Point;

  constructor(node: NodeOf<"Command">, script: Script, point: Point) {
    this.node = node;
    this.script = script;
    this.point = point;
  }

  private problem(sentence: string | undefined): void {
    if (sentence !== undefined) this.script.launch.onProblem({ sentence }, this.point.span);
  }

  private moveTo(targets: readonly Value[]): void {
    const { folders } = this.point.state;
    const isPlain = targets.length === 1 && !/^[-+]$/.test(targets[0]?.value ?? "");
    const paths = folders.flatMap((folder) =>
      targets.flatMap((target) => pathsFrom(target, folder, this.script.launch, true)),
    );
    this.destinations.push(...(isPlain && paths.length > 0 ? paths : [UNKNOWN_PATH]));
    // Without a path it goes home, or nowhere.
    if (targets.some(mayBeNothing)) this.destinations.push(UNKNOWN_PATH);
  }

  private follow(builtin: string, bound: Bound): void {
    const { pushed } = this.script;
    const { folders } = this.point.state;
    if (builtin === "push-location") for (const folder of folders) pushed.add(folder);
    // If a push has failed, it goes further back, or stays.
    if (builtin === "pop-location" && pushed.size > 0 && pushed.size <= MOST_PUSHED)
      this.destinations.push(...pushed, ...folders);
    else if (MOVERS.has(builtin)) this.moveTo(valuesFor(bound, "-Path", "-LiteralPath"));
    if (builtin !== "set-alias" && builtin !== "new-alias") return;
    const [[name], [value = ANYTHING]] = [valuesFor(bound, "-Name"), valuesFor(bound, "-Value")];
    if (name?.value !== undefined) this.script.aliases.set(name.value.toLowerCase(), value);
  }

  /** With the words that its arguments and its input amount to. */
  private cmdlet(builtin: string, given: readonly Word[], isAside: boolean | undefined): readonly Word[] {
    const { script, point } = this;
    const { input, state, span } = point;
    let [words, bound] = [given, script.session.bind(builtin, given)];
    const add = (more: readonly Word[]): void => {
      if (more.length === 0) return;
      words = [...words, ...more];
      bound = script.session.bind(builtin, words);
    };
    if (input) add(pipedWordsOf(bound, input));
    add(impliedWordsOf(builtin, bound));
    if (isAside) return words;
    const problem = problemOfCmdlet(
      builtin,
      bound,
      { folders: state.folders, isPiped: input !== undefined },
      script,
      span,
    );
    this.problem(problem ?? problemOfVariables(given, bound));
    this.follow(builtin, bound);
    return words;
  }

  private readAs(program: Word, { builtin, isAside }: Reading, evaluation: Evaluation): void {
    const { node, script, point } = this;
    const parts = {
      redirections: isAside ? NONE : redirectionsOf(node.redirections, evaluation),
      input: inputOf(point.input, script),
    };
    if (builtin !== undefined) {
      const words = this.cmdlet(builtin, [program, ...cmdletWordsOf(node.arguments, evaluation)], isAside);
      emit(script, point, { ...parts, words, builtin, isAside });
      return;
    }
    const args = programWordsOf(node.arguments, program.value, evaluation);
    emit(script, point, { ...parts, words: [program, ...args] });
    const isCmdlet = mayBeCmdlet(program.value ?? "");
    if (isCmdlet) this.problem(problemOfVariables(args));
    else if (args.some(({ isSetup }) => isSetup) && !/(?:pwsh|powershell|\.ps1)(?:\.exe)?$/i.test(program.value ?? ""))
      this.problem("PowerShell adds options of its own for a program that is given a script block");
    for (const legacy of evaluation.isWindows ? legacyWordsOf(args, program.value) : [])
      emit(script, point, {
        input: parts.input,
        words: [program, ...legacy],
        doubt: "Windows PowerShell does not escape a quote in an argument, and drops an empty argument",
      });
  }

  private readNamed(name: Value, evaluation: Evaluation): void {
    const { node, script, point } = this;
    const text = evaluation.sourceOf(node.name);
    const { value, pieces, holes } = joinedText([name]);
    const folder = folderNamedBy(value ?? "");
    if (value === undefined) this.readAs(unknownWord(text, pieces, text, holes), { builtin: undefined }, evaluation);
    else if (folder === undefined)
      for (const reading of readingsOf(value, script.session, script.launch))
        this.readAs(knownWord(value, text), reading, evaluation);
    else {
      const words = this.cmdlet("set-location", [knownWord("Set-Location", text), knownWord(folder, "")], false);
      emit(script, point, {
        words,
        builtin: "set-location",
        redirections: redirectionsOf(node.redirections, evaluation),
      });
    }
  }

  read(evaluation: Evaluation): void {
    const { node, script, point } = this;
    script.session.work.spend(COMMAND_COST + point.state.folders.join().length);
    const name = evaluation.valueOf(node.name);
    // Its commands have been read where the block stands.
    if (name.kind === "block") emit(script, point, { redirections: redirectionsOf(node.redirections, evaluation) });
    else this.readNamed(name, evaluation);
    const aliased = script.aliases.get(name.value?.toLowerCase() ?? "");
    if (aliased) this.readNamed(aliased, evaluation);
  }
}

export function readCommand(node: NodeOf<"Command">, script: Script, point: Point): Outcome {
  const reader = new CommandReader(node, script, point);
  underEveryValue(script, point.state, (evaluation) => reader.read(evaluation));
  const { moves, isWild } = changesByCommand(node, script.session, script.launch);
  const state = isWild ? withoutValues(point.state) : point.state;
  if (reader.destinations.length > 0 && !isWild)
    return { succeeded: movedTo(state, reader.destinations), failed: state };
  return always(moves ? perhapsMoved(state) : state);
}
