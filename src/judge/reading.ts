// What a script was found to hold. Commands are listed as they are found, so that those before a limit still count.
import type { PrefixRule } from "../runtime/types.ts";
import type { Word } from "../script/word.ts";
import type { WrapperEntry } from "../shell/wrapper-table.ts";

export interface Finding {
  rule: PrefixRule;
  doubt: string | undefined;
}

export interface Command {
  readonly words: readonly Word[];
  /** How many wrappers stand around it. */
  readonly depth: number;
  /** Why it may not be started at all. */
  readonly doubt: string | undefined;
  wrapper?: { entry: WrapperEntry; inside: Block; problem: string | undefined };
  findings: readonly Finding[];
  allowedBy: readonly PrefixRule[];
}

/** A script, or all that one wrapper starts. */
export interface Block {
  readonly commands: Command[];
  /** Its syntax that is not harmless. */
  readonly problems: string[];
}

export interface Reading {
  readonly top: Block;
  readonly commands: Command[];
  /** Why not all of it could be read. This makes the answer at least `prompt`. */
  fault: string | undefined;
  movesFolder: boolean;
}

export const emptyBlock = (): Block => ({ commands: [], problems: [] });
