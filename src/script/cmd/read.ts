// Reads the line of a `cmd /c` into steps.
//
// cmd replaces each `%NAME%` before it looks at anything else, so a value that is not known may hold `&` and more commands.
// Such a line is still searched, with unknown text in that place, but is never allowed.
import { quoted } from "../../base/show.ts";
import { argumentsIn } from "../command-line.ts";
import { asMarkedText, wordOfMarked } from "../marked-text.ts";
import { isKnownPath, TEXT, UNKNOWN_PATH } from "../paths.ts";
import {
  always,
  chained,
  either,
  joined,
  movedTo,
  type Outcome,
  perhapsMoved,
  type ShellState,
} from "../shell-state.ts";
import { type Input, type Launch, PIPE, type Session, type Span, type Step, stepAt } from "../step.ts";
import { pathsFrom, spelledOnWindows } from "../windows-paths.ts";
import { environmentValue, noteEnvironment } from "../windows-variables.ts";
import { knownWord, type Word } from "../word.ts";
import { CmdSyntaxError, parseCmd, type Redirect, type Sequence, type Statement } from "./syntax.ts";

const SCRIPT_COST = 200;
const NONE: readonly never[] = [];
/** A builtin's name also ends at one of these, as in `rd/s`, `cd..` and `echo.`. */
const BUILTIN = /^[a-z]+(?=$|[\s,;=/\\.:+[\](])/i;
const START_OPTION = /^\s*(?:\/(?:d|node|affinity|machine)\s*(?:"[^"]*"|\S+)|\/\w+)/i;
const MOST_ROUNDS = 8;

const unquoted = (text: string): string => text.replaceAll('"', "");

function wordOf(text: string): Word {
  const word = wordOfMarked(unquoted(text));
  return text.replace(/"[^"]*"/g, "").includes(TEXT) ? { ...word, count: "any" } : word;
}

/** Commas, semicolons and `=` part them as spaces do, and a `/` starts a switch wherever it stands. */
function wordsOfBuiltin(text: string): Word[] {
  return (text.match(/(?:"[^"]*"?|[^\s,;="])+/g) ?? []).flatMap((piece) => {
    const [, path = piece, switches = ""] = /^([^/]*)((?:\/[a-z?](?::?-?[a-z]{1,4})?)+)$/i.exec(piece) ?? [];
    const isSwitches = path === "" || /^(?:\/[a-z])+$/i.test(switches);
    const parts = isSwitches ? [path, ...(switches.match(/\/[^/]+/g) ?? [])] : [piece];
    return parts.filter((part) => part !== "").map(wordOf);
  });
}

class CmdReader {
  private readonly session: Session;
  private readonly launch: Launch;
  private readonly span: Span;
  /** What each variable of a `for` around the command stands for. */
  private readonly loops = new Map<string, string>();
  private nesting: number;

  constructor(session: Session, launch: Launch, span: Span) {
    this.session = session;
    this.launch = launch;
    this.span = span;
    this.nesting = launch.nesting;
  }

  private problem(sentence: string): void {
    this.launch.onProblem({ sentence }, this.span);
  }

  expanded(line: string): string {
    const { session, launch } = this;
    const [folder, other] = launch.folders;
    const here = folder?.[0] === "/" && !other && isKnownPath(folder) ? spelledOnWindows(folder) : undefined;
    // In `for %f in (*) do echo %f`, the text between two `%` is no name.
    const expanded = line.replace(
      /%([\w()$#.-]+(?<!\)))(:[^%]*)?%|%(programfiles\(x86\))%|![\w:~,-]+!/gi,
      (all, plain, edit, odd) => {
        const name = (plain ?? odd)?.toUpperCase();
        if (name !== undefined) noteEnvironment("read", name, session, launch, this.span);
        const value =
          name === undefined || edit ? undefined : name === "CD" ? here : environmentValue(name, session, launch);
        if (value === undefined) this.problem(`cmd reads the value of ${quoted(all)} as a part of the line`);
        return value ?? TEXT;
      },
    );
    if (expanded.split("%").length > 2) this.problem("cmd may take the text between two `%` for a variable");
    return expanded;
  }

  private filled(text: string): string {
    if (this.loops.size === 0) return text;
    this.session.work.spend(text.length * 8);
    return text.replace(/%%?(~[a-z$:]*?)?([a-z])(?![a-z])|%%?([a-z])/gi, (all, parts, long, short) => {
      const value = this.loops.get(long ?? short);
      return value === undefined ? (parts ? TEXT : all) : !parts || /^~f?$/.test(parts) ? value : TEXT;
    });
  }

  private emit(state: ShellState, input: Input, redirects: readonly Redirect[], parts: Partial<Step> = {}): void {
    const redirections = redirects
      .filter(({ target }) => !/^nul$/i.test(unquoted(target)))
      .map(({ access, target }) => ({ access, target: wordOf(this.filled(target)), isOutput: access === "write" }));
    const fed = redirects.some(({ access }) => access === "read")
      ? { ...input, source: input.source ?? ("file" as const) }
      : input;
    this.launch.onStep(stepAt(state.folders, this.span, this.nesting, { ...parts, redirections, input: fed }));
  }

  private moved(state: ShellState, target: Word | undefined, changesDrive: boolean): Outcome {
    const paths = state.folders.flatMap((folder) => (target ? pathsFrom(target, folder, this.launch) : UNKNOWN_PATH));
    // Without `/d`, a folder on another drive is only remembered.
    const stays = state.folders.filter(
      (folder) => !changesDrive && paths.some((path) => path.slice(0, 3) !== folder.slice(0, 3)),
    );
    return { succeeded: movedTo(state, [...paths, ...stays]), failed: state };
  }

  /** The assignment in the text after `set`. Without one, it prints all variables whose names start so. */
  private assignmentsIn(rest: string): Step["assignments"] {
    const { session, launch, span } = this;
    const [, option, name, value = ""] = /^\s*(\/[ap]\s*)?"?([^=]*)=(.*)$/is.exec(rest) ?? [];
    const isPlain = name !== undefined && !option && /^\w+$/.test(name);
    noteEnvironment(name === undefined ? "read" : "set", isPlain ? name : undefined, session, launch, span);
    if (!isPlain) return NONE;
    session.tampered.add(name.toUpperCase());
    return [
      { name: name.toUpperCase(), value: wordOfMarked(/^\s*"/.test(rest) ? value.replace(/"[^"]*$/, "") : value) },
    ];
  }

  private builtin(
    name: string,
    builtin: string,
    rest: string,
    run: (parts: Partial<Step>) => void,
    state: ShellState,
  ): Outcome {
    const isText = /^cmd:(?:echo|set|title)$/.test(builtin);
    const args = isText ? argumentsIn(rest.replace(/^[.:(]/, ""), "cmd") : wordsOfBuiltin(rest);
    if (builtin === "cmd:copy" && rest.includes("+")) this.problem("`copy` joins files with `+`");
    const assignments = builtin === "cmd:set" ? this.assignmentsIn(rest) : NONE;
    if (builtin === "cmd:path" && args.length > 0) noteEnvironment("set", "PATH", this.session, this.launch, this.span);
    // The folder's name may hold spaces.
    const folder = /^cmd:(?:cd|pushd)$/.test(builtin) ? rest.replace(/^\s*(?:\/d\s*)?/i, "").trimEnd() : "";
    const target = folder === "" ? undefined : wordOf(`"${unquoted(folder)}"`);
    run({ words: [knownWord(name), ...(target ? [target] : args)], builtin, assignments });
    if (target) return this.moved(state, target, builtin === "cmd:pushd" || /^\s*\/d/i.test(rest));
    return builtin === "cmd:popd" ? this.moved(state, undefined, true) : always(state);
  }

  private command(given: string, redirects: readonly Redirect[], state: ShellState, input: Input): Outcome {
    const text = given.replace(/^[\s,;=@]+/, "");
    this.session.work.spendAt(this.nesting, SCRIPT_COST + 4 * text.length + state.folders.join().length);
    const run = (parts?: Partial<Step>): void => this.emit(state, input, redirects, parts);
    const [name = ""] = /^\w+\.(?:exe|com|bat|cmd)(?!\S)/i.test(text) ? [] : (BUILTIN.exec(text) ?? []);
    const rest = text.slice(name.length);
    if (/^(?:call|start)$/i.test(name)) return this.launched(name.toLowerCase(), rest, redirects, state, input);
    const builtin = this.session.builtinNamed("cmd", name.toLowerCase());
    // `cd.x` runs a file of that name if there is one, and `rd\x` a file in that folder.
    if (builtin && /^[\\.]\w/.test(rest)) this.problem(`${quoted(text)} may name a file or a builtin`);
    if (builtin) return this.builtin(name, builtin, rest, run, state);
    if (/^[a-z]:\s*$/i.test(text)) {
      run();
      return this.moved(state, knownWord(text.trim()), true);
    }
    if (/^(?:rem|setlocal|endlocal)$/i.test(name) || /^(?::|$)/.test(text)) {
      if (/^setlocal$/i.test(name)) this.problem("the line uses `setlocal`");
      run();
      return always(state);
    }
    const [first = ""] = /^(?:"[^"]*"?|[^\s,;=/"]|\/(?=[^\s/.]*[/.]))+/.exec(text) ?? /^\S+/.exec(text) ?? [];
    const program = wordOf(first);
    run({ words: [program, ...argumentsIn(text.slice(first.length), program.value)] });
    // A batch file runs in the same cmd.
    return always(program.value === undefined || /\.(?:bat|cmd)$/i.test(program.value) ? perhapsMoved(state) : state);
  }

  /** `call` reads its line once more, and `start` runs it apart. */
  private launched(
    name: string,
    rest: string,
    redirects: readonly Redirect[],
    start: ShellState,
    input: Input,
  ): Outcome {
    let [text, state] = [rest, start];
    if (name === "call" && /[%^]/.test(rest)) this.problem("`call` expands its line a second time");
    if (name === "start") {
      this.problem("the line uses `start`, which can open any file or address");
      let hasTitle = false;
      for (;;) {
        const [option] = START_OPTION.exec(text) ?? [];
        const title: string | undefined = option || hasTitle ? undefined : /^\s*"[^"]*"/.exec(text)?.[0];
        const skipped = option ?? title;
        if (skipped === undefined) break;
        this.session.work.spend(SCRIPT_COST);
        if (/^\s*\/d/i.test(skipped))
          state = this.moved(state, wordOf(skipped.replace(/^\s*\/d\s*/i, "")), true).succeeded;
        hasTitle ||= title !== undefined;
        text = text.slice(skipped.length);
      }
    }
    this.nesting++;
    const outcome = this.command(name === "call" ? text.replace(/%+[^%]+%+/g, TEXT) : text, redirects, state, input);
    this.nesting--;
    return name === "call" ? outcome : always(start);
  }

  private loop(
    { options, variable, set, body }: Extract<Statement, { type: "for" }>,
    start: ShellState,
    input: Input,
  ): Outcome {
    this.problem("the line uses `for`");
    const [flags, text] = [options.join(" ").toLowerCase(), this.filled(set).trim()];
    const readsText = flags.includes("/f");
    const [, script] = (readsText && (flags.includes("usebackq") ? /^`(.*)`$/s : /^'(.*)'$/s).exec(text)) || [];
    if (script !== undefined) this.sequence(parseCmd(script, this.nesting + 1, this.session.work), start, input);
    else if (readsText && (flags.includes("usebackq") || text[0] !== '"'))
      this.emit(start, input, [{ access: "read", target: text }]);
    const items = text.match(/(?:"[^"]*"?|[^\s,;="])+/g) ?? [];
    const root = flags.includes("/r") ? `${unquoted(options.find((option) => option[0] !== "/") ?? ".")}\\*\\` : "";
    const values =
      /\/[fl]/.test(flags) || items.length > MOST_ROUNDS || items.length === 0
        ? [TEXT]
        : items.map((item) => root + unquoted(item));
    const letter = variable.slice(-1);
    // Further tokens of a line go to the next letters.
    for (let at = 1; flags.includes("tokens") && at < MOST_ROUNDS; at++)
      this.loops.set(String.fromCharCode(letter.charCodeAt(0) + at), TEXT);
    return always(
      values.reduce((state, value) => {
        this.loops.set(letter, value);
        const end = either(this.sequence(body, state, input));
        return end.folders === state.folders ? state : perhapsMoved(joined(state, end));
      }, start),
    );
  }

  private statement(statement: Statement, state: ShellState, input: Input): Outcome {
    const { redirects } = statement;
    if (statement.type === "command") return this.command(this.filled(statement.text), redirects, state, input);
    this.emit(state, input, redirects);
    switch (statement.type) {
      case "group":
        return this.sequence(statement.body, state, input);
      case "if":
        return always(
          statement.branches.map((branch) => either(this.sequence(branch, state, input))).reduce(joined, state),
        );
      case "for":
        return this.loop(statement, state, input);
    }
  }

  /** `&` binds least, then `||`, then `&&`. Each side of a `|` runs in a cmd of its own. */
  sequence(sequence: Sequence, start: ShellState, input: Input): Outcome {
    let [outcome, before] = [always(start), start];
    for (const [at, { operator, statement }] of sequence.entries()) {
      const isPiped = operator === "|" || sequence[at + 1]?.operator === "|";
      const run = (state: ShellState): Outcome => {
        before = state;
        const after = this.statement(statement, state, operator === "|" ? PIPE : input);
        return isPiped ? always(state) : after;
      };
      if (isPiped && (statement.type !== "command" || /[&|<>^%]/.test(statement.text.replace(/"[^"]*"/g, ""))))
        this.problem("cmd reads each side of a pipe a second time");
      if (operator === "|") run(before);
      // In `a || b && c`, cmd passes over `c` where bash would run it, so the folders here are never too few.
      else if (operator === "&&") outcome = chained(outcome, operator, run);
      else outcome = operator === "&" ? run(either(outcome)) : always(either(chained(outcome, "||", run)));
    }
    return outcome;
  }
}

/** Throws `PastLimit`. */
export function readCmd(line: string, session: Session, launch: Launch): void {
  session.work.spendAt(launch.nesting, SCRIPT_COST + 4 * line.length);
  const reader = new CmdReader(session, launch, launch.span ?? { start: 0, end: line.length });
  const start: ShellState = { variables: undefined, folders: launch.folders, isHaunted: false, hasExited: false };
  try {
    reader.sequence(parseCmd(reader.expanded(asMarkedText(line)), launch.nesting, session.work), start, launch.input);
  } catch (error) {
    if (!(error instanceof CmdSyntaxError)) throw error;
    launch.onFault(`rulesc cannot parse the line for cmd at ${error.message}`, true);
  }
}
