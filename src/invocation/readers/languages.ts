// The small languages of sed, awk and jq. Each reader gives the files, variables and commands that a program's text names,
// as roles with words. Whatever it does not understand has no role, and so an unknown effect.
import type { Role } from "../../catalog/schema.ts";
import { knownWord, unknownWord, type Word } from "../../script/word.ts";
import type { Use } from "../invocation.ts";

export interface Mention {
  readonly role: Role | undefined;
  readonly word: Word;
}

const ANYTHING = unknownWord("?", ["", ""]);
const NOT_UNDERSTOOD: Mention = { role: undefined, word: ANYTHING };

/** The end of text that runs to an unescaped `delimiter`; -1 if there is none, or if GNU and BSD may differ on it. */
function endOfDelimited(text: string, start: number, delimiter: string, isRegex: boolean): number {
  for (let at = start; at < text.length; at++) {
    if (text[at] === delimiter) return at + 1;
    if (text[at] === "\n") return -1;
    if (text[at] === "\\") at++;
    else if (isRegex && text[at] === "[") {
      const bracket = /\[\^?\]?(?:\[[:=.]\w+[:=.]\]|[^\]\n])*\]/y;
      bracket.lastIndex = at;
      const [found] = bracket.exec(text) ?? [];
      if (found === undefined || (found.includes(delimiter) && delimiter !== "/") || found.endsWith("\\]")) return -1;
      at += found.length - 1;
    }
  }
  return -1;
}

/**
 * BSD's sed takes the word after `-i` for the suffix of a backup, and GNU's can do nothing with `''` or `.bak` as a script.
 * So it is joined to the option, where GNU's has it.
 */
export function withJoinedSuffix(words: readonly Word[]): Word[] {
  const isSuffix = (at: number): boolean =>
    /^-[nErsuz]*i$/.test(words[at - 1]?.value ?? "") && /^(?:\.\w+)?$/.test(words[at]?.value ?? "?");
  return words.flatMap((word, at) => {
    if (isSuffix(at)) return [];
    return isSuffix(at + 1) ? knownWord(`${word.value}${words[at + 1]?.value}`) : word;
  });
}

/** The backups that sed writes beside the files that it edits. A `/` or a `*` in the suffix can put them anywhere. */
export function backupsOf(uses: readonly Use[]): Use[] {
  const suffix = uses.findLast(({ option }) => /^-[iI]$/.test(option?.spec?.names[0] ?? ""))?.word;
  if (!suffix || suffix.value === "") return [];
  const backupOf = (file: Word): Word => {
    if (/[/*]/.test(suffix.value ?? "/")) return ANYTHING;
    const pieces = [...file.pieces.slice(0, -1), `${file.pieces.at(-1)}${suffix.value}`];
    return file.value === undefined ? { ...file, pieces, admits: undefined } : knownWord(pieces.join(""));
  };
  return uses.flatMap((use) => (use.role === "edit" ? { ...use, role: "write", word: backupOf(use.word) } : []));
}

export function readSed(text: string): Mention[] {
  const mentions: Mention[] = [];
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const [found = ""] = pattern.exec(text) ?? [];
    at += found.length;
    return found;
  };
  const restOfLine = (role: Role): number => mentions.push({ role, word: knownWord(take(/[^\n]*/y).trimStart()) });
  const skip = (delimiter: string, isRegex: boolean): boolean =>
    (at = endOfDelimited(text, at, delimiter, isRegex)) >= 0;
  function skipAddress(): boolean {
    const opening = take(/\/|\\[^\n\\]/y);
    if (opening !== "" && !skip(opening.slice(-1), true)) return false;
    take(opening === "" ? /(?:[+~]?\d+(?:~\d+)?|\$)?[ \t]*/y : /[IM]*[ \t]*/y);
    return true;
  }
  function readSubstitution(): boolean {
    const delimiter = take(/[^\n\\]/y);
    if (delimiter === "" || !skip(delimiter, true) || !skip(delimiter, false)) return false;
    // The flag `e` runs the result, which the input decides.
    if (take(/[gpiImMe\d \t]*/y).includes("e")) mentions.push({ role: "code", word: ANYTHING });
    if (take(/w/y)) restOfLine("write");
    return true;
  }
  function readCommand(): boolean {
    if (!skipAddress() || (take(/,[ \t]*/y) && !skipAddress())) return false;
    const letter = take(/[! \t]*./sy).slice(-1);
    if (letter === "s") return readSubstitution();
    if (letter === "y") return skip(take(/[^\n\\]/y), false) && skip(text.charAt(at - 1), false);
    if (/[rRwW]/.test(letter)) restOfLine(/r/i.test(letter) ? "read" : "write");
    else if (letter === "e") {
      const command = take(/[^\n]*/y).trim();
      mentions.push(command === "" ? { role: "code", word: ANYTHING } : { role: "script", word: knownWord(command) });
    } else if (/[aic]/.test(letter)) take(/(?:[^\n\\]|\\.?)*/sy);
    else if (/[:btT]/.test(letter)) take(/[ \t]*[^\s;}]*/y);
    else if (/[qQlL]/.test(letter)) take(/[ \t]*\d*/y);
    else if (letter === "#") take(/[^\n]*/y);
    else return /^[{}=dDFgGhHnNpPxz]$/.test(letter);
    return true;
  }
  for (take(/[\s;]*/y); at < text.length; take(/[\s;]*/y)) if (!readCommand()) return [...mentions, NOT_UNDERSTOOD];
  return mentions;
}

const AWK_TOKEN = /"(?:[^"\\\n]|\\.)*"?|#.*|\\\n|[A-Za-z_]\w*|\d[\w.]*|\|\||\|&|>>|\+\+|--|[^ \t]/y;
const AWK_KEYWORD = /^(?:print|printf|return|in|else|do|case)$/;

/** With each regular expression as `//`; `undefined` where awks may differ on what is one. */
function awkTokens(text: string): string[] | undefined {
  const tokens: string[] = [];
  for (let at = 0; at < text.length; ) {
    AWK_TOKEN.lastIndex = at;
    const [token = ""] = AWK_TOKEN.exec(text) ?? [];
    const last = tokens.at(-1) ?? "";
    const followsValue = /^[\w"\])]|^(?:\+\+|--|\/\/)$/.test(last) && !AWK_KEYWORD.test(last);
    if (token === "/" && !followsValue) {
      const end = endOfDelimited(text, at + 1, "/", true);
      if (end < 0 || /\[[^\]]*\/[^\]]*["#]/.test(text.slice(at, Math.min(end, at + 200)))) return undefined;
      tokens.push("//");
      at = end;
      continue;
    }
    const mayBeRegex = token === "/" && /^(?:\)|\+\+|--|length|getline)$/.test(last);
    if (mayBeRegex && /^[^/\n]*["#][^/\n]*\//.test(text.slice(at + 1, at + 1000))) return undefined;
    if (token !== "" && token[0] !== "#" && token !== "\\\n") tokens.push(token);
    at += token.length || 1;
  }
  return tokens;
}

export function readAwk(text: string): Mention[] {
  const tokens = awkTokens(text);
  if (!tokens) return [NOT_UNDERSTOOD, { role: "code", word: ANYTHING }];
  const mentions: Mention[] = [];
  const literalAt = (at: number): Word | undefined => {
    const isAlone = /^"[^\\]*"$/.test(tokens[at] ?? "") && /^[;})\]\n>]?$/.test(tokens[at + 1] ?? "");
    return isAlone ? knownWord(tokens[at]?.slice(1, -1) ?? "") : undefined;
  };
  let [printDepth, depth, readsLine] = [-1, 0, false];
  for (const [at, token] of tokens.entries()) {
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    else if (token === "print" || token === "printf") printDepth = depth;
    else if (token === "getline") readsLine = true;
    else if (/^[;{}]$/.test(token) || (token === "\n" && /^[\w")\]]/.test(tokens[at - 1] ?? "") && depth === 0))
      [printDepth, readsLine] = [-1, false];
    else if (token[0] === ">" && depth === printDepth)
      mentions.push({ role: "write", word: literalAt(at + 1) ?? ANYTHING });
    else if (token === "<" && readsLine) mentions.push({ role: "read", word: literalAt(at + 1) ?? ANYTHING });
    else if (token === "ENVIRON") mentions.push({ role: "variable", word: literalAt(at + 2) ?? ANYTHING });
    else if (token === "ARGV" || token === "SYMTAB") mentions.push(NOT_UNDERSTOOD);
    else if (token === "system" || token === "|" || token === "|&" || token === "@")
      mentions.push({ role: "code", word: ANYTHING });
  }
  return mentions;
}

/** The string literals of an awk program that starts a process. */
export function awkCommands(text: string): string[] {
  if (!readAwk(text).some(({ role }) => role === "code")) return [];
  const literals = (awkTokens(text) ?? text.match(/"[^"\n]*"?/g) ?? []).filter((token) => token[0] === '"');
  return literals.map((literal) =>
    literal
      .slice(1)
      .replace(/"$/, "")
      .replace(/\\(["\\])/g, "$1"),
  );
}

/** By its text alone, so a word in a string counts too. Before a colon, `env` is a key. */
export function readJq(text: string): Mention[] {
  const mentions: Mention[] = [];
  for (const [, name] of text.matchAll(/(?:(?<![\w.$"])env(?!\s*:)|\$\s*ENV)\b(?:\.([A-Za-z_]\w*))?/g))
    mentions.push({ role: "variable", word: name === undefined ? ANYTHING : knownWord(name) });
  if (/(?<![\w.$"])(?:(?:import|include)\s*["#]|modulemeta\b)/.test(text))
    mentions.push({ role: "read", word: ANYTHING });
  return mentions;
}
