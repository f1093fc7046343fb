// Holds data against the schema, for the build and for `rulesc.toml` alike. A fault names the keys that lead to it.
import {
  type Behaviour,
  type Entry,
  NATURES,
  PRINTED,
  READERS,
  ROLES,
  readOptionSpec,
  STYLES,
  TRAITS,
  type When,
  wordsIn,
} from "./schema.ts";

export interface Fault {
  /** From the entry to the key at fault. */
  keys: string[];
  message: string;
  /** A word that is not known, and the words that are. */
  unknown?: { word: string; known: readonly string[]; isKey: boolean };
}

type Check = (value: unknown, keys: string[], faults: Fault[]) => void;

const MAX_NESTING = 24;

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
const isText = (value: unknown): value is string => typeof value === "string";

function typed<T>(
  expected: string,
  test: (value: unknown) => value is T,
  more?: (value: T, keys: string[], faults: Fault[]) => void,
): Check {
  return (value, keys, faults) => {
    if (test(value)) more?.(value, keys, faults);
    else faults.push({ keys, message: `\`${keys.at(-1)}\` must be ${expected}` });
  };
}

const bool = typed("true or false", (value) => typeof value === "boolean");
const text = (more?: (value: string, keys: string[], faults: Fault[]) => void): Check =>
  typed("a string", isText, more);
const list = (item: Check): Check =>
  typed(
    "a list of strings",
    (value): value is string[] => Array.isArray(value) && value.every(isText),
    (items, keys, faults) => {
      for (const each of items) item(each, keys, faults);
    },
  );
const words = (item: Check): Check =>
  text((value, keys, faults) => {
    for (const word of wordsIn(value)) item(word, keys, faults);
  });
const shaped = (what: string, shape: RegExp): Check =>
  text((value, keys, faults) => {
    if (!shape.test(value)) faults.push({ keys, message: `${JSON.stringify(value)} is not ${what}` });
  });
const oneOf = (what: string, known: readonly string[]): Check =>
  text((word, keys, faults) => {
    if (!known.includes(word))
      faults.push({ keys, message: `${JSON.stringify(word)} is not ${what}`, unknown: { word, known, isKey: false } });
  });
const table = (key: Check, item: Check): Check =>
  typed("a table", isTable, (fields, keys, faults) => {
    for (const [name, value] of Object.entries(fields)) {
      key(name, [...keys, name], faults);
      item(value, [...keys, name], faults);
    }
  });
const record = (checks: Record<string, Check>): Check =>
  typed("a table", isTable, (fields, keys, faults) => {
    for (const [word, value] of Object.entries(fields)) {
      const unknown = { word, known: Object.keys(checks), isKey: true };
      if (Object.hasOwn(checks, word)) checks[word]?.(value, [...keys, word], faults);
      else faults.push({ keys: [...keys, word], message: `rulesc does not know the key \`${word}\``, unknown });
    }
  });

const role = oneOf("a role", ROLES);
const option = shaped("an option", /^(?!--$)[-/][^\s=,]*$/);
const name = shaped("a name", /^\S+$/);
const command = shaped("a command", /^[^\s-]\S*(?: \S+)*$/);

const options = text((value, keys, faults) => {
  const seen = new Set<string>();
  for (const { names, roles } of wordsIn(value).map(readOptionSpec)) {
    for (const each of roles) role(each, keys, faults);
    for (const each of names) {
      option(each, keys, faults);
      if (seen.size === seen.add(each).size) faults.push({ keys, message: `the option \`${each}\` is listed twice` });
    }
  }
});

const operands = text((value, keys, faults) => {
  const roles = wordsIn(value);
  for (const each of roles) role(each.replace(/\.\.\.$/, ""), keys, faults);
  const repeated = roles.findIndex((each) => each.endsWith("..."));
  if (repeated >= 0 && (roles.length > repeated + 2 || roles[repeated + 1]?.endsWith("...")))
    faults.push({ keys, message: "only one role may repeat, and only one may follow it" });
});

const deed = text((value, keys, faults) => {
  const [first = "", ...rest] = wordsIn(value);
  role(first, keys, faults);
  if (rest.length !== 1) faults.push({ keys, message: `${JSON.stringify(value)} is not a role and one word` });
});

const BEHAVIOUR: Record<keyof Behaviour, Check> = {
  operands,
  after_dashes: operands,
  default_operand: name,
  input: role,
  does: list(deed),
  nature: oneOf("a nature", NATURES),
  prints: oneOf("what a program prints", PRINTED),
};

const WHEN: Record<keyof When, Check> = {
  ...BEHAVIOUR,
  means: words(option),
  recursive: bool,
  idle: bool,
  roles: table(option, role),
};

const ENTRY: Record<Exclude<keyof Entry, "packed">, Check> = {
  ...BEHAVIOUR,
  about: text(),
  names: list(name),
  versioned: bool,
  same_as: command,
  acts_as: command,
  like: command,
  style: oneOf("a style", STYLES),
  bundles: bool,
  abbreviates: list(oneOf("what can be cut short", ["options", "commands"])),
  options,
  value_options: list(shaped("an option", /^(?!--$)-[^\s=]+$/)),
  options_end: oneOf("where options end", ["subcommand", "operand", "operand-on-bsd"]),
  last_options: words(option),
  positions: words(option),
  subject: words(option),
  piped: words(option),
  skips: name,
  assigns: bool,
  complete: bool,
  any_option: bool,
  pathspecs: bool,
  elsewhere: bool,
  transparent: words(option),
  shaping: words(option),
  looks_past: words(option),
  reader: oneOf("a reader", READERS),
  traits: list(oneOf("a trait", TRAITS)),
  open_ended: list(text()),
  spellings: list(shaped("a group of spellings", /^(?:\S+: )?\S+(?: \S+)+$/)),
  suggested: list(text()),
  keys: table(name, role),
  environment: table(name, role),
  resources: text(),
  when: table(words(option), record(WHEN)),
  commands: table(name, (value, keys, faults) => {
    if (keys.length > MAX_NESTING) faults.push({ keys, message: "the subcommands are nested too deeply" });
    else checkEntry(value, keys, faults);
  }),
  examples: table(text(), text()),
};

const checkEntry: Check = record(ENTRY);

/** Nothing, if the value is an `Entry`. */
export function faultsOfEntry(program: string, value: unknown): Fault[] {
  const faults: Fault[] = [];
  checkEntry(value, [program], faults);
  return faults;
}
