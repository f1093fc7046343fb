// Codex's reading of a literal PowerShell script: commands whose every word is known without running anything.

const POWERSHELL_KEYWORD =
  /^(?:if|for|foreach|while|do|switch|function|filter|workflow|param|try|trap|throw|return|exit|break|continue|class|enum|data|parallel|sequence|inlinescript)$/i;

// In order: spaces, a comment, a separator, an operator, a single-quoted, a double-quoted and a bare word.
const POWERSHELL_TOKEN =
  / +|(#[^\r\n]*|<#.*?#>)|(;|\r?\n)|(&&|\|\|?)|'((?:[^']|'')*)'|"((?:[^"`$]|`[^\r\n])*)"|(?!`)((?:[^\s\x85`$@'"(){}[\]<>&|;]|`[^\r\n;])+)/sy;

function decodeEscapes(text: string): string | undefined {
  let known = true;
  const value = text.replace(/`(u\{|.)/gs, (_, escaped: string) => {
    if (escaped === "e" || escaped === "u{") known = false;
    return "\0\x07\b\f\n\r\t\v"["0abfnrtv".indexOf(escaped)] ?? escaped;
  });
  return known ? value : undefined;
}

function isLiteralBareWord(word: string): boolean {
  if (/^[-+.]?\d/.test(word)) return /^[-+]?(?:0|[1-9]\d*)$/.test(word);
  if (word[0] !== "-") return word !== "+" && word !== "!";
  const value = /^--[\w?-]+[=:](.+)$/s.exec(word)?.[1];
  if (value !== undefined) return !/^[`#]|^-.*[=:]/s.test(value) && isLiteralBareWord(value);
  return /^-[\w?-]+$/.test(word) && !/^-(?:-|join|split)$/i.test(word);
}

/** The commands of a literal script, or `undefined` if it is opaque. With `commaLists`, `a,b` is a word. */
export function readPowerShell(script: string, commaLists = false): string[][] | undefined {
  // PowerShell takes these dashes and quotes for the ASCII ones.
  if (/[\u2013-\u2015\u2018-\u201e]/.test(script)) return undefined;
  const commands: string[][] = [];
  let words: string[] = [];
  let commandIsDue = false;
  let afterComment = false;
  let wordEnd = -1;
  for (let at = 0; at < script.length; at = POWERSHELL_TOKEN.lastIndex) {
    POWERSHELL_TOKEN.lastIndex = at;
    const [token, comment, separator, operator, single, double, bare] = POWERSHELL_TOKEN.exec(script) ?? [];
    if (token === undefined) return undefined;
    if (separator || operator) {
      if (operator ? words.length === 0 : commandIsDue && separator === ";") return undefined;
      if (operator) commandIsDue = true;
      afterComment = false;
      words = [];
    } else if (comment) {
      if (commandIsDue || at === wordEnd || /^#requires/i.test(comment)) return undefined;
      afterComment = words.length > 0;
    } else if (token[0] !== " ") {
      const word = single?.replaceAll("''", "'") ?? decodeEscapes(double ?? bare!);
      if (!word || at === wordEnd || afterComment) return undefined;
      const isProgram = words.length === 0;
      if (bare && !isLiteralBareWord(bare)) return undefined;
      if (bare && (commaLists && !isProgram ? /^,|,,|,$/ : /,/).test(bare.replace(/`./gs, "_"))) return undefined;
      if (isProgram) {
        if (!bare || /^(?:\.$|\.\/|using$|[-+!*/:\d])/i.test(bare)) return undefined;
        if (!commandIsDue && POWERSHELL_KEYWORD.test(bare)) return undefined;
        commands.push(words);
      }
      words.push(word);
      commandIsDue = false;
      wordEnd = at + token.length;
    }
  }
  return commandIsDue || commands.length === 0 ? undefined : commands;
}
