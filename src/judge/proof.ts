// The proof of `allow`. It looks at no restriction, and nothing in it can answer anything but "proved" or why not.
import { quoted, shorten } from "../base/show.ts";
import { isOpenBuiltin, NO_OPS } from "../script/builtins.ts";
import { textOf } from "../script/word.ts";
import { allowRulesFor, trustedName } from "./allow-rules.ts";
import type { Context } from "./findings.ts";
import { keyOf } from "./program.ts";
import type { Block, Command } from "./reading.ts";

const MAX_TEXT = 2000;

export const textOfCommand = ({ words }: Command): string =>
  shorten(words.slice(0, MAX_TEXT).map(textOf).join(" "), MAX_TEXT);

/** A command that only an allow rule of its own can prove, or a sentence on syntax. */
export type Gap = Command | string;

function proveCommand(command: Command, context: Context, gaps: Gap[]): void {
  const { words, wrapper } = command;
  const program = words[0]!.value;
  const rules = allowRulesFor(words, context);
  const isOpen = rules.length > 0 && !context.isPowerShell && isOpenBuiltin(keyOf(words[0]!)!, words);
  command.allowedBy = isOpen ? allowRulesFor(words, context, ({ pattern }) => pattern.length === words.length) : rules;
  const isUtility = wrapper?.entry.special === "find" || wrapper?.entry.special === "xargs";
  if (command.allowedBy.length > 0 && !isUtility) return;
  if (command.allowedBy.length === 0) {
    const name = program === undefined ? undefined : trustedName(program, context);
    if (name !== undefined && NO_OPS.has(name)) return;
    const isTransparent = wrapper?.entry.harmless !== undefined && name === keyOf(words[0]!) && !context.isPowerShell;
    if (isOpen) {
      gaps.push(
        `${quoted(textOfCommand(command))} can set variables or run text, so a rule must match all of its words`,
      );
      return;
    }
    if (!isTransparent || wrapper.inside.commands.length === 0) gaps.push(command);
    if (!isTransparent && !isUtility) return;
  }
  if (wrapper!.problem) gaps.push(wrapper!.problem);
  proveBlock(wrapper!.inside, context, gaps);
}

/** Adds what is left unproved to `gaps`, and notes on each command the rules that cover it. */
export function proveBlock(block: Block, context: Context, gaps: Gap[]): void {
  for (const command of block.commands) proveCommand(command, context, gaps);
  for (const problem of block.problems) gaps.push(problem);
}
