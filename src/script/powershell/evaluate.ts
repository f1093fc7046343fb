// The value of an expression at one point of a script. It reports nothing, and what it does not follow is unknown.
import { type Choose, underEveryChoice } from "../../base/choices.ts";
import { markedTextOf } from "../marked-text.ts";
import type { Path } from "../paths.ts";
import { MAX_VALUES, type ShellState, withVariable } from "../shell-state.ts";
import type { Launch, Session } from "../step.ts";
import { homeOf } from "../windows-paths.ts";
import { environmentValue } from "../windows-variables.ts";
import { knownWord } from "../word.ts";
import type { Changes } from "./changes.ts";
import { METHODS_OF_TEXT, staticNameOf, TEXT_METHODS } from "./harmless.ts";
import { hasForeignCase, isAutomatic, readingsOf, variableKey } from "./names.ts";
import { fileAt, filteredBy, outputOfCmdlet, propertyOf, someOf, type Whereabouts } from "./outputs.ts";
import { literalOf, NODE_COST, type Node, type NodeOf } from "./tree.ts";
import {
  ANYTHING,
  BLOCK,
  FRESH_NAME,
  isKnown,
  isText,
  itemsOf,
  joinedText,
  LINES,
  listOf,
  markedValue,
  NULL,
  NUMBER,
  OUTSIDE,
  SOME_TEXT,
  textValue,
  type Value,
} from "./values.ts";
import { cmdletWordsOf, type Scene } from "./words.ts";

/** One script that is being read. */
export interface Script {
  readonly text: string;
  readonly session: Session;
  readonly launch: Launch;
  /** Those of all of it. */
  readonly changes: Changes;
  /** It may turn strict mode on, under which even to read a variable can fail. */
  readonly isStrict: boolean;
  /** What the aliases that it has defined so far stand for. */
  readonly aliases: Map<string, Value>;
  /** The folders that `Push-Location` has left so far. */
  readonly pushed: Set<Path>;
}

const CHOICE_COST = 400;
const MOST_ENTRIES = 64;

/** The variables that hold each item of `input` in turn. */
export function withItems(state: ShellState, name: string, input: Value | undefined): ShellState {
  const one = (item: Value): Value =>
    /^(?:text|file|match)$/.test(item.kind ?? "") ? { ...item, count: "one" } : item;
  const items = input ? [...new Set(itemsOf(input))].map(one) : [];
  const few = items.length > MAX_VALUES && items.every(isText) ? [SOME_TEXT] : items;
  return withVariable(state, name, few.length > 0 ? few : undefined);
}

/** A list within a list is not followed. */
const asMember = (value: Value): Value => (value.count === "one" || value.kind === "outside" ? value : ANYTHING);

/** If one of them fails, nothing is left of the list or table that holds them. */
const areSure = (nodes: readonly Node[], values: readonly Value[]): boolean =>
  values.every((value, at) => isKnown(value) || /^(?:Text|Variable|Block|Number)$/.test(nodes[at]?.type ?? ""));

function sum(left: Value, right: Value): Value {
  if (left.items) return listOf([left, right]);
  if (left.kind === "text" && left.count === "one") return joinedText([left, right]);
  return left.kind === "number" ? NUMBER : isText(left) && isText(right) ? LINES : ANYTHING;
}

export class Evaluation implements Scene {
  readonly isWindows: boolean;
  private readonly script: Script;
  private readonly state: ShellState;
  /** Without it, whatever has several values is unknown. */
  private readonly choose: Choose | undefined;

  constructor(script: Script, state: ShellState, choose?: Choose) {
    this.isWindows = script.launch.dialect.isWindows;
    this.script = script;
    this.state = state;
    this.choose = choose;
  }

  private get whereabouts(): Whereabouts {
    return { folders: this.state.folders, launch: this.script.launch, moves: this.script.changes.moves };
  }

  private oneOf<T>(question: string, values: readonly T[] | undefined): T | undefined {
    if (!values || values.length === 1) return values?.[0];
    return this.choose && values[this.choose(question, values.length)];
  }

  sourceOf({ start, end }: Node): string {
    return this.script.text.slice(start, end);
  }

  environment(name: string): string | undefined {
    const key = `env:${name.toLowerCase()}`;
    const set = this.oneOf(key, this.state.variables?.get(key));
    return set ? markedTextOf(set) : environmentValue(name.toUpperCase(), this.script.session, this.script.launch);
  }

  private automatic(key: string): Value {
    const { launch } = this.script;
    if (key === "true" || key === "false") return { ...knownWord(key === "true" ? "True" : "False"), kind: "number" };
    if (key === "null") return NULL;
    if (key === "pid" || key === "lastexitcode") return NUMBER;
    if (key === "home" && launch.keepsEnvironment) return markedValue(homeOf(launch));
    if (key === "profile")
      return markedValue(
        `${homeOf(launch)}${this.isWindows ? "\\Documents\\PowerShell\\" : "/.config/powershell/"}Microsoft.PowerShell_profile.ps1`,
      );
    const folder = key === "pwd" ? this.oneOf(key, this.state.folders) : undefined;
    return folder === undefined ? ANYTHING : fileAt(folder, this.whereabouts, "path");
  }

  private variable(name: string): Value {
    const key = variableKey(name);
    if (key.startsWith("env:")) {
      const marked = this.environment(key.slice(4));
      return marked === undefined ? LINES : markedValue(marked);
    }
    const { changes } = this.script;
    // Scopes are not followed.
    if (name.includes(":") || hasForeignCase(name)) return ANYTHING;
    const value = this.oneOf(key, this.state.variables?.get(key));
    if (value) return value;
    // `$home = 'x'` fails, and leaves the home folder in it.
    if (changes.names.has(key) && !/^(?:home|null|true|false|pid)$/.test(key)) return ANYTHING;
    return isAutomatic(key) ? this.automatic(key) : changes.isWild ? ANYTHING : OUTSIDE;
  }

  private operation({ operands, operators }: NodeOf<"Operation">): Value {
    const all = (pattern: RegExp): boolean => operators.every((operator) => pattern.test(operator));
    if (all(/^\+$/)) {
      const values = operands.map((operand) => this.valueOf(operand));
      const total = values.reduce(sum);
      return total.items && !areSure(operands, values) ? ANYTHING : total;
    }
    // The last of those that bind least decides, and all of these give text whatever they are given.
    if (all(/^(?:-[ci]?(?:replace|split)|-join|-f)$/)) {
      const [left, right] = operators.join() === "-join" ? operands.map((operand) => this.valueOf(operand)) : [];
      if (left && right?.value !== undefined) return joinedText(itemsOf(left), right.value);
      return /^-(?:join|f)$/.test(operators.at(-1) ?? "") && all(/^-(?:join|f)$/) ? SOME_TEXT : LINES;
    }
    if (all(/^\.\.$/)) return { ...NUMBER, count: "any" };
    if (all(/^[-/%]$/)) return NUMBER;
    return operands.every((operand) => isText(this.valueOf(operand))) ? LINES : ANYTHING;
  }

  private member(target: Value, { name: node, isStatic, arguments: args }: NodeOf<"Member">): Value {
    const name = literalOf(node)?.toLowerCase() ?? "";
    if (isStatic) return ANYTHING;
    if (/^(?:current|all)users?(?:current|all)hosts?$/.test(name) && /_profile\.ps1$/.test(target.pieces.at(-1) ?? ""))
      return target;
    if (!args) {
      const entry = target.entries?.find(([key]) => key.toLowerCase() === name)?.[1];
      const isCounted =
        /^(?:count|length)$/.test(name) && itemsOf(target).every(({ kind }) => kind === "text" || kind === "file");
      return entry ?? (isCounted ? NUMBER : propertyOf(target, name));
    }
    if (name === "tostring" && args.length === 0 && !target.items && target.count === "one")
      return joinedText([target]);
    if (!TEXT_METHODS.has(name) && !(METHODS_OF_TEXT.has(name) && isText(target))) return ANYTHING;
    return target.count === "one" && name !== "split" ? SOME_TEXT : LINES;
  }

  private index(target: Value, { index }: NodeOf<"Index">): Value {
    const { value, kind } = this.valueOf(index);
    if (target.entries)
      return target.entries.find(([key]) => key.toLowerCase() === value?.toLowerCase())?.[1] ?? ANYTHING;
    const isPlaced =
      kind === "number" && /^\d+$/.test(value ?? "") && target.items?.every(({ count }) => count === "one");
    if (isPlaced) return target.items?.[Number(value)] ?? NULL;
    // An index into one string gives its letters.
    return isText(target) ? LINES : itemsOf(target).every((item) => item.kind === "file") ? someOf(target) : ANYTHING;
  }

  private staticValue(name: string): Value | undefined {
    if (name.startsWith("math::")) return NUMBER;
    if (/^(?:guid::newguid|io\.path::getrandomfilename)$/.test(name)) return FRESH_NAME;
    const folder = name === "io.path::gettemppath" ? this.environment("TEMP") : undefined;
    if (folder !== undefined) return markedValue(`${folder}\\`);
    return /^(?:string::(?:join|format)|regex::escape|io\.path::\w+)$/.test(name) ? SOME_TEXT : undefined;
  }

  /** After so many of its accesses. */
  pathValue(path: NodeOf<"Path">, count = path.accesses.length): Value {
    const own = count > 0 ? (staticNameOf(path) ?? "") : "";
    const known = this.staticValue(own);
    this.script.session.work.spend(NODE_COST * count);
    return path.accesses
      .slice(known ? 1 : 0, count)
      .reduce(
        (value, access) => (access.type === "Index" ? this.index(value, access) : this.member(value, access)),
        known ?? this.valueOf(path.target),
      );
  }

  private partsOf(nodes: readonly Node[]): Value[] | undefined {
    const values = nodes.map((node) => this.valueOf(node));
    return areSure(nodes, values) ? values : undefined;
  }

  private table({ entries }: NodeOf<"Table">): Value {
    const values = entries.length > MOST_ENTRIES ? undefined : this.partsOf(entries.map(([, node]) => node));
    if (!values) return ANYTHING;
    const known = entries.flatMap(([key], at) => {
      const [name, value = ANYTHING] = [literalOf(key), values[at]];
      // A table within a table could grow by doubling.
      const isFlat = itemsOf(value).every(({ kind }) => kind !== "table");
      return name === undefined ? [] : [[name, isFlat ? value : ANYTHING] as const];
    });
    return known.length === entries.length ? { ...ANYTHING, kind: "table", entries: known } : ANYTHING;
  }

  /** What one stage of a pipeline hands on. */
  outputOf(stage: Node, input: Value | undefined): Value {
    if (stage.type !== "Command") return this.valueOf(stage);
    const { session, launch } = this.script;
    const name = literalOf(stage.name);
    if (name === undefined || session.functions.has(name.toLowerCase())) return ANYTHING;
    const readings = readingsOf(name, session, launch).filter(({ isAside }) => !isAside);
    const builtin = readings.length === 1 ? readings[0]?.builtin : undefined;
    // What may be a script or a cmdlet that the catalog lacks can give any object.
    if (builtin === undefined)
      return readings.length === 1 && !/-|\.ps1$/i.test(name) && stage.operator !== "." ? LINES : ANYTHING;
    if (stage.redirections.length > 0 && stage.redirections.some(({ operator }) => operator !== "2>")) return ANYTHING;
    const [only, other] = stage.arguments;
    if (builtin === "foreach-object" && input && only && !other) return this.mapped(only, input);
    const bound = session.bind(builtin, [knownWord(name), ...cmdletWordsOf(stage.arguments, this)]);
    const output = outputOfCmdlet(builtin, bound, input, this.whereabouts);
    return builtin === "where-object" ? filteredBy(this.sourceOf(stage), output) : output;
  }

  /** `ForEach-Object FullName`, or the same with a block that is one string or one access. */
  private mapped(argument: Node, input: Value): Value {
    const property = literalOf(argument);
    if (property !== undefined) return someOf(propertyOf(input, property));
    const [only, other] = argument.type === "Block" && argument.body.type === "Statements" ? argument.body.body : [];
    if (only?.type === "Text" && !other) return LINES;
    if (only?.type !== "Path" || only.target.type !== "Variable" || variableKey(only.target.name) !== "_" || other)
      return ANYTHING;
    if (only.accesses.some((access) => access.type === "Index")) return ANYTHING;
    return someOf(
      listOf(underEveryValue(this.script, withItems(this.state, "_", input), (each) => each.valueOf(only))),
    );
  }

  valueOf(node: Node): Value {
    this.script.session.work.spend(NODE_COST);
    switch (node.type) {
      case "Text": {
        const value = joinedText(
          node.parts.map((part) => (typeof part === "string" ? textValue(part) : this.valueOf(part))),
        );
        this.script.session.work.spend(value.spelled.length / 4);
        return value;
      }
      case "Number":
        return /^(?:0|[1-9]\d{0,14})$/.test(node.text) ? { ...knownWord(node.text), kind: "number" } : NUMBER;
      case "Unknown":
        return SOME_TEXT;
      case "Variable":
      case "Splat":
        return this.variable(node.name);
      case "List":
        return listOf(this.partsOf(node.items)?.map(asMember) ?? [ANYTHING]);
      case "Statements": {
        const [only, other] = node.body;
        // A statement may set what the next one reads.
        const isPlain = node.body.every((each) => each.type === "Text" || each.type === "List");
        return only && !other
          ? this.valueOf(only)
          : isPlain
            ? listOf(node.body.map((each) => this.valueOf(each)))
            : ANYTHING;
      }
      case "Group":
        return node.isList ? listOf([this.valueOf(node.body)]) : this.valueOf(node.body);
      case "Table":
        return this.table(node);
      case "Block":
        return BLOCK;
      case "Cast":
        if (node.to.name === "string") return joinedText([this.valueOf(node.value)]);
        if (node.to.name === "ordered") return this.valueOf(node.value);
        return /^(?:int\d*|long|double)$/.test(node.to.name) ? NUMBER : ANYTHING;
      case "Unary":
        return node.operator === "," ? listOf([asMember(this.valueOf(node.value))]) : LINES;
      case "Operation":
        return this.operation(node);
      case "Path":
        return this.pathValue(node);
      case "Command":
        return this.outputOf(node, undefined);
      case "Pipeline":
        return (
          node.stages.reduce<Value | undefined>((input, stage) => this.outputOf(stage, input), undefined) ?? ANYTHING
        );
      default:
        return ANYTHING;
    }
  }
}

/** The result under each choice among the variables' values; if those are too many, one in which they are unknown. */
export function underEveryValue<T>(script: Script, state: ShellState, read: (evaluation: Evaluation) => T): T[] {
  let runs = 0;
  const under = (choose: Choose): T => {
    if (runs++ > 0) script.session.work.spend(CHOICE_COST);
    return read(new Evaluation(script, state, choose));
  };
  return underEveryChoice(MAX_VALUES, under) ?? [read(new Evaluation(script, state))];
}
