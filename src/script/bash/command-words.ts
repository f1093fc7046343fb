// The words, assignments, redirections and standard input of one simple command of the syntax tree.
import type {
  Assignment as AssignmentNode,
  Command,
  CommandArgument,
  HereDoc,
  HereString,
  Redirection as RedirectionNode,
} from "unbash";
import type { Assignment, Input, Redirection } from "../step.ts";
import { anyWords, knownWord, unknownWord, type Word } from "../word.ts";
import type { BraceFailure } from "./braces.ts";
import { expandValue, expandWord } from "./expand.ts";
import type { Values } from "./values.ts";
import { hasHiddenExpansion } from "./word-forms.ts";

export function assignmentOf({ name, value, index, append, text }: AssignmentNode, values: Values): Assignment {
  const isPlain = value.type === "Word" && !index && !append;
  return { name, value: isPlain ? expandValue(value, values) : unknownWord(text, ["", ""]) };
}

/** The assignments of `export` and its like are words too. `staysWhole`: their values are not split, as an old dash would. */
function expandAssignment(argument: AssignmentNode, values: Values, staysWhole: boolean): Word[] | BraceFailure {
  const { name, value, text, pos, end } = argument;
  if (value.type !== "Word" || argument.index) return [unknownWord(text, [name, ""])];
  const start = text.slice(0, text.length - value.text.length);
  if (staysWhole && !/(?<!\$)\{/.test(text)) {
    const {
      pieces: [first = "", ...rest],
      holes,
      spelled,
    } = expandValue(value, values);
    const whole =
      rest.length === 0
        ? knownWord(start + first, text, start + spelled)
        : unknownWord(text, [start + first, ...rest], start + spelled);
    return [{ ...whole, holes }];
  }
  const parts = value.parts && [{ type: "Literal" as const, text: start, value: start, pos, end }, ...value.parts];
  return expandWord({ text, parts }, values);
}

/** `"$(ssh-agent)"`, `$(ssh-agent)` or `<(ssh-agent)`. */
function isSetup(argument: CommandArgument, values: Values): boolean {
  const [outer, ...others] = (argument.type === "Word" && argument.parts) || [];
  const [part, ...more] = outer?.type === "DoubleQuoted" ? outer.parts : [outer];
  if (others.length + more.length > 0 || (part?.type !== "CommandExpansion" && part?.type !== "ProcessSubstitution"))
    return false;
  return values.printedBy(part.script) === "setup";
}

export function wordsOf(
  { name, suffix }: Command,
  values: Values,
  isSh: boolean,
  onFailure: (failure: BraceFailure, text: string) => void,
): Word[] {
  const words: Word[] = [];
  for (const argument of name ? [name, ...suffix] : []) {
    if (argument.type !== "Word" && argument.type !== "Assignment") continue;
    const expanded =
      argument.type === "Word"
        ? expandWord(argument, values)
        : expandAssignment(argument, values, !isSh && name?.text === name?.value);
    if (typeof expanded === "string") onFailure(expanded, argument.text);
    for (const word of typeof expanded === "string" ? [anyWords(argument.text)] : expanded)
      words.push(word.value === undefined && isSetup(argument, values) ? { ...word, isSetup: true } : word);
  }
  return words;
}

function textOfInput(node: HereDoc | HereString, values: Values): Word {
  if (node.type === "HereString") return node.target ? expandValue(node.target, values) : anyWords("<here-string>");
  const { body, delimiter, operator } = node;
  const unescaped = delimiter?.quoted ? body.text : body.text.replace(/\\(?:\n|([$`\\]))/g, "$1");
  const text = operator === "<<-" ? unescaped.replace(/(?<![^\n])\t+/g, "") : unescaped;
  const isExpanded =
    !delimiter?.quoted && (body.parts?.some((part) => part.type !== "Literal") || hasHiddenExpansion(body));
  return isExpanded ? anyWords("<heredoc>", text) : knownWord(text);
}

const isOn = ({ descriptor, operator }: RedirectionNode, number: 0 | 1): boolean =>
  descriptor
    ? descriptor.type === "FileDescriptor" && descriptor.value === number
    : (operator[0] === "<") === (number === 0);

export const takesInput = (redirects: readonly RedirectionNode[]): boolean => redirects.some((each) => isOn(each, 0));

/** zsh joins all that a command is given to read, so no source replaces another. */
export function inputOf(redirects: readonly RedirectionNode[], inherited: Input, values: Values): Input {
  if (!takesInput(redirects)) return inherited;
  const texts: Word[] = [];
  let { source } = inherited;
  for (const redirect of redirects) {
    if (!isOn(redirect, 0)) continue;
    if (redirect.type !== "Redirect") texts.push(textOfInput(redirect, values));
    else source ??= redirect.target?.text.startsWith("<(") ? "pipe" : "file";
  }
  return { texts, source };
}

export function redirectionsOf(redirects: readonly RedirectionNode[], values: Values): Redirection[] {
  const redirections: Redirection[] = [];
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !redirect.target) continue;
    const { operator, target: node } = redirect;
    if (/^[<>]\(/.test(node.text) || (operator.endsWith("&") && /^(?:\d+-?|-)$/.test(node.value))) continue;
    const expanded = expandWord(node, values);
    // dash takes the target whole, where bash expands braces and wildcards and splits values.
    const isPlain =
      typeof expanded !== "string" &&
      expanded.length === 1 &&
      expanded[0]?.count === "one" &&
      expanded[0].text !== undefined;
    const whole = isPlain ? [] : [expandValue(node, values)];
    for (const target of typeof expanded === "string" ? [anyWords(node.text)] : [...expanded, ...whole]) {
      if (operator[0] === "<") redirections.push({ access: "read", target, isOutput: false });
      if (operator.includes(">")) redirections.push({ access: "write", target, isOutput: isOn(redirect, 1) });
    }
  }
  return redirections;
}
