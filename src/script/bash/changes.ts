// How a command changes the state of its shell, and all that a loop may change before its next round.

import { type Command, forEachChild, type SyntaxNode } from "unbash";
import { changeBy, mayChangeShell, type ShellChange } from "../builtins.ts";
import { type Path, startFolder, UNKNOWN_PATH } from "../paths.ts";
import {
  always,
  movedTo,
  type Outcome,
  perhapsMoved,
  type ShellState,
  withoutVariables,
  withVariable,
} from "../shell-state.ts";
import type { Assignment, Launch, Session } from "../step.ts";
import { pathsFrom } from "../windows-paths.ts";
import { unknownWord, type Word, withStart } from "../word.ts";
import { wordsOf } from "./command-words.ts";
import { EMPTY_CHOICE } from "./expand.ts";
import { evaluatesText } from "./harmless.ts";
import { isFollowed, Values } from "./values.ts";
import { NODE_COST } from "./walk.ts";

/** A shell calls the functions of these names by itself. */
const HOOK_FUNCTION = /^(?:chpwd|precmd|preexec|periodic|TRAP.*|zsh.*|command_not_found_handler?)$|[^\w:.-]/;

export function disturbed(state: ShellState, session: Session, haunts = false): ShellState {
  session.isDisturbed = true;
  const moved = perhapsMoved(withoutVariables(state));
  return haunts && !moved.isHaunted ? { ...moved, isHaunted: true } : moved;
}

export function withFunction(state: ShellState, name: string, session: Session): ShellState {
  session.functions.add(name);
  return HOOK_FUNCTION.test(name) ? disturbed(state, session, true) : state;
}

export function changeOf(words: readonly Word[], { functions }: Session): ShellChange {
  const [first, second] = [words[0]?.value, words[1]?.value];
  const callsFunction = functions.has(first ?? "") || (functions.has(second ?? "") && mayChangeShell(first ?? ""));
  const change = changeBy(words);
  return callsFunction && change.kind !== "anything"
    ? { kind: "anything", evaluatesText: false, haunts: false }
    : change;
}

export const nameIn = ({ pieces }: Word): string => /^\w*/.exec(pieces[0] ?? "")?.[0] ?? "";

/** Those of `export A=b C`. */
export function declaredBy(change: ShellChange): Assignment[] {
  if (change.kind !== "variables" || !change.declares) return [];
  return change.words.flatMap((word) => {
    const [name, start = ""] = [nameIn(word), word.pieces[0]];
    if (start[name.length] !== "=") return [];
    // Shells differ on braces and splitting here. A word that came of either has no text of its own.
    const value =
      word.text === undefined ? unknownWord(word.spelled, ["", ""]) : withStart(word, start.slice(name.length + 1));
    return { name, value };
  });
}

export const assigned = (state: ShellState, name: string, values: readonly Word[] | undefined): ShellState =>
  withVariable(state, name, isFollowed(name) ? values : undefined);

function foldersAfter(
  to: Word | "home" | undefined,
  { folders }: ShellState,
  { tampered }: Session,
  launch: Launch,
): Path[] {
  const { home } = launch;
  if (to === "home" && !tampered.has("HOME")) return [home?.[0] === "/" ? startFolder(home) : "~"];
  if (to === undefined || to === "home") return [UNKNOWN_PATH];
  const isSearched = (tampered.has("CDPATH") || tampered.has("cdpath")) && !/^(?:\.\.?)?\//.test(to.pieces[0] ?? "");
  return isSearched ? [UNKNOWN_PATH] : folders.flatMap((folder) => pathsFrom(to, folder, launch));
}

/** `mayNotRun`: a redirection can fail, and the command with it. */
export function afterChange(
  state: ShellState,
  change: ShellChange,
  session: Session,
  launch: Launch,
  mayNotRun: boolean,
): Outcome {
  switch (change.kind) {
    case "none":
      return always(state);
    case "exit":
      return always(mayNotRun ? state : { ...state, hasExited: true });
    case "folder": {
      const folders = foldersAfter(change.to, state, session, launch);
      session.work.spend(folders.reduce((length, folder) => length + folder.length, 0));
      return { succeeded: movedTo(state, folders), failed: state };
    }
    case "variables": {
      const unknown = change.words.reduce((next, word) => assigned(next, nameIn(word), undefined), state);
      const declared = mayNotRun ? [] : declaredBy(change);
      return always(declared.reduce((next, { name, value }) => assigned(next, name, [value]), unknown));
    }
    case "anything":
      session.evaluatesText ||= change.evaluatesText;
      return always(disturbed(state, session, change.haunts));
  }
}

/** bash 5.3 runs `${ …; }` in the shell itself. */
export const hasOwnShell = (node: SyntaxNode): boolean =>
  node.type === "Subshell" ||
  node.type === "ProcessSubstitution" ||
  (node.type === "CommandExpansion" && !node.text.startsWith("${"));

/** The state without whatever the node may change, however often it runs. */
export function widened(start: ShellState, root: SyntaxNode, session: Session, launch: Launch): ShellState {
  let state = start;
  const blind = new Values({ ...perhapsMoved(start), variables: undefined }, session, launch);
  function widenBy(node: Command): void {
    for (const item of node.prefix) if (item.type === "Assignment") state = assigned(state, item.name, undefined);
    const name = node.name?.text ?? "";
    if (/^[\w./-]*$/.test(name) && !mayChangeShell(name) && !session.functions.has(name)) return;
    const words = wordsOf(node, blind, launch.isSh, () => {}).filter((word) => word !== EMPTY_CHOICE);
    const change = changeOf(words, session);
    if (change.kind === "folder") state = perhapsMoved(state);
    else if (change.kind === "anything") state = disturbed(state, session, change.haunts);
    else state = afterChange(state, change, session, launch, true).succeeded;
  }
  function visit(node: SyntaxNode): void {
    session.work.spend(NODE_COST);
    if (hasOwnShell(node)) return;
    if (evaluatesText(node)) state = withoutVariables(state);
    if (node.type === "Command") widenBy(node);
    else if (node.type === "For" || node.type === "Select") state = assigned(state, node.name.text, undefined);
    else if (node.type === "Function" || node.type === "Coproc") state = disturbed(state, session, true);
    forEachChild(node, visit);
  }
  visit(root);
  return state;
}

/** The variables go if expanding the command's own words can assign one, as `$((n++))` does. */
export function beforeExpanding(state: ShellState, nodes: readonly SyntaxNode[], session: Session): ShellState {
  let assigns = false;
  function visit(node: SyntaxNode): void {
    session.work.spend(NODE_COST);
    assigns ||= evaluatesText(node) || (node.type === "CommandExpansion" && !hasOwnShell(node));
    if (!assigns && !hasOwnShell(node)) forEachChild(node, visit);
  }
  if (state.variables?.size) for (const node of nodes) visit(node);
  return assigns ? withoutVariables(state) : state;
}
