// The text that a script prints from its own words: to a file that it may also run, or to another command.
import type { Work } from "../base/limits.ts";
import type { Path } from "../script/paths.ts";
import type { Step } from "../script/step.ts";
import { pathsFrom, type Speller } from "../script/windows-paths.ts";
import { type Word, withStart } from "../script/word.ts";
import type { Command } from "./command.ts";
import type { Invocation } from "./invocation.ts";

export interface WrittenText {
  readonly text: string;
  /** It holds no expansion. */
  readonly isLiteral: boolean;
}

export interface FedText extends WrittenText {
  /** The command reads it for certain. */
  readonly isSure: boolean;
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
  return {
    text: text.replaceAll("\\n", "\n").replaceAll("\\t", "\t"),
    isLiteral: words.every((word) => word.value !== undefined),
  };
}

/** What a cmdlet or a builtin of cmd's writes of its own words. */
const textsGivenTo = ({ uses, syntaxes: [syntax] }: Invocation): WrittenText[] =>
  syntax?.path[0] === "cmd:echo"
    ? [printedWords(uses.map(({ word }) => word))]
    : uses.flatMap(({ option, word, role }) =>
        role === "text" && /^(?:-Value|-InputObject|)$/.test(option?.name ?? "") ? textIn(word) : [],
      );

const filesOf = (word: Word, folders: readonly Path[], speller: Speller): Path[] =>
  folders
    .flatMap((folder) => pathsFrom(word, folder, speller))
    .map((path) => (speller.dialect.isWindows ? path.toLowerCase() : path));

export class WrittenFiles {
  private readonly texts = new Map<Path, WrittenText[]>();
  /** The commands that have not been looked at yet. Few scripts run a file, so most never are. */
  private readonly pending: Command[] = [];
  /** What the command before prints, which a pipe may hand on. */
  private previous: (() => WrittenText[]) | undefined;
  private last: Command | undefined;
  private readonly printers: (() => WrittenText[])[] = [];
  /** For each command: what the one before it in its pipeline prints. */
  private readonly feeders = new Map<Command, (() => WrittenText[]) | undefined>();
  private readonly targets = new Set<Path>();
  private readonly work: Work;

  constructor(work: Work) {
    this.work = work;
  }

  note(command: Command): void {
    this.pending.push(command);
  }

  private read(command: Command): void {
    const { input, redirections, folders } = command.step;
    const { program } = command;
    // A wrapper hands its input on.
    const wrapper = this.last?.started[0] === command ? this.last : undefined;
    const feeder = input.source !== "pipe" ? undefined : wrapper ? this.feeders.get(wrapper) : this.previous;
    this.last = command;
    this.feeders.set(command, feeder);
    this.previous = undefined;
    const prints = program?.syntax.entry.prints;
    const isBuiltin = command.step.builtin !== undefined;
    if (prints !== "input" && prints !== "words" && !isBuiltin) return;
    const invocation = program?.invocation(this.work);
    if (!invocation || (invocation.prints !== prints && !isBuiltin)) return;
    const { words, uses } = invocation;
    const own = isBuiltin ? textsGivenTo(invocation) : [];
    const handedOn =
      prints === "input" || isBuiltin ? [...own, ...input.texts.map(textIn), ...(feeder?.() ?? [])] : undefined;
    const printed = (): WrittenText[] => handedOn ?? [printedWords(words.slice(1))];
    this.previous = printed;
    this.printers.push(printed);
    const targets = [
      ...redirections.flatMap(({ isOutput, target }) => (isOutput && target.value !== "/dev/null" ? target : [])),
      ...uses.flatMap(({ role, word }) => (role === "write" ? word : [])),
    ];
    const texts = targets.length > 0 ? printed() : [];
    this.work.spend((handedOn?.length ?? 0) + texts.length * targets.length * folders.length);
    if (texts.length > 0)
      this.keep(
        texts,
        targets.flatMap((target) => filesOf(target, folders, command)),
      );
  }

  /** For PowerShell's `'text' > file`. */
  noteRedirected({ input, redirections, folders }: Step, speller: Speller): void {
    const targets = redirections.filter(({ isOutput }) => isOutput && input.texts.length > 0);
    this.keep(
      input.texts.map(textIn),
      targets.flatMap(({ target }) => filesOf(target, folders, speller)),
    );
  }

  private keep(texts: readonly WrittenText[], paths: readonly Path[]): void {
    for (const path of paths) {
      const known = this.texts.get(path) ?? [];
      this.texts.set(path, known);
      this.targets.add(path);
      for (const text of texts) known.push(text);
    }
  }

  /** Through a filter, a group or a file, anything that is printed may reach the command. */
  fedTo(command: Command): FedText[] {
    for (const each of this.pending.splice(0)) this.read(each);
    const { input, folders, words } = command.step;
    const feeder = this.feeders.get(command);
    const namesTarget = (word: Word): boolean =>
      filesOf(withStart(word, word.pieces[0]?.replace(/^-[^=]*=/, "") ?? ""), folders, command).some((path) =>
        this.targets.has(path),
      );
    const mayGetMore = input.source !== undefined || (this.targets.size > 0 && words.some(namesTarget));
    const others = mayGetMore ? this.printers.flatMap((printed) => printed()) : [];
    this.work.spend(others.reduce((length, { text }) => length + 8 + text.length, 0));
    return [
      ...[...input.texts.map(textIn), ...(feeder?.() ?? [])].map((text) => ({ ...text, isSure: true })),
      ...others.map((text) => ({ ...text, isSure: false })),
    ];
  }

  /** Each only once, however often the file is run. */
  take(file: Word, folders: readonly Path[], speller: Speller): WrittenText[] {
    for (const command of this.pending.splice(0)) this.read(command);
    return this.texts.size === 0
      ? []
      : filesOf(file, folders, speller).flatMap((path) => this.texts.get(path)?.splice(0) ?? []);
  }
}
