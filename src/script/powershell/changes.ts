// What a part of a script may change, told from its text alone. A loop starts each round without that.
import { perhapsMoved, type ShellState, withVariable } from "../shell-state.ts";
import type { Launch, Session } from "../step.ts";
import { DISTURBERS, folderNamedBy, MOVERS, REBINDERS, readingsOf, variableKey } from "./names.ts";
import { childrenOf, literalOf, NODE_COST, type Node, type NodeOf } from "./tree.ts";
import type { Value } from "./values.ts";

export interface Changes {
  /** How many places set each variable. */
  readonly names: Map<string, number>;
  moves: boolean;
  /** It may set any variable. */
  isWild: boolean;
}

/** In place of a count, for a variable with a type: that converts all that is later assigned to it. */
export const TYPED = Number.POSITIVE_INFINITY;

/** `-OutVariable` and its like, however they are cut short. */
const SETS_VARIABLE = /^.(?:[eoiwp]v|va?|var\w*|outv\w*|errorv\w*|warningv\w*|informationv\w*|pi\w*|\w+variable):?$/i;

/** A program's `-v` does not. */
export const setsVariable = (parameter: string, isBuiltin: boolean): boolean =>
  SETS_VARIABLE.test(parameter) && (isBuiltin || parameter.length > 2);

export const mayBeCmdlet = (name: string): boolean => /^[a-z]+-[a-z]+$/i.test(name);

/** The variables that an assignment to this sets, or changes a part of. */
function variablesIn(target: Node): NodeOf<"Variable">[] {
  if (target.type === "Variable") return [target];
  if (target.type === "Path") return variablesIn(target.target);
  return /^(?:List|Cast|Group)$/.test(target.type) ? childrenOf(target).flatMap(variablesIn) : [];
}

function targetOf(node: Node): Node | undefined {
  if (node.type === "Assignment") return node.target;
  if (node.type === "Foreach") return node.variable;
  return node.type === "Unary" && /^(?:\+\+|--)$/.test(node.operator) ? node.value : undefined;
}

/** Those of the command itself, and not of its arguments. */
export function changesByCommand(node: NodeOf<"Command">, session: Session, launch: Launch): Omit<Changes, "names"> {
  if (node.name.type === "Block") return { moves: false, isWild: false };
  const name = literalOf(node.name);
  // A script file or a function shares the session's folder, and can reach its variables.
  if (
    name === undefined ||
    node.operator === "." ||
    /\.ps[m]?1$/i.test(name) ||
    session.functions.has(name.toLowerCase())
  )
    return { moves: name === undefined || !session.functions.has(name.toLowerCase()), isWild: true };
  const builtins = readingsOf(name, session, launch).flatMap(({ builtin }) => builtin ?? []);
  const isWild = builtins.some((builtin) => DISTURBERS.has(builtin));
  const maySet = (each: Node): boolean =>
    each.type === "Splat" || (each.type === "Parameter" && setsVariable(each.name, builtins.length > 0));
  return {
    moves: isWild || builtins.some((builtin) => MOVERS.has(builtin)) || folderNamedBy(name) !== undefined,
    isWild:
      isWild ||
      builtins.some((builtin) => REBINDERS.has(builtin)) ||
      ((builtins.length > 0 || mayBeCmdlet(name)) && node.arguments.some(maySet)),
  };
}

export function changesIn(nodes: readonly Node[], session: Session, launch: Launch): Changes {
  const changes: Changes = { names: new Map(), moves: false, isWild: false };
  const pending = [...nodes];
  for (let node = pending.pop(); node; node = pending.pop()) {
    session.work.spend(NODE_COST);
    const target = targetOf(node);
    for (const key of target ? variablesIn(target).map(({ name }) => variableKey(name)) : [])
      changes.names.set(key, target?.type === "Cast" ? TYPED : (changes.names.get(key) ?? 0) + 1);
    if (node.type === "Command") {
      const { moves, isWild } = changesByCommand(node, session, launch);
      changes.moves ||= moves;
      changes.isWild ||= isWild;
    }
    for (const child of childrenOf(node)) pending.push(child);
  }
  return changes;
}

export const withoutValues = (state: ShellState): ShellState =>
  state.variables?.size ? { ...state, variables: new Map() } : state;

/** A list or a table can be changed through any variable that holds it. */
export function withoutCollections(state: ShellState): ShellState {
  const isShared = ({ kind }: Value): boolean => kind === "list" || kind === "table";
  const held = [...(state.variables ?? [])].filter(([, values]) => values.some(isShared));
  return held.reduce((next, [name]) => withVariable(next, name, undefined), state);
}

export function widened(start: ShellState, { names, moves, isWild }: Changes): ShellState {
  let state = moves ? perhapsMoved(start) : start;
  if (isWild) return withoutValues(state);
  for (const name of state.variables?.keys() ?? []) if (names.has(name)) state = withVariable(state, name, undefined);
  return state;
}
