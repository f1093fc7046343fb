// The wrappers that change the command they are given: xargs and parallel fill words in, and `env -S` splits a string.
import { joinWords, splitWords } from "../../base/words.ts";
import { anyWords, knownWord, knownWords, textOf, valuesOf, type Word } from "../../script/word.ts";
import type { Invocation, Use } from "../invocation.ts";
import { type Start, unreadable } from "../start.ts";

/** The word with unknown text in place of each `placeholder`. */
export function filledIn(word: Word, placeholder: string | RegExp): Word {
  // Beside unknown text, any part of the placeholder may be the whole of it.
  const separator =
    word.value === undefined && typeof placeholder === "string"
      ? new RegExp(`[${placeholder.replace(/\W/g, "\\$&")}]+`)
      : placeholder;
  const pieces = word.pieces.flatMap((piece) => piece.split(separator));
  if (pieces.length === word.pieces.length) return word;
  return { text: textOf(word), spelled: word.spelled, value: undefined, count: word.count, pieces };
}

const isNamed = (option: Use["option"], ...names: string[]): boolean =>
  names.includes(option?.spec?.names[0] ?? option?.name ?? "-");

export function startedByXargs({ options, uses }: Invocation, rest: readonly Word[]): Start[] {
  const command = rest.length > 0 ? rest : [knownWord("echo")];
  const appended = anyWords("<input>");
  const start = (words: Word[]): Start[] => [{ kind: "command", words, isCutOff: true }];
  const valueGiven = (option: Use["option"]): Word | undefined => uses.find((use) => use.option === option)?.word;
  const replacing = options.findLast((option) => isNamed(option, "-I", "-i", "-J"));
  if (!replacing) return start([...command, appended]);
  const placeholder = (valueGiven(replacing) ?? knownWord("{}")).value;
  if (!placeholder) return [unreadable(command)];
  if (replacing.name === "-J")
    return start([...command.map((word) => (word.value === placeholder ? anyWords(placeholder) : word)), appended]);
  // A later limit on words or lines, other than `-n 1`, switches the replacing off again.
  const isCancelled = options
    .slice(options.indexOf(replacing))
    .some((option) => isNamed(option, "-L", "-l", "") || (isNamed(option, "-n") && valueGiven(option)?.value !== "1"));
  return start([...command.map((word) => filledIn(word, placeholder)), ...(isCancelled ? [appended] : [])]);
}

/** env puts the words of the string in its place, so they may be options and assignments again. */
export function startedBySplitting({ uses, words }: Invocation): Start[] | undefined {
  const split = uses.find(({ option }) => isNamed(option, "-S"));
  if (!split) return undefined;
  const text = split.word.value?.replaceAll("\\_", " ");
  const own = text === undefined || /[\\$\r\v\f]/.test(text) ? undefined : splitWords(text);
  const starts: Start[] = [
    own
      ? { kind: "command", words: [...knownWords(["env", ...own]), ...words.slice(split.at + 1)] }
      : unreadable([split.word]),
  ];
  return text !== undefined && /[;&|`$\n]/.test(text) ? [...starts, { kind: "script", script: `env ${text}` }] : starts;
}

export const unsetBy = ({ uses }: Invocation): Word[] =>
  uses.flatMap(({ option, word }) => (isNamed(option, "-u") ? word : []));

const PLACEHOLDER = /\{\d*(?:\/\/|\/?\.?|[#%])\}/;

/** As `fd -x` runs it: each `{}` is a path, and without one the paths are appended. */
export function withPaths(command: readonly Word[]): Word[] {
  const filled = command.map((word) => filledIn(word, PLACEHOLDER));
  const asPath = (word: Word, at: number): Word =>
    word !== command[at] && word.pieces[0] === "" ? { ...word, isOperand: true } : word;
  const hasPlaceholder = filled.some((word, at) => word !== command[at]);
  return hasPlaceholder ? filled.map(asPath) : [...command, { ...anyWords("<paths>"), isOperand: true }];
}

/** The words before `:::` make a script, into which each input is quoted. Without any, the inputs are the scripts. */
export function startedByParallel({ options, uses }: Invocation, rest: readonly Word[]): Start[] {
  const end = rest.findIndex(({ value }) => /^::::?\+?$/.test(value ?? ""));
  const command = valuesOf(end < 0 ? rest : rest.slice(0, end));
  const asScript = (script: string): Start => ({ kind: "script", script, isSh: true, isCutOff: true });
  if (command?.length === 0) {
    const inputs = rest[0]?.value === ":::" ? valuesOf(rest.slice(1)) : undefined;
    return inputs && !inputs.some((input) => input.startsWith(":::"))
      ? inputs.map(asScript)
      : [unreadable([anyWords("<input>")])];
  }
  const renamed = uses.find(({ option }) => isNamed(option, "-I"))?.word;
  if (!command || (renamed && !renamed.value)) return [unreadable(rest)];
  const text = options.some((option) => isNamed(option, "-q")) ? joinWords(command) : command.join(" ");
  const parts = text.split(renamed?.value ?? PLACEHOLDER);
  return [asScript(parts.length > 1 ? parts.join('"$input"') : `${text} "$@"`)];
}
