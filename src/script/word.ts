// What is known of a word before the script runs.
import { quoted } from "../base/show.ts";

/**
 * What stands between two pieces. `star` is a `*`, and `letters` any other wildcard; neither holds a slash. `fresh` is the
 * name of a new temporary file, and `home` the rest of the home folder's path. `below` is nothing, or a slash and more.
 */
export type Hole = "text" | "star" | "letters" | "digits" | "fresh" | "home" | "below";

export interface Word {
  /** As the script has it; `undefined` where there was only a value, and empty for a word that is only implied. */
  readonly text: string | undefined;
  /** Quotes removed and nothing expanded. */
  readonly spelled: string;
  /** Present if the word is known. */
  readonly value: string | undefined;
  /** How many words it becomes: `some` is at least one, `any` may be none. */
  readonly count: "one" | "some" | "any";
  /** The literal text, with unknown text between each piece and the next. */
  readonly pieces: readonly string[];
  /** One fewer than the pieces. If absent, all are `text`. */
  readonly holes?: readonly Hole[] | undefined;
  /** To run it starts nothing new: it sets a shell up, as `$(ssh-agent)` does, or is a script block that has been read. */
  readonly isSetup?: boolean;
  /** It is no option: it cannot start with `-` though its start is unknown, or it is a value that a cmdlet is given. */
  readonly isOperand?: boolean;
  /** With the hole `below`: its last name fits one of these, in the notation of paths. */
  readonly names?: readonly string[] | undefined;
  /** In PowerShell: the members of a comma list, or the values that follow `-Name:`. */
  readonly items?: readonly Word[] | undefined;
  /** It is the value of a `-LiteralPath`, and so holds no wildcard. */
  readonly isLiteral?: boolean;
  /** Windows PowerShell cuts it into several if its unknown text holds a quote. */
  readonly maySplit?: boolean;
  /** A further test on what it can be. */
  readonly admits?: ((value: string) => boolean) | undefined;
}

export function knownWord(value: string, text?: string, spelled = value): Word {
  return { text, spelled, value, count: "one", pieces: [value] };
}

/** It has every field, since V8 is slow to add one to a copy. */
export function unknownWord(text: string, pieces: readonly string[], spelled = text, holes?: Word["holes"]): Word {
  return {
    text,
    spelled,
    value: undefined,
    count: "one",
    pieces,
    holes,
    isSetup: false,
    isOperand: false,
    admits: undefined,
  };
}

export function anyWords(text: string, spelled = text): Word {
  return { ...unknownWord(text, ["", ""], spelled), count: "any" };
}

/** What a word that can be any words still spells, as `$dir/.env` does. It can show a restriction, and proves nothing. */
export function outlineOf(word: Word): Word {
  if (word.count !== "any") return word;
  const isFromHome = word.spelled.startsWith("~/");
  const pieces = word.spelled.slice(Number(isFromHome)).split(/\$(?:\{[^${}]*\}|\([^$()]*\)|\w+|.)|`[^`]*`/s);
  if (pieces.length === 1) return unknownWord(textOf(word), ["", ""]);
  return isFromHome
    ? unknownWord(textOf(word), ["/", ...pieces], word.spelled, ["home"])
    : unknownWord(textOf(word), pieces);
}

export const knownWords = (argv: readonly string[]): Word[] => argv.map((value) => knownWord(value));

const isAnything = (word: Word | undefined): boolean =>
  word?.count === "any" && !word.isOperand && !word.admits && word.pieces.join("") === "";

/** A run of arguments that can be anything is no more than one of them. */
export const withoutRuns = (words: readonly Word[]): readonly Word[] =>
  words.some(isAnything)
    ? words.filter((word, at) => at < 2 || !isAnything(word) || !isAnything(words[at - 1]))
    : words;

export function piecesFit(pieces: readonly string[], value: string): boolean {
  const [start, end] = [pieces[0]!, pieces.at(-1)!];
  let at = start.length;
  for (let index = 1; index < pieces.length - 1; index++) {
    at = value.indexOf(pieces[index]!, at);
    if (at < 0) return false;
    at += pieces[index]!.length;
  }
  return value.startsWith(start) && value.endsWith(end) && at + end.length <= value.length;
}

/** Whether the word, or one of the words that it becomes, can be `value`. */
export function mayBe(word: Word, value: string): boolean {
  if (word.value !== undefined) return word.value === value;
  return !(word.isOperand && value[0] === "-") && piecesFit(word.pieces, value) && word.admits?.(value) !== false;
}

export function mayBeOption(word: Word): boolean {
  const start = word.pieces[0]!;
  return start[0] === "-" || (start === "" && word.value === undefined && !word.isOperand);
}

/** To a cmdlet, a quoted `-WhatIf` is a value. */
export const onlyLooksLikeOption = ({ isOperand, value }: Word): boolean => isOperand === true && value?.[0] === "-";

export function mustBeOption(word: Word): boolean {
  return word.pieces[0]![0] === "-";
}

/** The end of a word, from where its literal start has only `rest` left. */
export function withStart(word: Word, rest: string): Word {
  if (word.value !== undefined) return knownWord(rest);
  const spelled = word.spelled.slice(word.pieces[0]!.length - rest.length);
  return unknownWord(spelled, [rest, ...word.pieces.slice(1)], spelled, word.holes);
}

export function textOf(word: Word): string {
  return (
    word.text ?? (/^[\w+=,./:@%-]+$/.test(word.spelled) ? word.spelled : `'${word.spelled.replaceAll("'", "'\\''")}'`)
  );
}

/** The values of the words, if all are known. */
export function valuesOf(words: readonly Word[]): string[] | undefined {
  return words.every((word) => word.value !== undefined) ? words.map((word) => word.value!) : undefined;
}

export const doubtAbout = (word: Word): string =>
  word.value === undefined
    ? `${quoted(textOf(word))} is not known until the script runs`
    : `the option ${quoted(word.value)} may or may not take a value`;
