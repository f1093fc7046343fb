// Holds a command's arguments against one pattern, under all readings of its unknown words and options at once.
//
// A state is how far one reading has come: the operands matched and the options carried. Each word takes every state to
// those that can follow it. A reading that completes the pattern shows that the command may match, and one that meets
// a wrong operand, or runs out of words, that it need not. States are few, so the cost is linear in the words.
//
// A reading is far-fetched if it takes an unknown word for `--`, or lets one swallow an option as its value. It can
// raise a doubt, but cannot take the certainty from a command that spells the whole pattern out.
import type { Work } from "../base/limits.ts";
import { knownWord, mayBe, mayBeOption, mustBeOption, type Word, withStart } from "../script/word.ts";
import { type Guesses, type Option, readOptions, type Syntax, type Syntaxes } from "../shell/options.ts";
import type { Pattern, PatternOption } from "./pattern.ts";
import { mayCarry } from "./unknown-option.ts";

export interface Outcome {
  may: boolean;
  must: boolean;
}

export interface Comparison {
  syntaxes: Syntaxes;
  guesses: Guesses;
  work: Work;
  /** How a known word is compared with a token. */
  same(value: string, token: string): boolean;
}

interface State {
  operands: number;
  /** A bit for each option of the pattern. */
  carried: number;
  /** The option whose value comes next. */
  awaiting: string | undefined;
  /** That option is not known, and so takes no word that starts with `-`. */
  isGuessing: boolean;
  syntax: Syntax;
  scope: number;
  isClosed: boolean;
  isFarFetched: boolean;
}

const MAX_OPTIONS = 30;
const STEP_COST = 8;

function isSameState(left: State, right: State): boolean {
  return (
    left.operands === right.operands &&
    left.carried === right.carried &&
    left.awaiting === right.awaiting &&
    left.isGuessing === right.isGuessing &&
    left.syntax === right.syntax &&
    left.scope === right.scope &&
    left.isClosed === right.isClosed &&
    left.isFarFetched === right.isFarFetched
  );
}

class Readings implements Outcome {
  may = false;
  must: boolean;
  private states: State[] = [];
  private readonly operands: readonly string[];
  private readonly options: readonly PatternOption[];
  private readonly comparison: Comparison;

  constructor(pattern: Pattern, syntax: Syntax, comparison: Comparison) {
    this.operands = pattern.operands;
    this.options = pattern.options.slice(0, MAX_OPTIONS);
    this.must = pattern.options.length <= MAX_OPTIONS;
    this.comparison = comparison;
    this.add({
      operands: 0,
      carried: 0,
      awaiting: undefined,
      isGuessing: false,
      syntax,
      scope: 0,
      isClosed: false,
      isFarFetched: false,
    });
  }

  run(words: readonly Word[]): Outcome {
    for (const word of words) {
      if (this.states.length === 0 || (this.may && !this.must)) break;
      const before = this.states;
      this.states = word.count === "any" ? [...before] : [];
      for (const state of before) this.step(state, word);
      // The loop also meets the states that it adds, until there is no new one.
      if (word.count !== "one") for (const state of this.states) this.step(state, word);
    }
    return { may: this.may, must: this.may && this.must && this.states.every((state) => state.isFarFetched) };
  }

  private add(state: State): void {
    this.comparison.work.spend(STEP_COST + this.states.length);
    if (state.operands === this.operands.length && state.carried === 2 ** this.options.length - 1) this.may = true;
    else if (!this.states.some((other) => isSameState(state, other))) this.states.push(state);
  }

  private step(state: State, word: Word): void {
    if (state.awaiting !== undefined) {
      if (!(state.isGuessing && mustBeOption(word)))
        this.takeValue({ ...state, awaiting: undefined, isGuessing: false }, state.awaiting, word);
      return;
    }
    if (state.isClosed || !mustBeOption(word)) this.takeOperand(state, word);
    if (state.isClosed || !mayBeOption(word)) return;
    if (word.value === "--") {
      this.add({
        ...state,
        isClosed: state.syntax.style !== "find",
        carried: state.carried | this.bitsWhere(state, ({ name }) => name === "--"),
      });
      return;
    }
    const start = word.pieces[0]!;
    this.comparison.work.spend(
      STEP_COST + 8 * start.length + (word.value === undefined ? 40 + word.spelled.length : 0),
    );
    const options = start === "" ? [] : readOptions(start, state.syntax, this.comparison.guesses);
    if (word.value !== undefined || options.at(-1)?.value !== undefined) this.takeOptions(state, options, word);
    else this.takeUnknownOption(state, word, options.at(-1));
  }

  private past(state: State, operand: string | undefined): State {
    const syntax = this.comparison.syntaxes.after(state.syntax, operand);
    return state.syntax.optionsEnd
      ? { ...state, syntax, scope: state.scope + 1, isClosed: false }
      : { ...state, syntax };
  }

  private takeOperand(state: State, word: Word): void {
    const wanted = this.operands[state.operands];
    if (state.syntax.skips && word.pieces[0]!.startsWith(state.syntax.skips) && wanted !== word.value) this.add(state);
    else if (wanted === undefined) this.add(this.past(state, word.value));
    else {
      const fits = word.value === undefined ? mayBe(word, wanted) : this.comparison.same(word.value, wanted);
      if (fits) this.add(this.past({ ...state, operands: state.operands + 1 }, wanted));
      if ((!fits || word.value === undefined) && !state.isFarFetched) this.must = false;
    }
  }

  private bitsWhere(state: State, test: (option: PatternOption) => boolean): number {
    return this.options.reduce(
      (bits, option, index) =>
        (option.scope ?? state.scope) === state.scope && test(option) ? bits | (1 << index) : bits,
      0,
    );
  }

  private takeValue(state: State, name: string, word: Word): void {
    const { same } = this.comparison;
    const bits = this.bitsWhere(
      state,
      (option) =>
        option.value !== undefined &&
        same(name, option.name) &&
        (word.value === undefined ? mayBe(word, option.value) : same(word.value, option.value)),
    );
    const next = state.syntax.lastOptions?.includes(name) ? this.past(state, undefined) : state;
    this.add({ ...next, carried: state.carried | bits });
    if (word.value === undefined && bits !== 0) this.add(next);
  }

  /** The pattern's options that `name` may be a beginning of. */
  private longerNames(state: State, { name, arity }: Option): string[] {
    const mayBeCut = arity === undefined && (name.startsWith("--") ? name.length > 2 : state.syntax.style === "cmdlet");
    const isLonger = (option: PatternOption): boolean =>
      option.name.length > name.length && this.comparison.same(name, option.name.slice(0, name.length));
    return mayBeCut ? this.options.filter(isLonger).map((option) => option.name) : [];
  }

  private takeOptions(from: State, options: readonly Option[], word: Word): void {
    const { same } = this.comparison;
    const last = options.at(-1)!;
    for (const name of this.longerNames(from, last)) this.takeOptions(from, [{ ...last, name }], word);
    const bits = this.bitsWhere(
      from,
      (wanted) => wanted.value === undefined && options.some(({ name }) => same(name, wanted.name)),
    );
    const state = { ...from, carried: from.carried | bits };
    if (last.value !== undefined) this.takeValue(state, last.name, withStart(word, last.value));
    else if (last.arity === "flag" || last.arity === "attached") this.add(state);
    else {
      const matters = state.syntax.lastOptions || this.options.some(({ name }) => same(last.name, name));
      this.add({ ...state, awaiting: matters ? last.name : "", isGuessing: last.arity === undefined });
      // After a letter that is not known, the rest of a bundle may be that letter's value.
      if (options.some(({ arity }) => arity === undefined))
        this.add({ ...state, isFarFetched: state.isFarFetched || last.arity !== undefined });
    }
  }

  private takeUnknownOption(state: State, word: Word, begun: Option | undefined): void {
    if (begun?.arity === "value" && begun.name.length === 2 && state.syntax.bundles) {
      // `-m"$x"` holds its value, unless that is empty.
      const options = readOptions(word.pieces[0]!, state.syntax, this.comparison.guesses);
      this.takeOptions(state, [...options.slice(0, -1), { ...begun, value: "" }], word);
      if (word.pieces.join("") === word.pieces[0])
        this.takeOptions({ ...state, isFarFetched: true }, options, knownWord(word.pieces[0]));
      return;
    }
    const carries = (option: PatternOption): boolean => mayCarry(word, option.name, state.syntax);
    const letters =
      state.syntax.bundles === false
        ? 0
        : this.bitsWhere(state, (option) => option.name.length === 2 && carries(option));
    const choices = [
      0,
      letters,
      ...this.options.map((wanted) => this.bitsWhere(state, (option) => option === wanted && carries(option))),
    ];
    for (const bits of new Set(word.count === "one" ? choices : [0, choices.reduce((all, some) => all | some)])) {
      const next = { ...state, carried: state.carried | bits };
      this.add(next);
      this.add({ ...next, awaiting: "", isGuessing: true });
      this.add({ ...next, awaiting: "", isFarFetched: true });
      if (mayBe(word, "--")) this.add({ ...next, isClosed: true, isFarFetched: true });
      if (state.syntax.lastOptions) this.add({ ...this.past(next, undefined), isFarFetched: true });
    }
  }
}

export function compareReadings(
  words: readonly Word[],
  pattern: Pattern,
  syntax: Syntax,
  comparison: Comparison,
): Outcome {
  return new Readings(pattern, syntax, comparison).run(words);
}
