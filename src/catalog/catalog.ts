// The programs that one policy knows: the built-in entries, decoded as they are asked for, and its own on top.
//
// The build packs the entries as one text of JSON records, with an index that has a line for each name:
//
//   pip3 pip 5120 2310 pip,pip3
//
// That is the name, its entry's name, where the record starts, its length, and all the names whose restrictions can hold
// for the program. An entry with `versioned` also has a line for `pip#`. A long subcommand is a record of its own,
// so that `git log` decodes nothing of `git rebase`.
import { RulescError } from "../base/errors.ts";
import { readIndex, recordAt } from "../generated/catalog.ts";
import { type Entry, SHELL_PREFIX, wordsIn } from "./schema.ts";
import { type Lookup, mergeEntries, Syntax, UNKNOWN_PROGRAM, wholeEntry } from "./syntax.ts";
import { faultsOfEntry } from "./validate.ts";

export interface Pack {
  readonly index: string;
  recordAt(start: number, length: number): string;
}

/** One `[programs.NAME]` as a table stores it. */
export interface Declaration {
  readonly name: string;
  readonly valueOptions: readonly string[];
  readonly bundles: boolean;
  readonly entry?: string;
}

export interface Program {
  readonly syntax: Syntax;
  /** The names whose restrictions can hold for it. */
  readonly family: readonly string[];
}

const MAX_NAME_LENGTH = 64;
const MAX_REMEMBERED = 10_000;
const MAX_LIKES = 8;

function entryOf({ name, valueOptions, bundles, entry }: Declaration): Entry {
  if (entry === undefined) return { value_options: [...valueOptions], bundles };
  try {
    const parsed: unknown = JSON.parse(entry);
    if (faultsOfEntry(name, parsed).length === 0) return parsed as Entry;
  } catch {}
  throw new RulescError("invalid-rules", `the entry for the program ${JSON.stringify(name)} is not valid`);
}

export class Catalog {
  private readonly pack: Pack;
  /** By canonical name. */
  private readonly declared = new Map<string, Entry>();
  private readonly declaredNames = new Map<string, string>();
  private readonly programs = new Map<string, Program>();
  private readonly syntaxes = new Map<string, Syntax>();
  private likes = 0;

  /** Every name is in the form of `programKey`. */
  constructor(declarations: readonly Declaration[] = [], pack: Pack = { index: readIndex(), recordAt }) {
    this.pack = pack;
    for (const declaration of declarations) {
      const [name, entry] = [this.canonicalName(declaration.name) ?? declaration.name, entryOf(declaration)];
      this.declared.set(name, mergeEntries(this.declared.get(name) ?? {}, entry));
      for (const each of [name, ...(entry.names ?? [])]) this.declaredNames.set(each, name);
      if (entry.versioned) this.declaredNames.set(`${name}#`, name);
    }
  }

  private lineOf(name: string): string[] | undefined {
    const { index } = this.pack;
    const at = /\s/.test(name) ? -1 : index.indexOf(`\n${name} `);
    return at < 0 ? undefined : index.slice(at + 1, index.indexOf("\n", at + 1)).split(" ");
  }

  private canonicalName(name: string): string | undefined {
    if (name.length > MAX_NAME_LENGTH || name.endsWith("#")) return undefined;
    const find = (key: string): string | undefined => this.lineOf(key)?.[1] ?? this.declaredNames.get(key);
    const unversioned = name.replace(/-?\d[\d.]*$/, "#");
    return find(name) ?? (unversioned === name ? undefined : find(unversioned));
  }

  private readonly lookup: Lookup = (command) => {
    if (typeof command !== "string") return JSON.parse(this.pack.recordAt(...command));
    const [program = "", ...subcommands] = wordsIn(command);
    // Users' entries may be like each other in a ring.
    if (this.likes >= MAX_LIKES) return undefined;
    this.likes++;
    const resolved = (entry: Entry | undefined): Entry | undefined => entry && wholeEntry(entry, this.lookup);
    const found = subcommands.reduce((entry, name) => resolved(entry?.commands?.[name]), resolved(this.entry(program)));
    this.likes--;
    return found;
  };

  private entry(name: string): Entry | undefined {
    const [, , start, length] = this.lineOf(name) ?? [];
    const builtIn: Entry | undefined = start && JSON.parse(this.pack.recordAt(Number(start), Number(length)));
    const declared = this.declared.get(name);
    return declared && builtIn ? mergeEntries(builtIn, declared) : (declared ?? builtIn);
  }

  private familyOf(name: string): string[] {
    const family = new Set(this.lineOf(name)?.[4]?.split(",") ?? [name]);
    const targetOf = (program: string): string => wordsIn(this.declared.get(program)?.same_as)[0] ?? program;
    const target = targetOf(name);
    for (const each of this.lineOf(target)?.[4]?.split(",") ?? [target]) family.add(each);
    for (const [each, program] of this.declaredNames) if (family.has(targetOf(program))) family.add(each);
    return [...family];
  }

  program(key: string): Program {
    const known = this.programs.get(key);
    if (known) return known;
    const name = this.canonicalName(key);
    let program: Program = { syntax: UNKNOWN_PROGRAM, family: [key] };
    if (name !== undefined) {
      const syntax = this.syntaxes.get(name) ?? new Syntax(this.entry(name) ?? {}, [name], this.lookup);
      this.syntaxes.set(name, syntax);
      program = {
        syntax,
        family: [...new Set([key, ...this.familyOf(name)].map((each) => each.replace(SHELL_PREFIX, "")))],
      };
    }
    if (this.programs.size < MAX_REMEMBERED) this.programs.set(key, program);
    return program;
  }

  /** The key of the command that a shell itself has under this name in lower case: a cmdlet, an alias or a builtin. */
  builtinNamed(shell: "powershell" | "cmd" | "windows", name: string): string | undefined {
    const [own] = this.program(`${shell}:${name}`).syntax.path;
    return own ?? (shell === "powershell" && this.program(name).syntax.style === "cmdlet" ? name : undefined);
  }

  /** A syntax that is no program's, such as that of a declared wrapper. */
  syntaxOf(entry: Entry, name: string): Syntax {
    return new Syntax(entry, [name], this.lookup);
  }

  /** The canonical names, sorted. */
  names(): string[] {
    const builtIn = [...this.pack.index.matchAll(/^\S+ (\S+) /gm)].map(([, name]) => name as string);
    return [...new Set([...builtIn, ...this.declared.keys()])].sort();
  }

  /** The names of the programs whose operands are a command or a script. The index's first line has the built-in ones. */
  wrapperNames(): string[] {
    const { index } = this.pack;
    return [...index.slice(0, index.indexOf("\n")).split(","), ...this.declaredNames.keys()];
  }
}
