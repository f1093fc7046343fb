// Brace expansion, on a word whose quoted text and expansions have been replaced by placeholders that hold a NUL.
import { MAX_DEPTH, type Work } from "../../base/limits.ts";

export const MAX_BRACE_WORDS = 10_000;
const MAX_BRACE_TEXT = 2 ** 21;

/** `odd`: a form on which shells differ, or that can make new syntax, as `{Z..a}` makes a backtick. */
export type BraceFailure = "odd" | "too-many";

export const mayHoldChoices = (text: string): boolean => text.includes("{") && /,|\.\./.test(text);

class Refusal extends Error {}

function refuse(failure: BraceFailure): never {
  throw new Refusal(failure);
}

function sequenceOf(inside: string): string[] | undefined {
  const [, from, to, step = "1"] = /^([-+]?\d+|[A-Za-z])\.\.([-+]?\d+|[A-Za-z])(?:\.\.([-+]?\d+))?$/.exec(inside) ?? [];
  if (from === undefined || to === undefined) return undefined;
  const isNumeric = /\d/.test(from);
  if (isNumeric !== /\d/.test(to) || inside.length > 15 || (!isNumeric && from < "a" !== to < "a")) refuse("odd");
  const [first, last] = [from, to].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0))) as [number, number];
  const stride = (Math.abs(Number(step)) || 1) * Math.sign(last - first);
  const length = stride === 0 ? 1 : Math.floor((last - first) / stride) + 1;
  if (length > MAX_BRACE_WORDS) refuse("too-many");
  const width = /^-?0\d/.test(from) || /^-?0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  const show = (value: number): string =>
    value < 0 ? `-${String(-value).padStart(width - 1, "0")}` : String(value).padStart(width, "0");
  return Array.from({ length }, (_, index) => (isNumeric ? show : String.fromCharCode)(first + index * stride));
}

function expandBalanced(text: string, work: Work): string[] {
  let at = 0;

  function product(starts: string[], ends: string[]): string[] {
    const lengthOf = (words: string[]): number => words.reduce((sum, word) => sum + word.length, 0);
    const size = lengthOf(starts) * ends.length + lengthOf(ends) * starts.length;
    if (starts.length * ends.length > MAX_BRACE_WORDS || size > MAX_BRACE_TEXT) refuse("too-many");
    work.spend(8 * starts.length * ends.length + size / 16);
    return starts.flatMap((start) => ends.map((end) => start + end));
  }

  function readGroup(depth: number): string[] {
    if (depth > MAX_DEPTH) refuse("too-many");
    const start = at + 1;
    const choices: string[] = [];
    let count = 0;
    for (; text[at++] !== "}"; count++) {
      if (choices.push(...readRun(depth)) > MAX_BRACE_WORDS) refuse("too-many");
    }
    if (count > 1) return choices;
    const inside = text.slice(start, at - 1);
    if (inside.includes("..") && /[{\0]/.test(inside)) refuse("odd");
    return sequenceOf(inside) ?? choices.map((choice) => `{${choice}}`);
  }

  function readRun(depth: number): string[] {
    const stops = depth === 0 ? "{" : "{,}";
    let words = [""];
    for (;;) {
      const start = at;
      while (at < text.length && !stops.includes(text[at]!)) at++;
      if (at > start) words = product(words, [text.slice(start, at)]);
      if (text[at] !== "{") return words;
      words = product(words, readGroup(depth + 1));
    }
  }

  return readRun(0);
}

/** The counts of the braces that have no partner. */
export function unpairedBraces(text: string): { opening: number; closing: number } {
  const unpaired = { opening: 0, closing: 0 };
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "{") unpaired.opening++;
    else if (text[at] === "}" && unpaired.opening > 0) unpaired.opening--;
    else if (text[at] === "}") unpaired.closing++;
  }
  return unpaired;
}

export function expandBraces(text: string, work: Work): string[] | BraceFailure {
  if (!mayHoldChoices(text) || !text.includes("}")) return [text];
  const { opening, closing } = unpairedBraces(text);
  if (opening + closing > 0) return "odd";
  try {
    return expandBalanced(text, work);
  } catch (error) {
    if (error instanceof Refusal) return error.message as BraceFailure;
    throw error;
  }
}
