import type { Budget } from "./budget.ts";
import { fail } from "./errors.ts";
import { braceFormat } from "./format.ts";
import { chargeSearch } from "./operators.ts";
import { joinText } from "./repr.ts";
import { asBool, asBound, asInt32, asString, type Method, type Methods, methodsOf } from "./signature.ts";
import { clampBound, codePointsOf, lengthOf } from "./subscripts.ts";
import { Elements, itemsOf, List, Tuple, type Value } from "./values.ts";

type Entry = [parameters: string, body: Method<string>];

const WHITESPACE = /\p{White_Space}/u;

function charactersOf(text: string, budget: Budget): string[] {
  budget.step(text.length);
  budget.allocateItems(text.length);
  return Array.from(text);
}

/** The part between two optional bounds and where it starts; `undefined` if the bounds cross. */
function windowOf(
  text: string,
  from: Value | undefined,
  to: Value | undefined,
  budget: Budget,
): [string, number] | undefined {
  const points = codePointsOf(text, budget);
  const [first = 0, last = points.length] = [asBound(from, "`start`"), asBound(to, "`end`")];
  const [start, end] = [clampBound(first, points.length), clampBound(last, points.length)];
  if (start > end || first > points.length || (first > last && first < 0 === last < 0)) return undefined;
  const part = points.slice(start, end);
  return [typeof part === "string" ? part : part.join(""), start];
}

function finder(fromRight: boolean, required: boolean): Entry {
  const body: Method<string> = (self, [given, from, to], { budget }) => {
    const needle = asString(given, "the text to find");
    chargeSearch(self, needle, budget);
    const [text, start] = windowOf(self, from, to, budget) ?? [];
    const at = text === undefined ? -1 : fromRight ? text.lastIndexOf(needle) : text.indexOf(needle);
    if (at >= 0) return BigInt(start! + lengthOf(text!.slice(0, at), budget));
    return required ? fail("the substring was not found") : -1n;
  };
  return ["needle start? end? /", body];
}

function affixTest(test: (text: string, affix: string) => boolean): Entry {
  const body: Method<string> = (self, [given, from, to], { budget }) => {
    const affixes = (given instanceof Tuple ? given.items : [given]).map((affix) =>
      asString(affix, "the text to look for"),
    );
    for (const affix of affixes) budget.scan(32 + affix.length);
    const text = windowOf(self, from, to, budget)?.[0];
    return text !== undefined && affixes.some((affix) => test(text, affix));
  };
  return ["affix start? end? /", body];
}

function predicate(test: (text: string) => boolean): Entry {
  const body: Method<string> = (self, _, { budget }) => {
    budget.step(self.length);
    return test(self);
  };
  return ["", body];
}

function mapping(convert: (text: string) => string, stepsForEach: number): Entry {
  const body: Method<string> = (self, _, { budget }) => {
    budget.step(Math.floor(self.length * stepsForEach));
    budget.allocateText(3 * self.length);
    return convert(self);
  };
  return ["", body];
}

function stripper(left: boolean, right: boolean): Entry {
  const body: Method<string> = (self, [given], { budget }) => {
    const set =
      given === undefined ? undefined : new Set(charactersOf(asString(given, "the characters to strip"), budget));
    const strips = (character: string): boolean => {
      budget.step(1);
      return set ? set.has(character) : WHITESPACE.test(character);
    };
    const points = codePointsOf(self, budget);
    let [start, end] = [0, points.length];
    while (left && start < end && strips(points[start]!)) start++;
    while (right && start < end && strips(points[end - 1]!)) end--;
    const kept = points.slice(start, end);
    return typeof kept === "string" ? kept : kept.join("");
  };
  return ["characters? /", body];
}

/** Cuts at no more than `most` separators. An empty separator is found at both ends and between all characters. */
function cut(text: string, separator: string, most: number, budget: Budget): string[] {
  chargeSearch(text, separator, budget);
  const pieces: string[] = [];
  let start = 0;
  let at = text.indexOf(separator);
  while (at >= 0 && pieces.length < most) {
    budget.step(2);
    budget.allocateText(16);
    pieces.push(text.slice(start, at));
    start = at + separator.length;
    if (separator !== "") at = text.indexOf(separator, start);
    else at = at < text.length ? at + (text.codePointAt(at)! > 0xffff ? 2 : 1) : -1;
  }
  pieces.push(text.slice(start));
  return pieces;
}

function cutAtWhitespace(text: string, most: number, budget: Budget): string[] {
  budget.step(text.length);
  const words: string[] = [];
  for (const { 0: word, index } of text.matchAll(/\P{White_Space}+/gu)) {
    budget.allocateText(16);
    if (words.length === most) return [...words, text.slice(index)];
    words.push(word);
  }
  return words;
}

function splitter(fromRight: boolean): Entry {
  const body: Method<string> = (self, [given, limit], { budget }) => {
    const mirror = (text: string): string => (fromRight ? charactersOf(text, budget).reverse().join("") : text);
    const count = asBound(limit, "the limit") ?? -1;
    const most = count < 0 ? Infinity : count;
    const pieces =
      given === undefined || given === null
        ? cutAtWhitespace(mirror(self), most, budget)
        : cut(mirror(self), mirror(asString(given, "the separator")), most, budget);
    return new List(fromRight ? pieces.map(mirror).reverse() : pieces);
  };
  return ["separator? limit? /", body];
}

function partitioner(fromRight: boolean): Entry {
  const body: Method<string> = (self, [given], { budget }) => {
    const separator = asString(given, "the separator") || fail("the separator cannot be empty");
    chargeSearch(self, separator, budget);
    budget.allocateItems(9);
    const at = fromRight ? self.lastIndexOf(separator) : self.indexOf(separator);
    if (at < 0) return new Tuple(fromRight ? ["", "", self] : [self, "", ""]);
    return new Tuple([self.slice(0, at), separator, self.slice(at + separator.length)]);
  };
  return ["separator /", body];
}

function affixRemover(remove: (text: string, affix: string) => string): Entry {
  const body: Method<string> = (self, [affix], { budget }) => {
    budget.scan(self.length);
    return remove(self, asString(affix, "the text to remove"));
  };
  return ["affix /", body];
}

function elements(convert: (character: string) => Value): Entry {
  return ["", (self, _, { budget }) => new Elements(charactersOf(self, budget).map(convert))];
}

/** One character at a time, so that a final sigma is not special. */
function capitalize(text: string): string {
  return Array.from(text, (character, index) => (index === 0 ? character.toUpperCase() : character.toLowerCase())).join(
    "",
  );
}

function isTitle(text: string): boolean {
  return /\p{Alphabetic}/u.test(text) && !/(?<!\p{Alphabetic})\p{Lowercase}|\p{Alphabetic}\p{Uppercase}/u.test(text);
}

export const STRING_METHODS: Methods<string> = methodsOf<string>({
  capitalize: mapping(capitalize, 2),
  codepoints: elements((character) => BigInt(character.codePointAt(0)!)),
  count: [
    "needle start? end? /",
    (self, [given, from, to], { budget }) => {
      const needle = asString(given, "the text to count");
      const text = windowOf(self, from, to, budget)?.[0];
      return text === undefined ? 0n : BigInt(cut(text, needle, Infinity, budget).length - 1);
    },
  ],
  elems: elements((character) => character),
  endswith: affixTest((text, affix) => text.endsWith(affix)),
  find: finder(false, false),
  format: ["*args **kwargs", (self, _, { budget }, spare) => braceFormat(self, spare, budget)],
  index: finder(false, true),
  isalnum: predicate((text) => text !== "" && !/[^\p{Alphabetic}\p{N}]/u.test(text)),
  isalpha: predicate((text) => text !== "" && !/\P{Alphabetic}/u.test(text)),
  isdigit: predicate((text) => text !== "" && !/\P{N}/u.test(text)),
  islower: predicate((text) => /\p{Lowercase}/u.test(text) && !/\p{Uppercase}/u.test(text)),
  isspace: predicate((text) => text !== "" && !/\P{White_Space}/u.test(text)),
  istitle: predicate(isTitle),
  isupper: predicate((text) => /\p{Uppercase}/u.test(text) && !/\p{Lowercase}/u.test(text)),
  join: [
    "items /",
    (self, [items], { budget }) =>
      joinText(
        itemsOf(items!, budget).map((item) => asString(item, "each item to join")),
        self,
        budget,
      ),
  ],
  lower: mapping((text) => text.toLowerCase(), 0.1),
  lstrip: stripper(true, false),
  partition: partitioner(false),
  removeprefix: affixRemover((text, affix) => (text.startsWith(affix) ? text.slice(affix.length) : text)),
  removesuffix: affixRemover((text, affix) =>
    text.endsWith(affix) ? text.slice(0, text.length - affix.length) : text,
  ),
  replace: [
    "old new count? /",
    (self, [old, replacement, count], { budget }) => {
      const most = count === undefined ? Infinity : asInt32(count, "the count");
      if (most < 0) fail("the count cannot be negative");
      return joinText(
        cut(self, asString(old, "the old text"), most, budget),
        asString(replacement, "the new text"),
        budget,
      );
    },
  ],
  rfind: finder(true, false),
  rindex: finder(true, true),
  rpartition: partitioner(true),
  rsplit: splitter(true),
  rstrip: stripper(false, true),
  split: splitter(false),
  splitlines: [
    "keepends? /",
    (self, [keepEnds], { budget }) => {
      const keep = keepEnds !== undefined && asBool(keepEnds, "`keepends`");
      budget.step(self.length);
      const lines: string[] = [];
      for (const [whole, line] of self.matchAll(/(?!$)([^\r\n]*)(?:\r\n?|\n)?/g)) {
        budget.step(4);
        budget.allocateText(16);
        lines.push(keep ? whole : line!);
      }
      return new List(lines);
    },
  ],
  startswith: affixTest((text, affix) => text.startsWith(affix)),
  strip: stripper(true, true),
  title: mapping(
    (text) =>
      text.replace(/\p{Alphabetic}+|./gsu, (word) =>
        /\p{Alphabetic}/u.test(word) ? capitalize(word) : word.toLowerCase(),
      ),
    8,
  ),
  upper: mapping((text) => text.toUpperCase(), 0.1),
});
