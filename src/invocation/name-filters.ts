// The names to which a walk through a tree is narrowed, as by `find -name` and `grep --include`.
import type { Syntax } from "../catalog/syntax.ts";
import { asText, LETTERS, type Path, STAR } from "../script/paths.ts";
import { mayBeOption, type Word } from "../script/word.ts";
import type { Use } from "./invocation.ts";

/** One of them fits the last name of each path. `undefined`: it may be any. */
export type Names = readonly Path[] | undefined;

const MOST_NAMES = 32;
const LONGEST_FILTER = 256;

function union(all: readonly Names[]): Names {
  const names = all.length > 0 && all.every((each) => each !== undefined) ? [...new Set(all.flat())] : undefined;
  return names && names.length <= MOST_NAMES ? names : undefined;
}

export function namesOfGlob(glob: string | undefined): Names {
  if (glob === undefined || glob.includes("/") || glob.length > LONGEST_FILTER) return undefined;
  // Only some programs expand braces.
  const [, start, choices, end] = /^([^{}\\]*)\{([^{}\\]*)\}([^{}\\]*)$/.exec(glob) ?? [];
  const nameOf = (text: string): Path =>
    asText(text).replace(/\\(.)|\*+|\?|\[.*\]/gs, (found, escaped) => escaped ?? (found[0] === "*" ? STAR : LETTERS));
  const names = choices?.split(",").map((choice) => nameOf(`${start}${choice}${end}`));
  const all = names ? [nameOf(glob), ...names] : [nameOf(glob).replace(/\{.*\}/s, LETTERS)];
  return all.some((name) => /^[\x01\x02]*$/.test(name)) ? undefined : union([all]);
}

/** `only`: no other name is taken. `sought`: those that are asked for, though others may be taken too. */
export function namesInOptions(uses: readonly Use[]): { only: Names; sought: readonly Path[] } {
  const filters = uses.filter(
    ({ role, word }) => (role === "name-filter" || role === "name-hint") && word.value?.[0] !== "!",
  );
  const namesOf = ({ word }: Use): Names => namesOfGlob(word.value?.replace(/^\*\*\//, ""));
  const isSure = filters.every(({ role, doubt }) => role === "name-filter" && doubt === undefined);
  const sought = filters.slice(0, MOST_NAMES).flatMap(({ word }) => namesOfGlob(word.value?.split("/").at(-1)) ?? []);
  return { only: isSure ? union(filters.map(namesOf)) : undefined, sought };
}

function namesOfTest(test: string | undefined, glob: string | undefined): Names {
  if (test === "-name") return namesOfGlob(glob);
  if (test === "-iname") return union([glob?.toLowerCase(), glob?.toUpperCase()].map(namesOfGlob));
  // In a whole path, a wildcard crosses folders.
  return test === "-path" ? namesOfGlob(/\/([^/*?[\]\\]+)$/.exec(glob ?? "")?.[1]) : undefined;
}

interface Group {
  readonly before: Names;
  readonly isNegated: boolean;
  /** What each of its alternatives so far has narrowed to. */
  readonly alternatives: Names[];
}

/**
 * What the tests before each action have narrowed find's expression to, by the action's index. In
 * `( -name a -o -name b ) -delete -o -print`, that is `a` and `b` for `-delete`, and any name for `-print`.
 * `lengthAt` gives the number of words of the test or action that starts there.
 */
export function namesInFind(
  words: readonly Word[],
  syntax: Syntax,
  lengthAt: (at: number) => number,
): Map<number, Names> {
  const narrowed = new Map<number, Names>();
  const groups: Group[] = [{ before: undefined, isNegated: false, alternatives: [] }];
  let names: Names;
  let isNegated = false;
  for (let at = 1; at < words.length; at += lengthAt(at)) {
    const word = words[at] as Word;
    const { value } = word;
    const group = groups.at(-1);
    const isOdd = value === undefined || (mayBeOption(word) && !syntax.option(value));
    if (!group || isOdd || words.slice(at, at + lengthAt(at)).some(({ count }) => count !== "one")) break;
    narrowed.set(at, names);
    if (value === "(") groups.push({ before: names, isNegated, alternatives: [] });
    else if (value === "-o" || value === "-or" || value === ",") {
      group.alternatives.push(names);
      names = group.before;
    } else if (value === ")") names = groups.pop()?.isNegated ? group.before : union([...group.alternatives, names]);
    else if (!isNegated) names = namesOfTest(value, words[at + 1]?.value) ?? names;
    isNegated = (value === "!" || value === "-not") && !isNegated;
  }
  return narrowed;
}

export const namesAtAll = (indexes: readonly number[], narrowed: ReadonlyMap<number, Names>): Names =>
  union(indexes.map((at) => narrowed.get(at)));
