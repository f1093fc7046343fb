// Between an argv and one line of POSIX shell text, with no expansion in either direction.

/** Splits at blanks, honouring quotes, backslashes and comments; `undefined` for an open quote or a final backslash. */
export function splitWords(text: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let quote = "";
  for (let at = 0; at < text.length; at++) {
    const character = text[at]!;
    if (character === "\\" && quote !== "'") {
      const next = text[++at];
      if (next === undefined) return undefined;
      word = (word ?? "") + (next === "\n" ? "" : quote && !'$`"\\'.includes(next) ? `\\${next}` : next);
    } else if (character === quote) quote = "";
    else if (quote) word += character;
    else if (character === "'" || character === '"') [quote, word] = [character, word ?? ""];
    else if (character === "#" && word === undefined) at = text.indexOf("\n", at) >>> 0;
    else if (!" \t\n".includes(character)) word = (word ?? "") + character;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (word !== undefined) words.push(word);
  return quote ? undefined : words;
}

const BARE_RUN = /[\w+\-./:@\]]*/y;
const SINGLE_QUOTED_RUN = /\^?[^'\\^]*/y;
const DOUBLE_QUOTED_RUN = /[^$`!^]*/y;

/** Cuts the word into the longest runs that one style can hold, and prefers bare, then single, then double. */
function quoteWord(word: string): string {
  let quoted = word === "" ? "''" : "";
  for (let at = 0; at < word.length; ) {
    const [bare, single, double] = [BARE_RUN, SINGLE_QUOTED_RUN, DOUBLE_QUOTED_RUN].map((style) => {
      style.lastIndex = at;
      return style.exec(word)![0];
    }) as [string, string, string];
    const longest = Math.max(bare.length, single.length, double.length);
    quoted +=
      bare.length === longest
        ? bare
        : single.length === longest
          ? `'${single}'`
          : `"${double.replace(/["\\]/g, "\\$&")}"`;
    at += longest;
  }
  return quoted;
}

/** As Codex quotes a command in its reasons. */
export function joinWords(argv: readonly string[]): string {
  return (argv.some((word) => word.includes("\0")) ? argv : argv.map(quoteWord)).join(" ");
}

export const names = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));
