// What `$name` and `$(…)` give at one point of a script.
import type { Script, Word as WordNode, WordPart } from "unbash";
import { type Choose, underEveryChoice } from "../../base/choices.ts";
import type { Work } from "../../base/limits.ts";
import { isEvaluatedVariable, isSpecialVariable } from "../builtins.ts";
import { wordOfMarked } from "../marked-text.ts";
import { isKnownPath } from "../paths.ts";
import { MAX_VALUES, type ShellState } from "../shell-state.ts";
import type { Launch, Printed, Session } from "../step.ts";
import { environmentValue } from "../windows-variables.ts";
import { type Hole, knownWord, unknownWord, type Word } from "../word.ts";
import { expandWord, type Surroundings } from "./expand.ts";

/** A shell sets these itself, or ties them to another. A test holds this against all that bash and zsh have. */
const SET_BY_SHELL =
  /^(?:_|(?:BASH|ZSH|COMP|COPROC|EPOCH|HIST|TTY|ZLE|zsh_)\w*|(?:F|CD|MAN|MAIL|MODULE_)?PATH|(?:OLD)?PWD|HOME|IFS|LINENO|PPID|REPLY|OPTARG|MAPFILE|PIPESTATUS|FUNCNAME|GROUPS|DIRSTACK|SHELLOPTS|FIGNORE|PSVAR|WATCH|MATCH|MBEGIN|MEND|ARGC|ERRNO|USERNAME|KEYBOARD_HACK|reply|match|mbegin|mend|argv|status|signals|pipestatus|module_path|dis_\w+)$/;

export const isFollowed = (name: string): boolean =>
  !SET_BY_SHELL.test(name) && !isSpecialVariable(name) && !isEvaluatedVariable(name);

const CHOICE_COST = 400;

const withHole = (start: string, hole: Hole): Word => ({ ...unknownWord("", [start, ""]), holes: [hole] });

const NUMBER: Word = { ...withHole("", "digits"), isOperand: true, admits: (value) => /^\d+$/.test(value) };
const HOME: Word = withHole("/", "home");
/** `/tmp` stands for the temporary folder, wherever that is. */
const TEMPORARY: Word = { ...withHole("/tmp/", "fresh"), admits: (value) => value.length > "/tmp/".length };

/** No rule can have meant such a name, just as with a new temporary file. */
export const HASH: Word = { ...withHole("", "fresh"), isOperand: true, admits: (value) => /^[\da-f]+$/.test(value) };

export class Values implements Surroundings {
  readonly work: Work;
  readonly home: string | undefined;
  readonly mayChangeHome: boolean;
  readonly mayChangeSeparators: boolean;
  private readonly state: ShellState;
  private readonly session: Session;
  private readonly launch: Launch;
  /** Without it, whatever has several values is unknown. */
  private readonly choose: Choose | undefined;

  constructor(state: ShellState, session: Session, launch: Launch, choose?: Choose) {
    this.work = session.work;
    this.home = launch.home;
    this.mayChangeHome = session.tampered.has("HOME");
    this.mayChangeSeparators = session.tampered.has("IFS");
    this.state = state;
    this.session = session;
    this.launch = launch;
    this.choose = choose;
  }

  splits(): boolean | undefined {
    return this.choose && this.choose("$ splits", 2) === 0;
  }

  private oneOf<T>(question: string, values: readonly T[] | undefined): T | undefined {
    if (!values || values.length === 1) return values?.[0];
    return this.choose && values[this.choose(question, values.length)];
  }

  private folder(): Word | undefined {
    const isPlain = (path: string): boolean => path[0] === "/" && isKnownPath(path);
    const folder = this.state.folders.every(isPlain) ? this.oneOf("PWD", this.state.folders) : undefined;
    return folder === undefined ? undefined : knownWord(folder);
  }

  private variable(name: string): Word | undefined {
    if (this.session.tampered.has(name)) return undefined;
    if (name === "PWD") return this.folder();
    const onWindows =
      /^(?:USERPROFILE|(?:LOCAL)?APPDATA)$/.test(name) &&
      this.state.variables &&
      environmentValue(name, this.session, this.launch);
    if (onWindows) return wordOfMarked(onWindows.replaceAll("\\", "/"));
    if (name !== "HOME") return this.oneOf(name, this.state.variables?.get(name));
    if (!this.launch.keepsEnvironment) return undefined;
    return this.home ? knownWord(this.home) : HOME;
  }

  /** For a script that is one command and nothing else. */
  printedBy(script: Script | undefined): Printed | undefined {
    const [statement, ...others] = script?.commands ?? [];
    const command = others.length === 0 && !statement?.background ? statement?.command : undefined;
    if (command?.type !== "Command" || !command.name || command.prefix.length > 0) return undefined;
    if (this.state.isHaunted || this.session.functions.has(command.name.value)) return undefined;
    const words: Word[] = [];
    for (const item of [command.name, ...command.suffix]) {
      if (item.type === "Redirect" && item.operator === ">" && item.descriptor) {
        if (item.descriptor.type === "FileDescriptor" && item.descriptor.value === 2) continue;
      }
      const expanded = item.type === "Word" && !/[`(]/.test(item.text) ? expandWord(item, this) : "odd";
      if (typeof expanded === "string") return undefined;
      words.push(...expanded);
    }
    return this.session.printedBy(words);
  }

  /** As `$(git rev-list HEAD)` is, unquoted and alone. */
  isHashes({ parts: [part, ...others] = [] }: WordNode): boolean {
    const isAlone = part?.type === "CommandExpansion" && others.length === 0;
    return isAlone && !this.mayChangeSeparators && this.printedBy(part.script) === "hashes";
  }

  expansionOf(part: WordPart): Word | undefined {
    if (part.text === "$!") return this.oneOf("$!", [NUMBER, knownWord("")]);
    if (part.type === "SimpleExpansion")
      return /^\$[?$#]$/.test(part.text) ? NUMBER : this.variable(part.text.slice(1));
    if (part.type === "ParameterExpansion") {
      const [, name, fallback] = /^\$\{([A-Za-z_]\w*)(:?-[\w./-]*)?\}$/.exec(part.text) ?? [];
      if (name === "TMPDIR" && /^:-\/tmp\/?$/.test(fallback ?? "") && this.launch.keepsEnvironment)
        return this.session.tampered.has(name) ? undefined : knownWord("/tmp");
      const value = name === undefined ? undefined : this.variable(name);
      return fallback === undefined || value?.pieces.join("") ? value : undefined;
    }
    const printed = part.type === "CommandExpansion" ? this.printedBy(part.script) : undefined;
    if (printed === "folder") return this.folder();
    if (printed === "temporary") return this.session.tampered.has("TMPDIR") ? undefined : TEMPORARY;
    // If git fails, the text on either side is joined.
    if (printed === "hash") return this.oneOf(`$(${part.pos})`, [HASH, knownWord("")]);
    return printed === "number" ? NUMBER : undefined;
  }
}

/** The result under each choice among the variables' values; if those are too many, one in which they are unknown. */
export function underEveryValue<T>(
  state: ShellState,
  session: Session,
  launch: Launch,
  read: (values: Values) => T,
): T[] {
  const under = (choose?: Choose): T => read(new Values(state, session, launch, choose));
  if (!state.variables?.size && state.folders.length === 1 && !session.substitutes) return [under()];
  const metered = (choose: Choose): T => {
    session.work.spend(CHOICE_COST);
    return under(choose);
  };
  return underEveryChoice(MAX_VALUES, metered) ?? [under()];
}
