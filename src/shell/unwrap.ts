// From a wrapper's words to the commands and scripts that it starts.

import type { Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { splitWords } from "../base/words.ts";
import { anyWords, knownWord, knownWords, textOf, type Word } from "../script/word.ts";
import type { Syntaxes } from "./options.ts";
import { findOwnWords, type OwnOption, type OwnWords } from "./own-words.ts";
import { type Start, scriptOf, type Unwrapped, unknownCommand } from "./started.ts";
import { filledIn, unwrapFind } from "./unwrap-find.ts";
import { type Input, readsInput, unwrapShell } from "./unwrap-shell.ts";
import type { WrapperEntry } from "./wrapper-table.ts";

export interface WrapperCall {
  /** The wrapper's `programKey`. */
  name: string;
  entry: WrapperEntry;
  words: readonly Word[];
  input: Input;
  mayBeFed: boolean;
}

const among = (options: readonly OwnOption[], names: readonly string[] = []): OwnOption[] =>
  options.filter((option) => names.includes(option.name));

function startedByXargs({ options }: OwnWords, rest: Word[]): Start[] {
  const command = rest.length > 0 ? rest : [knownWord("echo")];
  const appended = anyWords("<input>");
  const replacing = among(options, ["-I", "-i", "-J", "--replace"]).at(-1);
  if (!replacing) return [{ words: [...command, appended] }];
  const placeholder = replacing.value ? replacing.value.value : "{}";
  if (!placeholder) return [unknownCommand(command.map(textOf).join(" "))];
  if (replacing.name === "-J")
    return [
      { words: [...command.map((word) => (word.value === placeholder ? anyWords(placeholder) : word)), appended] },
    ];
  // A later limit on words or lines, other than `-n 1`, switches the replacing off again.
  const isCancelled = among(options.slice(options.indexOf(replacing)), [
    "-n",
    "-L",
    "-l",
    "--max-args",
    "--max-lines",
    "",
  ]).some(({ name, value }) => value?.value !== "1" || !/^-n|args$/.test(name));
  return [{ words: [...command.map((word) => filledIn(word, placeholder)), ...(isCancelled ? [appended] : [])] }];
}

/** env puts the words of the string in its place, so they may be options and assignments again. */
function startedBySplitting(split: Word, after: readonly Word[]): Start[] {
  const text = split.value?.replaceAll("\\_", " ");
  const own = text === undefined || /[\\$\r\v\f]/.test(text) ? undefined : splitWords(text);
  const starts: Start[] = [own ? { words: [...knownWords(["env", ...own]), ...after] } : unknownCommand(textOf(split))];
  return text !== undefined && /[;&|`$\n]/.test(text) ? [...starts, { script: `env ${text}` }] : starts;
}

function startsAfter(own: OwnWords, { entry, words, input }: WrapperCall): Start[] {
  const { options, end, isOpen } = own;
  const rest = words.slice(end);
  const has = (names: readonly string[] | undefined): boolean => among(options, names).length > 0;
  if (has(entry.idleWith)) return [];
  if (isOpen) return [{ words: [anyWords(textOf(rest[0]!), rest[0]!.spelled), ...rest.slice(1)] }];
  const scripts = among(options, entry.scriptOptions).flatMap(({ value }) => (value ? [scriptOf([value], true)] : []));
  if (entry.special === "xargs") return startedByXargs(own, rest);
  const [split] = entry.special === "env" ? among(options, ["-S", "--split-string"]) : [];
  if (split?.value) return startedBySplitting(split.value, words.slice(split.end));
  if (rest.length === 0) return has(entry.shellOptions) ? readsInput(input, false) : scripts;
  if (entry.special === "trap") return rest.length > 1 ? [scriptOf(rest.slice(0, 1))] : [];
  if (entry.special === "watch" && !has(["-x", "--exec"])) return [scriptOf(rest, true)];
  if (entry.joins === true || has(entry.joins)) return [scriptOf(rest)];
  const versioned = entry.special === "npx" ? /^(.[^@]*)@/s.exec(rest[0]!.pieces[0]!) : null;
  return [...scripts, { words: versioned ? [knownWord(versioned[1]!), ...rest.slice(1)] : rest }];
}

/** `undefined` if the program is not used as a wrapper here, as in `uv sync`. */
export function unwrap(call: WrapperCall, syntaxes: Syntaxes, work: Work): Unwrapped | undefined {
  const { name, entry, words } = call;
  if (entry.special === "shell") return unwrapShell(name, words, call.input, call.mayBeFed);
  if (entry.special === "find") return unwrapFind(words, syntaxes.of(name), work);
  if (entry.joins === true) return { starts: [scriptOf(words.slice(words[1]?.value === "--" ? 2 : 1))] };
  const readings = findOwnWords(words, entry, syntaxes.of(name), syntaxes, work);
  if (readings.length === 0) return undefined;
  work.spend(readings.length * words.length);
  const options = readings.flatMap((own) => own.options);
  const harmful = options.find(({ name }) => !(entry.harmless ?? entry.shaping)?.includes(name));
  const unset = entry.special === "env" ? among(options, ["-u", "--unset"]).flatMap(({ value }) => value ?? []) : [];
  return {
    starts: readings.flatMap((own) => startsAfter(own, call).map((start) => ({ ...start, doubt: own.doubt }))),
    problem:
      readings.find((own) => own.doubt)?.doubt ??
      (harmful && `${name} has ${harmful.name ? `the option ${quoted(harmful.name)}` : "an option that is not known"}`),
    variables: [...readings.flatMap((own) => own.assignments), ...unset],
    movesFolder: among(options, entry.moveOptions).length > 0,
  };
}
