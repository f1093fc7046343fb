// Holds a command against a condition that loosens: that of an allow, or of an exception to a restriction.
//
// Every reading, the far-fetched ones too, must account for every word. So the walk through the graph of readings ends at
// the first move that the condition has no place for. With `npm publish --dry-run ...` wanted, `npm publish --dry-run "$x"`
// has a reading in which `$x` is `--no-dry-run`, and does not match.
import type { Work } from "../base/limits.ts";
import type { Arguments, Move, Point } from "../invocation/arguments.ts";
import type { Operand } from "../invocation/operands.ts";
import { mayCarry, type Option } from "../invocation/options.ts";
import { startOf } from "../pattern/glob.ts";
import { goesUp, subjectOf } from "../script/paths.ts";
import { knownWord, type Word } from "../script/word.ts";
import type { Condition, Token, WantedOption } from "./condition.ts";
import { isSamePlaces, type Places, placesAfter, withSkips } from "./places-in-pattern.ts";

export interface Terms {
  /** The pattern ends in `...`. */
  readonly takesMore: boolean;
  readonly home: string | undefined;
  readonly work: Work;
}

interface State {
  readonly point: Point;
  readonly places: Places;
  /** A bit for each option of the condition that has been met, and then one for its detour. */
  readonly met: bigint;
}

const STEP_COST = 16;

/** A wildcard stands for no `..`, so that `/tmp/*` does not lead out of `/tmp`. */
export function coversWord(token: Token, word: Word, { home, work }: Omit<Terms, "takesMore">): boolean {
  if (typeof token === "string") return word.value === token;
  if (token.isAnything) return true;
  const subject = subjectOf(word);
  if (!token.isFinite && (goesUp(subject) || (subject.includes("\0") && subject.includes("/")))) return false;
  const isFromHome = home !== undefined && startOf(token.pieces)[0] === "~" && `${subject}/`.startsWith(`${home}/`);
  return token.covers(subject, work) || (isFromHome && token.covers(`~${subject.slice(home.length)}`, work));
}

class ClosedSearch {
  private readonly args: Arguments;
  private readonly condition: Condition;
  private readonly terms: Terms;
  private readonly required: bigint;

  constructor(args: Arguments, condition: Condition, terms: Terms) {
    const { options, detour } = condition;
    this.args = args;
    this.condition = condition;
    this.terms = terms;
    this.required = options.reduce(
      (bits, { isOptional }, at) => (isOptional ? bits : bits | (1n << BigInt(at))),
      detour === undefined ? 0n : 1n << BigInt(options.length),
    );
  }

  run(): boolean {
    const { args, condition, terms } = this;
    const start = { point: args.opening.to, places: withSkips([0], condition.operands), met: 0n };
    const seen = new Map<Point, State[]>();
    const queue = [this.after(start, args.opening)];
    // The loop also meets the states that it adds.
    for (const state of queue) {
      if (!state) return false;
      const { point, places, met } = state;
      const others = seen.get(point) ?? [];
      terms.work.spend(STEP_COST + others.length + places.length + condition.options.length);
      if (others.some((other) => other.met === met && isSamePlaces(other.places, places))) continue;
      seen.set(point, [...others, state]);
      const isMet = this.isPast(places) && (met & this.required) === this.required;
      if (isMet && terms.takesMore && condition.options.length === 0) continue;
      if (!args.words[point.at] && !isMet && !point.awaited?.isGuess) return false;
      for (const move of args.movesFrom(point)) queue.push(this.after(state, move));
    }
    return true;
  }

  private isPast(places: Places): boolean {
    return places.at(-1) === this.condition.operands.length;
  }

  private fitsText(text: string, token: Token): boolean {
    return typeof token === "string" ? text === token : token.covers(text, this.terms.work);
  }

  private fitsOperand({ word, role, also, names }: Operand, token: Token, written: Word | undefined): boolean {
    const isSpelledOut = typeof token === "string" || token.isFinite;
    if (role === "refspec" && !isSpelledOut && !token.isAnything) {
      // `bot/*` is no leave to push `bot/a:main`.
      const mayNameTarget = word.value === undefined ? subjectOf(word).includes("\0") : word.value.includes(":");
      const spellsTarget = token.pieces.some((piece) => typeof piece === "string" && piece.includes(":"));
      if (mayNameTarget && !spellsTarget && !this.fitsText(also?.[0] ?? ":", token)) return false;
    }
    if (coversWord(token, word, this.terms) || (isSpelledOut && names?.some((name) => this.fitsText(name, token))))
      return true;
    return role === undefined && written !== undefined && coversWord(token, written, this.terms);
  }

  /** Whether the option, under this one of its meanings, is the wanted one. */
  private isNamed(names: readonly string[], { name, scope, depth }: WantedOption, point: Point): boolean {
    return (
      (scope ?? point.scope) === point.scope && depth === point.depth && names.some((each) => this.fitsText(each, name))
    );
  }

  /** Whether it can undo a wanted option, as `--no-dry` can. */
  private isAgainst({ name, spec, cancels }: Option, { syntax }: Point): boolean {
    const stems = [name, `--no-${name.replace(/^-+/, "")}`, name.replace(/^--no-/, "--")];
    return this.condition.options.some(({ name: wanted }) => {
      const spellings = typeof wanted === "string" ? syntax.spellingsOf(wanted) : [];
      const isCut = (stem: string): boolean =>
        !spec && stem.length > 2 && spellings.some((each) => each.startsWith(stem));
      return (
        cancels?.names.some((each) => spellings.includes(each)) ||
        stems.some((stem) => spellings.includes(stem) || isCut(stem))
      );
    });
  }

  /** The bits that the option meets; `undefined` if it has no place. `value` is absent until the move that reads it. */
  private takeOption(option: Option, value: Move["value"], point: Point, isAdmitted: boolean): bigint | undefined {
    const { spec, name, cancels } = option;
    const meanings = spec && !cancels ? point.syntax.meaningOf(spec) : [];
    const given = value?.word ?? (option.value === undefined ? undefined : knownWord(option.value));
    const isAwaited = !given && option.arity !== "flag" && option.arity !== "attached";
    const fits = (wanted: WantedOption): boolean => {
      const token = value && value.index > 0 ? wanted.more[value.index - 1] : wanted.value;
      if (token === undefined)
        return (
          !given ||
          (option.arity === "flag" && given.value === "true") ||
          option.arity === "value" ||
          typeof wanted.name !== "string"
        );
      return given ? coversWord(token, given, this.terms) : isAwaited;
    };
    let bits = 0n;
    for (const names of meanings.length > 0 ? meanings.map((each) => each.names) : [[name, ...(spec?.names ?? [])]]) {
      const named = [...this.condition.options.entries()].filter(([, wanted]) =>
        this.isNamed(typeof wanted.name === "string" ? names : [name], wanted, point),
      );
      const fitting = named.filter(([, wanted]) => fits(wanted));
      if (fitting.length === 0 && (named.length > 0 || !isAdmitted || this.isAgainst(option, point))) return undefined;
      for (const [at, wanted] of fitting) if (given || wanted.value === undefined) bits |= 1n << BigInt(at);
    }
    return bits;
  }

  private mayUndo(word: Word, { syntax }: Point): boolean {
    return this.condition.options.some(({ name, value }) => {
      if (typeof name !== "string") return true;
      const spellings = syntax.spellingsOf(name).filter((each) => value !== undefined || each.length > 2);
      return [...spellings, ...spellings.map((each) => each.replace(/^--/, "--no-"))].some((each) =>
        mayCarry(word, each, syntax),
      );
    });
  }

  private after({ point, places: before, met: earlier }: State, move: Move): State | undefined {
    const { args, condition, terms } = this;
    const isFurther = terms.takesMore && this.isPast(before);
    if (move.unknown && (!isFurther || this.mayUndo(move.unknown, point))) return undefined;
    if (move.detour !== undefined && move.detour !== condition.detour && !isFurther) return undefined;
    let met =
      move.detour !== undefined && move.detour === condition.detour
        ? earlier | (1n << BigInt(condition.options.length))
        : earlier;
    const written = move === args.opening ? undefined : args.words[point.at];
    let places = before;
    for (const operand of move.operands ?? []) {
      const own = operand === move.operands?.at(-1) ? written : undefined;
      const fits = (_: number, { token }: Condition["operands"][number]): boolean =>
        this.fitsOperand(operand, token, own);
      places = placesAfter(
        places,
        condition.operands,
        fits,
        (place) => terms.takesMore && place === condition.operands.length,
      );
    }
    const { value } = move;
    const taken = [
      ...(move.options ?? (value ? [value.option] : [])).map((option) => {
        const isKnown = option.spec !== undefined || option.cancels !== undefined || option.name === "--";
        const isAdmitted = isFurther || (terms.takesMore && isKnown);
        return this.takeOption(option, value?.option === option ? value : undefined, point, isAdmitted);
      }),
      // `terraform apply ...` does not name `terraform destroy`, though that is short for `apply -destroy`.
      ...(move.implied ?? []).map((option) =>
        this.takeOption(
          option,
          undefined,
          move.to,
          isFurther || (terms.takesMore && move.to.syntax === point.syntax && move !== args.opening),
        ),
      ),
    ];
    for (const bits of taken) {
      if (bits === undefined) return undefined;
      met |= bits;
    }
    return places.length > 0 ? { point: move.to, places, met } : undefined;
  }
}

export const meetsClosed = (args: Arguments, condition: Condition, terms: Terms): boolean =>
  new ClosedSearch(args, condition, terms).run();
