// What a wrapper starts.
import { quoted } from "../base/show.ts";
import { anyWords, textOf, valuesOf, type Word } from "../script/word.ts";

export type Start = ({ words: readonly Word[] } | { script: string; isSh?: boolean }) & {
  /** Why it may not be started after all. */
  doubt?: string | undefined;
};

export interface Unwrapped {
  starts: Start[];
  /** Why the wrapper does more than start its commands. */
  problem?: string | undefined;
  /** The variables that it sets or, with no value, unsets. */
  variables?: Word[];
  movesFolder?: boolean;
}

export function unknownCommand(text: string): Start {
  return { words: [anyWords(text)] };
}

/** The script that the words make when joined, or a command of unknown words if they are not literal. */
export function scriptOf(words: readonly Word[], isSh?: boolean): Start {
  const values = valuesOf(words);
  return values ? { script: values.join(" "), isSh } : unknownCommand(words.map(textOf).join(" "));
}

export const doubtAbout = (word: Word): string =>
  word.value === undefined
    ? `${quoted(textOf(word))} is not known until the script runs`
    : `the option ${quoted(word.value)} may or may not take a value`;
