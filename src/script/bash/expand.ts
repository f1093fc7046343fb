// From a word of the syntax tree to what is known of the words that bash makes of it.
//
// The word is first flattened to a template: its unquoted text, with a numbered placeholder between two NULs for each
// piece of quoted text and each expansion. Braces, tildes and globs are then read from the template, in bash's order.
import type { Word as WordNode, WordPart } from "unbash";
import type { Work } from "../../base/limits.ts";
import { anyWords, type Hole, knownWord, unknownWord, type Word } from "../word.ts";
import { type BraceFailure, expandBraces, mayHoldChoices } from "./braces.ts";
import { hasHiddenExpansion, hasSharedEscapes, staysOneWord } from "./word-forms.ts";

export interface Surroundings {
  readonly work: Work;
  readonly home: string | undefined;
  /** The script may set `HOME`, so `~` can be anything. */
  readonly mayChangeHome: boolean;
  /** What an expansion gives, as one word, if anything is known of that. */
  expansionOf(part: WordPart): Word | undefined;
  /** Whether an unquoted value is split, as in bash, or not, as in zsh. `undefined`: it may be split anywhere. */
  splits(): boolean | undefined;
  readonly mayChangeSeparators: boolean;
}

interface Slot {
  /** `value` is an expansion that stays whole, and `fields` an unquoted one that is split at blanks or may vanish. */
  kind: "text" | "unknown" | "path" | "home" | "words" | "value" | "fields";
  /** As it is spelled. */
  text: string;
  value?: Word;
}

export interface Template {
  text: string;
  slots: Slot[];
}

const WORD_COST = 50;
/** What `<(…)` gives: `/dev/fd/63`, or `/proc/self/fd/11` in zsh. */
const DESCRIPTOR: Word = { ...unknownWord("", ["/", "/fd/", ""]), holes: ["text", "digits"] };

type WordSource = Pick<WordNode, "text" | "parts">;

const added = (slots: Slot[], slot: Slot): string => `\0${slots.push(slot) - 1}\0`;

function kindOfUnquoted({ type }: WordPart, value: Word, surroundings: Surroundings): Slot["kind"] {
  const text = value.pieces.join("");
  if (surroundings.mayChangeSeparators) return "words";
  const isWhole = !/[\s*?[\\(]/.test(text);
  if (value.value === undefined)
    return isWhole && value.holes?.every((hole) => hole === "fresh" || hole === "digits") ? "value" : "words";
  if (isWhole) return text === "" ? "fields" : "value";
  if (type === "CommandExpansion" || /[[\\(]|[^\S \t\n]/.test(text)) return "words";
  const splits = surroundings.splits();
  return splits === undefined ? "words" : splits ? "fields" : "value";
}

/** Without `surroundings`, no expansion has a value. `isAssigned`: as on the right of `=`, where nothing is split. */
export function templateOf({ text, parts }: WordSource, surroundings?: Surroundings, isAssigned = false): Template {
  const slots: Slot[] = [];
  const slot = (kind: Slot["kind"], content: string, value?: Word): string =>
    added(slots, { kind, text: content, value });
  // Shells differ on a backslash at the very end.
  const bare = (raw: string): string =>
    raw.replace(/\\(.?)/gs, (_, escaped: string) =>
      escaped === "\n" ? "" : slot(escaped ? "text" : "words", escaped || "\\"),
    );

  function inQuotes(part: WordPart): string {
    if (part.type === "Literal") return slot("text", part.value);
    const value = surroundings?.expansionOf(part);
    if (value) return slot("value", part.text, value);
    const isOne = part.type === "ParameterExpansion" ? staysOneWord(part) : part.text !== "$@";
    return slot(isOne ? "unknown" : "words", part.text);
  }

  function outside(part: WordPart): string {
    switch (part.type) {
      case "Literal":
        return bare(part.text);
      case "SingleQuoted":
        return slot("text", part.value);
      case "AnsiCQuoted":
        return hasSharedEscapes(part.text) ? slot("text", part.value) : slot("words", part.text);
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.map(inQuotes).join("") || slot("text", "");
      case "Glob":
      case "BraceExpansion":
        return part.parts ? part.text[0] + part.parts.map(outside).join("") + part.text.at(-1) : bare(part.text);
      case "ProcessSubstitution":
        return slot("value", part.text, DESCRIPTOR);
      default: {
        if (isAssigned) return inQuotes(part);
        const value = surroundings?.expansionOf(part);
        return slot(value && surroundings ? kindOfUnquoted(part, value, surroundings) : "words", part.text, value);
      }
    }
  }

  return { text: parts ? parts.map(outside).join("") : bare(text), slots };
}

/** Replaces the tildes that bash expands by new slots. */
function expandTildes(text: string, slots: Slot[], { home, mayChangeHome }: Surroundings): string {
  const slot = (kind: Slot["kind"], content: string): string => added(slots, { kind, text: content });
  if (/^[A-Za-z_]\w*\+?=/.test(text)) return text.replace(/(?<=[=:])~[^/:\0]*/g, (tilde) => slot("unknown", tilde));
  return text.replace(/^~[^/\0]*/, (tilde) => {
    if (mayChangeHome || text[tilde.length] === "\0" || !/^~(?:[A-Za-z_][\w.-]*)?$/.test(tilde))
      return slot("unknown", tilde);
    if (tilde !== "~") return slot("path", tilde);
    return home ? slot("text", home) : slot("home", tilde);
  });
}

function spell(text: string, slots: Slot[]): string {
  let spelled = "";
  const parts = text.split("\0");
  for (let at = 0; at < parts.length; at++) spelled += at % 2 === 0 ? parts[at] : slots[Number(parts[at])]?.text;
  return spelled;
}

/**
 * The stretches of text between wildcards, and the wildcards. A bracket may hold anything, so all from `[` to the last
 * `]` is one.
 */
function splitAtWildcards(text: string): { stretches: string[]; wildcards: Hole[] } {
  if (!/[*?[]/.test(text)) return { stretches: [text], wildcards: [] };
  const [open, close] = [text.indexOf("["), text.lastIndexOf("]")];
  const atStars = (part: string): string[] => part.split(/([*?]+)/);
  const parts =
    open >= 0 && close > open + 1
      ? [...atStars(text.slice(0, open)), text.slice(open, close + 1), ...atStars(text.slice(close + 1))]
      : atStars(text);
  return {
    stretches: parts.filter((_, at) => at % 2 === 0),
    wildcards: parts
      .filter((_, at) => at % 2 === 1)
      .map((wildcard) => (wildcard === "*" ? "star" : /\*\*|[/\0]/.test(wildcard) ? "text" : "letters")),
  };
}

function globWord(word: Word, text: string, isPure: boolean): Word {
  const slashesIn = (path: string): number => path.split("/").length;
  const admits = (value: string): boolean =>
    slashesIn(value) === slashesIn(word.spelled) && (text.includes("*") || [...value].length <= word.spelled.length);
  return {
    ...word,
    count: "some",
    isOperand: /^\?$|^\[(?:\w(?:-\w)?)+\]/.test(text),
    admits: isPure && !text.includes("**") ? admits : undefined,
  };
}

function joinStretches(stretches: string[], wildcards: Hole[], slots: Slot[]): { pieces: string[]; holes: Hole[] } {
  const pieces: string[] = [];
  const holes: Hole[] = [];
  let piece = "";
  const endPiece = (hole: Hole): void => {
    pieces.push(piece);
    holes.push(hole);
    piece = "";
  };
  for (const [at, stretch] of stretches.entries()) {
    if (at > 0) endPiece(wildcards[at - 1] ?? "text");
    for (const [index, part] of stretch.split("\0").entries()) {
      const slot = index % 2 === 1 ? slots[Number(part)] : undefined;
      if (!slot || slot.kind === "text") piece += slot ? slot.text : part;
      else if (slot.value && slot.kind !== "words") {
        for (const [inner, text] of slot.value.pieces.entries()) {
          if (inner > 0) endPiece(slot.value.holes?.[inner - 1] ?? "text");
          piece += text;
        }
      } else {
        if (slot.kind === "path" || slot.kind === "home") piece += "/";
        endPiece(slot.kind === "home" && pieces.length === 0 && piece === "/" ? "home" : "text");
      }
    }
  }
  return { pieces: [...pieces, piece], holes };
}

function wordOf(
  template: string,
  slots: Slot[],
  source: string | undefined,
  surroundings: Surroundings,
  globs = true,
): Word {
  const spelled = spell(template, slots);
  const written = source ?? spelled;
  const whole = slots.length === 1 && template === "\x000\0" ? slots[0]?.value : undefined;
  if (whole && slots[0]?.kind === "value") return { ...whole, text: written, spelled };
  const text = template.includes("~") ? expandTildes(template, slots, surroundings) : template;
  const { stretches, wildcards } = globs ? splitAtWildcards(text) : { stretches: [text], wildcards: [] };
  const { pieces, holes } = joinStretches(stretches, wildcards, slots);
  surroundings.work.spend(pieces.reduce((length, piece) => length + 2 + piece.length / 16, 0));
  if (pieces.length === 1) return knownWord(pieces[0]!, source, spelled);
  const word = unknownWord(written, pieces, spelled, holes);
  if (holes[0] === "fresh" && stretches.length === 1) return { ...word, isOperand: pieces[0] === "" };
  const isPure = text === template && slots.every((slot) => slot.kind === "text");
  return stretches.length > 1 ? globWord(word, text, isPure) : word;
}

/** One template for each word that bash makes by splitting the unquoted values. Their wildcards come alive. */
function splitFields(template: string, slots: Slot[], work: Work): string[] {
  const fields = [""];
  // Text of its own first, so that no field starts with a tilde that the script did not put there.
  const asText = (field: string): string =>
    field &&
    added(slots, { kind: "text", text: "" }) + field.replace(/[^*?]+/g, (text) => added(slots, { kind: "text", text }));
  for (const [index, part] of template.split("\0").entries()) {
    const slot = index % 2 === 1 ? slots[Number(part)] : undefined;
    const value = slot?.kind === "fields" ? (slot.value?.value ?? "") : undefined;
    work.spend((WORD_COST * (value?.length ?? 0)) / 4);
    const kept = slot ? `\0${part}\0` : index > 0 ? part.replace(/^~/, asText) : part;
    const [first = "", ...others] = value === undefined ? [kept] : value.split(/[ \t\n]+/).map(asText);
    fields.push(fields.pop() + first);
    for (const other of others) fields.push(other);
  }
  return fields.filter((field) => field !== "");
}

/** An empty choice in braces, as in `{a,}`: bash drops it and zsh keeps it. */
export const EMPTY_CHOICE: Word = knownWord("");

/** It is its own value, and holds no syntax. */
export const BARE_TEXT = /^[\w+=,./:@%^-]+$/;

function spendOn({ text }: WordSource, work: Work): void {
  work.spend(WORD_COST + 10 * text.replace(/[^\\'"$*?~]+/g, "").length);
}

/** zsh expands a `~` that only empty text stands before, as in `$none~`. */
function mayExposeTilde(text: string, slots: Slot[]): boolean {
  if (!text.includes("~")) return false;
  const [start] = /^(?:\0\d+\0)+(?=~)/.exec(text) ?? [];
  const mayBeEmpty = ({ kind, text: content, value }: Slot): boolean =>
    kind === "text" ? content === "" : !/\S/.test(value?.pieces.join("") ?? "");
  return start !== undefined && slots.slice(0, start.split("\0").length >> 1).every(mayBeEmpty);
}

export function expandWord(node: WordSource, surroundings: Surroundings): Word[] | BraceFailure {
  const { work } = surroundings;
  if (BARE_TEXT.test(node.text)) return [knownWord(node.text, node.text)];
  spendOn(node, work);
  const { text, slots } = templateOf(node, surroundings);
  const hasFields = slots.some((slot) => slot.kind === "fields");
  // bash expands braces first, so `$a{b,c}` reads `$ab` and `$ac`.
  const hasBracedName = mayHoldChoices(text) && (hasFields || /\$\w+[{,}]/.test(node.text));
  if (
    hasBracedName ||
    mayExposeTilde(text, slots) ||
    slots.some((slot) => slot.kind === "words") ||
    hasHiddenExpansion(node)
  )
    return [anyWords(node.text, spell(text, slots))];
  if (hasFields) return splitFields(text, slots, work).map((field) => wordOf(field, slots, undefined, surroundings));
  const templates = expandBraces(text, work);
  if (typeof templates === "string") return templates;
  const isExpanded = templates[0] !== text;
  // `{$,}{x@P}` puts an expansion together.
  if (isExpanded && text.includes("$")) return "odd";
  work.spend(templates.length * (WORD_COST + slots.length + node.text.length / 8));
  return templates.map((template) =>
    template === "" && isExpanded
      ? EMPTY_CHOICE
      : wordOf(template, slots, isExpanded ? undefined : node.text, surroundings),
  );
}

/** The right side of an assignment, or a here-string: one word, with no braces, globs or splitting. */
export function expandValue(node: WordSource, surroundings: Surroundings): Word {
  spendOn(node, surroundings.work);
  const { text, slots } = templateOf(node, surroundings, true);
  // zsh makes a program's path of `=name`.
  if (/^=|:[=~]|\0~/.test(text) || hasHiddenExpansion(node))
    return unknownWord(node.text, ["", ""], spell(text, slots));
  return wordOf(text, slots, node.text, surroundings, false);
}
