// From a syntax tree to steps. As for bash, the tree is walked once, with what is known of variables and folders at hand.
//
// Two things are PowerShell's own. An error ends its statement and not the script, so whatever can fail may leave a variable
// as it was. And a script block is a value. One that its command runs on the spot is read as the body of a loop:
//
//   $dir = 'src'; 'a', 'b' | ForEach-Object { look $dir $_ }      look src a, and look src b
//
// Any other block may run at any time, and is read with nothing known.
import { quoted } from "../../base/show.ts";
import {
  always,
  chained,
  either,
  joined,
  type Outcome,
  perhapsMoved,
  type ShellState,
  withoutVariables,
  withVariable,
} from "../shell-state.ts";
import type { Span } from "../step.ts";
import { type Changes, changesIn, widened, withoutCollections, withoutValues } from "./changes.ts";
import { noteCall, noteProperties } from "./dotnet.ts";
import { type Evaluation, type Script, underEveryValue, withItems } from "./evaluate.ts";
import { isEncodingSetting, isPlainType, problemOfCall, problemOfCast } from "./harmless.ts";
import { BLOCK_RUNNERS, readingsOf, variableKey } from "./names.ts";
import { emit, inputOf, type Point, readCommand, redirectionsOf } from "./steps.ts";
import { childrenOf, literalOf, NODE_COST, type Node, type NodeOf } from "./tree.ts";
import { ANYTHING, isKnown, isText, LINES, listOf, mayBeCode, type Value } from "./values.ts";
import { keyIfFollowed, noteReading, noteSetting } from "./variables.ts";

/** With one of these, a block is handed on, or runs in a session of its own. */
const KEEPS_BLOCK = /^.(?:in?|inp\w*|a|ar\w*|pa\w*):?$/i;

const anyOf = (values: readonly Value[]): Value =>
  values.length === 1 && values[0]
    ? values[0]
    : listOf(values.map((value) => (value.items ? value : { ...value, count: "any" })));

/** Whether a test can end in an error. */
const canFail = (node: Node): boolean =>
  node.type === "Operation"
    ? node.operators.some((operator) => !/^-(?:eq|ne|and|or)$/.test(operator)) || node.operands.some(canFail)
    : !/^(?:Variable|Text|Number|Group|Unary)$/.test(node.type) ||
      (node.type === "Unary" && !/^(?:!|-not)$/.test(node.operator)) ||
      childrenOf(node).some(canFail);

/** The blocks that stand among these, or in their lists and tables. */
function blocksAmong(nodes: readonly Node[]): Node[] {
  return nodes.flatMap((node) =>
    node.type === "Block" ? node : /^(?:Parameter|List|Table)$/.test(node.type) ? blocksAmong(childrenOf(node)) : [],
  );
}

export class Flow {
  private readonly script: Script;
  private nesting: number;
  /** How many loops and blocks the walk is in. */
  private rounds = 0;
  private readonly assigned = new Set<string>();
  /** The blocks that run where they stand, each with what its `$_` goes through. */
  private readonly inline = new Map<Node, Value | undefined>();

  constructor(script: Script) {
    this.script = script;
    this.nesting = script.launch.nesting;
  }

  private spanOf({ start, end }: Node): Span {
    return this.script.launch.span ?? { start, end };
  }

  private problem(sentence: string | undefined, node: Node): void {
    if (sentence !== undefined) this.script.launch.onProblem({ sentence }, this.spanOf(node));
  }

  private pointAt(node: Node, state: ShellState, input?: Value): Point {
    return { state, span: this.spanOf(node), nesting: this.nesting, input };
  }

  private changesIn(...nodes: Node[]): Changes {
    return changesIn(nodes, this.script.session, this.script.launch);
  }

  private valuesIn<T>(state: ShellState, read: (evaluation: Evaluation) => T): T[] {
    return underEveryValue(this.script, state, read);
  }

  private after(node: Node | undefined, state: ShellState): ShellState {
    return node ? either(this.read(node, state)) : state;
  }

  private inside(node: Node | undefined, state: ShellState): ShellState {
    this.nesting++;
    const end = this.after(node, state);
    this.nesting--;
    return end;
  }

  /** The parts of an expression, any of which may be cut short. What is left holds before, among and after them. */
  private among(parts: readonly Node[], start: ShellState): ShellState {
    const end = parts.reduce((state, part) => this.after(part, state), start);
    return end === start ? start : joined(widened(start, this.changesIn(...parts)), end);
  }

  /** Each part may run any number of times, and be left at any point. */
  private repeated(
    parts: readonly Node[],
    start: ShellState,
    enter = (round: ShellState): ShellState => round,
    whole = parts,
  ): ShellState {
    const round = widened(start, this.changesIn(...whole));
    this.rounds++;
    const ends = parts.map((part) => this.inside(part, enter(round)));
    this.rounds--;
    // What only the body knows, such as its `$_`, does not outlast it.
    const state = ends.every(({ variables }) => variables) ? round : withoutVariables(round);
    return ends.some(({ isHaunted }) => isHaunted) && !state.isHaunted ? { ...state, isHaunted: true } : state;
  }

  /** Code that may run at any later time. A function has variables of its own. */
  private deferred(node: Node, parts: readonly Node[], start: ShellState): ShellState {
    const { names, moves, isWild } = this.changesIn(...parts);
    const anywhere = this.script.changes.moves ? perhapsMoved(start) : start;
    this.rounds++;
    parts.reduce((state, part) => this.inside(part, state), { ...anywhere, variables: new Map() } as ShellState);
    this.rounds--;
    const sets = node.type !== "Function" && (names.size > 0 || isWild);
    if (node.type === "Block" && (sets || moves))
      this.problem("a script block that may run at any time sets a variable or the folder", node);
    const state = sets ? withoutVariables(start) : start;
    return moves ? { ...perhapsMoved(state), isHaunted: true } : state;
  }

  read(node: Node, state: ShellState): Outcome {
    this.script.session.work.spendAt(this.nesting, NODE_COST);
    switch (node.type) {
      case "Command":
        return this.command(node, state, undefined);
      case "Chain": {
        const outcome = node.pipelines.reduce((before, pipeline, at) => {
          const operator = node.operators[at - 1];
          return operator ? chained(before, operator, (next) => this.read(pipeline, next)) : this.read(pipeline, state);
        }, always(state));
        return node.isJob ? always(joined(state, either(outcome))) : outcome;
      }
      default:
        return always(this.stateAfter(node, state));
    }
  }

  private stateAfter(node: Exclude<Node, { type: "Command" | "Chain" }>, state: ShellState): ShellState {
    switch (node.type) {
      case "Statements":
        return node.body.reduce((next, statement) => this.after(statement, next), state);
      case "Pipeline":
        return this.pipeline(node, state);
      case "Assignment":
        return this.assignment(node, state);
      case "If":
        return this.branches(node, state);
      case "Foreach": {
        const start = this.among([node.source], state);
        const items = anyOf(this.valuesIn(start, (each) => each.valueOf(node.source)));
        noteSetting(node.variable, undefined, this.script, this.pointAt(node.variable, start));
        const key = keyIfFollowed(node.variable, this.script);
        return this.repeated([node.body], start, (round) => (key ? withItems(round, key, items) : round), [node]);
      }
      case "Loop":
        return this.repeated(node.parts, this.after(node.first, state));
      case "Switch":
        return this.cases(node, state);
      case "Try": {
        const end = this.inside(node.body, state);
        const caught = this.repeated(node.handlers, state, (round) => withVariable(round, "_", undefined), [node]);
        return joined(caught, end);
      }
      case "Jump": {
        const end = this.among(childrenOf(node), state);
        return node.keyword === "exit" && (node.value?.type ?? "Number") === "Number"
          ? { ...end, hasExited: true }
          : end;
      }
      case "Function":
        this.problem(`the script defines the function ${quoted(node.name)}`, node);
        this.script.session.functions.add(variableKey(node.name));
        return this.deferred(node, node.parts, state);
      case "Declaration":
        this.problem(`the script uses ${node.what}`, node);
        return this.deferred(node, node.parts, state);
      case "Block": {
        if (!this.inline.has(node)) return this.deferred(node, [node.body], state);
        return this.repeated([node.body], state, (round) => withItems(round, "_", this.inline.get(node)));
      }
      case "Group":
        return this.inside(node.body, state);
      case "Redirected": {
        const end = this.among(childrenOf(node), state);
        this.redirect(node, node.redirections, end, node.value);
        return end;
      }
      case "Variable":
      case "Splat":
        noteReading(node, this.script, this.pointAt(node, state));
        return state;
      case "Path":
        return this.path(node, state);
      case "Operation":
        return this.operation(node, state);
      case "Unary": {
        const end = this.among([node.value], state);
        return /^(?:\+\+|--)$/.test(node.operator) ? this.store(node.value, undefined, end) : end;
      }
      case "Cast":
        this.problem(problemOfCast(node), node);
        return this.among(childrenOf(node), state);
      case "Text":
      case "Number":
      case "Unknown":
      case "Verbatim":
      case "Parameter":
      case "Redirection":
      case "List":
      case "Table":
      case "Type":
      case "Index":
      case "Member":
        return this.among(childrenOf(node), state);
    }
  }

  private redirect(node: Node, nodes: readonly NodeOf<"Redirection">[], state: ShellState, value?: Node): void {
    this.valuesIn(state, (each) =>
      emit(this.script, this.pointAt(node, state), {
        redirections: redirectionsOf(nodes, each),
        input: inputOf(value && each.valueOf(value), this.script),
      }),
    );
  }

  private findInlineBlocks({ name, arguments: args }: NodeOf<"Command">, input: Value | undefined): void {
    if (name.type === "Block") this.inline.set(name, undefined);
    const blocks = blocksAmong(args);
    if (blocks.length === 0) return;
    const { session, launch } = this.script;
    const builtin = readingsOf(literalOf(name) ?? "", session, launch).at(-1)?.builtin ?? "";
    const mayKeep = args.some(
      (each) => each.type === "Splat" || (each.type === "Parameter" && KEEPS_BLOCK.test(each.name)),
    );
    if (!BLOCK_RUNNERS.has(builtin) || mayKeep) return;
    // In the blocks that `ForEach-Object` runs first and last, `$_` is that of the code around them.
    const isForItems = builtin !== "foreach-object" || args.length === 1;
    for (const block of blocks) this.inline.set(block, isForItems ? input : undefined);
  }

  private command(node: NodeOf<"Command">, start: ShellState, input: Value | undefined): Outcome {
    this.findInlineBlocks(node, input);
    const state = this.among([node.name, ...node.arguments, ...node.redirections], start);
    return readCommand(node, this.script, this.pointAt(node, state, input));
  }

  /** The stages run by turns, so each must do without what the others may change. */
  private pipeline({ stages }: NodeOf<"Pipeline">, start: ShellState): ShellState {
    const changing = stages.map((stage) => this.changesIn(stage));
    const round = changing.reduce(widened, start);
    const names = changing.flatMap(({ names }) => [...names.keys()]);
    const isTangled = new Set(names).size < names.length || (names.length > 0 && changing.some(({ isWild }) => isWild));
    const state = {
      ...(isTangled ? withoutVariables(round) : round),
      isHaunted: round.isHaunted || changing.some(({ moves }) => moves),
    };
    let [input, end]: [Value | undefined, ShellState] = [undefined, round];
    for (const stage of stages) {
      const after = stage.type === "Command" ? either(this.command(stage, state, input)) : this.after(stage, state);
      if (!after.variables && !isTangled) end = withoutVariables(end);
      if (after.isHaunted) end = { ...end, isHaunted: true };
      if (stage !== stages.at(-1)) input = anyOf(this.valuesIn(state, (each) => each.outputOf(stage, input)));
    }
    return end;
  }

  private branches(node: NodeOf<"If">, start: ShellState): ShellState {
    const ends: ShellState[] = [];
    let rest = start;
    for (const [test, body] of node.clauses) {
      rest = this.among([test], rest);
      ends.push(this.inside(body, rest));
    }
    const end = ends.reduce(joined, this.inside(node.otherwise, rest));
    const mayFail = this.script.isStrict || node.clauses.some(([test]) => canFail(test));
    if (!mayFail) return end;
    // Then no branch runs, and a variable is what it was, or nothing. What a branch gives it can still meet a restriction.
    const { names } = this.changesIn(node);
    const known = [...(end.variables ?? [])].filter(([name]) => names.has(name));
    return known.reduce(
      (state, [name, values]) => withVariable(state, name, [...values, ...(rest.variables?.get(name) ?? [ANYTHING])]),
      joined(end, rest),
    );
  }

  private cases(node: NodeOf<"Switch">, start: ShellState): ShellState {
    const enter = (round: ShellState): ShellState => withVariable(round, "_", undefined);
    for (const block of blocksAmong(node.parts)) this.inline.set(block, undefined);
    if (node.first.type === "Redirection") this.redirect(node, [node.first], start);
    const end = this.repeated(node.parts, this.among([node.first], start), enter);
    for (const part of node.parts) this.checkForCode(part, enter(end));
    return end;
  }

  private path(node: NodeOf<"Path">, start: ShellState): ShellState {
    const calls = node.accesses.filter(
      (access): access is NodeOf<"Member"> => access.type === "Member" && access.arguments !== undefined,
    );
    for (const { name, arguments: [first] = [] } of calls)
      if (first?.type === "Block" && /^(?:where|foreach)$/i.test(literalOf(name) ?? ""))
        this.inline.set(first, undefined);
    let state = this.among(childrenOf(node), start);
    noteProperties(node, this.script, this.pointAt(node, state));
    for (const call of calls) {
      const receivers = (): Value[] =>
        this.valuesIn(state, (each) => each.pathValue(node, node.accesses.indexOf(call)));
      const problem = problemOfCall(node, call, receivers);
      if (problem === undefined) continue;
      this.problem(problem, node);
      noteCall(node, call, this.script, this.pointAt(node, state));
      state = withoutCollections(state);
    }
    return state;
  }

  private checkForCode(node: Node, state: ShellState): void {
    if (this.valuesIn(state, (each) => mayBeCode(each.valueOf(node))).includes(true))
      this.problem(
        `${quoted(this.script.text.slice(node.start, node.end))} may be a script block, which is then run`,
        node,
      );
  }

  private operation(node: NodeOf<"Operation">, start: ShellState): ShellState {
    const state = this.among(node.operands, start);
    for (const [at, operator] of node.operators.entries()) {
      const right = node.operands[at + 1];
      if (operator === "-as" && !(right?.type === "Type" && isPlainType(right.name)))
        this.problem("the script converts with `-as`, which can run a type's code", node);
      if (right && /^-[ci]?(?:replace|split)$/.test(operator)) this.checkForCode(right, state);
    }
    return state;
  }

  private store(target: Node, values: readonly Value[] | undefined, start: ShellState): ShellState {
    if (target.type === "Path") {
      if (!isEncodingSetting(target))
        this.problem("the script sets a property or an element, which can change a file or a setting", target);
      return withoutCollections(this.after(target, start));
    }
    if (target.type === "List") return target.items.reduce((state, item) => this.store(item, undefined, state), start);
    if (target.type === "Cast") {
      this.problem(problemOfCast(target), target);
      return this.store(target.value, undefined, this.after(target.to, start));
    }
    if (target.type !== "Variable") {
      this.problem("the script assigns to something that is not a variable", target);
      return withoutValues(this.after(target, start));
    }
    noteSetting(target, values, this.script, this.pointAt(target, start));
    const key = variableKey(target.name);
    this.assigned.add(key);
    return withVariable(start, key, keyIfFollowed(target, this.script) ? values : undefined);
  }

  private assignment({ target, operator, value }: NodeOf<"Assignment">, start: ShellState): ShellState {
    const state = this.among(operator === "=" || target.type !== "Variable" ? [value] : [target, value], start);
    const whole: Node =
      operator === "+=" ? { ...value, type: "Operation", operands: [target, value], operators: ["+"] } : value;
    if (target.type !== "Variable" || !/^\+?=$/.test(operator)) return this.store(target, undefined, state);
    const key = variableKey(target.name);
    const values = this.valuesIn(state, (each) => each.valueOf(whole));
    const isFirst = this.script.changes.names.get(key) === 1 || (this.rounds === 0 && !this.assigned.has(key));
    const cannotFail = value.type === "Text" || (value.type !== "Path" && values.every(isKnown));
    const staysText = values.every(isText) && state.variables?.get(key)?.every(isText);
    return this.store(target, isFirst || cannotFail ? values : staysText ? [LINES] : undefined, state);
  }
}
