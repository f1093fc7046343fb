// Two conditions of the judge held against each other, so that `git push -f` and `git push --force` are the same.
import { type Syntax, UNKNOWN_PROGRAM } from "../../catalog/syntax.ts";
import { type Condition, literalIn, type Token, type WantedOperand, type WantedOption } from "../../judge/condition.ts";
import { choicesIn, literalOf, type Pieces } from "../../pattern/glob.ts";
import { aligns } from "./alignment.ts";
import { areGlobsApart, globIncludes, isSameGlob, MOST_SPELLINGS, type Use } from "./language.ts";

const piecesOf = (token: Token): Pieces => (typeof token === "string" ? [token] : token.pieces);

function tokenIncludes(wide: Token, narrow: Token): boolean {
  if (isSameGlob(piecesOf(wide), piecesOf(narrow)) || (typeof wide !== "string" && wide.isAnything)) return true;
  // A literal such as `$HOME` also matches a word that is spelled so and is not known.
  return !/[$~*?[]/.test(literalOf(piecesOf(narrow)) ?? "") && globIncludes(piecesOf(wide), piecesOf(narrow));
}

/** The program and the subcommands that the condition names, outermost first. */
function syntaxesOf(condition: Condition, program: Syntax): Syntax[] {
  const syntaxes = [program];
  for (const { token } of leadingOperands(condition)) {
    const next = syntaxes.at(-1)?.subcommand(literalIn(token) ?? "");
    if (!next) break;
    syntaxes.push(next);
  }
  return syntaxes;
}

/** A condition keeps an option's name as it was written. */
function isSameOption({ name, depth }: WantedOption, other: Token, syntaxes: readonly Syntax[]): boolean {
  if (typeof name !== "string" || typeof other !== "string") return isSameGlob(piecesOf(name), piecesOf(other));
  const listing = syntaxes.filter((syntax) => syntax.option(name) ?? syntax.option(other));
  return (
    name === other ||
    (depth === 0 && listing.length > 0 && listing.every((syntax) => syntax.option(name) === syntax.option(other)))
  );
}

/** `--dry-run` is not met by `--dry-run=false`. */
const maySwitchOff = ({ name, value }: WantedOption, syntaxes: readonly Syntax[]): boolean =>
  value !== undefined &&
  globIncludes(piecesOf(value), ["false"]) &&
  syntaxes.some((syntax) => syntax.option(literalIn(name) ?? "")?.arity === "flag");

const optionIncludes = (wide: WantedOption, narrow: WantedOption, syntaxes: readonly Syntax[]): boolean =>
  !narrow.isOptional &&
  isSameOption(wide, narrow.name, syntaxes) &&
  (wide.scope ?? narrow.scope) === narrow.scope &&
  wide.depth === narrow.depth &&
  (wide.value === undefined
    ? !maySwitchOff(narrow, syntaxes)
    : narrow.value !== undefined && tokenIncludes(wide.value, narrow.value));

/** Those whose place in the command is fixed. */
function leadingOperands({ operands }: Condition): readonly WantedOperand[] {
  const end = operands.findIndex(({ kind }) => kind !== "required");
  return end < 0 ? operands : operands.slice(0, end);
}

const guessesOf = ({ guesses: { bundles, takesValue = {} } }: Condition): string[] => [
  ...(bundles === undefined ? [] : [`bundles ${bundles}`]),
  ...Object.entries(takesValue).map((guess) => guess.join(" ")),
];

/** Every reading that `narrow` is held against is one that `wide` is held against. */
function readsAsWidely(wide: Condition, narrow: Condition): boolean {
  const theirs = guessesOf(narrow);
  return guessesOf(wide).every((guess) => theirs.includes(guess));
}

/** Each needs one of its own, since a word that is not known can be one path or long option, and not two. */
function pairsOff<T>(wanted: readonly T[], given: readonly T[], includes: (wide: T, narrow: T) => boolean): boolean {
  const left = [...given];
  return wanted.every((each) => {
    const at = left.findIndex((other) => includes(each, other));
    return at >= 0 && left.splice(at, 1);
  });
}

/** A command that may meet `narrow` may meet `wide`, which is open. `use` is that of `narrow`; if it forbids, so does certainty. */
export function implies(narrow: Condition, wide: Condition, program: Syntax, use: Use): boolean {
  const syntaxes = syntaxesOf(narrow, program);
  const asksNothing = wide.operands.length + wide.options.length + wide.paths.length === 0;
  // A closed condition keeps its paths among its operands.
  const paths = use === "allow" ? leadingOperands(narrow).map(({ token }) => token) : narrow.paths;
  const includes = (wanted: WantedOperand, other: WantedOperand, at: number): boolean => {
    // What follows a wildcard for the subcommand is read without that subcommand's entry.
    const isLast = wanted === wide.operands.at(-1) && wide.options.length + wide.paths.length === 0;
    const isAdrift = at < syntaxes.length - 1 && literalIn(wanted.token) === undefined && !isLast;
    return !isAdrift && tokenIncludes(wanted.token, other.token);
  };
  return (
    readsAsWidely(wide, narrow) &&
    (use !== "forbidden" || asksNothing || readsAsWidely(narrow, wide)) &&
    (wide.detour ?? narrow.detour) === narrow.detour &&
    aligns(wide.operands, narrow.operands, { includes, mayLack: () => true, admitsRest: () => true }) &&
    pairsOff(wide.paths, paths, (path, other) => isSameGlob(piecesOf(path), piecesOf(other))) &&
    pairsOff(wide.options, narrow.options, (option, other) => optionIncludes(option, other, syntaxes))
  );
}

/** The canonical names of the subcommands that a token fits; `undefined` if it may fit anything else. */
function subcommandsIn(token: Token, syntax: Syntax): string[] | undefined {
  const names = choicesIn(piecesOf(token), MOST_SPELLINGS)?.map(literalOf) ?? [undefined];
  const isOnlyRole = syntax.entry.operands === undefined;
  const keys = names.flatMap((name) => (name && (syntax.keyOf(name) ?? (isOnlyRole ? name.toLowerCase() : []))) ?? []);
  return keys.length === names.length && !keys.some((key) => syntax.entry.commands?.[key]?.same_as) ? keys : undefined;
}

/** Further operands can float or have other names, so only subcommands count, and the words of an unknown program. */
function differInOperand(left: Condition, right: Condition, program: Syntax): boolean {
  const others = leadingOperands(right);
  let syntax: Syntax | undefined = program;
  for (const [at, { token }] of leadingOperands(left).entries()) {
    const other = others[at]?.token;
    if (other === undefined || !syntax) return false;
    if (syntax === UNKNOWN_PROGRAM) {
      if (areGlobsApart(piecesOf(token), piecesOf(other), true)) return true;
      continue;
    }
    const ours: string[] | undefined = subcommandsIn(token, syntax);
    const theirs = subcommandsIn(other, syntax);
    if (!ours || !theirs || syntax.subcommandNames().size === 0) return false;
    const [shared, second]: string[] = ours.filter((key) => theirs.includes(key));
    if (shared === undefined) return true;
    syntax = second === undefined ? syntax.subcommand(shared) : undefined;
  }
  return false;
}

/** `open` asks for a word that `closed`, which admits no further ones, has no place for. */
function asksForMore(open: Condition, closed: Condition, program: Syntax): boolean {
  const syntaxes = syntaxesOf(closed, program);
  // Where the subcommand or the started command is not known, neither are the other names of an option.
  const knowsNames = syntaxes.at(-1)?.subcommandNames().size === 0 || closed.operands.length < syntaxes.length;
  const mayBe = ({ name, depth }: WantedOption, wanted: string): boolean =>
    typeof name !== "string" ||
    depth > 0 ||
    !knowsNames ||
    syntaxes.some((syntax) =>
      syntax.spellingsOf(wanted).some((each) => each.toLowerCase().startsWith(name.toLowerCase())),
    );
  const lacksOption = open.options.some(
    ({ name }) => typeof name === "string" && !closed.options.some((option) => mayBe(option, name)),
  );
  const required = open.operands.filter(({ kind }) => kind === "required");
  return (
    lacksOption || (closed.operands.every(({ kind }) => kind !== "gap") && required.length > closed.operands.length)
  );
}

/** No command that `closed` accounts for may meet `open`. */
export function excludes(closed: Condition, takesMore: boolean, open: Condition, program: Syntax): boolean {
  // `--key=a b` also accounts for `--key a b`, where a pattern that is silent on `--key` may take `a` for an operand.
  const isReadAlike = readsAsWidely(closed, open) && readsAsWidely(open, closed);
  if (!isReadAlike && guessesOf(closed).length > 0) return false;
  return differInOperand(closed, open, program) || (!takesMore && asksForMore(open, closed, program));
}
