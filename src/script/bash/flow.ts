// From a syntax tree to steps. The tree is walked once, in the order of the text, with the shell's state at hand.
//
// Each construct hands its parts the state in which they can start, and joins the states in which they end. In
// `cd a && x; y`, `x` starts where `cd` succeeded, and `y` where either `cd` failed or `x` ended. A loop is not repeated:
// it starts without whatever its body may change, which holds for every round and for the time after it.
import {
  type Case,
  type Command,
  type For,
  forEachChild,
  type If,
  type Pipeline,
  type Redirected,
  type SyntaxNode,
} from "unbash";
import { quoted } from "../../base/show.ts";
import { mayChangeShell, NO_OPS } from "../builtins.ts";
import {
  always,
  chained,
  either,
  joined,
  type Outcome,
  perhapsMoved,
  type ShellState,
  withoutVariables,
} from "../shell-state.ts";
import { type Assignment, type Input, type Launch, PIPE, type Session, type Span, type Step } from "../step.ts";
import { knownWord, type Word } from "../word.ts";
import { type BraceFailure, MAX_BRACE_WORDS } from "./braces.ts";
import {
  afterChange,
  assigned,
  beforeExpanding,
  changeOf,
  declaredBy,
  disturbed,
  hasOwnShell,
  widened,
  withFunction,
} from "./changes.ts";
import { assignmentOf, inputOf, redirectionsOf, takesInput, wordsOf } from "./command-words.ts";
import { problemInDash } from "./dash.ts";
import { BARE_TEXT, EMPTY_CHOICE, expandWord } from "./expand.ts";
import {
  crossesDescriptors,
  evaluatesText,
  isPlainDelimiter,
  latentTextOf,
  mayHoldCommand,
  problemOf,
} from "./harmless.ts";
import { HASH, underEveryValue, type Values } from "./values.ts";
import { variablesOf } from "./variables.ts";
import { NODE_COST, walkScript } from "./walk.ts";

const NONE: readonly never[] = [];
const WORTH_REMEMBERING = 1000;

function joinedOutcomes(outcomes: readonly Outcome[]): Outcome {
  return outcomes.reduce((left, right) => ({
    succeeded: joined(left.succeeded, right.succeeded),
    failed: joined(left.failed, right.failed),
  }));
}

/** zsh takes `{a b}` for a group, where bash looks for a program `{a`. */
function withoutGroupBraces(words: readonly Word[], { name, suffix }: Command): Word[] | undefined {
  const first = words[0]?.value ?? "";
  const last = words.at(-1)?.value ?? "";
  if (first[0] !== "{" && !last.endsWith("}")) return undefined;
  const opens = name?.text[0] === "{" && first[0] === "{";
  const lastWord = suffix.findLast((item) => item.type === "Word") ?? name;
  const closes =
    lastWord?.type === "Word" && lastWord.text.endsWith("}") && last.endsWith("}") && !last.slice(1).includes("{");
  if (!opens && !(closes && last[0] !== "{" && last !== "}")) return undefined;
  const bare = [...words];
  if (opens) bare[0] = knownWord(first.replace(/^\{+/, ""));
  if (closes) bare[bare.length - 1] = knownWord((bare.at(-1)?.value ?? "").replace(/(?<!\})\}+$/, ""));
  return bare;
}

class Flow {
  private now: Outcome;
  private input: Input;
  private timed: SyntaxNode | undefined;
  private visit: (node: SyntaxNode) => void = () => {};
  /** The commands that changed nothing, by their text, with the state in which they were last read. */
  private readonly seen = new Map<string, ShellState>();
  /** The innermost node whose offsets count in the script's own text, as those inside backticks with escapes do not. */
  private placed: Pick<SyntaxNode, "pos" | "end"> = { pos: 0, end: 0 };
  private readonly script: string;
  private readonly session: Session;
  private readonly launch: Launch;

  constructor(script: string, start: ShellState, session: Session, launch: Launch) {
    this.script = script;
    this.now = always(start);
    this.input = launch.input;
    this.session = session;
    this.launch = launch;
  }

  private run(node: SyntaxNode, state: ShellState, input = this.input): Outcome {
    const outer = this.input;
    this.now = always(state);
    this.input = input;
    this.visit(node);
    this.input = outer;
    return this.now;
  }

  private inTurn(nodes: readonly SyntaxNode[], start: ShellState): Outcome {
    return nodes.reduce((outcome, node) => this.run(node, either(outcome)), always(start));
  }

  private children(node: SyntaxNode, start: ShellState): Outcome {
    let outcome = always(start);
    forEachChild(node, (child) => {
      if (child.type === "FileDescriptor" || (child.type === "Word" && BARE_TEXT.test(child.text)))
        this.session.work.spend(NODE_COST);
      else outcome = this.run(child, either(outcome));
    });
    return outcome;
  }

  private span(): Span {
    return this.launch.span ?? { start: this.placed.pos, end: this.placed.end };
  }

  read(node: SyntaxNode, nesting: number, source: string, visit: (child: SyntaxNode) => void): "skip" {
    const { session, launch } = this;
    this.visit = visit;
    let state = either(this.now);
    // A heredoc's body lies outside the command's own text.
    const key =
      node.type === "Command" &&
      source.length > WORTH_REMEMBERING &&
      `${nesting} ${this.input.source} ${this.timed === node} ${source.slice(node.pos, node.end)}`;
    if (key) session.work.spend(key.length / 16);
    if (key && this.seen.get(key) === state && !key.includes("<<")) return "skip";
    const outer = this.placed;
    if (source.length === this.script.length) this.placed = node;
    const problem = problemOf(node, session) ?? (launch.isSh ? problemInDash(node) : undefined);
    if (problem) launch.onProblem(typeof problem === "string" ? { sentence: problem } : problem, this.span());
    // What the script has set itself is no longer the environment's.
    for (const use of variablesOf(node))
      if (use.access === "set" || !state.variables?.has(use.name ?? "")) launch.onVariable(use, this.span());
    session.crossesDescriptors ||= crossesDescriptors(node);
    if (evaluatesText(node)) {
      session.evaluatesText = true;
      state = withoutVariables(state);
    }
    if (mayHoldCommand(node)) session.quotedTexts.push(() => latentTextOf(node));
    if (node.type === "HereDocDelimiter" && !isPlainDelimiter(node.text))
      launch.onFault(
        `shells may disagree about where the heredoc ${quoted(node.text)} ends; use a plain word, such as EOF`,
        false,
      );
    const functionCount = session.functions.size;
    this.now = this.outcomeOf(node, state, nesting);
    if (key && this.now.succeeded === state && this.now.failed === state) this.seen.set(key, state);
    if (session.functions.size > functionCount) this.seen.clear();
    this.placed = outer;
    return "skip";
  }

  private outcomeOf(node: SyntaxNode, state: ShellState, nesting: number): Outcome {
    const { session, launch } = this;
    switch (node.type) {
      case "Command":
        return this.command(node, state, nesting);
      case "Statement": {
        const outcome = this.run(node.command, state);
        if (!node.background) return outcome;
        // zsh sends only the last pipeline of `a && b &` to the background.
        return always(node.command.type === "AndOr" ? joined(state, either(outcome)) : state);
      }
      case "AndOr":
        return node.commands.reduce((before, command, at) => {
          const operator = node.operators[at - 1];
          return operator ? chained(before, operator, (next) => this.run(command, next)) : this.run(command, state);
        }, always(state));
      case "Pipeline":
        return this.pipeline(node, state);
      case "If":
        return this.branches(node, state);
      case "Case":
        return this.cases(node, state);
      case "For":
        return this.loopOverWords(node, state);
      case "While": {
        const round = widened(state, node, session, launch);
        this.children(node, round);
        return always(round);
      }
      case "Select":
      case "ArithmeticFor": {
        const round = widened(withoutVariables(state), node, session, launch);
        this.children(node, round);
        return always(round);
      }
      case "Function": {
        const after = withFunction(state, node.name.text, session);
        this.children(node, perhapsMoved(withoutVariables(after)));
        return always(after);
      }
      case "Coproc":
        this.children(node, state);
        return always(disturbed(state, session));
      case "Redirected":
        return this.redirected(node, state, nesting);
      case "ProcessSubstitution":
        if (node.script) this.run(node.script, state, node.operator === ">" ? PIPE : this.input);
        return always(state);
      default: {
        const outcome = this.children(node, state);
        return hasOwnShell(node) ? always(state) : outcome;
      }
    }
  }

  private pipeline({ prefixes, commands }: Pipeline, state: ShellState): Outcome {
    const isTimed = prefixes.some((prefix) => prefix.type === "Time");
    let last = always(state);
    for (const [at, command] of commands.entries()) {
      this.timed = isTimed && at === 0 ? command : undefined;
      last = this.run(command, state, at > 0 ? PIPE : this.input);
    }
    // zsh runs the last stage in the shell itself.
    if (commands.length > 1 || isTimed) return always(joined(state, either(last)));
    return prefixes.length % 2 === 1 ? { succeeded: last.failed, failed: last.succeeded } : last;
  }

  private branches(node: If, state: ShellState): Outcome {
    const ends: ShellState[] = [];
    let rest = state;
    for (const { clause, then } of [node, ...node.elif]) {
      const { succeeded, failed } = this.run(clause, rest);
      ends.push(either(this.run(then, succeeded)));
      rest = failed;
    }
    return always(ends.reduce(joined, node.else ? either(this.run(node.else, rest)) : rest));
  }

  private cases({ word, items }: Case, start: ShellState): Outcome {
    let state = either(this.run(word, start));
    let end: ShellState | undefined;
    for (const { pattern, body, terminator } of items) {
      state = either(this.inTurn(pattern, state));
      const after = either(this.run(body, state));
      end = end ? joined(end, after) : after;
      if (terminator !== ";;") state = joined(state, after);
    }
    return always(end ? joined(state, end) : state);
  }

  private loopOverWords(node: For, start: ShellState): Outcome {
    const { session, launch } = this;
    const state = either(this.inTurn([node.name, ...(node.wordlist ?? [])], start));
    const lists = underEveryValue(state, session, launch, (values) =>
      (node.wordlist ?? []).flatMap<Word | BraceFailure>((word) =>
        values.isHashes(word) ? HASH : expandWord(word, values),
      ),
    );
    const words = lists.flat().map((word) => (typeof word === "string" || word.count === "any" ? undefined : word));
    // dash does not expand braces, and keeps them in the value.
    const isKnown = words.length > 0 && !(launch.isSh && node.wordlist?.some(({ text }) => /(?<!\$)\{/.test(text)));
    const values =
      isKnown && words.every((word) => word !== undefined)
        ? words.map((word) => ({ ...word, count: "one" as const }))
        : undefined;
    const round = assigned(widened(state, node.body, session, launch), node.name.text, undefined);
    this.run(node.body, assigned(round, node.name.text, values));
    return always(round);
  }

  private redirected(node: Redirected, start: ShellState, nesting: number): Outcome {
    const state = beforeExpanding(start, node.redirects, this.session);
    const lists = underEveryValue(state, this.session, this.launch, (values) => redirectionsOf(node.redirects, values));
    const input =
      takesInput(node.redirects) && !this.input.source ? { ...this.input, source: "file" as const } : this.input;
    this.emit(state, nesting, { redirections: lists.flat() });
    const { succeeded, failed } = this.run(node.command, state, input);
    // The targets are expanded first, though the text has them last.
    const expanded = either(this.inTurn(node.redirects, state));
    const outcome = { succeeded, failed: joined(failed, state) };
    return expanded === state ? outcome : always(disturbed(either(outcome), this.session));
  }

  private emit({ folders }: ShellState, nesting: number, parts: Partial<Step>): void {
    const { words = NONE, assignments = NONE, lasts = false, redirections = NONE, input = this.input, doubt } = parts;
    const { start, end } = this.span();
    this.launch.onStep({ words, assignments, lasts, redirections, input, folders, start, end, nesting, doubt });
  }

  private readonly onBraceFailure = (failure: BraceFailure, text: string): void => {
    if (failure === "too-many")
      this.launch.onFault(`the script is past the limit of ${MAX_BRACE_WORDS} words from one word's braces`, false);
    this.session.evaluatesText = true;
    this.launch.onProblem(
      { sentence: `shells disagree about how to expand the braces in ${quoted(text)}` },
      this.span(),
    );
  };

  /** Each assignment of `a=1 b=$a` sees those before it. */
  private assignments(node: Command, start: ShellState): { assignments: Assignment[]; state: ShellState } {
    const assignments: Assignment[] = [];
    let state = start;
    for (const item of node.prefix) {
      if (item.type !== "Assignment") continue;
      const choices = underEveryValue(state, this.session, this.launch, (values) => assignmentOf(item, values));
      assignments.push(...choices);
      state = assigned(
        state,
        item.name,
        choices.map(({ value }) => value),
      );
    }
    return { assignments, state };
  }

  private command(node: Command, start: ShellState, nesting: number): Outcome {
    const { session, launch } = this;
    const before = beforeExpanding(start, [node], session);
    const { assignments, state: set } = this.assignments(node, before);
    const forgotten = (state: ShellState): ShellState =>
      assignments.reduce((next, { name }) => assigned(next, name, undefined), state);
    const isTimed = this.timed === node;
    const mayNotRun = node.redirects.length > 0;
    const partsUnder = (values: Values) => ({
      words: wordsOf(node, values, launch.isSh, this.onBraceFailure),
      redirections: redirectionsOf(node.redirects, values),
      input: inputOf(node.redirects, this.input, values),
    });
    // Shells differ on whether a redirection sees the command's own assignments.
    const outcomes = underEveryValue(mayNotRun ? forgotten(before) : before, session, launch, partsUnder).map(
      (parts) => {
        const all = isTimed && parts.words.length > 0 ? [knownWord("time"), ...parts.words] : parts.words;
        const words = all.includes(EMPTY_CHOICE) ? all.filter((word) => word !== EMPTY_CHOICE) : all;
        const change = changeOf(words, session);
        const declared = declaredBy(change);
        // Before a special builtin, as in `a=1 :`, an assignment lasts in dash.
        const program = words[0]?.value;
        const mayLast = program === undefined || mayChangeShell(program) || NO_OPS.has(program) || program === "exec";
        const state = !node.name && !mayNotRun ? set : mayLast ? forgotten(before) : before;
        const outcome = afterChange(state, change, session, launch, mayNotRun);
        const lasts = !node.name || declared.length > 0;
        const { redirections, input } = parts;
        const made = declared.length === 0 ? assignments : [...assignments, ...declared];
        this.emit(before, nesting, { words, assignments: made, lasts, redirections, input });
        if (words !== all)
          this.emit(before, nesting, {
            ...parts,
            words: all,
            doubt: "zsh keeps an empty choice in braces, which bash drops",
          });
        const grouped = withoutGroupBraces(words, node);
        if (grouped)
          this.emit(before, nesting, { ...parts, words: grouped, doubt: "zsh takes these braces for a group" });
        return words === all && !grouped ? outcome : always(disturbed(either(outcome), session));
      },
    );
    const inside = forgotten(before);
    const expanded = either(this.children(node, inside));
    const outcome = joinedOutcomes(outcomes);
    if (expanded === inside) return outcome;
    const lost = (state: ShellState): ShellState =>
      expanded.folders === inside.folders ? withoutVariables(state) : disturbed(state, session);
    return { succeeded: lost(outcome.succeeded), failed: lost(outcome.failed) };
  }
}

/** Returns the first syntax error, if there is one. */
export function readTree(script: string, start: ShellState, session: Session, launch: Launch): string | undefined {
  const flow = new Flow(script, start, session, launch);
  return walkScript(script, launch.nesting, session.work, (node, depth, source, visit) =>
    flow.read(node, depth, source, visit),
  );
}
