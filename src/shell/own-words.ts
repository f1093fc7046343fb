// Finds where a wrapper's own words end. An option or a word that is not known leaves more than one possible place.
import type { Work } from "../base/limits.ts";
import { mayBe, mayBeOption, mustBeOption, type Word, withStart } from "../script/word.ts";
import { type Guesses, type Option, readOptions, type Syntax, type Syntaxes } from "./options.ts";
import { doubtAbout } from "./started.ts";
import type { WrapperEntry } from "./wrapper-table.ts";

export interface OwnOption {
  /** Empty if the option is not known. */
  name: string;
  value?: Word | undefined;
  /** The index of the word after it. */
  end: number;
}

export interface OwnWords {
  options: readonly OwnOption[];
  assignments: readonly Word[];
  /** Where the command starts. */
  end: number;
  /** The word at `end` can be any number of words, and some of them can be the wrapper's. */
  isOpen: boolean;
  doubt: string | undefined;
}

interface Place extends Omit<OwnWords, "isOpen"> {
  syntax: Syntax;
  /** How many of the subcommand's words, and then of the operands, have been passed. */
  passed: number;
  isPastOptions: boolean;
}

const GUESSES: Guesses = { bundles: () => true, arityOf: () => undefined };

/** GNU's programs take any beginning of a long option that fits only one. */
function lengthened(option: Option, syntax: Syntax): Option {
  if (option.arity !== undefined || !option.name.startsWith("--") || syntax.subcommands) return option;
  const fitting = [...syntax.options].filter(([name]) => name.startsWith(option.name));
  return fitting.length === 1 ? { ...option, name: fitting[0]![0], arity: fitting[0]![1] } : option;
}

export function findOwnWords(
  words: readonly Word[],
  entry: WrapperEntry,
  root: Syntax,
  syntaxes: Syntaxes,
  work: Work,
): OwnWords[] {
  const { subcommand = [], operands = 0 } = entry;
  const found: OwnWords[] = [];
  const seen = new Set<string>();
  const places: Place[] = [
    { options: [], assignments: [], end: 1, doubt: undefined, syntax: root, passed: 0, isPastOptions: false },
  ];

  function go(from: Place, by: number, changes?: Partial<Place>): void {
    const place = { ...from, end: from.end + by, ...changes };
    work.spend(32 + place.options.length + place.assignments.length);
    const key = `${place.end} ${place.passed} ${place.isPastOptions} ${place.doubt === undefined}`;
    if (seen.size < seen.add(key).size) places.push(place);
  }

  function passOption(place: Place, word: Word, certainty: string | undefined): void {
    const read = mustBeOption(word) ? readOptions(word.pieces[0]!, place.syntax, GUESSES) : [];
    const options = read.map((option) => lengthened(option, place.syntax));
    const last = options.at(-1);
    const next = words[place.end + 1];
    const isWhole = last !== undefined && (word.value !== undefined || last.value !== undefined);
    const named = (end: number, value?: Word): OwnOption[] =>
      place.options.concat(
        isWhole
          ? options.map((option) => ({ name: option.name, value: option === last ? value : undefined, end }))
          : { name: "", end },
      );
    const isSure = isWhole && options.every((option) => option.arity !== undefined);
    const takesNone = isWhole && (last.value !== undefined || last.arity === "flag" || last.arity === "attached");
    const takesNext =
      next !== undefined && !takesNone && (isSure || !isWhole || last.arity === "value" || !mustBeOption(next));
    const doubt = certainty ?? (takesNext && !isSure ? doubtAbout(word) : undefined);
    if (takesNext && next.count !== "one") found.push({ ...place, end: place.end + 1, isOpen: true });
    else if (takesNext) go(place, 2, { options: named(place.end + 2, next), doubt });
    if (!takesNext || !isSure)
      go(place, 1, {
        options: named(place.end + 1, isWhole && last.value !== undefined ? withStart(word, last.value) : undefined),
        doubt,
      });
  }

  function passOperand(place: Place, word: Word): void {
    const wanted = subcommand[place.passed];
    if (wanted !== undefined) {
      const doubt = place.doubt ?? (word.value === undefined ? doubtAbout(word) : undefined);
      if (mayBe(word, wanted))
        go(place, 1, {
          passed: place.passed + 1,
          syntax: place.syntax.subcommands ? syntaxes.after(place.syntax, wanted) : place.syntax,
          isPastOptions: false,
          doubt,
        });
    } else if (place.passed < subcommand.length + operands)
      go(place, 1, { passed: place.passed + 1, isPastOptions: true });
    else if (entry.assigns && word.pieces.some((piece) => piece.includes("=")))
      go(place, 1, { assignments: [...place.assignments, word] });
    else found.push({ ...place, isOpen: false });
  }

  for (const place of places) {
    const word = words[place.end];
    const wanted = subcommand[place.passed];
    if (word === undefined) {
      if (wanted === undefined) found.push({ ...place, isOpen: false });
    } else if (word.count !== "one" && (mayBeOption(word) || wanted === undefined || mayBe(word, wanted))) {
      found.push({ ...place, isOpen: true });
    } else if (place.isPastOptions || !mayBeOption(word)) passOperand(place, word);
    else if (word.value === "--") go(place, 1, { isPastOptions: true });
    else if (mustBeOption(word)) passOption(place, word, place.doubt);
    else {
      passOperand(place, word);
      passOption(place, word, place.doubt ?? doubtAbout(word));
    }
  }
  return found;
}
