// `sh` is dash on some systems and bash on others, so a script for it has to be safe under both.
import type { SyntaxNode } from "unbash";
import { quoted } from "../../base/show.ts";
import { mayHoldChoices } from "./braces.ts";
import { templateOf } from "./expand.ts";

/** The script respelled so that bash's parser finds the commands that dash would. */
export function asDashReads(script: string): string {
  const respelled = script
    .replace(/(?<!\$)\(\(/g, "( (")
    .replaceAll("[[", "\\[[")
    .replaceAll("$'", "'")
    .replaceAll("&>", "& >");
  if (!mayHoldChoices(script)) return respelled;
  return respelled.replace(/\\.|\$\{|\{(?![\s(<>])/gs, (found) => (found === "{" ? "\\{" : found));
}

/** Syntax that is harmless in bash and zsh, but that dash takes for plain text and so for another command. */
export function problemInDash(node: SyntaxNode): string | undefined {
  const differs =
    node.type === "AnsiCQuoted" ||
    (node.type === "Assignment" && node.append) ||
    (node.type === "Word" && node.text.includes("{") && mayHoldChoices(templateOf(node).text));
  return differs ? `sh may be dash, which takes ${quoted(node.text)} for plain text` : undefined;
}
