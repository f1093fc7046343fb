// The words and the standard input of one simple command of the syntax tree.
import type { CommandArgument, Command as CommandNode, HereDoc, HereString } from "unbash";
import type { Input } from "../../shell/unwrap-shell.ts";
import { anyWords, knownWord, unknownWord, type Word } from "../word.ts";
import type { BraceFailure } from "./braces.ts";
import { expandWord, type Surroundings } from "./expand.ts";
import { hasHiddenExpansion } from "./word-forms.ts";

export const NO_INPUT: Input = { texts: [], isFed: false };

/** The assignments of `export` and its like are words too. */
function expandArgument(argument: CommandArgument, surroundings: Surroundings): Word[] | BraceFailure {
  if (argument.type === "Word") return expandWord(argument, surroundings);
  const { value, text, pos, end } = argument;
  if (value.type !== "Word" || argument.index) return [unknownWord(text, [argument.name, ""])];
  const start = text.slice(0, text.length - value.text.length);
  const parts = value.parts && [{ type: "Literal" as const, text: start, value: start, pos, end }, ...value.parts];
  return expandWord({ text, parts }, surroundings);
}

export function wordsOf(
  node: CommandNode,
  surroundings: Surroundings,
  onFailure: (failure: BraceFailure, text: string) => void,
): Word[] {
  const words: Word[] = [];
  for (const argument of node.name ? [node.name, ...node.suffix] : []) {
    if (argument.type !== "Word" && argument.type !== "Assignment") continue;
    const expanded = expandArgument(argument, surroundings);
    if (typeof expanded === "string") onFailure(expanded, argument.text);
    for (const word of typeof expanded === "string" ? [anyWords(argument.text)] : expanded) words.push(word);
  }
  return words;
}

function textOfInput(node: HereDoc | HereString, surroundings: Surroundings): Word {
  if (node.type === "HereString") {
    const expanded = node.target ? expandWord(node.target, surroundings) : [];
    // A here-string's braces are not expanded.
    const isAsWritten = typeof expanded !== "string" && expanded[0]?.text === node.target?.text;
    return (isAsWritten && expanded[0]) || anyWords("<here-string>");
  }
  const { body, delimiter, operator } = node;
  if (!delimiter?.quoted && (body.parts?.some((part) => part.type !== "Literal") || hasHiddenExpansion(body)))
    return anyWords("<heredoc>");
  const text = delimiter?.quoted ? body.text : body.text.replace(/\\(?:\n|([$`\\]))/g, "$1");
  return knownWord(operator === "<<-" ? text.replace(/(?<![^\n])\t+/g, "") : text);
}

/** zsh joins all that a command is given to read, so no source replaces another. */
export function inputOf(node: CommandNode, isPiped: boolean, surroundings: Surroundings): Input {
  const texts: Word[] = [];
  let isFed = isPiped;
  for (const redirect of node.redirects) {
    const { descriptor, operator } = redirect;
    if (descriptor ? descriptor.type !== "FileDescriptor" || descriptor.value !== 0 : operator[0] !== "<") continue;
    if (redirect.type === "Redirect") isFed = true;
    else texts.push(textOfInput(redirect, surroundings));
  }
  return { texts, isFed };
}
