// A restriction's arguments as a condition: plain data that says which operands, paths and options a command must have.
//
// The pattern is read by the same reader as a command, so both have the same canonical names. `git branch -D old` becomes
// the operands `branch` and `old`, and the options `--delete` and `--force`. Where the catalog is silent on whether the
// program bundles, or an option takes a value, there is one condition for each answer, and the command is read under the
// same answer.
import { underEveryChoice } from "../base/choices.ts";
import { PastLimit, type Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { isPathRole } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import { Arguments, type Move, type Point } from "../invocation/arguments.ts";
import { type Guesses, mayBeBundle, type Option } from "../invocation/options.ts";
import { knownWords } from "../script/word.ts";

export interface WantedOption {
  readonly name: string;
  value: string | undefined;
  /** How many times the options had ended before it, as at git's subcommand; `undefined` if it may stand anywhere. */
  readonly scope: number | undefined;
  /** How many started commands it is inside of. */
  readonly depth: number;
}

export interface Condition {
  /** The command's operands start with these. */
  readonly operands: readonly string[];
  /** Each is among its paths. */
  readonly paths: readonly string[];
  readonly options: readonly WantedOption[];
  /** A subcommand that stands for no word, and is all that the pattern names: `gcloud beta`. */
  readonly detour: string | undefined;
  readonly guesses: Guesses;
}

const MAX_GUESSES = 64;

function wantedFor(option: Option, { syntax, scope, depth }: Point): WantedOption[] {
  const floats = syntax.entry.options_end === "subcommand" && !option.spec;
  const meaning = option.spec && !option.cancels ? syntax.meaningOf(option.spec) : [];
  const names = meaning.length > 0 ? meaning.map(({ names: [name = ""] }) => name) : [option.name];
  return names.map((name) => ({
    name,
    value: option.cancels && option.value,
    scope: floats ? undefined : scope,
    depth,
  }));
}

function readPattern(args: Arguments, takesValue: (name: string) => boolean): Omit<Condition, "guesses"> {
  const [operands, paths, options]: [string[], string[], WantedOption[]] = [[], [], []];
  let detour: string | undefined;
  let point = args.opening.to;
  for (let move: Move | undefined = args.opening; move; ) {
    for (const option of move.options ?? []) options.push(...wantedFor(option, point));
    const last = options.at(-1);
    if (move.value?.index === 0 && last) last.value = move.value.word.value;
    for (const option of move.implied ?? [])
      options.push(...wantedFor(option, move.to).map((each) => ({ ...each, value: option.value })));
    for (const { word, role } of move.operands ?? []) (isPathRole(role) ? paths : operands).push(word.spelled);
    if (move.operands && move !== args.opening) detour = move.detour;
    point = move.to;
    const [first, second] = args.movesFrom(point);
    const open = first?.options?.at(-1);
    const next = args.words[point.at + 1]?.value;
    const mayTakeNext = first?.to.awaited?.isGuess === true && next !== undefined && next[0] !== "-";
    const isAsked = open !== undefined && open.arity === undefined && (open.value !== undefined || mayTakeNext);
    const isValued = isAsked && takesValue(open.name);
    move = first?.to.awaited?.isGuess && !(mayTakeNext && isValued) ? second : first;
  }
  return { operands, paths, options, detour };
}

/** `tokens` start with the program. A command must meet all the conditions to match for certain. */
export function conditionsOf(tokens: readonly string[], syntax: Syntax, catalog: Catalog, work: Work): Condition[] {
  const words = knownWords(tokens);
  // Inside a command that the program starts, another syntax may be silent on it.
  const mayBundle =
    (syntax.bundles === undefined || tokens.length > 2) && tokens.some((token) => mayBeBundle(token, syntax));
  const conditions = underEveryChoice(MAX_GUESSES, (choose) => {
    const bundles = mayBundle ? choose("bundles", 2) === 1 : undefined;
    const takesValue: Record<string, boolean> = {};
    const args = new Arguments(words, syntax, catalog, work, { bundles });
    const condition = readPattern(args, (name) => (takesValue[name] = choose(name, 2) === 1));
    const isSettled = !args.hasGuessedBundling && Object.keys(takesValue).length === 0;
    return isSettled && bundles ? [] : { ...condition, guesses: isSettled ? {} : { bundles, takesValue } };
  });
  if (!conditions) throw new PastLimit(`${MAX_GUESSES} ways to read one rule's options`);
  return conditions.flat();
}
