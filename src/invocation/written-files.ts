// The files that a script writes from literal text, so that one which it also runs can be read.
import { type Path, pathOf } from "../script/paths.ts";
import type { Step } from "../script/step.ts";
import type { Word } from "../script/word.ts";
import type { Invocation } from "./invocation.ts";

export interface WrittenText {
  readonly text: string;
  /** It holds no expansion. */
  readonly isLiteral: boolean;
}

const textIn = (word: Word): WrittenText => ({ text: word.value ?? word.spelled, isLiteral: word.value !== undefined });

/** As `echo -e` and `printf` print them. */
function printedWords(words: readonly Word[]): WrittenText {
  const [first = "", ...rest] = words
    .map(({ value, spelled }) => value ?? spelled)
    .filter((text, at) => at > 0 || !/^-[-neE]+$/.test(text));
  let text = first.includes("%s") && first.length < 1000 ? "" : [first, ...rest.splice(0)].join(" ");
  rest.reverse();
  while (rest.length > 0) text += first.replace(/%s/g, () => rest.pop() ?? "");
  return { text: text.replaceAll("\\n", "\n"), isLiteral: words.every((word) => word.value !== undefined) };
}

export class WrittenFiles {
  private readonly texts = new Map<Path, WrittenText[]>();
  /** What the command before prints, which a pipe may hand on. */
  private previous: (() => WrittenText[]) | undefined;

  get isEmpty(): boolean {
    return this.texts.size === 0;
  }

  note({ input, redirections, folders }: Step, invocation: Invocation | undefined): void {
    const feeder = input.source === "pipe" ? this.previous : undefined;
    this.previous = undefined;
    if (invocation?.prints !== "input" && invocation?.prints !== "words") return;
    const { prints, words, uses } = invocation;
    const handedOn = prints === "input" ? [...input.texts.map(textIn), ...(feeder?.() ?? [])] : undefined;
    const printed = (): WrittenText[] => handedOn ?? [printedWords(words.slice(1))];
    this.previous = printed;
    const targets = [
      ...redirections.flatMap(({ isOutput, target }) => (isOutput && target.value !== "/dev/null" ? target : [])),
      ...uses.flatMap(({ role, word }) => (role === "write" ? word : [])),
    ];
    const texts = targets.length > 0 ? printed() : [];
    for (const path of texts.length > 0
      ? targets.flatMap((target) => folders.map((folder) => pathOf(target, folder)))
      : []) {
      const known = this.texts.get(path) ?? [];
      this.texts.set(path, known);
      known.push(...texts);
    }
  }

  /** Each only once, however often the file is run. */
  take(file: Word, folders: readonly Path[]): WrittenText[] {
    return folders.flatMap((folder) => this.texts.get(pathOf(file, folder))?.splice(0) ?? []);
  }
}
