// What is known of a shell between two commands: the values that its variables can have, and the folders it can be in.
//
// A state is immutable, and two are joined where branches meet. After `v=a; x && v=b; cd d`, `v` is `a` or `b`, and the
// folder is `d`, or else the old one because `cd` failed. Whatever is not held is unknown, so to forget is always safe.
import { type Path, UNKNOWN_PATH } from "./paths.ts";
import type { Word } from "./word.ts";

export interface ShellState {
  /** `undefined` once something has run after which not even a new assignment can be trusted, such as `declare -u`. */
  readonly variables: ReadonlyMap<string, readonly Word[]> | undefined;
  readonly folders: readonly Path[];
  /** Code of the script's can run between any two commands, as a trap does, so no `cd` settles the folder. */
  readonly isHaunted: boolean;
  /** The shell has exited. What follows is still read. */
  readonly hasExited: boolean;
}

/** The states after a command, by its exit status. */
export interface Outcome {
  readonly succeeded: ShellState;
  readonly failed: ShellState;
}

export const MAX_VALUES = 32;
const MAX_VARIABLES = 64;
const MAX_FOLDERS = 8;

/** So that `v="$v$v"` does not grow without end. */
const isShort = ({ pieces }: Word): boolean => pieces.length <= 16 && pieces.join("").length <= 4096;

export function foldersOf(paths: readonly Path[]): readonly Path[] {
  const distinct = [...new Set(paths)];
  return distinct.length > MAX_FOLDERS ? [...new Set([...distinct.slice(0, MAX_FOLDERS - 1), UNKNOWN_PATH])] : distinct;
}

export function joined(left: ShellState, right: ShellState): ShellState {
  if (left === right || right.hasExited) return left;
  if (left.hasExited) return right;
  let variables = right.variables && left.variables;
  if (variables && variables !== right.variables) {
    const both = new Map<string, readonly Word[]>();
    for (const [name, values] of variables) {
      const others = right.variables?.get(name);
      const all = others === values ? values : others && [...new Set([...values, ...others])];
      if (all && all.length <= MAX_VALUES) both.set(name, all);
    }
    variables = both;
  }
  const folders = left.folders === right.folders ? left.folders : foldersOf([...left.folders, ...right.folders]);
  return { variables, folders, isHaunted: left.isHaunted || right.isHaunted, hasExited: false };
}

export const either = ({ succeeded, failed }: Outcome): ShellState => joined(succeeded, failed);
export const always = (state: ShellState): Outcome => ({ succeeded: state, failed: state });

/** With no values, the variable becomes unknown. */
export function withVariable(state: ShellState, name: string, values: readonly Word[] | undefined): ShellState {
  const isKept =
    values !== undefined &&
    values.length <= MAX_VALUES &&
    values.every(isShort) &&
    (state.variables?.size ?? 0) < MAX_VARIABLES;
  if (!state.variables || (!isKept && !state.variables.has(name))) return state;
  const variables = new Map(state.variables);
  if (isKept) variables.set(name, values);
  else variables.delete(name);
  return { ...state, variables };
}

export const withoutVariables = (state: ShellState): ShellState =>
  state.variables ? { ...state, variables: undefined } : state;

export const perhapsMoved = (state: ShellState): ShellState =>
  state.folders.includes(UNKNOWN_PATH) ? state : { ...state, folders: foldersOf([...state.folders, UNKNOWN_PATH]) };

export function movedTo(state: ShellState, folders: readonly Path[]): ShellState {
  return { ...state, folders: foldersOf(state.isHaunted ? [...folders, UNKNOWN_PATH] : folders) };
}

/** Text is read from left to right: `a && b || c` is `(a && b) || c`. */
export function chained(before: Outcome, operator: "&&" | "||", run: (state: ShellState) => Outcome): Outcome {
  const next = run(operator === "&&" ? before.succeeded : before.failed);
  return operator === "&&"
    ? { succeeded: next.succeeded, failed: joined(before.failed, next.failed) }
    : { succeeded: joined(before.succeeded, next.succeeded), failed: next.failed };
}
