// Whether one closed pattern accounts for all that another does: that of an allow, or of an exception to a restriction.
//
// They are compared word by word, since an allow proves more where it spells a word out. `git status ...` is under
// `git ...`. But `make CC=x ...` is not under `make ...`, since only a pattern that spells that assignment allows it.
import { isPathRole, type OptionSpec, type Role, readOperands } from "../../catalog/schema.ts";
import type { Syntax } from "../../catalog/syntax.ts";
import { type CommandPattern, isOptionWord, type PatternWord } from "../../pattern/command.ts";
import { choicesIn, Glob, literalOf, startOf } from "../../pattern/glob.ts";
import { aligns } from "./alignment.ts";
import { globIncludes, isSameGlob, MOST_SPELLINGS } from "./language.ts";

/** What the catalog makes of one word of a pattern. */
interface Reading {
  readonly as: "subcommand" | "operand" | "option" | "value" | "unknown";
  /** No effect of it is allowed for being spelled out. */
  readonly isPlain: boolean;
  readonly spec?: OptionSpec;
  /** With those of the options that it is short for. */
  readonly names?: readonly string[];
}

const PLAIN_ROLES = /^(?:text|folder|name-.*|url|download|endpoint|host|remote|refspec|revision|variable|copy-.*)$/;
const UNKNOWN: Reading = { as: "unknown", isPlain: false };

const textsOf = ({ pieces }: PatternWord): (string | undefined)[] =>
  choicesIn(pieces, MOST_SPELLINGS)?.map(literalOf) ?? [undefined];
const hasWildcard = (word: PatternWord): boolean => !new Glob(word.pieces).isFinite;
const isPlainRole = (role: Role): boolean => isPathRole(role) || PLAIN_ROLES.test(role);

function isPlainOperand(word: PatternWord, position: number, syntax: Syntax): boolean {
  const { entry } = syntax;
  if (entry.operands === undefined) return entry.nature === undefined;
  const isTarget = (role: Role): boolean => role === "target" && textsOf(word).every((text) => !text?.includes("="));
  return [entry, ...syntax.variants().map(({ when }) => when)]
    .flatMap(({ operands, after_dashes }) => [operands ?? [], after_dashes ?? []].flat())
    .map(readOperands)
    .every(({ first, repeated, last }) => {
      const roles = [...first, repeated ?? [], last ?? []].flat();
      return (repeated ?? first[position]) !== undefined && roles.every((role) => isPlainRole(role) || isTarget(role));
    });
}

/** A subcommand's option may also stand before it, where only a pattern that spells it admits it. */
const isListedThroughout = (name: string, { parent }: Syntax): boolean =>
  !parent ||
  parent.entry.options_end === "subcommand" ||
  (parent.option(name) !== undefined && isListedThroughout(name, parent));

/** As `-la` is for `ls`, which any rule for it allows. */
function isHarmlessBundle({ pieces }: PatternWord, syntax: Syntax): boolean {
  const [, letters] = /^-([A-Za-z]+)$/.exec(literalOf(pieces) ?? "") ?? [];
  const takesAny = syntax.entry.complete === true && syntax.inherited("any_option") === true;
  const isHarmless = (letter: string): boolean =>
    (syntax.option(`-${letter}`)?.arity ?? (takesAny && "flag")) === "flag";
  return syntax.bundles === true && letters !== undefined && [...letters].every(isHarmless);
}

/** After a word that leaves the reading open, nothing is known of the rest. */
function readingsOf(words: readonly PatternWord[], program: Syntax): Reading[] {
  let syntax: Syntax | undefined = program;
  let position = 0;
  let values: Reading[] = [];
  return words.map((word): Reading => {
    const [value, ...later] = values;
    values = later;
    if (value || !syntax) return value ?? UNKNOWN;
    const here = syntax;
    if (isOptionWord(word.pieces)) {
      const [name = "", attached] = startOf(word.pieces).split("=");
      const listed = here.style === "cmdlet" ? here.parameter(name) : here.option(name);
      const spec = attached !== undefined || word.pieces.length === 1 ? listed : undefined;
      if (!spec) syntax = undefined;
      if (!spec) return { as: "unknown", isPlain: isHarmlessBundle(word, here) };
      const hasOtherRoles = here.variants().some(({ when }) => spec.names.some((each) => when.roles?.[each]));
      const isPlain = spec.roles.every(isPlainRole) && !hasOtherRoles && isListedThroughout(name, here);
      if (spec.arity === "value" && attached === undefined) values = spec.roles.map(() => ({ as: "value", isPlain }));
      return { as: "option", isPlain, spec, names: [spec, ...here.meaningOf(spec)].flatMap((each) => each.names) };
    }
    const subcommands =
      position > 0 ? [] : textsOf(word).map((text) => (text === undefined ? text : here.subcommand(text)));
    const hasOnlySubcommands = here.subcommandNames().size > 0 && here.entry.operands === undefined;
    const mayBeSubcommand = position === 0 && here.subcommandNames().size > 0 && hasWildcard(word);
    if (!hasOnlySubcommands && !mayBeSubcommand && !subcommands.some(Boolean))
      return { as: "operand", isPlain: isPlainOperand(word, position++, here) };
    const [only = here.otherSubcommand()] = subcommands;
    const isSettled = word.kind === "required" && literalOf(word.pieces) !== undefined && !only.entry.same_as;
    syntax = isSettled ? only : undefined;
    return { as: "subcommand", isPlain: hasOnlySubcommands || subcommands.every(Boolean) };
  });
}

const isOtherName = (name: string | undefined, { pieces }: PatternWord, { spec }: Reading): boolean =>
  [name, literalOf(pieces)].every((each) => each !== undefined && spec?.names.includes(each));

export interface Comparison {
  readonly program: Syntax;
  /** The narrow pattern admits further words. */
  readonly takesMore: boolean;
  /** Which of the words that the narrow pattern spells out may prove something. */
  readonly spelling: "none" | "by-role" | "all";
}

export function accountsFor(
  wide: CommandPattern,
  narrow: CommandPattern,
  { program, takesMore, spelling }: Comparison,
): boolean {
  const readings = readingsOf(narrow.words, program);
  const wideOptions = readingsOf(wide.words, program).filter(({ as }) => as === "option" || as === "unknown");
  const hasOptions = wide.words.some(({ pieces }) => isOptionWord(pieces));

  const provesMore = (word: PatternWord, { isPlain }: Reading): boolean => {
    const isOption = isOptionWord(word.pieces);
    if (spelling === "none" || (hasWildcard(word) && !isOption)) return false;
    return spelling === "all" || !isPlain || (word.kind === "optional" && !isOption);
  };

  function includes(word: PatternWord, other: PatternWord, at: number): boolean {
    const reading = readings[at] ?? UNKNOWN;
    if (isSameGlob(word.pieces, other.pieces)) return true;
    if (isOptionWord(word.pieces) || isOptionWord(other.pieces))
      return (choicesIn(word.pieces, MOST_SPELLINGS) ?? []).some(
        (choice) => isSameGlob(choice, other.pieces) || isOtherName(literalOf(choice), other, reading),
      );
    if (!hasWildcard(word)) return globIncludes(word.pieces, other.pieces);
    if (reading.as === "subcommand" || (word.kind === "gap" && reading.as !== "operand")) return false;
    // A wildcard stands for no `..`, and for no target of a push.
    const marksOf = ({ pieces }: PatternWord): string[] =>
      JSON.stringify(pieces)
        .replace(/"\w+":/g, "")
        .match(/\.\.|[~:]/g) ?? [];
    const isSpecial = marksOf(other).some((mark) => mark === ".." || !marksOf(word).includes(mark));
    return (
      (!isSpecial || new Glob(word.pieces).isAnything) &&
      !provesMore(other, reading) &&
      globIncludes(word.pieces, other.pieces)
    );
  }

  function isAdmitted(word: PatternWord, at: number, isFirst: boolean): boolean {
    const reading = readings[at] ?? UNKNOWN;
    if (provesMore(word, reading) || (isFirst && reading.as === "value")) return false;
    if (!isOptionWord(word.pieces)) return reading.as !== "unknown" || !hasOptions;
    // An option that the catalog does not know is admitted only after the last operand.
    if (reading.as === "unknown") return wide.words.length === 0;
    const stemsOf = ({ names }: Reading): string[] | undefined => names?.map((name) => name.replace(/^-+(?:no-)?/, ""));
    return (
      !hasOptions || wideOptions.every((each) => stemsOf(each)?.every((stem) => !stemsOf(reading)?.includes(stem)))
    );
  }

  return aligns(wide.words, narrow.words, {
    includes,
    // An option that is named is held to its value, where `...` would admit any.
    mayLack: ({ pieces }) => !takesMore || !isOptionWord(pieces),
    admitsRest: (from) =>
      wide.takesMore
        ? narrow.words.every((word, at) => at < from || isAdmitted(word, at, at === from))
        : from === narrow.words.length && !takesMore,
  });
}
