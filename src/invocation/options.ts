// The options in one word, by the style of the program that reads it.
import type { Arity, OptionSpec } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import { knownWord, knownWords, mayBe, type Word } from "../script/word.ts";

export interface Option {
  /** As written, but in the form that the catalog lists: `--tag` for npm's `-tag`. */
  readonly name: string;
  readonly spec: OptionSpec | undefined;
  /** `undefined`: not known. */
  readonly arity: Arity | undefined;
  /** Written in the same word. */
  readonly value?: string | undefined;
  /** `--no-force`, `--force=false`: the switch that it turns off. */
  readonly cancels?: OptionSpec | undefined;
}

/** What is supposed where the catalog is silent. */
export interface Guesses {
  readonly bundles?: boolean | undefined;
  readonly takesValue?: Readonly<Record<string, boolean>>;
  readonly isBsd?: boolean;
}

function optionNamed(name: string, value: string | undefined, syntax: Syntax, guesses: Guesses): Option {
  const spec = syntax.option(name);
  if (spec)
    return {
      name,
      spec,
      arity: spec.arity,
      value,
      cancels: value === "false" && spec.arity === "flag" ? spec : undefined,
    };
  const cancels = name.startsWith("--no-") ? syntax.option(`--${name.slice(5)}`) : undefined;
  const guess = guesses.takesValue?.[name];
  const isFlag =
    cancels !== undefined || syntax.listsAllValues || guess === false || (guess === undefined && /^-\d*$/.test(name));
  return { name, spec, arity: isFlag ? "flag" : guess ? "value" : undefined, value, cancels };
}

function inBundle(text: string, syntax: Syntax, guesses: Guesses): Option[] {
  const options: Option[] = [];
  for (let at = 1; ; at++) {
    const option = optionNamed(`-${text[at]}`, undefined, syntax, guesses);
    if (at === text.length - 1) return [...options, option];
    if (option.arity === "value" || option.arity === "attached" || text[at + 1] === "=")
      return [...options, optionNamed(option.name, text.slice(at + 1).replace(/^=/, ""), syntax, guesses)];
    options.push(option);
  }
}

const nameIn = (text: string): string => text.split("=", 1)[0] ?? "";

/** npm takes any number of dashes, and bundles only letters that it knows. */
function asNpmReads(word: string, syntax: Syntax): string {
  const bare = word.replace(/^-+/, "");
  const name = nameIn(bare);
  if (name.length > 1 && syntax.option(`--${name}`)) return `--${bare}`;
  const isShort = syntax.option(`-${name}`) || [...name].every((letter) => syntax.option(`-${letter}`));
  if (isShort && (word[1] !== "-" || syntax.option(`-${name}`))) return `-${bare}`;
  return word[1] === "-" || name.startsWith("no-") || longerNames(`--${name}`, syntax).length > 0 ? `--${bare}` : word;
}

function normalized(word: string, syntax: Syntax): string {
  if (syntax.style === "go") return word.replace(/^--(?=.)/, "-");
  if (syntax.style === "npm") return asNpmReads(word, syntax);
  if (syntax.style === "cmdlet")
    return word.replace(
      /^([^:=]+)([:=]?)/,
      (_, name: string, mark: string) => (syntax.parameter(name)?.names[0] ?? name) + (mark && "="),
    );
  return syntax.style === "slash"
    ? word.replace(
        /^(?:\/\/?|-)([^:=]*):?/,
        (all, name: string) => `/${name.toLowerCase()}${all.endsWith(":") ? "=" : ""}`,
      )
    : word;
}

/** In the style `slash`, `/f` is an option, and a path is still an operand. */
export function isSlashOption({ value, pieces: [start = ""] }: Word, syntax: Syntax): boolean {
  const isShaped =
    syntax.style === "slash" && (value === undefined ? /^\/\/?[^/:]+:/ : /^\/\/?[^/:]+(?::|$)/).test(start);
  return isShaped && !!syntax.option(nameIn(normalized(start, syntax)));
}

/** Whether it matters for this word that the program may or may not bundle. */
export const mayBeBundle = (word: string, syntax: Syntax): boolean =>
  word.length > 2 && word[0] === "-" && word[1] !== "-" && !syntax.option(word) && !syntax.option(nameIn(word));

/** Only the last can have or want a value. */
export function readOptions(word: string, syntax: Syntax, guesses: Guesses): Option[] {
  const text = normalized(word, syntax);
  const isShort = mayBeBundle(text, syntax);
  if (isShort && (syntax.bundles ?? guesses.bundles)) return inBundle(text, syntax, guesses);
  const name = nameIn(text);
  const letter = optionNamed(text.slice(0, 2), text.slice(2), syntax, guesses);
  const mayAttach = syntax.style === "getopt" && isShort && name !== letter.name;
  if (mayAttach && (letter.arity === "value" || letter.arity === "attached")) return [letter];
  return [optionNamed(name, name === text ? undefined : text.slice(name.length + 1), syntax, guesses)];
}

function longerNames(start: string, syntax: Syntax): string[] {
  const isCut = start.length > 2 && start.startsWith("--") && syntax.inherited("abbreviates")?.includes("options");
  return isCut ? syntax.optionNames().filter((name) => name.startsWith(start)) : [];
}

/**
 * The listed option that this one is a beginning of, if the program takes that and only one fits. `--del` is `--delete`
 * even beside `--delete-merged`: a version that has both refuses the command.
 */
export function lengthened({ name, spec, cancels, value }: Option, syntax: Syntax): Option | undefined {
  const [first, ...others] = spec || cancels ? [] : longerNames(name, syntax).sort();
  const isOnly =
    first !== undefined &&
    others.every((other) => other.startsWith(`${first}-`) || syntax.option(other) === syntax.option(first));
  return isOnly ? optionNamed(first, value, syntax, {}) : undefined;
}

/** `tar czf a b` as `tar -c -z -f a b`: each letter that wants a value takes the next word. */
export function withDashes(words: readonly Word[], syntax: Syntax): readonly Word[] {
  const [program, bundle, ...rest] = syntax.style === "tar" ? words : [];
  if (!program || !/^[A-Za-z]{1,32}$/.test(bundle?.value ?? "")) return words;
  const options = [...(bundle?.value ?? "")].flatMap((letter) => {
    const isValued = syntax.option(`-${letter}`)?.arity === "value" && rest[0]?.count === "one";
    return isValued ? [knownWord(`-${letter}`), ...rest.splice(0, 1)] : knownWords([`-${letter}`]);
  });
  return [program, ...options, ...rest];
}

/** Whether a word that is only partly known can be this option: alone, in a bundle, or with a value. */
export function mayCarry(word: Word, name: string, syntax: Syntax): boolean {
  if (mayBe(word, name)) return true;
  const [start = "", ...later] = word.pieces;
  const rest = later.join("");
  const isLetter = name.length === 2 && name !== "--";
  if (isLetter && syntax.bundles !== false && !start.startsWith("--")) {
    // Text that is no option letter can only be a value, so `rm *.o` is not `rm -f`.
    const letters = syntax.optionNames().filter((each) => each.length === 2);
    const isAllFlags =
      !syntax.listsAllValues && letters.length > 0 && letters.every((each) => syntax.option(each)?.arity === "flag");
    return !isAllFlags || [...new Set((start + rest).replace(/^-/, ""))].every((letter) => syntax.option(`-${letter}`));
  }
  const own =
    syntax.style === "go" ? start.replace(/^--/, "-") : syntax.style === "npm" ? start.replace(/^-(?!-)/, "--") : start;
  if (!name.startsWith(own) && !(isLetter && own.startsWith(name))) return false;
  const isFlag = (syntax.option(name)?.arity ?? (syntax.listsAllValues ? "flag" : undefined)) === "flag";
  return !isFlag || /^[A-Za-z0-9=-]*$/.test(rest);
}
