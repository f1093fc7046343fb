// Keeps an allow to the commands that start as its source does.
//
// A command pattern admits options wherever they stand, so `git log ...` also allows `git --git-dir=other log`, and
// `zork --help ...` allows `zork nuke --help`. An agent compares text, and allows neither.
import type { Catalog } from "../../catalog/catalog.ts";
import { isCommandRole, readOptionSpec, wordsIn } from "../../catalog/schema.ts";
import type { Syntax } from "../../catalog/syntax.ts";
import { programKey } from "../../runtime/table/table.ts";

/** An exception that many rules share, and so is written once under a name. */
export interface NamedPattern {
  readonly name: string;
  readonly pattern: string;
}

/** What follows such an operand belongs to it, so `python3 -i a.py` is not `python3 a.py -i` in another order. */
function endsOptionsAtOperand({ entry, operands }: Syntax): boolean {
  const role = operands.first[0] ?? operands.repeated ?? "text";
  return entry.options_end === "operand" || role === "code-file" || role === "shell-file" || isCommandRole(role);
}

/** The options that would stand before one of the pattern's subcommands, or before its script, less those that it spells. */
export function optionsBeforeSubcommands(pattern: string, catalog: Catalog): NamedPattern[] {
  const [program = "", ...words] = pattern.split(" ");
  if (words.at(-1) !== "..." || words.length === 1) return [];
  const spelledOptions = words.map((word) => word.split("=")[0]);
  const found: NamedPattern[] = [];
  let syntax: Syntax | undefined = catalog.program(programKey(program)).syntax;
  for (const [at, word] of words.slice(0, -1).entries()) {
    if (!syntax) break;
    const { options_end: end, options: listed } = syntax.entry;
    const spellsOperand = words.slice(at, -1).some((each) => each[0] !== "-");
    const options = wordsIn(
      end === "subcommand" || (spellsOperand && endsOptionsAtOperand(syntax)) ? listed : undefined,
    )
      .map((spec) => readOptionSpec(spec).names)
      .flatMap((names) => (names.some((name) => spelledOptions.includes(name)) ? [] : names.slice(0, 1)))
      .filter((name) => /^-[\w-]+$/.test(name));
    const path = syntax.path.join(" ");
    const choice = options.length > 1 ? `{${options.join(",")}}` : options.join();
    if (choice)
      found.push({ name: `${path.toUpperCase().replace(/\W+/g, "_")}_OPTIONS`, pattern: `${path} ${choice}` });
    syntax = syntax.subcommand(word);
  }
  return found;
}

/** An exception admits those options too. These restrictions take them back, where `pattern` holds for them. */
export function guardsOfExceptions(
  pattern: string,
  exceptions: readonly string[],
  catalog: Catalog,
): { pattern: string; unless: string[] }[] {
  const start = pattern.endsWith("*") ? pattern.slice(0, -1) : `${pattern} `;
  const guardsOf = (exception: string): string[] =>
    optionsBeforeSubcommands(exception, catalog).map((each) => each.pattern);
  const programOf = (text: string): string => text.replace(/ .*/s, "");
  return [...new Set(exceptions.flatMap(guardsOf))]
    .filter((guard) => guard.startsWith(start))
    .map((guard) => ({
      pattern: guard,
      unless: exceptions.filter((each) => programOf(each) === programOf(guard) && !guardsOf(each).includes(guard)),
    }));
}

/** Nothing is known of such a program's options, so their places count, and only a prefix rule keeps those. */
export function needsPrefixRule([program = "", ...words]: readonly string[], catalog: Catalog): boolean {
  return words.some((word) => word[0] === "-") && catalog.program(programKey(program)).syntax.path.length === 0;
}
