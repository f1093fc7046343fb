export function asciiLowerCase(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** Trims Unicode `White_Space`, as Codex does; `String.trim` differs on U+0085 and U+FEFF. */
export function trimWhitespace(text: string): string {
  return trimEnd(text.replace(/^\p{White_Space}+/u, ""), /\p{White_Space}/u);
}

/** A loop, because a pattern anchored only at the end takes quadratic time. */
export function trimEnd(text: string, character: RegExp): string {
  let end = text.length;
  while (end > 0 && character.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** The form in which `canonical_matching` compares tokens: NFD, full case folding, NFD. */
export function foldToken(token: string): string {
  if (!/[^\0-~]/.test(token)) return token.toLowerCase();
  // One code point at a time, so that a final sigma folds like any other. The dotless i has no folding.
  return token
    .normalize("NFD")
    .replace(/[^\u0131]/gu, (character) => character.toLowerCase().toUpperCase().toLowerCase())
    .normalize("NFD");
}

export function alternativesOf(position: string | readonly string[]): readonly string[] {
  return typeof position === "string" ? [position] : position;
}
