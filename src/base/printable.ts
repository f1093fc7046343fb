const SHORT_ESCAPES = new Map(Object.entries({ "\n": "\\n", "\r": "\\r", "\t": "\\t" }));

let hidden: RegExp | undefined;

/**
 * Replaces each character that a terminal acts on, that shows as nothing, or that passes for a space. The wide space
 * of Chinese and Japanese text stays.
 */
export function replaceHidden(text: string, replace: (character: string, code: number) => string): string {
  if (!/[^ -~]/.test(text)) return text;
  const replaceOne = (character: string): string => replace(character, character.codePointAt(0) ?? 0);
  // To look the classes up takes a millisecond.
  if (!/[^\0-\x7f]/.test(text)) return text.replace(/[^ -~]/g, replaceOne);
  // biome-ignore lint/complexity/useRegexLiterals: a literal would have these classes looked up at every start
  hidden ??= new RegExp("(?![ \\u3000])[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Z}\\p{Default_Ignorable_Code_Point}\\u2800]", "gu");
  return text.replace(hidden, replaceOne);
}

export const hexOf = (code: number, digits: number): string => code.toString(16).padStart(digits, "0");

/** The text with its hidden characters spelled out, on one line. */
export function printable(text: string): string {
  return replaceHidden(text, (character, code) => {
    if (code > 0xffff) return `\\u{${hexOf(code, 5)}}`;
    return SHORT_ESCAPES.get(character) ?? (code <= 0xff ? `\\x${hexOf(code, 2)}` : `\\u${hexOf(code, 4)}`);
  });
}

/** The same value as `JSON.stringify` gives, with no hidden character left raw. */
export function printableJson(value: unknown, indent = 0): string {
  const escapeUnits = (character: string): string =>
    character.replace(/[^\n]/g, (unit) => `\\u${hexOf(unit.charCodeAt(0), 4)}`);
  return replaceHidden(JSON.stringify(value, null, indent), escapeUnits);
}
