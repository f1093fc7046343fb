// What is known of a value before the script runs. It is a word, since that is what a command makes of it.
import { markedTextOf, wordOfMarked } from "../marked-text.ts";
import { TEXT } from "../paths.ts";
import { anyWords, knownWord, unknownWord, type Word } from "../word.ts";

export interface Value extends Word {
  /**
   * Absent if it may be any object. `text` and `number` with a count other than `one` may be many of them. A `file` is a
   * file, a folder or a resolved path, and spells where it lies. A `match` is what `Select-String` finds.
   * `outside` is what a variable held before the script.
   */
  readonly kind?: "text" | "number" | "file" | "match" | "null" | "list" | "table" | "block" | "outside";
  /** For a file: the property that holds its path. */
  readonly pathProperty?: "fullname" | "path";
  /** For a cmdlet's argument: it may be `$null`. */
  readonly mayBeAbsent?: boolean;
  readonly items?: readonly Value[] | undefined;
  readonly entries?: readonly (readonly [key: string, value: Value])[];
}

const MOST_ITEMS = 256;
const LONGEST_TEXT = 2 ** 16;

export const ANYTHING: Value = anyWords("");
export const OUTSIDE: Value = { ...ANYTHING, kind: "outside" };
export const LINES: Value = { ...ANYTHING, kind: "text" };
export const SOME_TEXT: Value = { ...unknownWord("", ["", ""]), kind: "text" };
export const NULL: Value = { ...knownWord(""), kind: "null" };
export const BLOCK: Value = { ...unknownWord("", ["", ""]), kind: "block", isSetup: true };
export const NUMBER: Value = {
  ...unknownWord("", ["", ""], "", ["digits"]),
  kind: "number",
  admits: (value) => /^-?[\d.]+$/.test(value),
};

/** No rule can have meant such a name. */
export const FRESH_NAME: Value = { ...unknownWord("", ["", ""], "", ["fresh"]), kind: "text" };

export const textValue = (text: string): Value => ({ ...knownWord(text), kind: "text" });
export const markedValue = (marked: string): Value => ({ ...wordOfMarked(marked), kind: "text" });

/** What a pipeline or a loop takes from it, one at a time. */
export const itemsOf = (value: Value): readonly Value[] => value.items?.flatMap(itemsOf) ?? [value];

export function listOf(members: readonly Value[]): Value {
  const count = members.reduce((sum, { items }) => sum + (items?.length ?? 1), 0);
  // So that a list cannot grow by doubling.
  if (count > MOST_ITEMS + members.length) return ANYTHING;
  return { ...ANYTHING, kind: "list", items: members.flatMap(itemsOf) };
}

/** The text of what `Get-ChildItem` lists is its whole path in one version, and its name in the other. */
export const isListed = ({ kind, holes }: Value): boolean => kind === "file" && holes?.at(-1) === "below";

function markedStringOf(value: Value): string {
  if (value.items) return value.items.map(markedStringOf).join(" ");
  // A number is nothing at all if its computation has failed.
  const isOpen = value.count !== "one" || isListed(value) || (value.kind === "number" && value.value === undefined);
  return isOpen ? TEXT : markedTextOf(value);
}

export function joinedText(parts: readonly Value[], separator = ""): Value {
  if (parts.every(({ value }) => value !== undefined)) {
    const text = parts.map(({ value }) => value).join(separator);
    return parts.length > 1 && text.length > LONGEST_TEXT ? SOME_TEXT : textValue(text);
  }
  const [only, other] = parts;
  if (only?.kind === "text" && only.count === "one" && !other) return only;
  const marked = parts.map(markedStringOf).join(separator);
  return marked.length > LONGEST_TEXT ? SOME_TEXT : markedValue(marked.replace(/\0+/g, TEXT));
}

export const isText = (value: Value): boolean =>
  itemsOf(value).every(({ kind }) => kind === "text" || kind === "number" || kind === "null");

export const isKnown = (value: Value): boolean =>
  value.entries?.every(([, each]) => isKnown(each)) ??
  itemsOf(value).every((each) => each.value !== undefined && each.count === "one");

/** It may be a script block that the script did not spell out, such as a function's. */
export const mayBeCode = (value: Value): boolean =>
  value.entries?.some(([, each]) => mayBeCode(each)) ??
  itemsOf(value).some(
    (each) => each.kind === undefined || (each.kind === "table" && (!each.entries || mayBeCode(each))),
  );
