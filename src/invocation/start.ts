// What a command starts.
import { quoted } from "../base/show.ts";
import type { Language } from "../catalog/schema.ts";
import type { Input, Shell } from "../script/step.ts";
import { textOf, valuesOf, type Word } from "../script/word.ts";

export type Start = (
  | { kind: "command"; words: readonly Word[] }
  /**
   * Without a `shell` it is for bash, and `isSh` is absent if it runs in the same one. An open script gets more arguments,
   * which are not known.
   */
  | { kind: "script"; script: string; isSh?: boolean | undefined; isOpen?: boolean; shell?: Shell; isWindows?: boolean }
  /** A file that is run, with its arguments. Without a language it holds shell text. */
  | { kind: "file"; words: readonly Word[]; language?: Language | undefined }
  /** Without a language, it is one string of such code. */
  | { kind: "code"; code: string; language: Language | undefined }
  /** It starts nothing, but the restrictions on these words hold for it. */
  | { kind: "alias"; words: readonly Word[] }
  /** It may be any command. `text` stands for it, and `why` is a sentence. */
  | { kind: "unreadable"; text: string; why: string }
) & {
  /** Why it may not be started after all. */
  doubt?: string | undefined;
  /** It may run in another folder. */
  isMoved?: boolean;
  /** It does not get the wrapper's standard input. */
  isCutOff?: boolean;
};

export interface Unwrapped {
  starts: Start[];
  /** Why the wrapper does more than start its commands. */
  problem?: string | undefined;
  /** The variables that it sets or, with no value, unsets. */
  variables?: readonly Word[];
}

export function unreadable(words: readonly Word[]): Start {
  const text = words.map(textOf).join(" ");
  return { kind: "unreadable", text, why: `${quoted(text)} is run as a script whose text is not known in advance` };
}

/** The script that the words make when joined, if they are literal. What sets a shell up starts nothing of note. */
export function scriptOf(words: readonly Word[], isSh?: boolean, isOpen = false): Start[] {
  const values = valuesOf(words);
  if (values) return [{ kind: "script", script: values.join(" "), isSh, isOpen }];
  return words.length === 1 && words[0]?.isSetup ? [] : [unreadable(words)];
}

export const inShell = (shell: Shell, starts: readonly Start[], isWindows = shell === "cmd"): Start[] =>
  starts.map((start) => (start.kind === "script" ? { ...start, shell, isWindows } : start));

const INPUT = "<script on standard input>";

export const isUnreadableInput = (start: Start): boolean => start.kind === "unreadable" && start.text === INPUT;

export function unreadableInput(name: string, { source }: Input): Start {
  const from = source === "pipe" ? "a pipe" : source === "file" ? "a file" : "standard input";
  return { kind: "unreadable", text: INPUT, why: `${quoted(name)} runs text from ${from}` };
}

export function scriptsOnInput(name: string, input: Input, isSh: boolean): Start[] {
  const scripts = input.texts.flatMap((text) => scriptOf([text], isSh)).map((start) => ({ ...start, isCutOff: true }));
  return scripts.length === 0 || input.source ? [...scripts, unreadableInput(name, input)] : scripts;
}

const OPEN_DESCRIPTOR = /(?:^|\/)(?:stdin|fd\/+\d+)$/;

/** A file name that stands for a pipe or another open descriptor. */
export const isStream = (word: Word): boolean =>
  OPEN_DESCRIPTOR.test(word.value ?? "") || word.text?.startsWith("<(") === true;

export function unreadableStream(name: string, word: Word): Start[] {
  return word.isSetup
    ? []
    : [{ kind: "unreadable", text: textOf(word), why: `${quoted(name)} runs text from ${quoted(textOf(word))}` }];
}
