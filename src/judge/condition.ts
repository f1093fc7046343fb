// A restriction's arguments as a condition: plain data that says which operands, paths and options a command must have.
//
// The pattern is read by the same reader as a command, so both have the same canonical names. `git branch -D old` becomes
// the operands `branch` and `old`, and the options `--delete` and `--force`. Where the catalog is silent on whether the
// program bundles, or an option takes a value, there is one condition for each answer, and the command is read under the
// same answer.
//
// A command pattern becomes the same data, with a glob for each token. `lowering.ts` hands its words in.
import { underEveryChoice } from "../base/choices.ts";
import { PastLimit, type Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { isCommandRole, isPathRole } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import { Arguments, type Move, type Point } from "../invocation/arguments.ts";
import { type Guesses, mayBeBundle, type Option } from "../invocation/options.ts";
import type { PatternWord } from "../pattern/command.ts";
import type { Glob } from "../pattern/glob.ts";
import { knownWords, type Word } from "../script/word.ts";

export type Token = string | Glob;

export const literalIn = (token: Token | undefined): string | undefined =>
  typeof token === "string" ? token : token?.literal;

export interface WantedOperand {
  readonly token: Token;
  readonly kind: PatternWord["kind"];
  /** It names a program that the command starts. */
  readonly isProgram: boolean;
}

export interface WantedOption {
  /** A glob only if it has a wildcard or a choice. */
  readonly name: Token;
  value: Token | undefined;
  /** Its further values, if it takes several. */
  readonly more: Token[];
  /** How many times the options had ended before it, as at git's subcommand; `undefined` if it may stand anywhere. */
  readonly scope: number | undefined;
  /** How many started commands it is inside of. */
  readonly depth: number;
  readonly isOptional: boolean;
}

export interface Condition {
  /** The command's operands start with these. */
  readonly operands: readonly WantedOperand[];
  /** Each is among its paths. */
  readonly paths: readonly Token[];
  readonly options: readonly WantedOption[];
  /** A subcommand that stands for no word, and is all that the pattern names: `gcloud beta`. */
  readonly detour: string | undefined;
  readonly guesses: Guesses;
}

/** How a pattern's words are taken. */
export interface Style {
  /** The condition accounts for every word, so its paths keep their places, and what is optional is kept. */
  readonly isClosed: boolean;
  tokenOf(text: string): Token;
  nameOf(text: string): Token;
  kindOf(word: Word | undefined): PatternWord["kind"];
  /** Whether an option that the catalog does not list takes a value, if the pattern says. */
  takesValue(option: Option, word: Word | undefined, point: Point): boolean | undefined;
  /** Is shown each place at which a word is about to be read. */
  visit(point: Point, word: Word): void;
}

const AS_PREFIX: Style = {
  isClosed: false,
  tokenOf: (text) => text,
  nameOf: (text) => text,
  kindOf: () => "required",
  takesValue: () => undefined,
  visit: () => {},
};

const MAX_GUESSES = 64;

function wantedFor(option: Option, { syntax, scope, depth }: Point, style: Style, isOptional = false): WantedOption[] {
  // After a wildcard, nobody knows how many subcommands deep the option stands.
  const isAdrift = style !== AS_PREFIX && syntax.path.at(-1)?.endsWith("*") === true;
  const floats = (syntax.entry.options_end === "subcommand" || isAdrift) && !option.spec;
  const meaning = option.spec && !option.cancels ? syntax.meaningOf(option.spec) : [];
  const names = meaning.length > 0 ? meaning.map(({ names: [name = ""] }) => name) : [option.name];
  return names.map((name) => ({
    name: style.nameOf(name),
    value: option.cancels && option.value,
    more: [],
    scope: floats ? undefined : scope,
    depth,
    isOptional,
  }));
}

function readPattern(
  args: Arguments,
  style: Style,
  takesValue: (name: string, known: boolean | undefined) => boolean,
): Omit<Condition, "guesses"> {
  const [operands, paths, options]: [WantedOperand[], Token[], WantedOption[]] = [[], [], []];
  let detour: string | undefined;
  let point = args.opening.to;
  let kind: PatternWord["kind"] = "required";
  for (let move: Move | undefined = args.opening; move; ) {
    for (const option of move.options ?? []) options.push(...wantedFor(option, point, style, kind === "optional"));
    const last = options.at(-1);
    const value = move.value?.word.value;
    if (last && value !== undefined && move.value?.index === 0) last.value = style.tokenOf(value);
    else if (last && value !== undefined) last.more.push(style.tokenOf(value));
    for (const option of move.implied ?? [])
      options.push(...wantedFor(option, move.to, style).map((each) => ({ ...each, value: option.value })));
    for (const { word, role } of move.operands ?? []) {
      const token = style.tokenOf(word.spelled);
      // A lone `*` is one more operand. As a path, it could be met by one that is counted already.
      if (style.isClosed || kind === "gap" || !isPathRole(role) || (typeof token !== "string" && token.isAnything))
        operands.push({ token, kind, isProgram: isCommandRole(role) });
      else if (kind === "required") paths.push(token);
    }
    if (move.operands && move !== args.opening) detour = move.detour ?? (style.isClosed ? detour : undefined);
    point = move.to;
    const word = args.words[point.at];
    if (word) style.visit(point, word);
    kind = style.kindOf(word);
    const [first, second] = args.movesFrom(point);
    const open = first?.options?.at(-1);
    const known = open && open.arity === undefined ? style.takesValue(open, word, point) : undefined;
    const next = args.words[point.at + 1]?.value;
    const mayTakeNext = first?.to.awaited?.isGuess === true && next !== undefined && next[0] !== "-";
    const isAsked =
      open !== undefined &&
      open.arity === undefined &&
      (open.value !== undefined || mayTakeNext || known !== undefined);
    const isValued = isAsked && takesValue(open.name, known);
    move = first?.to.awaited?.isGuess && !(mayTakeNext && isValued) ? second : first;
  }
  return { operands, paths, options: style.isClosed ? options : options.filter((each) => !each.isOptional), detour };
}

/** `words` start with the program. A command must meet all the conditions to match for certain. */
export function conditionsIn(
  words: readonly Word[],
  syntax: Syntax,
  catalog: Catalog,
  work: Work,
  style: Style,
): Condition[] {
  // Inside a command that the program starts, another syntax may be silent on it.
  const mayBundle =
    (syntax.bundles === undefined || words.length > 2) && words.some(({ spelled }) => mayBeBundle(spelled, syntax));
  const conditions = underEveryChoice(MAX_GUESSES, (choose) => {
    const bundles = mayBundle ? choose("bundles", 2) === 1 : undefined;
    const takesValue: Record<string, boolean> = {};
    const args = new Arguments(words, syntax, catalog, work, { bundles });
    const condition = readPattern(args, style, (name, known) => (takesValue[name] = known ?? choose(name, 2) === 1));
    const isSettled = !args.hasGuessedBundling && Object.keys(takesValue).length === 0;
    return isSettled && bundles ? [] : { ...condition, guesses: isSettled ? {} : { bundles, takesValue } };
  });
  if (!conditions) throw new PastLimit(`${MAX_GUESSES} ways to read one rule's options`);
  return conditions.flat();
}

export const conditionsOf = (tokens: readonly string[], syntax: Syntax, catalog: Catalog, work: Work): Condition[] =>
  conditionsIn(knownWords(tokens), syntax, catalog, work, AS_PREFIX);
