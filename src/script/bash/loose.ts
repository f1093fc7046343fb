// Codex's loose reading: every simple command at any depth, with the words that are not plain left out.
// It can only find danger. It loses what Codex loses, so that both give the same verdict.
import type { Command, SyntaxNode } from "unbash";
import type { Work } from "../../base/limits.ts";
import { readPlainScript } from "../../runtime/segments/plain-script.ts";
import { walkScript } from "./walk.ts";

function plainWords(text: string): string[] {
  return readPlainScript(`x ${text}`)?.[0]?.slice(1) ?? [];
}

function wordsOf({ name, suffix }: Command): string[] {
  const words = name ? plainWords(name.text) : [];
  if (words.length === 0) return words;
  for (const item of suffix) {
    if (item.type === "Redirect" || item.type === "HereDoc") break;
    if (item.type !== "HereString") for (const word of plainWords(item.text)) words.push(word);
  }
  return words;
}

/** A script with a syntax error has no commands. Throws `PastLimit`. */
export function readLoosely(script: string, work: Work): string[][] {
  const plain = readPlainScript(script);
  if (plain) {
    work.spend(script.length);
    return plain;
  }
  const commands: string[][] = [];
  // Codex's grammar takes `time` and `coproc` for programs, which hides the command after them.
  const hidden = new Set<SyntaxNode | undefined>();
  const error = walkScript(script, 0, work, (node) => {
    if (node.type === "Pipeline" && node.prefixes.some((prefix) => prefix.type === "Time"))
      hidden.add(node.commands[0]);
    if (node.type === "Coproc") hidden.add(node.body);
    if (node.type === "Command" && !hidden.has(node)) commands.push(wordsOf(node));
    return undefined;
  });
  return error === undefined ? commands.filter((words) => words.length > 0) : [];
}
