// The command patterns of one rule, each read only as far as a command concerns it.
//
// A hook is a new process for every call, and to read and lower all of git's patterns would take longer than Node takes to
// start. But most patterns open with plain names, which one regular expression finds. For `git log`, the pattern
// `{git,hub} {diff,log} ...` is read as `git log ...`, and `git push --force` is not read at all.
import { programKey } from "../runtime/table/table.ts";
import type { CommandPattern } from "./command.ts";

/** What a command can be. Each answer may be `true` in doubt. */
export interface Concern {
  hasProgram(key: string): boolean;
  hasFirstWord(key: string, word: string): boolean;
}

interface Opening {
  readonly folder: string;
  readonly programs: readonly string[];
  /** Absent unless the word after the program is a plain name, or a choice of such. */
  readonly firstWords: readonly string[] | undefined;
  readonly rest: string;
}

const OPENING =
  /^([\w./*{},-]*\/)?(\w[\w.+-]*|\{\w[\w.+-]*(?:,\w[\w.+-]*)+\})(?: (\w[\w:-]*|\{\w[\w:-]*(?:,\w[\w:-]*)+\}))?( .*|)$/s;
const MOST_REMEMBERED = 1000;

const namesIn = (word: string): string[] => (word[0] === "{" ? word.slice(1, -1).split(",") : [word]);
const wordOf = (names: readonly string[]): string => (names.length > 1 ? `{${names}}` : `${names}`);

function openingOf(text: string): Opening | undefined {
  const found = OPENING.exec(text);
  if (!found) return undefined;
  const firstWords = found[3] === undefined ? undefined : namesIn(found[3]);
  return { folder: found[1] ?? "", programs: namesIn(found[2] ?? ""), firstWords, rest: found[4] ?? "" };
}

/** `undefined` if nothing is left. */
function narrowed({ folder, programs, firstWords, rest }: Opening, concern: Concern): string | undefined {
  const named = programs.filter((name) => concern.hasProgram(programKey(name)));
  if (named.length === 0) return undefined;
  if (!firstWords) return folder + wordOf(named) + rest;
  const keys = named.map(programKey);
  const words = firstWords.filter((word) => keys.some((key) => concern.hasFirstWord(key, word)));
  return words.length === 0 ? undefined : `${folder}${wordOf(named)} ${wordOf(words)}${rest}`;
}

export class CommandList {
  /** A measure of the work of one look at them all. */
  readonly size: number;
  private readonly texts: readonly string[];
  private readonly parse: (text: string) => CommandPattern;
  private readonly known = new Map<string, CommandPattern>();
  private openings: (Opening | undefined)[] | undefined;

  constructor(texts: readonly string[], parse: (text: string) => CommandPattern) {
    this.size = texts.reduce((sum, text) => sum + 1 + text.length / 32, 0);
    this.texts = texts;
    this.parse = parse;
  }

  private read(at: number, part: string): CommandPattern {
    const id = `${at} ${part}`;
    let pattern = this.known.get(id);
    if (!pattern) {
      const { program, words, takesMore } = this.parse(part);
      pattern = { text: this.texts[at] ?? part, program, words, takesMore };
      if (this.known.size < this.texts.length + MOST_REMEMBERED) this.known.set(id, pattern);
    }
    return pattern;
  }

  all(): CommandPattern[] {
    return this.texts.map((text, at) => this.read(at, text));
  }

  /** Each keeps the text that it was written with. */
  concerning(concern: Concern): CommandPattern[] {
    this.openings ??= this.texts.map(openingOf);
    return this.openings.flatMap((opening, at) => {
      const part = opening ? narrowed(opening, concern) : this.texts[at];
      return part === undefined ? [] : this.read(at, part);
    });
  }
}
