// The command rules by program, so that a script is never held against those for other programs.
//
// A rule is filed under the key of each program that its patterns name. A name with a wildcard is filed under the text
// before that, and a star: `mkfs.*` under `mkfs.*`, and `*ctl` under `*`. A program asks for each beginning of its key.
import { programKey, type Records, rulesIn } from "../runtime/table/table.ts";
import type { Search, Trie } from "../runtime/table/trie.ts";
import { buildTrie } from "../runtime/table/trie-builder.ts";
import { foldToken } from "../runtime/text.ts";
import type { CommandRule } from "../runtime/types.ts";
import { type CommandPattern, parseCommandPattern } from "./command.ts";
import { choicesIn, literalOf, type Pieces, startOf } from "./glob.ts";

const LONGEST_START = 16;

/** The programs that a pattern names, each without braces if those are no more than its length pays for. */
export const headsOf = ({ program, text }: CommandPattern): Pieces[] => choicesIn(program, text.length) ?? [program];

export const mayBePath = (pieces: Pieces): boolean =>
  pieces.some((piece) =>
    typeof piece === "string" ? /[\\/]/.test(piece) : "choices" in piece && piece.choices.some(mayBePath),
  );

function keyOf(head: Pieces): string {
  const literal = literalOf(head);
  if (literal !== undefined) return programKey(literal);
  return `${mayBePath(head) ? "" : foldToken(startOf(head)).slice(0, LONGEST_START)}*`;
}

/** Throws `PatternError`. */
export function indexByProgram(rules: Records<CommandRule>): Trie {
  return buildTrie(rulesIn(rules), ({ patterns }) => [
    [...new Set(patterns.map(parseCommandPattern).flatMap(headsOf).map(keyOf))],
  ]);
}

/** The ids of the rules that may name the program of this key, in order. */
export function idsFor(key: string, search: Search): number[] {
  const ids: number[] = [];
  search([key], ids);
  for (let length = 0; length <= Math.min(key.length, LONGEST_START); length++)
    search([`${key.slice(0, length)}*`], ids);
  return ids.length < 2 ? ids : [...new Set(ids)].sort((left, right) => left - right);
}
