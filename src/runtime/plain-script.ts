// Codex's plain reading of a bash, zsh or sh script: words, quotes, `;`, `|`, `&&`, `||` and line feeds.
// Anything else makes the whole script opaque. docs/segments.md has the grammar.

// Reading characters one by one is most of the cost in JavaScript, so a pattern takes each run of them.
const BARE_RUN = /[^ \t\r\v\f\n'"&|;<>(){}[\]*?\\~^#$`]+/y;

const NOT_A_PROGRAM =
  /^(?:(?:!|-?\d+|if|for|while|until|case|select|function|export|declare|typeset|readonly|local|unset|unsetenv)$|(?:[A-Za-z1-9]\w*|_\w+)(?:\+?=|[%@]))/;

function isBlank(character: string): boolean {
  return character === " " || character === "\t" || character === "\r" || character === "\v" || character === "\f";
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
    const character = script[at]!;
    if (isBlank(character)) {
      at++;
      continue;
    }
    afterBackslash = character === "\\";
    if (afterBackslash) {
      const next = script[at + 1];
      if (next !== "\n" && (at === wordEnd || (next !== " " && next !== "\t"))) return undefined;
      at += 2;
    } else if (character !== "\n" && character !== ";" && character !== "|" && character !== "&") {
      let word = "";
      let parts = 0;
      for (; at < script.length; parts++) {
        const start = at;
        const opening = parts === 0 ? character : script[at];
        if (opening === " ") break;
        if (opening === "'" || opening === '"') {
          at = script.indexOf(opening, start + 1) + 1;
          if (at === 0 || words.length === 0) return undefined;
          const quoted = script.slice(start + 1, at - 1);
          if (opening === '"' && /[$`]|\\(?:[\\\n]|$)/.test(quoted)) return undefined;
          word += quoted;
        } else {
          BARE_RUN.lastIndex = at;
          if (!BARE_RUN.test(script)) break;
          if (opening === "=") return undefined;
          at = BARE_RUN.lastIndex;
          word += script.slice(start, at);
        }
      }
      if (parts === 0 || (words.length === 0 ? NOT_A_PROGRAM.test(word) : word === "" && parts > 1)) return undefined;
      if (words.push(word) === 1) commands.push(words);
      commandIsDue = false;
      wordEnd = at;
    } else {
      at++;
      if (character !== "\n") {
        const doubled = character !== ";" && script[at] === character;
        if (words.length === 0 || (character === "&" && !doubled)) return undefined;
        commandIsDue = character !== ";";
        if (doubled) at++;
      }
      if (words.length > 0) words = [];
    }
  }
  return commandIsDue || afterBackslash || commands.length === 0 ? undefined : commands;
}
