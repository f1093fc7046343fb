// The one reader of arguments. It gives all the readings of a command's words at once, as a graph.
//
// A point is a place between words, with what the program knows there: its subcommand, whether options have ended, whose
// value comes next. A move reads one word. In `git --odd x push`, nobody knows whether `--odd` takes a value:
//
//   (1) --odd---> (2, awaits a value) --x--> (3) --push--> (4, in `git push`)
//    `---odd---> (2) --x--> (3, in an unknown subcommand) --push--> (4, likewise)
//
// Readings that arrive at the same point share all that follows, so the graph grows with the words and not with the
// readings. Moves are made when they are first asked for. Matching, effects and the reading of a rule's own pattern all
// walk this graph, and so cannot disagree on what a word is.
import type { Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { isCommandRole, type Role, wordsIn } from "../catalog/schema.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "../catalog/syntax.ts";
import { programKey } from "../runtime/table/table.ts";
import { doubtAbout, knownWord, mayBe, mayBeOption, mustBeOption, type Word, withStart } from "../script/word.ts";
import { type Operand, readOperand, roleAt } from "./operands.ts";
import {
  type Guesses,
  isSlashOption,
  lengthened,
  mayBeBundle,
  type Option,
  readOptions,
  withDashes,
} from "./options.ts";
import { asBound } from "./parameters.ts";

interface Awaited {
  /** `undefined` if the option is not known. */
  readonly option: Option | undefined;
  /** Which of its values comes next. */
  readonly index: number;
  /** It may take none, and then takes no word that starts with `-`. */
  readonly isGuess: boolean;
}

interface Place {
  /** The index of the next word. */
  readonly at: number;
  /** That word can be several, and one of them has been read. */
  readonly isBegun: boolean;
  readonly syntax: Syntax;
  /** How many times the options have ended, as at git's subcommand. */
  readonly scope: number;
  /** How many commands or files of code the words are inside of. */
  readonly depth: number;
  /** How many operands the syntax has had. */
  readonly position: number;
  /** The position at which `--` stood. */
  readonly dashes: number | undefined;
  readonly isClosed: boolean;
  readonly awaited: Awaited | undefined;
}

export interface Point extends Place {
  moves: readonly Move[] | undefined;
}

export interface Move {
  readonly to: Point;
  /** Read in the scope that the move starts from. */
  readonly options?: readonly Option[] | undefined;
  readonly value?: { readonly option: Option; readonly index: number; readonly word: Word } | undefined;
  /** A word that is taken for one or more options, of which too little is known to name them. */
  readonly unknown?: Word;
  readonly operands?: readonly Operand[];
  /** The options that its operands amount to, in the scope that it leads to. */
  readonly implied?: readonly Option[] | undefined;
  /** A subcommand that stands for no word at all, as `beta` in `gcloud beta`. */
  readonly detour?: string | undefined;
  readonly isAssignment?: boolean;
  /** It takes an unknown word for `--`, or lets one swallow an option. That can raise a doubt, but spoils no certainty. */
  readonly isFarFetched?: boolean;
  readonly doubt?: string | undefined;
}

const POINT_COST = 16;

const isSamePlace = (left: Place, right: Place): boolean =>
  left.syntax === right.syntax &&
  left.isBegun === right.isBegun &&
  left.scope === right.scope &&
  left.depth === right.depth &&
  left.position === right.position &&
  left.dashes === right.dashes &&
  left.isClosed === right.isClosed &&
  left.awaited?.option?.name === right.awaited?.option?.name &&
  left.awaited?.index === right.awaited?.index &&
  left.awaited?.isGuess === right.awaited?.isGuess;

/** Where the words of a program, or of a subcommand with options of its own, begin. */
function opened({ at, isBegun }: Pick<Place, "at" | "isBegun">, syntax: Syntax, scope: number, depth: number): Point {
  return {
    at,
    isBegun,
    syntax,
    scope,
    depth,
    position: 0,
    dashes: undefined,
    isClosed: false,
    awaited: undefined,
    moves: undefined,
  };
}

/** Field by field, which is many times as fast as a spread. */
function changed(place: Place, changes: Partial<Place>, at = place.at, isBegun = place.isBegun): Point {
  const { syntax = place.syntax, scope = place.scope, position = place.position } = changes;
  const { dashes = place.dashes, isClosed = place.isClosed, awaited } = changes;
  return { at, isBegun, syntax, scope, depth: place.depth, position, dashes, isClosed, awaited, moves: undefined };
}

/** The program and subcommands that lead to the syntax, after the first `known` of them. */
function operandsNaming({ path, entry, parent }: Syntax, known: number): Operand[] {
  if (path.length <= known) return [];
  const own = { word: knownWord(path.at(-1) ?? ""), names: entry.names, role: undefined, floats: false };
  return parent && path.length > known + 1 ? [...operandsNaming(parent, known), own] : [own];
}

export function roleOfOperand({ syntax, position, dashes }: Place): Role | undefined {
  if (dashes !== undefined && syntax.style === "find") return "text";
  return dashes !== undefined && syntax.afterDashes
    ? roleAt(syntax.afterDashes, position - dashes)
    : roleAt(syntax.operands, position);
}

export const takesSubcommand = ({ syntax, position, awaited }: Place): boolean =>
  position === 0 &&
  awaited === undefined &&
  (syntax.entry.commands !== undefined || syntax.entry.options_end === "subcommand");

export class Arguments {
  /** The program comes first. */
  readonly words: readonly Word[];
  /** Reads the program's name, which may stand for more words, as `docker-compose` does. */
  readonly opening: Move;
  readonly guesses: Guesses;
  /** A word has been read by a syntax that does not say whether it bundles. */
  hasGuessedBundling = false;
  private readonly catalog: Catalog;
  private readonly work: Work;
  private readonly points: Point[][] = [];

  constructor(words: readonly Word[], syntax: Syntax, catalog: Catalog, work: Work, guesses: Guesses = {}) {
    this.catalog = catalog;
    this.guesses = guesses;
    this.work = work;
    const { place, operands, implied } = this.spelledOut(opened({ at: 1, isBegun: false }, syntax, 0, 0), 0);
    this.words = place.syntax.style === "cmdlet" ? asBound(words, place.syntax, work) : withDashes(words, place.syntax);
    this.opening = { to: this.point(place), operands: operands.slice(1), implied };
  }

  private point(place: Point): Point {
    const others = (this.points[place.at] ??= []);
    this.work.spend(POINT_COST + others.length);
    const known = others.find((other) => isSamePlace(other, place));
    if (!known) others.push(place);
    return known ?? place;
  }

  /** The point after one word. */
  private next(place: Place, changes: Partial<Place> = {}): Point {
    const isMany = this.words[place.at]?.count !== "one";
    return this.point(changed(place, changes, place.at + (isMany ? 0 : 1), isMany));
  }

  /** None at the end of the words, and where a guess turns out to be wrong. */
  movesFrom(point: Point): readonly Move[] {
    if (point.moves) return point.moves;
    const word = this.words[point.at];
    const moves = word ? this.read(point, word) : [];
    if (word?.count === "any" || point.isBegun)
      moves.push({ to: this.point(changed(point, { awaited: point.awaited }, point.at + 1, false)) });
    return (point.moves = moves);
  }

  /** The move if the unknown word at this point is that subcommand. */
  moveAs(point: Point, name: string): Move | undefined {
    const child = point.syntax.subcommand(name);
    return child && this.intoSubcommand(point, child, knownWord(name));
  }

  private read(point: Point, word: Word): Move[] {
    const { awaited, syntax, isClosed } = point;
    if (awaited) return awaited.isGuess && mustBeOption(word) ? [] : [this.takeValue(point, awaited, word)];
    if (isClosed || (word.isOperand && syntax.style === "cmdlet")) return this.takeOperand(point, word);
    if (word.value === "--") return [this.takeDashes(point)];
    // A lone dash is standard input to a program that has operands, and an old option to env.
    const isOperand = word.value === "-" && syntax.entry.operands !== undefined && !syntax.option("-");
    if (isSlashOption(word, syntax) || (mustBeOption(word) && !isOperand)) return this.takeOptionWord(point, word);
    const moves = this.takeOperand(point, word);
    return word.value === undefined && mayBeOption(word) ? [...moves, ...this.takeUnknownOption(point, word)] : moves;
  }

  private takeDashes(point: Point): Move {
    const to = this.next(point, point.syntax.style === "find" ? {} : { isClosed: true, dashes: point.position });
    return { to, options: [{ name: "--", spec: undefined, arity: "flag" }] };
  }

  /** The place in the words of the command, or the file of code, that this word names. */
  private inside(place: Place, word: Word, role: Role | undefined): Point {
    const key =
      isCommandRole(role) && word.value !== undefined && word.value.length < 256 ? programKey(word.value) : undefined;
    const syntax = key === undefined ? UNKNOWN_PROGRAM : this.catalog.program(key).syntax;
    return opened(place, syntax, place.scope + 1, place.depth + 1);
  }

  private takeValue(place: Place, { option, index }: Awaited, word: Word, options?: Option[]): Move {
    if (!option) return { to: this.next(place) };
    const { spec, name } = option;
    const role = spec?.roles[index];
    const isLast = isCommandRole(role) || wordsIn(place.syntax.entry.last_options).includes(name);
    const wantsMore = index + 1 < (spec?.roles.length ?? 0);
    const to = isLast
      ? this.next(this.inside(place, word, role))
      : this.next(place, { awaited: wantsMore ? { option, index: index + 1, isGuess: false } : undefined });
    return { to, value: { option, index, word }, options };
  }

  private takeOptionWord(point: Point, word: Word): Move[] {
    const { syntax } = point;
    const start = word.pieces[0] ?? "";
    // To lengthen a name, or to tell npm's from a bundle, looks at every option.
    const isSought = syntax.option(start) === undefined && syntax.inherited("abbreviates") !== undefined;
    this.work.spend(
      8 * start.length + (isSought ? 100 : 0) + (word.value === undefined ? 40 + word.spelled.length : 0),
    );
    const isSilent = syntax.bundles === undefined && mayBeBundle(start, syntax);
    this.hasGuessedBundling ||= isSilent;
    if (!isSilent || this.guesses.bundles !== undefined) return this.takeOptionsIn(point, word, this.guesses);
    return [true, false].flatMap((bundles) => this.takeOptionsIn(point, word, { ...this.guesses, bundles }));
  }

  private takeOptionsIn(point: Point, word: Word, guesses: Guesses): Move[] {
    const { syntax } = point;
    const start = word.pieces[0] ?? "";
    const options = readOptions(start, syntax, guesses);
    const last = options.at(-1);
    if (!last) return [];
    if (word.value === undefined && last.value === undefined) {
      // `-m"$x"` holds its value, unless that is empty.
      if (last.arity !== "value" || last.name.length !== 2 || !syntax.bundles)
        return this.takeUnknownOption(point, word);
      const filled = this.takeOptions(point, options.slice(0, -1), { ...last, value: "" }, word);
      const mayBeEmpty = word.pieces.join("") === start && word.holes?.[0] !== "digits";
      const bare = mayBeEmpty ? this.takeOptions(point, options.slice(0, -1), last, knownWord(start)) : [];
      return [...filled, ...bare.map((move) => ({ ...move, isFarFetched: true, doubt: doubtAbout(word) }))];
    }
    const whole = lengthened(last, syntax);
    const asWritten = whole && syntax.entry.complete ? [] : this.takeOptions(point, options.slice(0, -1), last, word);
    if (!whole) return asWritten;
    // It may also be an option of its own that the entry does not list.
    const others = asWritten.map((move) => ({
      ...move,
      isFarFetched: true,
      doubt: move.doubt ?? doubtAbout(word),
    }));
    return [...this.takeOptions(point, [], whole, word), ...others];
  }

  private takeOptions(point: Point, earlier: readonly Option[], last: Option, word: Word): Move[] {
    const options = [...earlier, last];
    if (last.value !== undefined)
      return [this.takeValue(point, { option: last, index: 0, isGuess: false }, withStart(word, last.value), options)];
    const following = this.words[point.at + 1];
    if (last.arity === "flag" && point.syntax.style === "npm" && following && word.count === "one")
      return this.takeSwitch(point, earlier, last, following);
    // find's paths end where its expression starts.
    if (last.arity === "flag" && point.syntax.style === "find" && last.name.length > 2)
      return [{ to: this.next(point, { dashes: point.dashes ?? point.position }), options }];
    if (last.arity === "flag" || last.arity === "attached") return [{ to: this.next(point), options }];
    const isSure = options.every(({ arity }) => arity !== undefined);
    const matters = following !== undefined && (last.arity !== undefined || !mustBeOption(following));
    const doubt = !isSure && matters ? doubtAbout(word) : undefined;
    const awaited = { option: last, index: 0, isGuess: last.arity === undefined };
    const waiting = { to: this.next(point, { awaited }), options, doubt };
    // After a letter that is not known, the rest of a bundle may be that letter's value.
    return isSure
      ? [waiting]
      : [waiting, { to: this.next(point), options, doubt, isFarFetched: last.arity !== undefined }];
  }

  /** npm's switches swallow a following `true` or `false`. */
  private takeSwitch(point: Point, earlier: readonly Option[], last: Option, following: Word): Move[] {
    const swallowing = ["true", "false"]
      .filter((value) => mayBe(following, value))
      .map((value) => ({
        to: this.next(point, { awaited: { option: undefined, index: 0, isGuess: false } }),
        options: [...earlier, value === "true" ? last : { ...last, value, cancels: last.spec }],
        isFarFetched: following.value === undefined,
        doubt: following.value === undefined ? doubtAbout(following) : undefined,
      }));
    return swallowing.length > 0 && following.value !== undefined
      ? swallowing
      : [{ to: this.next(point), options: [...earlier, last] }, ...swallowing];
  }

  private takeUnknownOption(point: Point, word: Word): Move[] {
    this.work.spend(40 + word.spelled.length);
    const move = (changes: Partial<Place>, isFarFetched: boolean): Move => ({
      to: this.next(point, changes),
      unknown: word,
      isFarFetched,
      doubt: doubtAbout(word),
    });
    // `rm -rf *` is hardly meant for files with the names of options.
    const isGlob = word.pieces[0] === "" && word.holes?.[0] === "star";
    const moves = [
      move({}, isGlob),
      move({ awaited: { option: undefined, index: 0, isGuess: true } }, isGlob),
      move({ awaited: { option: undefined, index: 0, isGuess: false } }, true),
    ];
    if (mayBe(word, "--")) moves.push(move({ isClosed: true, dashes: point.position }, true));
    if (point.syntax.entry.last_options)
      moves.push({ ...move({}, true), to: this.next(this.inside(point, word, undefined)) });
    return moves;
  }

  /** Follows a `same_as`. `known` is how many words of its target have been read already. */
  private spelledOut(start: Point, known: number): { place: Point; operands: Operand[]; implied: Option[] } {
    const { same_as: target } = start.syntax.entry;
    if (target === undefined) return { place: start, operands: operandsNaming(start.syntax, known), implied: [] };
    const [program = "", ...rest] = wordsIn(target);
    // A subcommand stays in its own program, also where that is only `like` the one that the target names.
    let { syntax } = this.catalog.program(known > 0 ? (start.syntax.path[0] ?? program) : program);
    let scope = start.scope - (start.syntax.parent?.entry.options_end === "subcommand" ? 1 : 0);
    const implied: Option[] = [];
    for (const word of rest) {
      if (word[0] === "-") implied.push(...readOptions(word, syntax, {}));
      else {
        if (syntax.entry.options_end === "subcommand" && syntax.path.length >= known) scope++;
        syntax = syntax.subcommand(word) ?? syntax.otherSubcommand();
      }
    }
    return { place: changed(start, { syntax, scope }), operands: operandsNaming(syntax, known), implied };
  }

  private intoSubcommand(point: Point, syntax: Syntax, word: Word): Move {
    const isEnd = point.syntax.entry.options_end === "subcommand";
    const entered = isEnd ? opened(point, syntax, point.scope + 1, point.depth) : changed(point, { syntax });
    // A name with a `*` is not the subcommand's own.
    if (syntax.path.at(-1)?.endsWith("*"))
      return { to: this.next(entered), operands: [{ word, role: undefined, floats: false }] };
    const { place, operands, implied } = this.spelledOut(entered, point.syntax.path.length);
    return { to: this.next(place), operands, implied, detour: operands.length === 0 ? syntax.path.at(-1) : undefined };
  }

  private takeOperand(point: Point, word: Word): Move[] {
    const { syntax, position } = point;
    const { skips, assigns, options_end: optionsEnd, operands: roles } = syntax.entry;
    const passedOver = [{ word, role: "text" as const, floats: true }];
    if (skips !== undefined && word.pieces[0]?.startsWith(skips))
      return [{ to: this.next(point), operands: passedOver }];
    // In `git stash -- list`, `list` is a path.
    const isPastDashes = point.dashes !== undefined && roles !== undefined && !isCommandRole(roleOfOperand(point));
    if (takesSubcommand(point) && !isPastDashes) {
      const child = word.value === undefined ? undefined : syntax.subcommand(word.value);
      if (child) return [this.intoSubcommand(point, child, word)];
      const isOwn = roles !== undefined && (word.value !== undefined || isCommandRole(roleOfOperand(point)));
      if (!isOwn) return [this.intoSubcommand(point, syntax.otherSubcommand(), word)];
    }
    const role = roleOfOperand(point);
    if (assigns && isCommandRole(role) && word.pieces.some((piece) => piece.includes("=")))
      return [{ to: this.next(point), operands: passedOver, isAssignment: true }];
    if (isCommandRole(role) || role === "code-file" || role === "shell-file") {
      const { place, operands, implied } = this.spelledOut(this.inside(point, word, role), 0);
      // A program that is named by a path keeps that spelling.
      const named = word.value?.includes("/") ? word : (operands[0]?.word ?? word);
      const also = word.value === undefined ? undefined : [word.value];
      return [
        { to: this.next(place), operands: [{ word: named, also, role, floats: false }, ...operands.slice(1)], implied },
      ];
    }
    const counts = roles !== undefined || syntax.afterDashes !== undefined;
    const to = this.next(point, {
      position: counts ? Math.min(position + 1, syntax.lastPosition() + (point.dashes ?? 0)) : 1,
      isClosed:
        point.isClosed || optionsEnd === "operand" || (optionsEnd === "operand-on-bsd" && this.guesses.isBsd === true),
    });
    return readOperand(word, role, position, syntax).map(({ operands, implies }) => ({
      to,
      operands,
      implied: implies.length === 0 ? undefined : implies.flatMap((name) => readOptions(name, syntax, {})),
    }));
  }
}
