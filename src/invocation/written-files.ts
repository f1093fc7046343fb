// The files that a script writes from literal text, so that one which it also runs can be read.
import type { Work } from "../base/limits.ts";
import { type Path, pathOf } from "../script/paths.ts";
import type { Word } from "../script/word.ts";
import type { Command } from "./command.ts";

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
  /** The commands that have not been looked at yet. Few scripts run a file, so most never are. */
  private readonly pending: Command[] = [];
  /** What the command before prints, which a pipe may hand on. */
  private previous: (() => WrittenText[]) | undefined;
  private readonly work: Work;

  constructor(work: Work) {
    this.work = work;
  }

  note(command: Command): void {
    this.pending.push(command);
  }

  private read({ step: { input, redirections, folders }, program }: Command): void {
    const feeder = input.source === "pipe" ? this.previous : undefined;
    this.previous = undefined;
    const prints = program?.syntax.entry.prints;
    if (prints !== "input" && prints !== "words") return;
    const invocation = program?.invocation(this.work);
    if (invocation?.prints !== prints) return;
    const { words, uses } = invocation;
    const handedOn = prints === "input" ? [...input.texts.map(textIn), ...(feeder?.() ?? [])] : undefined;
    const printed = (): WrittenText[] => handedOn ?? [printedWords(words.slice(1))];
    this.previous = printed;
    const targets = [
      ...redirections.flatMap(({ isOutput, target }) => (isOutput && target.value !== "/dev/null" ? target : [])),
      ...uses.flatMap(({ role, word }) => (role === "write" ? word : [])),
    ];
    const texts = targets.length > 0 ? printed() : [];
    this.work.spend((handedOn?.length ?? 0) + texts.length * targets.length * folders.length);
    if (texts.length === 0) return;
    for (const path of targets.flatMap((target) => folders.map((folder) => pathOf(target, folder)))) {
      const known = this.texts.get(path) ?? [];
      this.texts.set(path, known);
      for (const text of texts) known.push(text);
    }
  }

  /** Each only once, however often the file is run. */
  take(file: Word, folders: readonly Path[]): WrittenText[] {
    for (const command of this.pending.splice(0)) this.read(command);
    return this.texts.size === 0
      ? []
      : folders.flatMap((folder) => this.texts.get(pathOf(file, folder))?.splice(0) ?? []);
  }
}
