// Finds the forms inside a word that unbash reads as text, but that a shell expands.
import type { HereDocBody, ParameterExpansionPart, Word as WordNode, WordPart } from "unbash";

type Text = Pick<WordNode | HereDocBody, "text" | "parts">;

/**
 * A `$` that is not plain. A plain one stands before a character that no shell takes for a name or a flag, or starts a
 * parameter that is followed by nothing that zsh would add to it: a subscript, a modifier or more of the name.
 */
const OTHER_DOLLAR =
  /\$(?![\0\s"%&'),./:;<>\]`|}]|$|(?:\w+(?![\w\x80-\uffff])|[@*$?!-]|#(?![\w@*$?#!\x80-\uffff-]))(?!\[|:[A-Za-z]))/;
/** The escapes of `$'…'` that give the same character in bash and zsh. NUL is not one: each cuts the word elsewhere. */
const SHARED_ESCAPE = /\\(?:[abeEfnrtv\\'"]|(?!000)[01][0-7]{2}|x(?!00)[0-7][\da-fA-F]|u(?!0000)[\da-fA-F]{4})/g;

/** The text that is open to expansion, with a NUL for each escape and for each part that has its own node. */
function openText({ text, parts }: Text): string {
  if (!parts) return text.replace(/\\./gs, (pair) => (pair === "\\\n" ? "\x01" : "\0"));
  return parts.map(openTextOfPart).join("");
}

function openTextOfPart(part: WordPart): string {
  if (part.type === "Literal" || part.type === "SimpleExpansion")
    return openText({ text: part.text, parts: undefined });
  if (part.type === "DoubleQuoted" || part.type === "LocaleString") return `\0${openText(part)}\0`;
  if (part.type !== "Glob" && part.type !== "BraceExpansion") return "\0";
  return part.parts ? part.text[0] + openText(part) + part.text.at(-1) : openText(part);
}

/** A zsh form, or an expansion that a line continuation splits before the end of its name. */
export function hasHiddenExpansion(node: Text): boolean {
  if (!node.text.includes("$")) return false;
  const open = openText(node);
  return /\$(?:\x01|\w+\x01+\w)/.test(open) || OTHER_DOLLAR.test(open.replaceAll("\x01", ""));
}

/** Whether bash and zsh agree on the value of this `$'…'`. */
export function hasSharedEscapes(text: string): boolean {
  return !text.replace(SHARED_ESCAPE, "").includes("\\");
}

/** The forms that cannot run text held in a variable. */
export function isPlainParameter({ text }: ParameterExpansionPart): boolean {
  return /^\$\{(?:[A-Za-z_]\w*|\d+|[@*?])(?:(?::?-|##?|%%?)[\w./*-]*)?\}$/.test(text);
}

/** Whether it stays one word in double quotes, in zsh as well. */
export function staysOneWord({ text, parameter, prefix, operation }: ParameterExpansionPart): boolean {
  return parameter !== "" && prefix !== "!" && operation?.type !== "Unknown" && !/@|.\$[{=]/s.test(text);
}

/** What the word holds as data, with a `_` for each expansion. */
export function literalTextOf({ parts, value }: Pick<WordNode, "parts" | "value">): string {
  const ofPart = (part: WordPart): string => {
    if (part.type === "DoubleQuoted" || part.type === "LocaleString") return part.parts.map(ofPart).join("");
    if (part.type === "BraceExpansion") return literalTextOf({ parts: part.parts, value: part.text });
    return "value" in part ? part.value : "_";
  };
  return parts ? parts.map(ofPart).join("") : value;
}
