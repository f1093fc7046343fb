// Finds the forms inside a word that unbash reads as text, but that a shell expands.
import type { HereDocBody, ParameterExpansionPart, Word as WordNode, WordPart } from "unbash";

type Text = Pick<WordNode | HereDocBody, "text" | "parts">;

const ZSH_FORM = /\$(?:[=~^+]|#[\w@*$?#!\x80-\uffff-]|(?:[\w\x80-\uffff]+|[@*$?#!-])(?:\[|:[A-Za-z]))/;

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

/** A zsh form, or an expansion that a line continuation splits after its `$`. */
export function hasHiddenExpansion(node: Text): boolean {
  if (!node.text.includes("$") || !/[[:\\]|\$[=~^+#]/.test(node.text)) return false;
  const open = openText(node);
  return open.includes("$\x01") || ZSH_FORM.test(open.replaceAll("\x01", ""));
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
