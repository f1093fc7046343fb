// A command read through the catalog: what each of its words is used for, under any reading.
//
// The graph of readings is walked once. An option counts as given if no word before it was in doubt, and otherwise as
// perhaps given. Where a `when` of the entry perhaps applies, a word gets the roles of both cases. So in
// `sed --odd -i s/a/b/ f`, `f` is read and may be written.
import type { Work } from "../base/limits.ts";
import {
  type Behaviour,
  isCommandRole,
  type Nature,
  type OptionSpec,
  type Printed,
  type Role,
  readOperands,
  wordsIn,
} from "../catalog/schema.ts";
import type { Syntax, Variant } from "../catalog/syntax.ts";
import { doubtAbout, knownWord, mayBe, mayBeOption, unknownWord, type Word } from "../script/word.ts";
import { type Arguments, type Move, type Point, takesSubcommand } from "./arguments.ts";
import type { Option } from "./options.ts";

export interface Use {
  /** `undefined`: the catalog does not say. */
  readonly role: Role | undefined;
  readonly word: Word;
  /** The index of the word; past the end if the entry supplies it. */
  readonly at: number;
  /** The option whose value it is. */
  readonly option?: Option | undefined;
  readonly isRecursive?: boolean;
  /** The entry does this whatever its arguments are. */
  readonly isNatural?: boolean;
  readonly syntax: Syntax;
  /** Why it may not be used like this. */
  readonly doubt: string | undefined;
}

/** A word that is, or may be, an option that the entry does not list. */
export interface Unlisted {
  readonly word: Word;
  /** Absent if the word is not known, or is a value that the program may take for an option. */
  readonly option: Option | undefined;
  readonly syntax: Syntax;
  /** It may do something that the catalog does not say. */
  readonly mayMatter: boolean;
}

export interface Invocation {
  readonly words: readonly Word[];
  /** The program or subcommand that it ends in, under each reading. */
  readonly syntaxes: readonly Syntax[];
  /** In order. One of `""` stands for a word that may be any option. */
  readonly options: readonly Option[];
  readonly uses: readonly Use[];
  /** The `NAME=value` words before the command that it starts. */
  readonly assignments: readonly Word[];
  /** The index of a word that can be several, and so hold both words of its own and a command. */
  readonly openAt: number | undefined;
  /** `undefined` among them: not known. */
  readonly natures: readonly (Nature | undefined)[];
  /** The roles of standard input. */
  readonly inputs: readonly Role[];
  readonly prints: Printed | undefined;
  /** It does nothing, as with `--help`. */
  readonly isIdle: boolean;
  /** It has an option that may do something that the catalog does not say. */
  readonly hasUnknownOption: boolean;
  readonly unlisted: readonly Unlisted[];
  /** A word that is not known, where a subcommand can stand. */
  readonly unknownSubcommand: Word | undefined;
  /** Why it has several readings. */
  readonly doubt: string | undefined;
}

interface Taken {
  readonly from: Point;
  readonly move: Move;
  readonly doubt: string | undefined;
}

interface Walk {
  readonly taken: Taken[];
  /** The points at which the program's own words end. */
  readonly ends: Set<Point>;
  /** The index of the first word that has several readings. */
  firstFork: number;
  openAt: number | undefined;
}

const INVOCATION_COST = 350;
const MOVE_COST = 28;
const UNKNOWN_OPTION: Option = { name: "", spec: undefined, arity: undefined };

const startsCommand = ({ operands }: Syntax): boolean => operands.first.some(isCommandRole);
const isEnding = ({ from, move }: Taken): boolean => move.to.depth > from.depth;

const endsAtOperand = ({ moves }: Point): boolean =>
  moves?.some(({ to, operands }) => to.depth > 0 && operands) === true;

/** The subcommands that start a command, and that this unknown word can be. */
function wrappersAt(point: Point, word: Word): string[] {
  const { syntax } = point;
  return [...syntax.subcommandNames()].flatMap(([name, key]) => {
    const roles = wordsIn(syntax.entry.commands?.[key]?.operands);
    return roles.some((role) => isCommandRole(role as Role)) && mayBe(word, name) ? name : [];
  });
}

function walk(args: Arguments, work: Work): Walk {
  const result: Walk = { taken: [], ends: new Set(), firstFork: Number.POSITIVE_INFINITY, openAt: undefined };
  const doubts = new Map<Point, string | undefined>([[args.opening.to, undefined]]);
  const queue = [args.opening.to];
  // The loop also meets the points that it adds. One comes again if it turns out to be reached without a doubt.
  for (const from of queue) {
    const word = args.words[from.at];
    if (!word) {
      result.ends.add(from);
      continue;
    }
    const guessed = word.value === undefined && takesSubcommand(from) ? wrappersAt(from, word) : [];
    const mayHoldCommand =
      startsCommand(from.syntax) && (!takesSubcommand(from) || mayBeOption(word) || guessed.length === 0);
    if (word.count !== "one" && (mayHoldCommand || guessed.length > 0)) {
      result.openAt = Math.min(from.at, result.openAt ?? from.at);
      result.firstFork = Math.min(result.firstFork, from.at);
      result.ends.add(from);
      continue;
    }
    const others = guessed.flatMap((name) => args.moveAs(from, name) ?? []);
    const moves =
      others.length === 0
        ? args.movesFrom(from)
        : [...args.movesFrom(from), ...others.map((move) => ({ ...move, doubt: doubtAbout(word) }))];
    work.spend(MOVE_COST * moves.length);
    if (moves.length > 1) result.firstFork = Math.min(result.firstFork, from.at);
    for (const move of moves) {
      const taken = { from, move, doubt: doubts.get(from) ?? move.doubt };
      result.taken.push(taken);
      if (isEnding(taken)) result.ends.add(from);
      else if (!doubts.has(move.to) || (taken.doubt === undefined && doubts.get(move.to) !== undefined)) {
        doubts.set(move.to, taken.doubt);
        queue.push(move.to);
      }
    }
  }
  return result;
}

/** An option that a complete entry omits is harmless, unless it may be short for a listed one or take its value from a file. */
function mayMeanMore({ name, value = "" }: Option, syntax: Syntax): boolean {
  return (
    /^(?:@|fileb?:)/.test(value) ||
    (name.startsWith("--") && syntax.optionNames().some((listed) => listed.startsWith(name)))
  );
}

/** Which options are given, and so which `when` apply. */
class Circumstances {
  readonly options: Option[] = [];
  readonly unlisted: Unlisted[] = [];
  /** `true` if the option is given under every reading. */
  private readonly given = new Map<OptionSpec, boolean>();
  private readonly applying = new Map<Syntax, { variant: Variant; isSure: boolean }[]>();
  private readonly walked: Walk;

  constructor(walked: Walk, { opening, words }: Arguments) {
    this.walked = walked;
    for (const option of opening.implied ?? []) this.note(option, words[0] as Word, opening.to.syntax, true);
    for (const { from, move } of walked.taken) {
      const isSure = from.at < walked.firstFork;
      const word = words[from.at] as Word;
      if (move.unknown) this.note(UNKNOWN_OPTION, word, from.syntax, false);
      for (const option of move.options ?? []) this.note(option, word, from.syntax, isSure);
      // Some programs look for an option in all their words first, as git does for `--output`.
      const lookalike = move.options
        ? undefined
        : from.syntax.option(move.value?.word.pieces[0]?.split("=", 1)[0] ?? "");
      if (lookalike?.roles.some((role) => role !== "text"))
        this.unlisted.push({ word, option: undefined, syntax: from.syntax, mayMatter: true });
      for (const option of move.implied ?? []) if (move.to.depth === 0) this.note(option, word, move.to.syntax, isSure);
    }
  }

  private note(option: Option, word: Word, syntax: Syntax, isSure: boolean): void {
    const { name, spec, cancels } = option;
    if (name === "--") return;
    this.options.push(option);
    if (name === "") for (const each of this.given.keys()) this.given.set(each, false);
    if (cancels) {
      if (this.given.has(cancels)) this.given.set(cancels, false);
    } else if (spec) {
      for (const each of [spec, ...syntax.meaningOf(spec)])
        this.given.set(each, isSure || this.given.get(each) === true);
    } else {
      const mayMatter = name === "" || !syntax.entry.complete || mayMeanMore(option, syntax);
      this.unlisted.push({ word, option: name === "" ? undefined : option, syntax, mayMatter });
    }
  }

  /** `undefined` if it cannot apply, else whether it must. */
  private certaintyOf({ options, when }: Variant, syntax: Syntax): boolean | undefined {
    if (options.length === 0) {
      const ends = [...this.walked.ends].filter((end) => end.syntax === syntax);
      const isBare = (end: Point): boolean => end.position === 0 && !endsAtOperand(end);
      return ends.some(isBare) ? ends.every(isBare) : undefined;
    }
    if (!options.every((option) => this.given.has(option))) return undefined;
    // `--dry-run=none` is no dry run.
    const hasValue =
      when.idle && this.options.some(({ spec, value }) => spec && options.includes(spec) && value !== undefined);
    return !hasValue && options.every((option) => this.given.get(option));
  }

  variants(syntax: Syntax): { variant: Variant; isSure: boolean }[] {
    let found = this.applying.get(syntax);
    if (!found) {
      found = syntax.variants().flatMap((variant) => {
        const isSure = this.certaintyOf(variant, syntax);
        return isSure === undefined ? [] : { variant, isSure };
      });
      this.applying.set(syntax, found);
    }
    return found;
  }

  /** With those of the programs above it whose options have ended. */
  allVariants(syntax: Syntax | undefined): { variant: Variant; isSure: boolean }[] {
    if (!syntax) return [];
    let above = syntax.parent;
    while (above && above.entry.options_end !== "subcommand") above = above.parent;
    return [...this.allVariants(above).filter(({ variant }) => variant.options.length > 0), ...this.variants(syntax)];
  }

  /** The values that something can have: the last that must apply, and all later ones that may. */
  choices<T>(syntax: Syntax, base: T, pick: (when: Variant["when"]) => T | undefined): T[] {
    let values = [base];
    for (const { variant, isSure } of this.variants(syntax)) {
      const value = pick(variant.when);
      if (value !== undefined) values = isSure ? [value] : [...new Set([...values, value])];
    }
    return values;
  }

  valuesOf<K extends keyof Behaviour>(syntax: Syntax, key: K): Behaviour[K][] {
    return this.choices<Behaviour[K]>(syntax, syntax.entry[key], (when) => when[key]);
  }
}

function usesOfOperands(
  { taken, firstFork }: Walk,
  words: readonly Word[],
  circumstances: Circumstances,
  work: Work,
): Use[] {
  const isOperand = ({ from, move }: Taken): boolean =>
    move.operands !== undefined &&
    !move.isAssignment &&
    (move.to.depth > from.depth || (move.to.syntax === from.syntax && move.detour === undefined));
  const operands = taken.filter(isOperand);
  const others = new Set(taken.flatMap((each) => (isOperand(each) ? [] : each.from.at)));
  const lastPossible = operands.reduce((last, { from }) => Math.max(last, from.at), 0);
  const lastCertain = operands.reduce((last, { from }) => (others.has(from.at) ? last : Math.max(last, from.at)), 0);
  const uses: Use[] = [];
  let commandAt = Number.POSITIVE_INFINITY;
  for (const each of operands) {
    const { syntax, position, dashes, at } = each.from;
    if (at > commandAt) continue;
    const isRecursive = circumstances.choices(syntax, false, (when) => when.recursive).includes(true);
    const own = (dashes === undefined ? [undefined] : circumstances.valuesOf(syntax, "after_dashes")).flatMap((text) =>
      text === undefined
        ? circumstances.valuesOf(syntax, "operands").map((roles) => ({ roles, start: position }))
        : { roles: text, start: position - (dashes ?? 0) },
    );
    for (const { roles, start } of own) {
      const { first, repeated, last } = roles === syntax.entry.operands ? syntax.operands : readOperands(roles);
      // Where an option gives the word another role, the words after it are not a command's after all.
      const count = isEnding(each) ? words.length - at : 1;
      for (let offset = 0; offset < count; offset++) {
        const [word = knownWord(""), place] = [words[at + offset], start + offset];
        const mayBeLast =
          last !== undefined && place >= first.length && (count > 1 ? offset === count - 1 : at >= lastCertain);
        const mustBeLast = mayBeLast && word.count === "one" && (count > 1 || at === lastPossible);
        const role = mustBeLast ? last : (first[place] ?? repeated);
        const isSkipped = syntax.entry.skips !== undefined && word.pieces[0]?.startsWith(syntax.entry.skips);
        work.spend(MOVE_COST);
        const use = {
          role: isSkipped ? "text" : role,
          word,
          at: at + offset,
          isRecursive: isRecursive && (!repeated || place >= first.length),
          syntax,
          doubt: each.doubt,
        };
        uses.push(use);
        if (mayBeLast && !mustBeLast) uses.push({ ...use, role: last });
        // Where an option makes the word a command, the words after it are that command's.
        if (isCommandRole(role) && !isEnding(each) && own.length === 1 && at < firstFork) commandAt = at;
        if (isCommandRole(role) || role === "code-file" || role === "shell-file") break;
      }
    }
  }
  return uses;
}

function usesOfValues({ taken }: Walk, ends: readonly Syntax[], circumstances: Circumstances): Use[] {
  return taken.flatMap(({ from: { syntax, at }, move: { value }, doubt }) => {
    const spec = value?.option.spec;
    if (!value || !spec) return [];
    const { option, index, word } = value;
    const later = ends.filter((end) => end.option(option.name) === spec);
    const roles = (later.length > 0 ? later : [syntax]).flatMap((each) =>
      circumstances.choices<Role>(each, spec.roles[index] ?? "text", (when) =>
        spec.names.map((name) => when.roles?.[name]).find(Boolean),
      ),
    );
    return [...new Set(roles)].map((role) => ({ role, word, at, option, syntax, doubt }));
  });
}

/** What the entry itself supplies: its `does`, and the operand that stands for a missing one. */
function usesOfEntry(end: Point, words: readonly Word[], circumstances: Circumstances): Use[] {
  const { syntax, position, dashes } = end;
  const use = (role: Role | undefined, text: string, isNatural = false): Use => {
    const [start = "", ...rest] = text.split("?");
    const isHome = /^~(?:\/|$)/.test(text);
    const word: Word = isHome
      ? { ...unknownWord(text, ["/", start.slice(1), ...rest]), holes: ["home"] }
      : rest.length > 0
        ? unknownWord(text, [start, ...rest])
        : knownWord(text);
    return { role, word, at: words.length, syntax, doubt: undefined, isNatural };
  };
  const usesIn = (deeds: readonly string[] | undefined, isNatural: boolean): Use[] =>
    (deeds ?? []).map(wordsIn).map(([role, text = ""]) => use(role as Role, text, isNatural));
  const uses = [
    ...usesIn(syntax.inherited("does"), true),
    ...circumstances
      .allVariants(syntax)
      .flatMap(({ variant }) => usesIn(variant.when.does, variant.options.length === 0)),
  ];
  const hasAfterDashes =
    dashes !== undefined && position > dashes && circumstances.valuesOf(syntax, "after_dashes").every(Boolean);
  const isRecursive = circumstances.choices(syntax, false, (when) => when.recursive).includes(true);
  for (const text of endsAtOperand(end) || hasAfterDashes ? [] : circumstances.valuesOf(syntax, "default_operand")) {
    for (const { first, repeated } of text === undefined
      ? []
      : circumstances.valuesOf(syntax, "operands").map(readOperands)) {
      const isMissing = repeated ? position <= first.length : position < first.length;
      if (isMissing) uses.push({ ...use(repeated ?? first.at(-1), text ?? ""), isRecursive });
    }
  }
  return uses;
}

export function invocationOf(args: Arguments, work: Work): Invocation {
  const { words } = args;
  work.spend(INVOCATION_COST);
  const walked = walk(args, work);
  const circumstances = new Circumstances(walked, args);
  const syntaxes = [...new Set([...walked.ends].map((end) => end.syntax))];
  const isIdle = syntaxes.every((syntax) =>
    circumstances.allVariants(syntax).some(({ variant, isSure }) => isSure && variant.when.idle),
  );
  const valuesOf = <K extends keyof Behaviour>(key: K): Behaviour[K][] => [
    ...new Set(syntaxes.flatMap((syntax) => circumstances.valuesOf(syntax, key))),
  ];
  const [prints, ...otherPrints] = valuesOf("prints");
  return {
    words,
    syntaxes,
    options: circumstances.options,
    // `git -c core.pager=x push --help` still runs `x`.
    uses: isIdle
      ? usesOfValues(walked, syntaxes, circumstances).filter(
          ({ syntax }) => syntax.entry.options_end === "subcommand" && !syntaxes.includes(syntax),
        )
      : [
          ...usesOfValues(walked, syntaxes, circumstances),
          ...usesOfOperands(walked, words, circumstances, work),
          ...[...walked.ends].flatMap((end) => usesOfEntry(end, words, circumstances)),
        ],
    assignments: walked.taken.flatMap(({ from, move }) => (move.isAssignment && words[from.at]) || []),
    openAt: isIdle ? undefined : walked.openAt,
    natures: isIdle ? [] : valuesOf("nature"),
    inputs: isIdle ? [] : valuesOf("input").filter((role) => role !== undefined),
    prints: isIdle || otherPrints.length > 0 ? undefined : prints,
    isIdle,
    hasUnknownOption: !isIdle && circumstances.unlisted.some(({ mayMatter }) => mayMatter),
    unlisted: circumstances.unlisted,
    unknownSubcommand:
      words[
        walked.taken.find(({ from }) => takesSubcommand(from) && words[from.at]?.value === undefined)?.from.at ?? -1
      ],
    doubt: walked.taken.find(({ doubt }) => doubt !== undefined)?.doubt,
  };
}
