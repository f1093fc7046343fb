// On Windows a program is given one line, and cuts it into arguments itself. Most do it as the C runtime does.
import { markedTextOf, wordOfMarked } from "./marked-text.ts";
import { TEXT } from "./paths.ts";
import { anyWords, type Word } from "./word.ts";

/** With the quotes and backslashes still in them. */
const PIECE = /(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"?|[^ \t"])+/g;

export const isCmd = (program: string | undefined): boolean => /(?:^|[\\/])cmd(?:\.exe)?$/i.test(program ?? "");

/** Backslashes count only before a quote, and within quotes `""` is one quote. */
function unquoted(piece: string): string {
  let isQuoted = false;
  return piece.replace(
    /(\\+)(?!["\\])|(\\*)("+)/g,
    (found, plain: string | undefined, backslashes: string, quotes: string) => {
      if (plain) return found;
      let text = "\\".repeat(Math.floor(backslashes.length / 2)) + '"'.repeat(backslashes.length % 2);
      for (let left = quotes.length - (backslashes.length % 2); left > 0; left--) {
        if (isQuoted && left > 1) [text, left] = [`${text}"`, left - 1];
        else isQuoted = !isQuoted;
      }
      return text;
    },
  );
}

/** `line` is marked text. Unknown text outside quotes may be any words. cmd keeps its quotes, as it reads the line itself. */
export function argumentsIn(line: string, program: string | undefined): Word[] {
  const pieces = line.match(isCmd(program) ? /(?:"[^"]*"?|[^ \t"])+/g : PIECE) ?? [];
  return pieces.map((piece) => {
    const word = wordOfMarked(isCmd(program) ? piece : unquoted(piece));
    return piece.replace(/"[^"]*"/g, "").includes(TEXT)
      ? anyWords(word.spelled, word.spelled.replaceAll("?", "$_"))
      : word;
  });
}

/**
 * As PowerShell builds it for cmd and batch files, and Windows PowerShell for all: no quote in an argument is escaped.
 * With `heedsBackslashes`, as in PowerShell 7, `\"` opens no quote, and those before the quote that it adds are doubled.
 */
export function commandLineOf(words: readonly Word[], heedsBackslashes = false): string {
  const spell = (word: Word): string => {
    const text = markedTextOf(word);
    const isSpaced =
      /\s/.test((heedsBackslashes ? text.replaceAll('\\"', "") : text).replace(/"[^"]*"?/g, "")) ||
      (word.count === "one" && text.includes(TEXT));
    return isSpaced ? `"${heedsBackslashes ? text.replace(/(?<!\\)\\+$/, "$&$&") : text}"` : text;
  };
  return words.map(spell).join(" ");
}
