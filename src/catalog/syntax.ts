// An entry made ready for reading arguments: a program or one of its subcommands, with all that it inherits.
import {
  type Entry,
  type Operands,
  type OptionSpec,
  readOperands,
  readOptionSpec,
  type Style,
  type When,
  wordsIn,
} from "./schema.ts";

/** What changes when all of `options` are given. With none, it is what holds when there is no operand. */
export interface Variant {
  readonly options: readonly OptionSpec[];
  readonly when: When;
}

/** Gives the entry that a `like` names, or the one that is packed at this place. */
export type Lookup = (what: string | NonNullable<Entry["packed"]>[number]) => Entry | undefined;

const UNLISTED = "*?*";
const NOT_GRAMMAR = ["names", "versioned", "traits", "open_ended", "spellings", "suggested"];

/** Every cmdlet has these. */
const COMMON_PARAMETERS = `-Verbose,-vb -Debug,-db -ErrorAction,-ea= -WarningAction,-wa= -InformationAction,-infa=
  -ProgressAction,-proga= -ErrorVariable,-ev= -WarningVariable,-wv= -InformationVariable,-iv= -OutVariable,-ov=
  -OutBuffer,-ob= -PipelineVariable,-pv=`;

const own = <T>(table: Record<string, T> | undefined, key: string): T | undefined =>
  table && Object.hasOwn(table, key) ? table[key] : undefined;

/** Options, subcommands and `when` add up; any other key of `top` replaces that of `base`. */
export function mergeEntries(base: Entry, top: Entry): Entry {
  const merged = { ...base, ...top };
  if (base.options && top.options) merged.options = `${base.options} ${top.options}`;
  if (base.value_options && top.value_options) merged.value_options = [...base.value_options, ...top.value_options];
  if (base.when && top.when) merged.when = { ...base.when, ...top.when };
  if (base.packed && top.packed) merged.packed = [...base.packed, ...top.packed];
  if (base.names && top.names) merged.names = [...base.names, ...top.names];
  if (base.commands && top.commands) {
    const added = Object.entries(top.commands).map(([name, entry]) => [
      name,
      mergeEntries(own(base.commands, name) ?? {}, entry),
    ]);
    merged.commands = { ...base.commands, ...Object.fromEntries(added) };
  }
  return merged;
}

/** With what is packed elsewhere, and what it has of the entry that it is like. */
export function wholeEntry(given: Entry, lookup: Lookup): Entry {
  const { packed, ...kept } = given;
  const entry = packed ? [...packed.map((place) => lookup(place) ?? {}), kept].reduce(mergeEntries) : given;
  if (entry.like === undefined) return entry;
  const grammar = Object.entries(lookup(entry.like) ?? {}).filter(([key]) => !NOT_GRAMMAR.includes(key));
  return mergeEntries(Object.fromEntries(grammar), entry);
}

export class Syntax {
  readonly entry: Entry;
  /** The program and its subcommands, by their canonical names. Empty for a program that is not known. */
  readonly path: readonly string[];
  readonly parent: Syntax | undefined;
  readonly style: Style;
  /** `undefined`: not known. */
  readonly bundles: boolean | undefined;
  /** The options that are not listed take no value. */
  readonly listsAllValues: boolean;
  readonly operands: Operands;
  readonly afterDashes: Operands | undefined;
  /** The parent, if its options hold here too. */
  private readonly outer: Syntax | undefined;
  private readonly lookup: Lookup;
  private readonly children = new Map<string, Syntax>();
  private ownOptions: Map<string, OptionSpec> | undefined;
  private commandNames: Map<string, string> | undefined;
  private allVariants: Variant[] | undefined;
  private positions: number | undefined;
  private readonly wildcards: { start: string; key: string }[] = [];

  constructor(entry: Entry, path: readonly string[], lookup: Lookup, parent?: Syntax) {
    this.entry = wholeEntry(entry, lookup);
    this.path = path;
    this.parent = parent;
    this.lookup = lookup;
    this.outer = parent?.entry.options_end === "subcommand" ? undefined : parent;
    this.style = this.entry.style ?? parent?.style ?? "getopt";
    const bundlesByStyle = this.style === "getopt" || this.style === "npm" || this.style === "tar";
    this.bundles = this.entry.bundles ?? this.outer?.bundles ?? (path.length > 0 ? bundlesByStyle : undefined);
    this.listsAllValues =
      this.entry.value_options !== undefined ||
      parent?.listsAllValues === true ||
      (this.style === "cmdlet" && this.entry.options !== undefined);
    this.operands = readOperands(this.entry.operands);
    this.afterDashes = this.entry.after_dashes === undefined ? undefined : readOperands(this.entry.after_dashes);
  }

  inherited<K extends "abbreviates" | "keys" | "resources" | "does" | "environment" | "any_option" | "pathspecs">(
    key: K,
  ): Entry[K] {
    return this.entry[key] ?? this.parent?.inherited(key);
  }

  private options(): Map<string, OptionSpec> {
    if (this.ownOptions) return this.ownOptions;
    const options = new Map<string, OptionSpec>();
    const listed = this.style === "cmdlet" ? `${COMMON_PARAMETERS} ${this.entry.options ?? ""}` : this.entry.options;
    for (const spec of wordsIn(listed).map(readOptionSpec)) for (const name of spec.names) options.set(name, spec);
    for (const name of this.entry.value_options ?? [])
      if (options.get(name)?.arity !== "value") options.set(name, { names: [name], arity: "value", roles: ["text"] });
    return (this.ownOptions = options);
  }

  option(name: string): OptionSpec | undefined {
    return this.options().get(name) ?? this.outer?.option(name);
  }

  /** A cmdlet's, in any case and cut short. Where a beginning fits several, its own go before the common ones. */
  parameter(written: string): OptionSpec | undefined {
    const lower = written.toLowerCase();
    const fitting = new Set<OptionSpec>();
    for (const [name, spec] of written.length > 1 ? this.options() : []) {
      if (!name.toLowerCase().startsWith(lower)) continue;
      if (name.length === lower.length) return spec;
      fitting.add(spec);
    }
    const [only, other] = [...fitting].filter(
      ({ names }) => fitting.size === 1 || !COMMON_PARAMETERS.includes(names.join()),
    );
    return other ? undefined : only;
  }

  optionNames(): string[] {
    return this.outer ? [...this.options().keys(), ...this.outer.optionNames()] : [...this.options().keys()];
  }

  /** In the order in which they are written, a parent's first. */
  variants(): readonly Variant[] {
    if (this.allVariants) return this.allVariants;
    const variants = [...(this.outer?.variants().filter(({ options }) => options.length > 0) ?? [])];
    for (const [key, when] of Object.entries(this.entry.when ?? {})) {
      const options = wordsIn(key).map((name) => this.option(name));
      if (options.every((option) => option !== undefined)) variants.push({ options, when });
    }
    return (this.allVariants = variants);
  }

  /** From this many operands on, one more changes no role, whichever options are given. */
  lastPosition(): number {
    return (this.positions ??= [this.entry, ...this.variants().map(({ when }) => when)]
      .flatMap(({ operands, after_dashes }) => [operands, after_dashes])
      .reduce((most, roles) => Math.max(most, readOperands(roles).first.length + 1), 1));
  }

  /** The options that this one is short for. */
  meaningOf(spec: OptionSpec): OptionSpec[] {
    const variant = this.variants().find(({ options, when }) => when.means !== undefined && options[0] === spec);
    return variant?.options.length === 1 ? wordsIn(variant.when.means).flatMap((name) => this.option(name) ?? []) : [];
  }

  /** Every name under which a command can give this option. */
  spellingsOf(name: string): readonly string[] {
    const spec = this.option(name);
    if (!spec) return [name];
    const shorthands = this.variants().flatMap(({ options: [option], when }) =>
      option && when.means !== undefined && this.meaningOf(option).includes(spec) ? option.names : [],
    );
    return [...spec.names, ...shorthands];
  }

  /** From each name of a subcommand to its canonical one. */
  subcommandNames(): ReadonlyMap<string, string> {
    if (this.commandNames) return this.commandNames;
    const names = new Map<string, string>();
    for (const [name, entry] of Object.entries(this.entry.commands ?? {})) {
      names.set(name, name);
      for (const other of entry.names ?? []) if (!names.has(other)) names.set(other, name);
    }
    for (const [name, key] of names) if (name.endsWith("*")) this.wildcards.push({ start: name.slice(0, -1), key });
    return (this.commandNames = names);
  }

  private child(key: string, entry: Entry | undefined): Syntax {
    const known = this.children.get(key);
    if (known) return known;
    const child = new Syntax(entry ?? {}, [...this.path, key], this.lookup, this);
    this.children.set(key, child);
    return child;
  }

  /** The last name of its path ends in `*` if it stands for several. */
  subcommand(word: string): Syntax | undefined {
    const key = this.keyOf(word);
    return key === undefined ? undefined : (this.children.get(key) ?? this.child(key, own(this.entry.commands, key)));
  }

  /** The key in `commands` of the subcommand that the word names. */
  keyOf(word: string): string | undefined {
    const names = this.subcommandNames();
    const exact = names.get(word) ?? (this.style === "slash" ? names.get(word.toLowerCase()) : undefined);
    if (exact !== undefined) return exact;
    const mayBeCut = word !== "" && this.entry.abbreviates?.includes("commands");
    for (const { start, key } of this.wildcards) if (word.startsWith(start)) return key;
    if (!mayBeCut) return undefined;
    const lengthened = new Set<string>();
    for (const name of names.keys())
      if (name[0] === word[0] && name.startsWith(word)) lengthened.add(names.get(name) ?? name);
    return lengthened.size === 1 ? [...lengthened][0] : undefined;
  }

  /** Of a subcommand that the entry does not list, only the inherited options are known. */
  otherSubcommand(): Syntax {
    return this.child(UNLISTED, undefined);
  }

  get isUnlisted(): boolean {
    return this.path.at(-1) === UNLISTED;
  }
}

export const UNKNOWN_PROGRAM: Syntax = new Syntax({}, [], () => undefined);
