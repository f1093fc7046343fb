// Codex's plain reading of a bash, zsh or sh script: words, quotes, `;`, `|`, `&&`, `||` and line feeds.
// Anything else makes the whole script opaque. docs/segments.md has the grammar.

const BARE = 0;
const BLANK = 1;
const SPECIAL = 2;

const CHARACTER_CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return " \t\r\v\f".includes(character) ? BLANK : "\n'\"&|;<>(){}[]*?\\~^#$`".includes(character) ? SPECIAL : BARE;
});

const NOT_A_PROGRAM =
  /^(?:(?:!|-?\d+|if|for|while|until|case|select|function|export|declare|typeset|readonly|local|unset|unsetenv)$|(?:[A-Za-z1-9]\w*|_\w+)(?:\+?=|[%@]))/;

function classAt(script: string, index: number): number {
  if (index >= script.length) return SPECIAL;
  const code = script.charCodeAt(index);
  return code < 128 ? CHARACTER_CLASSES[code]! : BARE;
}

/** The commands of a plain script, or `undefined` if it is opaque. */
export function readPlainScript(script: string): string[][] | undefined {
  const commands: string[][] = [];
  let words: string[] = [];
  let commandIsDue = false;
  let afterBackslash = false;
  let wordEnd = -1;
  let at = script.charCodeAt(0) === 0xfeff ? 1 : 0;
  while (at < script.length) {
    const kind = classAt(script, at);
    if (kind === BLANK) {
      at++;
      continue;
    }
    const character = script[at];
    afterBackslash = character === "\\";
    if (afterBackslash) {
      const next = script[at + 1];
      if (next !== "\n" && (at === wordEnd || (next !== " " && next !== "\t"))) return undefined;
      at += 2;
    } else if (kind === BARE || character === "'" || character === '"') {
      let word = "";
      let parts = 0;
      for (; at < script.length; parts++) {
        const start = at;
        const opening = script[at]!;
        if (opening === "'" || opening === '"') {
          at = script.indexOf(opening, start + 1) + 1;
          if (at === 0 || words.length === 0) return undefined;
          const quoted = script.slice(start + 1, at - 1);
          if (opening === '"' && /[$`]|\\(?:[\\\n]|$)/.test(quoted)) return undefined;
          word += quoted;
        } else {
          while (classAt(script, at) === BARE) at++;
          if (at === start) break;
          if (opening === "=") return undefined;
          word += script.slice(start, at);
        }
      }
      if (words.length === 0 ? NOT_A_PROGRAM.test(word) : word === "" && parts > 1) return undefined;
      if (words.push(word) === 1) commands.push(words);
      commandIsDue = false;
      wordEnd = at;
    } else {
      at++;
      if (character !== "\n") {
        const doubled = character !== ";" && script[at] === character;
        if (words.length === 0 || !(character === ";" || character === "|" || (character === "&" && doubled)))
          return undefined;
        commandIsDue = character !== ";";
        if (doubled) at++;
      }
      if (words.length > 0) words = [];
    }
  }
  return commandIsDue || afterBackslash || commands.length === 0 ? undefined : commands;
}
