// A command pattern is written like a usage line: `git push [-u] origin {bot,ci}/* ...`. This cuts it into words.
// Which of them are options, values and operands is for the catalog to say, when the judge lowers the pattern.
import { printableJson } from "../base/printable.ts";
import { remembered } from "../base/remembered.ts";
import { quoted } from "../base/show.ts";
import { ANY_TEXT, choicesIn, joinedPieces, type Piece, type Pieces, startOf } from "./glob.ts";
import { checkText, refuse, Scanner } from "./scanner.ts";

export interface PatternWord {
  readonly pieces: Pieces;
  /** `gap` is a `...` between words. */
  readonly kind: "required" | "optional" | "gap";
  readonly at: number;
}

export interface CommandPattern {
  readonly text: string;
  readonly program: Pieces;
  readonly words: readonly PatternWord[];
  /** It ends in `...`. */
  readonly takesMore: boolean;
}

const PLAIN = /(?:[\w/=:@-]|\.(?![.*+]))+/y;
const AS_TEXT = "for the text itself, put it in single quotes";
const NO_REGEX = `a pattern is no regular expression: write \`*\` for any text, \`{a,b}\` for either and \`...\` for any operands; ${AS_TEXT}`;
const ONE_COMMAND = `a rule is about one command, and each command of a script is judged by itself; ${AS_TEXT}`;

/** What cannot stand outside quotes, with the likely cause. The first that fits counts. */
const FOREIGN: readonly [found: RegExp, what: string, help: string][] = [
  [/\((?=[^()\s]*\|)|\\[sSdDwWb]|(?<![^\s{,])\^|\$(?!\S)|\.\+|\.\*(?=-)/y, "looks like a regular expression", NO_REGEX],
  [/(?<=(?:^|\s)(?:-[\w-]+)?)\.\*(?!\S)/y, "looks like a regular expression", NO_REGEX],
  [/(?<=[^\s|])\|(?=[^\s|])/y, "is shell syntax", `for either of two words, write \`{a,b}\`; ${ONE_COMMAND}`],
  [/\|\||&&|[|&;]/y, "is shell syntax", ONE_COMMAND],
  [/[<>]+/y, "is shell syntax", `a redirection is judged by \`path_rule\`, and any one operand is \`*\`; ${AS_TEXT}`],
  [/\$\(|[`()]/y, "is shell syntax", ONE_COMMAND],
  [/["\u2018\u2019\u201c\u201d]/y, "quotes nothing in a pattern", "use plain single quotes"],
  [/\u2026/y, "is one character", "write three dots: `...`"],
  [/(?<![^\s{,[])[\u2010-\u2015\u2212]/y, "only looks like a dash", "write `-` or `--`"],
  [/(?<=[\w*}])\.\.\.(?!\S)/y, "stands within a word", `for further operands, put a space before it; ${AS_TEXT}`],
  [/[[\]]/y, "stands within a word", `\`[word]\` is a whole word that may be left out; ${NO_REGEX}`],
];

function readPiece(scanner: Scanner, isInBraces: boolean, isOptional: boolean): Piece | undefined {
  const plain = scanner.take(PLAIN);
  if (plain !== undefined) return plain;
  const { text, at, next } = scanner;
  if (/\s/.test(next) && isInBraces)
    refuse(at, "a space stands in braces", "a choice is within one word; for several words, give a list of patterns");
  if (/\s/.test(next) || (next === "]" && isOptional && !isInBraces)) return undefined;
  for (const [pattern, what, help] of next === "*" ? [] : FOREIGN) {
    pattern.lastIndex = at;
    const [found] = pattern.exec(text) ?? [];
    if (found) refuse(at, `${quoted(found)} ${what}`, help);
  }
  const end = next === "'" ? text.indexOf("'", at + 1) : next === "\\" ? at + 1 : at;
  if (end < 0) refuse(at, "this quote is never closed", "for the character itself, write `\\'`");
  if (end === text.length) refuse(at, "the pattern ends in a backslash", AS_TEXT);
  scanner.at = end + 1;
  return next === "*" ? ANY_TEXT : next === "'" ? text.slice(at + 1, end) : text.charAt(end);
}

/** Whether each text that fits starts with a dash, or `undefined` if some that are spelled out do and some do not. */
export function isOptionWord(pieces: Pieces): boolean | undefined {
  const [first, ...rest] = pieces;
  if (first === undefined || typeof first === "string" || "any" in first) return startOf(pieces)[0] === "-";
  const after = first.choices.some((choice) => choice.length === 0) && isOptionWord(rest);
  const answers = first.choices.map((choice) => (choice.length === 0 ? after : isOptionWord(choice)));
  return answers.every((answer) => answer === answers[0]) ? answers[0] : undefined;
}

function readWord(scanner: Scanner): PatternWord {
  const { text, at } = scanner;
  if (/^\.\.\.(?!\S)/.test(text.slice(at, at + 4))) {
    scanner.at += 3;
    return { pieces: [ANY_TEXT], kind: "gap", at };
  }
  const isOptional = scanner.next === "[";
  if (isOptional) scanner.at++;
  const pieces = joinedPieces(scanner.pieces((isInBraces) => readPiece(scanner, isInBraces, isOptional)));
  if (isOptional && text[scanner.at++] !== "]")
    refuse(
      at,
      "brackets hold one word",
      "write `[--name=VALUE]` for an option with its value, and `[a] [b]` for two words",
    );
  if (/\S/.test(scanner.next)) refuse(at, "these brackets stand within a word", NO_REGEX);
  if (isOptional && /^\[(?:\.\.\.)?\]$/.test(text.slice(at, scanner.at)))
    refuse(at, "these brackets hold no word", "`...` needs no brackets");
  if (isOptionWord(pieces) === undefined)
    refuse(at, "this is a choice between options and operands", "give a list of patterns, one for each");
  return { pieces, kind: isOptional ? "optional" : "required", at };
}

function refuseOtherAgents(text: string): void {
  const [, start = "", inside] = /^(\s*(?:Bash|Shell|PowerShell|run_shell_command)\()(.*)\)\s*$/s.exec(text) ?? [];
  const bare = inside ?? (/^\s*[^\s:]+:\*\s*$/.test(text) ? text.trim() : undefined);
  if (bare === undefined) return;
  const help = `write ${printableJson(bare.replace(/(?::| )\*$/, " ..."))}`;
  refuse(start ? start.search(/\S/) : text.indexOf(":"), "this is the form of Claude Code's permissions", help);
}

/** Throws `PatternError`. */
export function parseCommandPattern(text: string): CommandPattern {
  checkText(text);
  refuseOtherAgents(text);
  const scanner = new Scanner(text);
  const words: PatternWord[] = [];
  while (scanner.next !== "") {
    if (/\s/.test(scanner.next)) scanner.at++;
    else words.push(readWord(scanner));
  }
  const program = words.shift();
  if (program?.kind !== "required" || program.pieces.length === 0 || isOptionWord(program.pieces))
    refuse(program?.at ?? 0, "a pattern starts with a program", "for any program, write `*`");
  if (/^[A-Za-z_]\w*=/.test(startOf(program.pieces)))
    refuse(program.at, "a pattern holds no assignment", 'a variable is judged by `env_rule`, with `access = "set"`');
  const takesMore = words.at(-1)?.kind === "gap";
  while (words.at(-1)?.kind === "gap") words.pop();
  return { text, program: program.pieces, words, takesMore };
}

const MOST_ALTERNATIVES = 64;

/** The patterns that its required words' braces stand for; or just itself, if there are none or very many. */
export const alternativesIn = remembered((pattern: CommandPattern): readonly CommandPattern[] => {
  let lists: PatternWord[][] = [[]];
  for (const word of pattern.words) {
    const choices = word.kind === "required" ? choicesIn(word.pieces, MOST_ALTERNATIVES / lists.length) : [word.pieces];
    lists = lists.flatMap((start) => (choices ?? []).map((pieces) => [...start, { ...word, pieces }]));
  }
  return lists.length > 1 ? lists.map((words) => ({ ...pattern, words })) : [pattern];
});

/** The word of a pattern that fits just this text. */
export const asPatternWord = (text: string): string =>
  /^[\w+=,./:@%~-]+$/.test(text) && !/\.\.\.$|\.\+/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
