// From a word of the syntax tree to what is known of the words that bash makes of it.
//
// The word is first flattened to a template: its unquoted text, with a numbered placeholder between two NULs for each
// piece of quoted text and each expansion. Braces, tildes and globs are then read from the template, in bash's order.
import type { Word as WordNode, WordPart } from "unbash";
import type { Work } from "../../base/limits.ts";
import { anyWords, knownWord, unknownWord, type Word } from "../word.ts";
import { type BraceFailure, expandBraces } from "./braces.ts";
import { hasHiddenExpansion, hasSharedEscapes, staysOneWord } from "./word-forms.ts";

export interface Surroundings {
  readonly work: Work;
  readonly home: string | undefined;
  /** The script may set `HOME`, so `~` can be anything. */
  readonly mayChangeHome: boolean;
}

interface Slot {
  kind: "text" | "unknown" | "path" | "words";
  text: string;
}

export interface Template {
  text: string;
  slots: Slot[];
}

const WORD_COST = 50;

export function templateOf({ text, parts }: Pick<WordNode, "text" | "parts">): Template {
  const slots: Slot[] = [];
  const slot = (kind: Slot["kind"], content: string): string => `\0${slots.push({ kind, text: content }) - 1}\0`;
  // Shells differ on a backslash at the very end.
  const bare = (raw: string): string =>
    raw.replace(/\\(.?)/gs, (_, escaped: string) =>
      escaped === "\n" ? "" : slot(escaped ? "text" : "words", escaped || "\\"),
    );

  function inQuotes(part: WordPart): string {
    if (part.type === "Literal") return slot("text", part.value);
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
      default:
        return slot(part.type === "ProcessSubstitution" ? "path" : "words", part.text);
    }
  }

  return { text: parts ? parts.map(outside).join("") : bare(text), slots };
}

/** Replaces the tildes that bash expands by new slots. */
function expandTildes(text: string, slots: Slot[], { home, mayChangeHome }: Surroundings): string {
  const slot = (kind: Slot["kind"], content: string): string => `\0${slots.push({ kind, text: content }) - 1}\0`;
  if (/^[A-Za-z_]\w*\+?=/.test(text)) return text.replace(/(?<=[=:])~[^/:\0]*/g, (tilde) => slot("unknown", tilde));
  return text.replace(/^~[^/\0]*/, (tilde) => {
    if (mayChangeHome || text[tilde.length] === "\0" || !/^~(?:[A-Za-z_][\w.-]*)?$/.test(tilde))
      return slot("unknown", tilde);
    return tilde === "~" && home ? slot("text", home) : slot("path", tilde);
  });
}

function spell(text: string, slots: Slot[]): string {
  return text.replace(/\0(\d+)\0/g, (_, index) => slots[index]!.text);
}

/** The pattern between the first wildcard and the last. A bracket may hold anything, so all from `[` to the last `]` is one. */
function splitAtWildcards(text: string): string[] {
  const [open, close] = [text.indexOf("["), text.lastIndexOf("]")];
  const outsideBrackets = open >= 0 && close > open + 1 ? [text.slice(0, open), text.slice(close + 1)] : [text];
  return outsideBrackets.flatMap((part) => part.split(/[*?]+/));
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

function wordOf(template: string, slots: Slot[], source: string | undefined, surroundings: Surroundings): Word {
  const spelled = spell(template, slots);
  const written = source ?? spelled;
  const text = template.includes("~") ? expandTildes(template, slots, surroundings) : template;
  const stretches = splitAtWildcards(text);
  const pieces: string[] = [];
  for (const stretch of stretches) {
    pieces.push("");
    for (const [index, part] of stretch.split("\0").entries()) {
      const slot = index % 2 === 1 ? slots[Number(part)]! : undefined;
      if (!slot || slot.kind === "text") pieces[pieces.length - 1] += slot ? slot.text : part;
      else pieces.push(pieces.pop() + (slot.kind === "path" ? "/" : ""), "");
    }
  }
  if (pieces.length === 1) return knownWord(pieces[0]!, source, spelled);
  const word = unknownWord(written, pieces, spelled);
  const isPure = text === template && slots.every((slot) => slot.kind === "text");
  return stretches.length > 1 ? globWord(word, text, isPure) : word;
}

/** An empty choice in braces, as in `{a,}`: bash drops it and zsh keeps it. */
export const EMPTY_CHOICE: Word = knownWord("");

export function expandWord(node: Pick<WordNode, "text" | "parts">, surroundings: Surroundings): Word[] | BraceFailure {
  const { work } = surroundings;
  if (/^[\w+=,./:@%^-]+$/.test(node.text)) return [knownWord(node.text, node.text)];
  work.spend(WORD_COST + 10 * node.text.replace(/[^\\'"$*?~]+/g, "").length);
  const { text, slots } = templateOf(node);
  if (slots.some((slot) => slot.kind === "words") || hasHiddenExpansion(node))
    return [anyWords(node.text, spell(text, slots))];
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
