// Holds a command against one condition, under all readings of its arguments at once.
//
// A state is a point in the graph of readings, with how much of the condition has been met on the way there. A state that
// meets all of it shows that the command may match. One that meets a wrong operand, or runs out of words, shows that it need
// not. With `git push --force` wanted, `git push "$x"` reaches both, and `git push "$x" --force` only the first. States are
// few, so the cost is linear in the words.
//
// A far-fetched reading can raise a doubt, but cannot take the certainty from a command that spells the whole pattern out.
import type { Work } from "../base/limits.ts";
import { isPathRole, wordsIn } from "../catalog/schema.ts";
import { type Arguments, type Move, type Point, takesSubcommand } from "../invocation/arguments.ts";
import type { Operand } from "../invocation/operands.ts";
import { mayCarry, type Option } from "../invocation/options.ts";
import { foldedPieces, Glob } from "../pattern/glob.ts";
import { foldToken } from "../runtime/text.ts";
import { subjectOf } from "../script/paths.ts";
import { mayBe, type Word } from "../script/word.ts";
import { type Condition, literalIn, type Token, type WantedOperand, type WantedOption } from "./condition.ts";
import { type Answer, likeliest } from "./paths.ts";
import { isSamePlaces, type Places, placesAfter, withSkips } from "./places-in-pattern.ts";

export interface Comparison {
  readonly work: Work;
  /** How a known word is compared with a token. */
  same(value: string, token: string): boolean;
  /** A glob has no case either. */
  readonly isCaseless: boolean;
  isPath(operand: Operand, token: Token): Answer;
  /** The condition is only the beginning of a pattern, so what a later token can undo is not asked for. */
  readonly isPartial: boolean;
}

interface Progress {
  readonly operands: Places;
  /** A bit for each option of the condition, then for each path, then for its detour. */
  readonly met: number;
}

interface State extends Progress {
  readonly point: Point;
  readonly isFarFetched: boolean;
}

const MAX_BITS = 29;
const STEP_COST = 14;

class Search {
  private may = false;
  private must: boolean;
  private readonly queue: State[] = [];
  private readonly seen = new Map<Point, State[]>();
  private readonly args: Arguments;
  private readonly comparison: Comparison;
  private readonly operands: readonly WantedOperand[];
  private readonly options: readonly WantedOption[];
  private readonly paths: readonly Token[];
  private readonly detour: string | undefined;
  private readonly allMet: number;

  constructor(args: Arguments, { operands, options, paths, detour }: Condition, comparison: Comparison) {
    this.args = args;
    this.comparison = comparison;
    this.operands = operands;
    this.must = options.length + paths.length <= MAX_BITS;
    this.options = this.must ? options : options.slice(0, MAX_BITS);
    this.paths = this.must ? paths : paths.slice(0, MAX_BITS - this.options.length);
    this.detour = comparison.isPartial ? undefined : detour;
    this.allMet = (1 << (this.options.length + this.paths.length + (this.detour === undefined ? 0 : 1))) - 1;
  }

  run(): Answer {
    const { opening, words } = this.args;
    this.take({ point: opening.to, operands: withSkips([0], this.operands), met: 0, isFarFetched: false }, opening);
    // The loop also meets the states that it adds.
    for (const state of this.queue) {
      if (this.may && !this.must) break;
      const word = words[state.point.at];
      if (!word) this.fail(state.isFarFetched);
      for (const move of this.args.movesFrom(state.point)) this.take(state, move);
      if (word && word.value === undefined && takesSubcommand(state.point))
        for (const place of state.operands) this.takeAsSubcommand(state, word, literalIn(this.operands[place]?.token));
    }
    return this.may ? (this.must ? "yes" : "maybe") : "no";
  }

  private fail(isFarFetched: boolean): void {
    if (!isFarFetched) this.must = false;
  }

  private add(point: Point, { operands, met }: Progress, isFarFetched: boolean): void {
    if (operands.at(-1) === this.operands.length && met === this.allMet) {
      this.may = true;
      return;
    }
    const others = this.seen.get(point) ?? [];
    this.comparison.work.spend(STEP_COST + others.length);
    if (
      others.some(
        (other) => other.met === met && isSamePlaces(other.operands, operands) && other.isFarFetched === isFarFetched,
      )
    )
      return;
    const state = { point, operands, met, isFarFetched };
    this.seen.set(point, others);
    others.push(state);
    this.queue.push(state);
  }

  /** An unknown word may be any name of the subcommand that is wanted, or one that is short for it. */
  private takeAsSubcommand(state: State, word: Word, wanted: string | undefined): void {
    const { syntax } = state.point;
    const names = wanted === undefined && this.detour === undefined ? [] : syntax.subcommandNames();
    const tried = new Set<string>();
    for (const [name, key] of names) {
      this.comparison.work.spend(1);
      const target = syntax.entry.commands?.[key]?.same_as;
      const leadsOn =
        key === wanted || (target !== undefined && (wordsIn(target)[syntax.path.length] ?? wanted) === wanted);
      const move =
        leadsOn && !tried.has(key) && mayBe(word, name) && tried.add(key) && this.args.moveAs(state.point, name);
      if (move) this.take({ ...state, isFarFetched: true }, move);
    }
  }

  private take(state: State, move: Move): void {
    const { point } = state;
    const isFarFetched = state.isFarFetched || move.isFarFetched === true;
    let certain = state.met;
    let possible = 0;
    if (move.detour !== undefined && move.detour === this.detour) certain |= (this.allMet + 1) / 2;
    for (const [index, wanted] of this.options.entries()) {
      const answer = this.answerFor(wanted, point, move);
      if (answer === "yes") certain |= 1 << index;
      else if (answer === "maybe") possible |= 1 << index;
    }
    let counts = [state.operands];
    for (const operand of move.operands ?? []) {
      // A glob may fit the word as it is written, such as `+main`, or a subcommand that is short for several.
      const written =
        operand === move.operands?.at(-1) && move !== this.args.opening ? this.args.words[point.at] : undefined;
      for (const [index, token] of this.paths.entries()) {
        const answer = isPathRole(operand.role)
          ? this.pathAnswer(operand, token)
          : this.textAnswer(operand, token, written) === "yes"
            ? "yes"
            : "no";
        if (answer === "yes") certain |= 1 << (this.options.length + index);
        else if (answer === "maybe") possible |= 1 << (this.options.length + index);
      }
      counts = this.countsAfter(counts, operand, written, isFarFetched);
    }
    for (const operands of counts) {
      this.add(move.to, { operands, met: certain }, isFarFetched);
      for (const bits of this.choicesAmong(possible & ~certain, point, move))
        this.add(move.to, { operands, met: certain | bits }, isFarFetched);
    }
  }

  /** One word is one long option or one path, but any number of letters. */
  private choicesAmong(possible: number, { syntax }: Point, { unknown }: Move): number[] {
    if (possible === 0) return [];
    if (unknown && unknown.count !== "one") return [possible];
    const singles = Array.from({ length: 32 - Math.clz32(possible) }, (_, index) => possible & (1 << index));
    const isLetter = (name: string): boolean =>
      name.length === 2 && syntax.bundles !== false && !!unknown && mayCarry(unknown, name, syntax);
    const letters = this.options.reduce(
      (bits, { name }, index) =>
        typeof name !== "string" || syntax.spellingsOf(name).some(isLetter) ? bits | (1 << index) : bits,
      0,
    );
    return [...new Set([...singles, letters & possible])].filter((bits) => bits !== 0);
  }

  /** Where the command can be after this operand: if all that it may be fits, and if nothing does. */
  private countsAfter(
    counts: readonly Places[],
    operand: Operand,
    written: Word | undefined,
    isFarFetched: boolean,
  ): Places[] {
    const after: Places[] = [];
    for (const places of counts) {
      this.comparison.work.spend(places.length - 1);
      const answers = places.map((place) => {
        const wanted = this.operands[place];
        return wanted === undefined ? "no" : this.textAnswer(operand, wanted.token, written);
      });
      const answerAt = (place: number): Answer | undefined => answers[places.indexOf(place)];
      const stays = (place: number): boolean =>
        place === this.operands.length || (operand.floats && answerAt(place) !== "yes");
      const sure = placesAfter(places, this.operands, (place) => answerAt(place) === "yes", stays);
      if (sure.length > 0) after.push(sure);
      else this.fail(isFarFetched);
      if (answers.includes("maybe"))
        after.push(placesAfter(places, this.operands, (place) => answerAt(place) !== "no", stays));
    }
    return after.filter((places, at) => after.findIndex((other) => isSamePlaces(other, places)) === at);
  }

  private wordAnswer(word: Word, token: Token): Answer {
    const { same, work } = this.comparison;
    const text = literalIn(token);
    if (text !== undefined) {
      if (word.value === undefined) return word.spelled === text ? "yes" : mayBe(word, text) ? "maybe" : "no";
      return same(word.value, text) || word.spelled === text ? "yes" : "no";
    }
    if (typeof token === "string") return "no";
    const subject = subjectOf(word);
    if (token.covers(subject, work)) return "yes";
    if (this.comparison.isCaseless) return this.foldedAnswer(word, token);
    if (word.value === undefined) return token.mayFit(subject, work) ? "maybe" : "no";
    return word.spelled !== word.value && token.covers(word.spelled, work) ? "yes" : "no";
  }

  /** A key has no case: `git -c core.hookspath=x` sets `core.hooksPath`. */
  private valueAnswer({ option, word }: NonNullable<Move["value"]>, token: Token): Answer {
    const answer = this.wordAnswer(word, token);
    if (answer === "yes" || option.spec?.roles[0] !== "keyed" || typeof token === "string") return answer;
    return likeliest([answer, this.foldedAnswer(word, token)]);
  }

  private foldedAnswer(word: Word, token: Glob): Answer {
    const folded = new Glob(foldedPieces(token.pieces));
    const [subject, { work }] = [foldToken(subjectOf(word)), this.comparison];
    return folded.covers(subject, work) ? "yes" : folded.mayFit(subject, work) ? "maybe" : "no";
  }

  private fits(text: string, token: Token): boolean {
    const { same, work } = this.comparison;
    const literal = literalIn(token);
    return literal === undefined ? typeof token !== "string" && token.covers(text, work) : same(text, literal);
  }

  private textAnswer({ word, also, names }: Operand, token: Token, written: Word | undefined): Answer {
    if (also?.some((text) => this.fits(text, token))) return "yes";
    const isNamed =
      typeof token !== "string" &&
      (names?.some((text) => this.fits(text, token)) ||
        (written?.value !== undefined && this.fits(written.value, token)));
    return isNamed ? "yes" : this.wordAnswer(word, token);
  }

  private pathAnswer(operand: Operand, token: Token): Answer {
    return this.wordAnswer(operand.word, token) === "yes" ? "yes" : this.comparison.isPath(operand, token);
  }

  private nameAnswer({ name, spec, arity, cancels }: Option, wanted: WantedOption, { syntax, at }: Point): Answer {
    const { same, isPartial } = this.comparison;
    // A switch set to `false` is off. `--no-x` has no `spec`, and is a name of its own.
    if (cancels && spec && wanted.value === undefined && !isPartial) return "no";
    const token = wanted.name;
    if (typeof token !== "string") {
      const names = [
        name,
        this.args.words[at]?.pieces[0] ?? "",
        ...(spec ? [spec, ...syntax.meaningOf(spec)] : []).flatMap((each) => each.names),
      ];
      return names.some((text) => this.fits(text, token)) ? "yes" : "no";
    }
    if (same(name, token)) return "yes";
    if (spec) return [spec, ...syntax.meaningOf(spec)].some(({ names }) => names.includes(token)) ? "yes" : "no";
    const mayBeCut = syntax.style === "cmdlet" || (arity === undefined && name.startsWith("--") && name.length > 2);
    const isLonger = (other: string): boolean => other.length > name.length && same(name, other.slice(0, name.length));
    return mayBeCut && syntax.spellingsOf(token).some(isLonger) ? "maybe" : "no";
  }

  private answerFor(wanted: WantedOption, from: Point, { to, options, value, unknown, implied }: Move): Answer {
    const isIn = ({ scope, depth }: Point): boolean => (wanted.scope ?? scope) === scope && wanted.depth === depth;
    const isImplied = (option: Option): boolean =>
      this.nameAnswer(option, wanted, to) === "yes" && (wanted.value ?? option.value) === option.value;
    if (implied && isIn(to) && implied.some(isImplied)) return "yes";
    if (!isIn(from)) return "no";
    if (unknown) {
      this.comparison.work.spend(80);
      if (typeof wanted.name !== "string") return this.wordAnswer(unknown, wanted.name) === "no" ? "no" : "maybe";
      return from.syntax.spellingsOf(wanted.name).some((name) => mayCarry(unknown, name, from.syntax)) ? "maybe" : "no";
    }
    if (wanted.value === undefined) {
      const answers = (options ?? []).map((option) => this.nameAnswer(option, wanted, from));
      return answers.includes("yes") ? "yes" : answers.includes("maybe") ? "maybe" : "no";
    }
    // npm's switches have their `false` as a word of its own.
    const switchedOff = options?.find(({ cancels, spec }) => cancels && spec);
    if (switchedOff && !value)
      return this.fits("false", wanted.value) ? this.nameAnswer(switchedOff, wanted, from) : "no";
    const answers =
      value?.index === 0
        ? [this.nameAnswer(value.option, wanted, from), this.valueAnswer(value, wanted.value)]
        : ["no"];
    return answers.includes("no") ? "no" : answers.includes("maybe") ? "maybe" : "yes";
  }
}

export function matchCondition(args: Arguments, condition: Condition, comparison: Comparison): Answer {
  return new Search(args, condition, comparison).run();
}
