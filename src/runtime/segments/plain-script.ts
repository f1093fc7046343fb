// Codex's plain reading of a bash, zsh or sh script: words, quotes, `;`, `|`, `&&`, `||` and line feeds.
// Anything else makes the whole script opaque. docs/codex/segments.md has the grammar.
//
// Under a small policy this is half of the time of `evaluate`. So each character is read once and looked up in a
// table, which measures faster than any regular expression does on words as short as a command's.
import { appended } from "../short-lists.ts";

const KEYWORDS = "if for while until case select function export declare typeset readonly local unset unsetenv".split(
  " ",
);
const NOT_A_PROGRAM = new RegExp(`^(?:(?:!|-?\\d+|${KEYWORDS.join("|")})$|(?:[A-Za-z1-9]\\w*|_\\w+)(?:\\+?=|[%@]))`);

/** For each ASCII character: 0 if it ends a bare word, 1 if it is plain, 3 if it can make a word no program. */
function characterKinds(): Uint8Array {
  const kinds = new Uint8Array(128).fill(1);
  for (const character of " \t\n\v\f\r'\"&|;<>(){}[]*?\\~^#$`") kinds[character.charCodeAt(0)] = 0;
  for (const character of "!0123456789=%@") kinds[character.charCodeAt(0)] = 3;
  return kinds;
}

/** For each first letter, a bit for the length of each keyword. Most programs then need no closer look. */
function keywordLengths(): Uint16Array {
  const lengths = new Uint16Array(128);
  for (const keyword of KEYWORDS) lengths[keyword.charCodeAt(0)]! |= 1 << keyword.length;
  return lengths;
}

const CHARACTER_KINDS = characterKinds();
const KEYWORD_LENGTHS = keywordLengths();

/** The whole of a word that has quotes, and where it ends; `undefined` if it makes the script opaque. */
function readQuotedWord(script: string, start: number): [word: string, end: number] | undefined {
  let word = "";
  let at = start;
  for (let parts = 0; ; parts++) {
    const [from, opening] = [at, script[at]];
    if (opening === "'" || opening === '"') {
      at = script.indexOf(opening, from + 1) + 1;
      const quoted = script.slice(from + 1, at - 1);
      if (at === 0 || (opening === '"' && /[$`]|\\(?:[\\\n]|$)/.test(quoted))) return undefined;
      word += quoted;
    } else {
      while (at < script.length && CHARACTER_KINDS[script.charCodeAt(at)] !== 0) at++;
      if (at === from) return word === "" && parts > 1 ? undefined : [word, at];
      if (opening === "=") return undefined;
      word += script.slice(from, at);
    }
  }
}

/** The commands of a plain script, or `undefined` if it is opaque. */
export function readPlainScript(script: string): string[][] | undefined {
  const { length } = script;
  const kinds = CHARACTER_KINDS;
  let commands: string[][] | undefined;
  let words: string[] | undefined;
  let commandIsDue = false;
  let afterBackslash = false;
  let wordEnd = -1;
  let at = script.charCodeAt(0) === 0xfeff ? 1 : 0;
  while (at < length) {
    const start = at;
    const first = script.charCodeAt(at);
    let code = first;
    let seen = 0;
    for (let kind: number; (kind = code < 128 ? kinds[code]! : 1) !== 0; ) {
      seen |= kind;
      code = ++at < length ? script.charCodeAt(at) : 0x20;
    }
    if (code === 0x27 || code === 0x22) {
      const quoted = words && readQuotedWord(script, start);
      if (!words || !quoted) return undefined;
      words.push(quoted[0]);
      wordEnd = at = quoted[1];
      afterBackslash = false;
    } else if (seen !== 0) {
      if (first === 0x3d) return undefined;
      const word = script.substring(start, at);
      const needsLook = !words && (seen === 3 || (first < 128 && (KEYWORD_LENGTHS[first]! >> (at - start)) & 1));
      if (needsLook && NOT_A_PROGRAM.test(word)) return undefined;
      words = appended(words, word);
      wordEnd = at;
      commandIsDue = afterBackslash = false;
      if (code === 0x20) at++;
    } else if (code === 0x20 || (code >= 0x09 && code <= 0x0d && code !== 0x0a)) at++;
    else if (code === 0x5c) {
      const next = script[at + 1];
      if (next !== "\n" && (at === wordEnd || (next !== " " && next !== "\t"))) return undefined;
      at += 2;
      afterBackslash = true;
    } else {
      at++;
      if (code !== 0x0a) {
        const isDoubled = code !== 0x3b && at < length && script.charCodeAt(at) === code;
        if (!words || !(code === 0x3b || code === 0x7c || (code === 0x26 && isDoubled))) return undefined;
        commandIsDue = code !== 0x3b;
        if (isDoubled) at++;
      }
      if (words) commands = appended(commands, words);
      words = undefined;
      afterBackslash = false;
    }
  }
  if (commandIsDue || afterBackslash) return undefined;
  return words ? appended(commands, words) : commands;
}
