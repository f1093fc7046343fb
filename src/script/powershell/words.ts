// From a command's arguments to its words. A cmdlet gets each value as it is, and a program gets text.
import { argumentsIn, commandLineOf, isCmd } from "../command-line.ts";
import { asMarkedText, markedTextOf, wordOfMarked } from "../marked-text.ts";
import { LETTERS, STAR, TEXT } from "../paths.ts";
import { anyWords, knownWord, knownWords, type Word } from "../word.ts";
import type { Node } from "./tree.ts";
import { isListed, itemsOf, joinedText, markedValue, textValue, type Value } from "./values.ts";

/** What the words need of the point that the script has reached. */
export interface Scene {
  readonly isWindows: boolean;
  valueOf(node: Node): Value;
  sourceOf(node: Node): string;
  /** As marked text. */
  environment(name: string): string | undefined;
}

type Shown = Pick<Word, "text" | "spelled">;

function shownAs(node: Node, scene: Scene): Shown {
  const text = scene.sourceOf(node);
  if (node.type !== "Text") return { text, spelled: text };
  return { text, spelled: node.parts.map((part) => (typeof part === "string" ? part : scene.sourceOf(part))).join("") };
}

/** Where several come from one variable, each is shown as what it is. */
const shownAmong = (values: readonly Value[], { value }: Value, shown: Shown): Shown =>
  values.length > 1 && value !== undefined ? { text: undefined, spelled: value } : shown;

export function asOperands(value: Value, shown: Shown): Value[] {
  const byName = ({ names = [STAR] }: Value): Value[] => names.map((name) => markedValue(`./${name}`));
  const items = itemsOf(value).flatMap((item) => (isListed(item) ? [item, ...byName(item)] : item));
  return items.map((item) => ({
    ...item,
    ...shownAmong(items, item, shown),
    count: "one",
    isOperand: true,
    mayBeAbsent: item.count !== "one",
  }));
}

function operandOf(node: Node, scene: Scene): Value {
  const shown = shownAs(node, scene);
  const members = node.type === "List" ? node.items : [node];
  const items = members.flatMap((member) => asOperands(scene.valueOf(member), shownAs(member, scene)));
  const [only, other] = items;
  return only && !other ? only : { ...joinedText(items, ","), ...shown, isOperand: true, items };
}

/** `-Name:value`. */
export function namedWord(name: string, items: readonly Value[], text: string): Word {
  return { ...joinedText([textValue(name), joinedText(items, ",")]), text, spelled: text, items };
}

function splatted(value: Value, shown: Shown): Word[] {
  if (value.items) return asOperands(value, shown);
  const named = value.entries?.map(([key, each]) => {
    const items = asOperands(each, { text: undefined, spelled: each.value ?? "?" });
    return namedWord(`-${key}:`, items, `-${key}:${items.map(({ spelled }) => spelled).join()}`);
  });
  return named ?? [anyWords(shown.spelled)];
}

export function cmdletWordsOf(args: readonly Node[], scene: Scene): Word[] {
  let hasEnded = false;
  return args.flatMap((node): Word | Word[] => {
    const shown = shownAs(node, scene);
    if (node.type === "Splat") return splatted(scene.valueOf(node), shown);
    if (node.type === "Verbatim") return anyWords(shown.spelled);
    if (node.type === "Parameter") {
      const name = `-${node.name.slice(1)}`;
      if (node.value) return namedWord(name, itemsOf(operandOf(node.value, scene)), shown.spelled);
      return hasEnded ? { ...knownWord(name), isOperand: true } : knownWord(name, shown.text);
    }
    if (hasEnded || !/^[-\u2013-\u2015]{2}$/.test(shown.text ?? "")) return operandOf(node, scene);
    hasEnded = true;
    return [];
  });
}

/** Off Windows, PowerShell expands a bare word's wildcards and `~` for a program. */
function globbed(word: Word): Word {
  const text = markedTextOf(word);
  const marked = text.replace(/\*+/g, STAR).replace(/\?|\[[^[/]*\]/g, LETTERS);
  if (marked === text) return word;
  // In a glob, it takes a backslash for a slash.
  return text.includes("\\") ? anyWords(word.spelled) : { ...wordOfMarked(marked, word), count: "some" };
}

function textsOf(value: Value, shown: Shown, isWindows: boolean): Word[] {
  const items = itemsOf(value).filter(({ kind }) => kind !== "null");
  return items.flatMap((item): Word | Word[] => {
    const word = { ...item, ...shownAmong(items, item, shown) };
    if (item.holes?.at(-1) === "below")
      return [{ ...word, isOperand: true }, ...(isListed(item) ? [anyWords(shown.spelled)] : [])];
    if (item.count !== "one") return anyWords(shown.text ?? "", shown.spelled);
    return isWindows && markedTextOf(item).includes(TEXT) ? { ...word, maySplit: true } : word;
  });
}

/** `a,b` stays one word, and `a, b` is `a,` and `b`. On a list of more than plain words, the versions differ. */
function listedWords(source: string): Word[] {
  const isPlain = /^[\w ,.:=/\\+%-]+$/.test(source) && !/(?:^|[ ,])(?:[-+.]\d|0[^ ,]|\d+[^\d ,]|--%)/.test(source);
  if (!isPlain) return [anyWords(source)];
  return source.split(/ +/).map((text) => ({ ...knownWord(text, text), items: knownWords(text.split(",")) }));
}

function wordsOfArgument(node: Node, scene: Scene): Word[] {
  const shown = shownAs(node, scene);
  if (node.type === "List") return listedWords(shown.spelled);
  if (node.type === "Parameter") {
    const [first, ...others] = node.value ? wordsOfArgument(node.value, scene) : [];
    if (!node.value) return [knownWord(node.name)];
    if (first && node.isApart) return [knownWord(node.name), first, ...others];
    if (first?.count !== "one" || others.length > 0) return [anyWords(shown.spelled)];
    return textsOf(joinedText([textValue(node.name), first]), shown, scene.isWindows);
  }
  const value = scene.valueOf(node);
  if (node.type === "Splat" && value.kind !== "list") return [anyWords(shown.spelled)];
  const words = textsOf(value, shown, scene.isWindows);
  return !scene.isWindows && (node.type !== "Text" || node.isBare)
    ? words.map((word) => (word.count === "one" ? globbed(word) : word))
    : words;
}

export function programWordsOf(args: readonly Node[], program: string | undefined, scene: Scene): Word[] {
  const asVerbatim = (line: string): Word[] => {
    // Off Windows there is no line, and PowerShell cuts the text at every space.
    if (!scene.isWindows && /["\\\s]|^$/.test(line.replace(/(?<=\S) (?=\S)/g, ""))) return [anyWords("--%")];
    return argumentsIn(
      line.replace(/%([^%]+)%/g, (_, name: string) => scene.environment(name) ?? TEXT),
      program,
    );
  };
  const words = args.flatMap((node) =>
    node.type === "Verbatim" ? asVerbatim(asMarkedText(node.text.trim())) : wordsOfArgument(node, scene),
  );
  const isQuoted = (node: Node): boolean =>
    node.type !== "Verbatim" && wordsOfArgument(node, scene).some(({ value }) => value?.includes('"'));
  if (args.some(({ type }) => type === "Verbatim") && args.some(isQuoted)) return [anyWords("<arguments>")];
  // A NUL ends the argument, or the whole line.
  const end = words.findIndex(({ value }) => value?.includes("\0"));
  if (end >= 0) return [...words.slice(0, end), anyWords("<arguments>")];
  // It also stops the parsing where it is a value.
  const stop = words.findIndex(({ value }) => value === "--%");
  return stop < 0
    ? words
    : [
        ...words.slice(0, stop),
        ...asVerbatim(
          words
            .slice(stop + 1)
            .map(markedTextOf)
            .join(" "),
        ),
      ];
}

/** What else the program can make of them under a PowerShell that escapes no quote, and drops what is empty. */
export function legacyWordsOf(words: readonly Word[], program: string | undefined): Word[][] {
  const isOdd = (text: string): boolean => /"|^$/.test(text) || (text.endsWith("\\") && /\s/.test(text));
  const first = isCmd(program) ? -1 : words.findIndex((word) => isOdd(markedTextOf(word)));
  // Unknown text may be empty too.
  const kept = words.filter((word) => word.count !== "one" || !/^\0+$/.test(markedTextOf(word)));
  if (first < 0) return kept.length < words.length && !isCmd(program) ? [kept] : [];
  // A quote that is left open takes in the words after it.
  if (words.slice(first).some(({ value }) => value === undefined))
    return [[...words.slice(0, first), anyWords("<arguments>")]];
  const lines = new Set([false, true].map((heeds) => commandLineOf(words.slice(first), heeds)));
  return [...lines].map((line) => [...words.slice(0, first), ...argumentsIn(line, program)]);
}
