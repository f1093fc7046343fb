// All that is known of one program or subcommand, with what it inherits filled in.
import type { Catalog } from "./catalog.ts";
import { type Entry, type OptionSpec, wordsIn } from "./schema.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "./syntax.ts";

export interface Description extends Omit<Entry, "options" | "commands" | "when"> {
  /** In canonical names. */
  command: string;
  options: OptionSpec[];
  when: NonNullable<Entry["when"]>;
  /** Each with its other names after it. */
  commands: string[][];
}

/** `undefined` if the catalog lacks the program, or one of the subcommands. */
export function describe([program = "", ...subcommands]: readonly string[], catalog: Catalog): Description | undefined {
  const follow = (syntax: Syntax | undefined): Syntax | undefined => {
    const [name, ...rest] = wordsIn(syntax?.entry.same_as).filter((word) => word[0] !== "-");
    return name === undefined
      ? syntax
      : rest.reduce<Syntax | undefined>((at, word) => at?.subcommand(word), catalog.program(name).syntax);
  };
  const named = subcommands.reduce<Syntax | undefined>(
    (at, word) => follow(at)?.subcommand(word),
    catalog.program(program).syntax,
  );
  const syntax = follow(named);
  if (!named || !syntax || syntax === UNKNOWN_PROGRAM) return undefined;
  const { commands = {}, like: _, ...entry } = syntax.entry;
  return {
    ...entry,
    ...(named !== syntax && { names: named.entry.names, same_as: named.entry.same_as }),
    command: named.path.join(" "),
    does: syntax.inherited("does"),
    options: [...new Set(syntax.optionNames().flatMap((name) => syntax.option(name) ?? []))],
    when: Object.fromEntries(
      syntax.variants().map(({ options, when }) => [options.map(({ names }) => names[0]).join(" "), when]),
    ),
    commands: Object.entries(commands).map(([name, { names = [] }]) => [name, ...names]),
  };
}
