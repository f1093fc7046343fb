// The syntax that a script may hold beside its commands and still be allowed. Whatever is not named here is not harmless.
import type { Command, HereDocBody, Redirection, SyntaxNode, Word as WordNode, WordPart } from "unbash";
import { quoted } from "../../base/show.ts";
import { isShellVariable } from "../builtins.ts";
import { type Problem, type Session, UNKNOWN_SYNTAX } from "../step.ts";
import { unpairedBraces } from "./braces.ts";
import { templateOf } from "./expand.ts";
import { hasHiddenExpansion, hasSharedEscapes, isPlainParameter, literalTextOf } from "./word-forms.ts";

type Variables = Pick<Session, "harmlessEnv" | "publicEnv">;

const HARMLESS_NODES = new Set<SyntaxNode["type"]>([
  "Script",
  "Statement",
  "CompoundList",
  "AndOr",
  "Pipeline",
  "Negation",
  "Time",
  "Subshell",
  "BraceGroup",
  "If",
  "Elif",
  "While",
  "Case",
  "CaseItem",
  "Redirected",
  "Assignment",
  "Literal",
  "Glob",
  "SingleQuoted",
  "DoubleQuoted",
  "BraceExpansion",
  "FileDescriptor",
  "HereDocDelimiter",
  "Default",
  "Remove",
]);
const NAMES: Partial<Record<SyntaxNode["type"], string>> = {
  Function: "a function definition",
  Coproc: "`coproc`",
  Select: "`select`",
  ArithmeticFor: "arithmetic",
  ArithmeticCommand: "arithmetic",
  ArithmeticExpansion: "arithmetic",
  TestCommand: "`[[ ]]`",
  LocaleString: '`$"..."`',
  ExtendedGlob: "a glob with `(...)`",
};

/** One word of plain characters, quoted as a whole or not at all. On any other, shells differ on where a heredoc ends. */
export const isPlainDelimiter = (text: string): boolean => /^(?:\\?\w[\w.-]*|(['"])[\w.-]+\1)$/.test(text);

const isBareText = (text: string): boolean => /^[\w+=,./:@%*?[\]{}^!#-]*$/.test(text);
const isLiteralPart = (part: WordPart): boolean =>
  part.type === "SingleQuoted" ||
  (part.type === "DoubleQuoted" ? part.parts.every((inner) => inner.type === "Literal") : isBareText(part.text));
const isLiteral = ({ text, parts }: WordNode): boolean => parts?.every(isLiteralPart) ?? isBareText(text);

function problemOfCommand(
  { name, prefix, suffix }: Command,
  harmlessEnv: Variables["harmlessEnv"],
): Problem | string | undefined {
  for (const item of prefix) {
    if (item.type !== "Assignment") {
      if (!name) return "a redirection has no command, for which zsh starts a pager";
    } else {
      const isPlain = !item.index && item.value.type === "Word";
      const isLiteralValue = isPlain && !item.append && item.value.type === "Word" && isLiteral(item.value);
      const isAlone = isPlain && !name;
      if ((isAlone && isShellVariable(item.name)) || ((isAlone || isLiteralValue) && harmlessEnv.has(item.name)))
        continue;
      if (isLiteralValue && item.name === "IFS" && name?.text === "read") continue;
      const sentence = `the script sets ${quoted(item.name)}`;
      return isLiteralValue ? { sentence, unless: { access: "set", name: item.name } } : sentence;
    }
  }
  const lastWord = suffix.reduce(
    (last, item) => (item.type === "Word" || item.type === "Assignment" ? item.pos : last),
    name?.pos ?? -1,
  );
  const splits = (item: SyntaxNode): boolean =>
    item.type === "Redirect" && item.operator[0] === "&" && item.pos < lastWord;
  return prefix.some(splits) || suffix.some(splits)
    ? "a word follows `&>` and its file, and dash would run that word as a command"
    : undefined;
}

const descriptorOf = ({ descriptor, operator }: Redirection): number | undefined =>
  descriptor ? (descriptor.type === "FileDescriptor" ? descriptor.value : undefined) : Number(operator[0] !== "<");

/** A file as input, output or errors. zsh has other meanings for `<1-9>`, `>!` and `>=name`. */
function isPlainFile(node: Redirection, target: string): boolean {
  const descriptor = descriptorOf(node);
  const isUsual =
    node.operator === "<"
      ? descriptor === 0
      : /^&?>[>|]?$/.test(node.operator) && (descriptor === 1 || descriptor === 2);
  return isUsual && !/^(?:[<>!|=]|\d*-\d*$)/.test(target);
}

export function crossesDescriptors(node: SyntaxNode): boolean {
  if (node.type !== "Redirect" || !node.operator.endsWith("&")) return false;
  return !/^[12][12-]$|^0-$/.test(`${descriptorOf(node)}${node.target?.value}`);
}

/** A plain file is no problem of syntax: it is an effect of its step, which has to be proved. */
function problemOfRedirection(node: Redirection): string | undefined {
  const { descriptor } = node;
  if (descriptor?.type === "FileDescriptorVariable") return `the script sets ${quoted(descriptor.name)}`;
  if (descriptor && descriptor.end - descriptor.pos > 1)
    return "a file descriptor has two digits, which zsh and dash read as an argument";
  if (node.type !== "Redirect" || !node.target) return undefined;
  const target = isLiteral(node.target) ? node.target.value : "";
  if (target === "/dev/null" || (node.operator.endsWith("&") && /^[\d-]$/.test(target))) return undefined;
  if (isPlainFile(node, node.target.text)) return undefined;
  return `the script ${node.operator === "<" || node.operator === "<&" ? "reads" : "writes"} ${quoted(node.target.text)}`;
}

function problemOfText(node: WordNode | HereDocBody): string | undefined {
  if (hasHiddenExpansion(node)) return `${quoted(node.text)} contains an expansion that can run commands`;
  const endsGroup =
    node.type === "Word" && node.text.includes("}") && unpairedBraces(templateOf(node).text).closing > 0;
  return endsGroup ? `${quoted(node.text)} has an unpaired \`}\`, where zsh ends a group` : undefined;
}

function problemOfReading(expansion: string, publicEnv: Variables["publicEnv"]): Problem | undefined {
  const name = publicEnv && /^\$\{?([A-Za-z_]\w*)/.exec(expansion)?.[1];
  if (!name || isShellVariable(name) || publicEnv.has(name)) return undefined;
  return {
    sentence: `the script reads ${quoted(name)}, which \`public_env\` does not list`,
    unless: { access: "read", name },
  };
}

export function problemOf(node: SyntaxNode, { harmlessEnv, publicEnv }: Variables): Problem | string | undefined {
  switch (node.type) {
    case "Command":
      return problemOfCommand(node, harmlessEnv);
    case "Word":
      return problemOfText(node);
    case "HereDocBody":
      return undefined;
    case "HereDoc":
      return problemOfRedirection(node) ?? (node.delimiter?.quoted ? undefined : problemOfText(node.body));
    case "Redirect":
    case "HereString":
      return problemOfRedirection(node);
    case "For":
      if (!node.wordlist) return "the script uses `for` without `in`";
      return isShellVariable(node.name.text) || harmlessEnv.has(node.name.text)
        ? undefined
        : `the script sets ${quoted(node.name.text)}`;
    case "ParameterExpansion":
      if (!isPlainParameter(node)) return `${quoted(node.text)} can run commands that are stored in a variable`;
      return problemOfReading(node.text, publicEnv);
    case "SimpleExpansion":
      return problemOfReading(node.text, publicEnv);
    case "AnsiCQuoted":
      if (!hasSharedEscapes(node.text)) return `shells disagree about an escape in ${quoted(node.text)}`;
      return node.text.slice(0, -1).includes("\\'")
        ? `${quoted(node.text)} contains \`\\'\`, where dash ends the quote`
        : undefined;
    case "CommandExpansion":
      return /^(?:\$\(|`)/.test(node.text) ? undefined : "the script uses `${ ...; }`";
    case "ProcessSubstitution":
      return node.operator === "<" ? undefined : "the script uses `>(...)`";
    default:
      if (HARMLESS_NODES.has(node.type)) return undefined;
      return NAMES[node.type] ? `the script uses ${NAMES[node.type]}` : UNKNOWN_SYNTAX;
  }
}

/** Whether the node can make a shell run text that is quoted, or held in a variable. */
export function evaluatesText(node: SyntaxNode): boolean {
  if (node.type === "ParameterExpansion") return !isPlainParameter(node);
  // bash expands the file name of `>&` a second time.
  if (node.type === "Redirect") return node.operator === ">&" && !/^[\d-]+$/.test(node.target?.text ?? "");
  if (node.type === "Assignment") return node.index !== undefined || node.value.type === "ArrayValue";
  if (node.type === "TestUnary" || node.type === "TestBinary")
    return /^-(?:[vt]|eq|ne|lt|le|gt|ge)$/.test(node.operator);
  if (node.type === "Word") return hasHiddenExpansion(node);
  if (node.type === "HereDoc") return !node.delimiter?.quoted && hasHiddenExpansion(node.body);
  return node.type.startsWith("Arithmetic") || node.type === "FileDescriptorVariable";
}

/** A quick test of whether `latentTextOf` can give a substitution. */
export function mayHoldCommand(node: SyntaxNode): boolean {
  if (node.type === "FileDescriptorVariable" || node.type === "ArithmeticWord") return true;
  const text =
    node.type === "HereDoc"
      ? node.body.text
      : node.type === "Word" || node.type === "ParameterExpansion"
        ? node.text
        : "";
  return /[(`\\]/.test(text);
}

/** The text that such a node might run. */
export function latentTextOf(node: SyntaxNode): string | undefined {
  if (node.type === "ParameterExpansion")
    return node.parameter === "" || node.operation?.type === "Unknown" || !/^\w+$/.test(node.parameter)
      ? node.text.slice(2)
      : undefined;
  if (node.type === "HereDoc")
    return node.delimiter?.quoted
      ? node.body.text
      : literalTextOf({ parts: node.body.parts, value: node.body.text.replace(/\\([$`])/g, "$1") });
  if (node.type === "FileDescriptorVariable") return node.name;
  return node.type === "Word" || node.type === "ArithmeticWord" ? literalTextOf(node) : undefined;
}
