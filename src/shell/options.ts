// How a program reads its options, built on demand from the data in programs/.
import { programKey } from "../runtime/table/table.ts";
import type { Settings } from "../runtime/types.ts";
import { PROGRAM_TABLE, type ProgramEntry, type ProgramTable } from "./programs/table.ts";

/** `attached`: it takes a value only within its own word. */
export type Arity = "flag" | "value" | "attached";

export interface Syntax extends Pick<ProgramEntry, "optionsEnd" | "lastOptions" | "style" | "skips"> {
  /** `undefined`: not known. */
  readonly bundles: boolean | undefined;
  readonly options: ReadonlyMap<string, Arity>;
  /** The arity of the options that are not listed, if that is known. */
  readonly others?: Arity;
  /** No letter takes a value. */
  readonly isAllFlags?: boolean;
  readonly subcommands?: ProgramEntry["subcommands"];
}

export interface Option {
  name: string;
  /** Written in the same word. */
  value?: string;
  arity: Arity | undefined;
}

export const UNKNOWN_SYNTAX: Syntax = { bundles: undefined, options: new Map() };
export const CMDLET_SYNTAX: Syntax = { bundles: false, options: new Map(), style: "cmdlet" };

function syntaxOf({ options = "", bundles, style, ...rest }: ProgramEntry, parent?: Syntax): Syntax {
  const arities = new Map(parent?.optionsEnd ? [] : parent?.options);
  for (const option of options.match(/\S+/g) ?? []) {
    const arity = option.endsWith("=") ? "value" : option.endsWith("?") ? "attached" : "flag";
    arities.set(arity === "flag" ? option : option.slice(0, -1), arity);
  }
  style ??= parent?.style;
  const inherited = parent?.optionsEnd ? undefined : parent?.bundles;
  const isAllFlags = arities.size > 0 && [...arities].every(([name, arity]) => name.length > 2 || arity === "flag");
  return { ...rest, isAllFlags, style, bundles: bundles ?? inherited ?? style === undefined, options: arities };
}

const keysByName = new WeakMap<ProgramTable, Map<string, string>>();

function keyFor(table: ProgramTable, name: string): string | undefined {
  if (!keysByName.has(table))
    keysByName.set(table, new Map(Object.keys(table).flatMap((key) => key.split(" ").map((each) => [each, key]))));
  return keysByName.get(table)!.get(name);
}

/** The built-in table and a policy's `[programs]`. */
export class Syntaxes {
  private readonly declared: Map<string, Syntax>;
  private readonly built = new Map<Syntax | undefined, Map<string, Syntax>>();

  constructor(programs: Settings["programs"] = []) {
    this.declared = new Map();
    for (const { name, valueOptions, bundles } of programs) {
      const known = this.of(programKey(name));
      const options = new Map(known.options);
      for (const option of valueOptions) options.set(option, "value");
      this.declared.set(programKey(name), { ...known, bundles, options, others: "flag", isAllFlags: false });
    }
  }

  private build(table: ProgramTable, key: string, parent?: Syntax): Syntax {
    const built = this.built.get(parent) ?? this.built.set(parent, new Map()).get(parent)!;
    return (
      built.get(key) ?? built.set(key, { ...syntaxOf(table[key] ?? {}, parent), others: parent?.others }).get(key)!
    );
  }

  /** By `programKey`. */
  of(program: string): Syntax {
    const key = keyFor(PROGRAM_TABLE, program.replace(/^(python|pip)[\d.]+$/, "$1"));
    return this.declared.get(program) ?? (key === undefined ? UNKNOWN_SYNTAX : this.build(PROGRAM_TABLE, key));
  }

  /** The syntax of the words after an operand, which may itself be unknown. */
  after(syntax: Syntax, operand: string | undefined): Syntax {
    const { optionsEnd, subcommands } = syntax;
    if (!optionsEnd && !subcommands) return syntax;
    if (operand === undefined || optionsEnd === "script") return UNKNOWN_SYNTAX;
    if (!subcommands) return this.of(programKey(operand));
    return this.build(subcommands, keyFor(subcommands, operand) ?? "", syntax);
  }
}

/** What the caller supposes where the syntax is silent. */
export interface Guesses {
  bundles(): boolean;
  arityOf(name: string): Arity | undefined;
}

/** The options in a word that starts with `-`. Only the last can have or want a value. */
export function readOptions(word: string, syntax: Syntax, guesses: Guesses): Option[] {
  const arityOf = (name: string): Arity | undefined =>
    syntax.options.get(name) ?? syntax.others ?? guesses.arityOf(name) ?? (/^-\d*$/.test(name) ? "flag" : undefined);
  const text = syntax.style === "go" ? word.replace(/^--(?=.)/, "-") : word;
  const isShort = text.length > 2 && text[1] !== "-";
  if (isShort && !syntax.options.has(text) && (syntax.bundles ?? guesses.bundles())) {
    const options: Option[] = [];
    for (let at = 1; ; at++) {
      const name = `-${text[at]}`;
      const arity = arityOf(name);
      if (at === text.length - 1) return [...options, { name, arity }];
      if (arity === "value" || arity === "attached" || text[at + 1] === "=")
        return [...options, { name, arity, value: text.slice(at + 1).replace(/^=/, "") }];
      options.push({ name, arity });
    }
  }
  const equals = text.indexOf("=");
  const name = equals < 0 ? text : text.slice(0, equals);
  const letter = text.slice(0, 2);
  if (isShort && !syntax.style && name !== letter && !syntax.options.has(name) && arityOf(letter) === "value")
    return [{ name: letter, arity: "value", value: text.slice(2) }];
  return [equals < 0 ? { name, arity: arityOf(name) } : { name, arity: arityOf(name), value: text.slice(equals + 1) }];
}
