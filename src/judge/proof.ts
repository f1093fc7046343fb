// The proof of `allow`. It looks at no restriction, and nothing in it can answer anything but "proved" or why not.
import { quoted, shorten } from "../base/show.ts";
import type { Block, Command } from "../invocation/command.ts";
import type { PrefixRule } from "../runtime/types.ts";
import { isOpenBuiltin, NO_OPS } from "../script/builtins.ts";
import type { Path } from "../script/paths.ts";
import { textOf } from "../script/word.ts";
import { allowRulesFor, trustedName } from "./allow-rules.ts";
import type { Context } from "./knowledge.ts";

const MAX_TEXT = 2000;

export const textOfCommand = ({ words }: Pick<Command, "words">): string =>
  shorten((words.length > MAX_TEXT ? words.slice(0, MAX_TEXT) : words).map(textOf).join(" "), MAX_TEXT);

/** A command that only an allow rule of its own can prove, or a sentence on syntax. */
export type Gap = Command | string;

export interface Proof {
  /** What is left unproved. */
  readonly gaps: Gap[];
  readonly allowedBy: Map<Command, readonly PrefixRule[]>;
  /** The list of folders that a step has for as long as nothing can have moved it. */
  readonly unmoved: readonly Path[];
}

/** Why a command may be allowed, apart from what it starts. */
type Ground =
  | { kind: "rule"; rules: readonly PrefixRule[] }
  | { kind: "no-op" | "open-builtin" | "none" }
  | { kind: "transparent"; wrapper: NonNullable<Command["wrapper"]> };

function groundOf({ words, key = "", wrapper }: Command, context: Context): Ground {
  const [program] = words;
  if (program?.value === undefined) return { kind: "none" };
  const prefixes = allowRulesFor(words, context);
  const isOpen = prefixes.length > 0 && !context.isPowerShell && isOpenBuiltin(key, words);
  const rules = isOpen ? allowRulesFor(words, context, ({ pattern }) => pattern.length === words.length) : prefixes;
  if (rules.length > 0) return { kind: "rule", rules };
  const name = trustedName(program.value, context);
  if (name !== undefined && NO_OPS.has(name)) return { kind: "no-op" };
  if (isOpen) return { kind: "open-builtin" };
  return wrapper?.kind === "transparent" && name === key && !context.isPowerShell
    ? { kind: "transparent", wrapper }
    : { kind: "none" };
}

/** What stands between the command and `allow`, and the wrapper whose inside has to be proved as well. */
function owedBy(command: Command, ground: Ground): { gap?: Gap | undefined; inside?: Command["wrapper"] } {
  const utility = command.wrapper?.kind === "utility" ? command.wrapper : undefined;
  switch (ground.kind) {
    case "no-op":
      return {};
    case "rule":
      return { inside: utility };
    case "transparent":
      return { gap: ground.wrapper.inside.commands.length === 0 ? command : undefined, inside: ground.wrapper };
    case "open-builtin":
      return {
        gap: `${quoted(textOfCommand(command))} can set variables or run text, so a rule must match all of its words`,
      };
    case "none":
      return { gap: command, inside: utility };
  }
}

function proveCommand(command: Command, context: Context, proof: Proof): void {
  // After a `cd`, a symbolic link may have led elsewhere than the text says.
  const isPlaced = command.step.folders === proof.unmoved && !context.isPowerShell;
  const ground = groundOf(command, isPlaced ? context : { ...context, place: {} });
  if (ground.kind === "rule") proof.allowedBy.set(command, ground.rules);
  const { gap, inside: wrapper } = owedBy(command, ground);
  if (gap) proof.gaps.push(gap);
  if (wrapper?.problem) proof.gaps.push(wrapper.problem);
  if (wrapper) proveBlock(wrapper.inside, context, proof);
}

export function proveBlock(block: Block, context: Context, proof: Proof): void {
  for (const command of block.commands) proveCommand(command, context, proof);
  for (const problem of block.problems) proof.gaps.push(problem);
}
