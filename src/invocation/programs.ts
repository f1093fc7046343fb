// The program that a command's first word names, and the catalog's reading of the rest.
import type { Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { type Entry, isCommandRole } from "../catalog/schema.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "../catalog/syntax.ts";
import { baseName } from "../runtime/match/paths.ts";
import { programKey } from "../runtime/table/table.ts";
import { foldToken } from "../runtime/text.ts";
import { knownWord, mayBe, mustBeOption, type Word, withoutRuns } from "../script/word.ts";
import { Arguments } from "./arguments.ts";
import { type Invocation, invocationOf } from "./invocation.ts";
import { withoutActions } from "./readers/find.ts";
import { withJoinedSuffix } from "./readers/languages.ts";

/** Longer than any file name, and so spares folding a huge word. */
const LONGEST_NAME = 1024;

/** The `programKey` of the word, if its last path component is known. */
export function keyOf({ value, count, pieces }: Word): string | undefined {
  if (value !== undefined && value.length < LONGEST_NAME) return programKey(value);
  const end = pieces.at(-1) ?? "";
  return value !== undefined || (count !== "any" && /[\\/]/.test(end))
    ? programKey(end.slice(-LONGEST_NAME))
    : undefined;
}

/** Whether a program is named by a path outside any `bin`, so that `./script` is hardly the `script` of the catalog. */
export const isNamesake = ({ value = "" }: Word): boolean =>
  /[\\/]/.test(value) && !/(?:bin|system32)[\\/][^\\/]+$/i.test(value);

/** For a word that has no known key. Only a glob's wildcards cannot stand for a `/`. */
export function mayHaveKey(word: Word, key: string): boolean {
  const folded = word.pieces.map(foldToken);
  const last = Math.max(
    folded.findLastIndex((piece) => piece.includes("/")),
    0,
  );
  const pieces = word.admits ? [baseName(folded[last] ?? ""), ...folded.slice(last + 1)] : ["", folded.at(-1) ?? ""];
  const name = { ...word, pieces, admits: undefined };
  return mayBe(name, key) || mayBe(name, `${key}.exe`);
}

/** The words that are the program's own options and operands. */
function ownWords(words: readonly Word[], syntax: Syntax): readonly Word[] {
  const { reader } = syntax.entry;
  if (reader === "find") return withoutActions(words, syntax);
  if (reader === "sed") return withJoinedSuffix(words);
  // eval has no options, and the others read theirs in a way of their own.
  return reader === "eval" || reader === "powershell" || reader === "cmd"
    ? words.toSpliced(1, 0, knownWord("--"))
    : words;
}

export function invoke(words: readonly Word[], syntax: Syntax, catalog: Catalog, work: Work): Invocation {
  const own = withoutRuns(ownWords(words, syntax));
  const invocation = invocationOf(new Arguments(own, syntax, catalog, work), work);
  if (syntax.entry.options_end !== "operand-on-bsd") return invocation;
  // `head a -n b` also prints `b` on a Mac.
  const first = invocation.uses.find(({ option }) => !option)?.at ?? own.length;
  if (!own.some((word, at) => at > first && mustBeOption(word))) return invocation;
  const { uses } = invocationOf(new Arguments(own, syntax, catalog, work, { isBsd: true }), work);
  const doubt = "it depends on whether the program is GNU's or BSD's";
  const known = new Set(invocation.uses.map(({ at, role }) => `${at} ${role}`));
  const further = uses.filter(({ at, role, word }) => !known.has(`${at} ${role}`) && !mustBeOption(word));
  return { ...invocation, uses: [...invocation.uses, ...further.map((use) => ({ ...use, doubt }))] };
}

/** A command of a program that the catalog knows. Its arguments are read when they are first needed. */
export class KnownProgram {
  readonly syntax: Syntax;
  readonly words: readonly Word[];
  private readonly catalog: Catalog;
  private known: Invocation | undefined = undefined;

  constructor(words: readonly Word[], syntax: Syntax, catalog: Catalog) {
    this.words = words;
    this.syntax = syntax;
    this.catalog = catalog;
  }

  invocation(work: Work): Invocation {
    return (this.known ??= invoke(this.words, this.syntax, this.catalog, work));
  }
}

/** For `wrappers = [["devbox", "run"]]`: the program with its known options, and a command after those words. */
export function wrapperSyntax([program = "", ...subcommands]: readonly string[], catalog: Catalog): Syntax | undefined {
  const entryFor = (known: Syntax | undefined, [next, ...rest]: readonly string[]): Entry | undefined => {
    const { options, style, bundles, value_options, options_end: end } = known?.entry ?? {};
    const grammar = { options, style, bundles, value_options };
    if (next === undefined)
      return known?.operands.first.some(isCommandRole) ? undefined : { ...grammar, operands: "command", assigns: true };
    const inner = entryFor(known?.subcommand(next), rest);
    return inner && { ...grammar, options_end: end === "subcommand" ? end : undefined, commands: { [next]: inner } };
  };
  const { syntax } = catalog.program(programKey(program));
  const entry = entryFor(syntax === UNKNOWN_PROGRAM ? undefined : syntax, subcommands);
  return entry && catalog.syntaxOf(entry, programKey(program));
}
