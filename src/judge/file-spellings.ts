// The paths that an agent's file tool may take a text for. Each of these liberties is taken by some agent, and since a
// file tool is only ever restricted, all of them count for every agent.
import { trimEnd } from "../runtime/text.ts";
import { normalized } from "../script/paths.ts";

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function ofFileUrl(text: string): string {
  if (!/^file:/i.test(text) || !URL.canParse(text)) return text;
  const { host, pathname } = new URL(text);
  return (host && `//${host}`) + decoded(pathname).replace(/^\/(?=[a-z]:)/i, "");
}

/** Gemini CLI decodes the path once it is absolute, so an encoded slash does not start at the root. */
const withoutEscapes = (text: string): string =>
  text.includes("%") ? decoded(normalized(/^(?:[\\/]|[a-z]:)/i.test(text) ? text : `./${text}`)) : text;

const LIBERTIES: readonly ((text: string) => string)[] = [
  (text) => trimEnd(text, /[\s\x85]/),
  (text) => text.replace(/^[\s\x85]+/, ""),
  (text) => text.replace(/^@/, ""),
  (text) => text.replace(/^@[\\/]+/, ""),
  ofFileUrl,
  withoutEscapes,
  // Its edit tool does so again.
  withoutEscapes,
  (text) => text.replace(/\\(?=[^\w./])/g, ""),
  (text) => text.replace(/[\xa0\u2000-\u200a\u202f\u205f\u3000]/g, " "),
  (text) => text.normalize("NFD"),
  (text) => text.replaceAll("'", "\u2019"),
];

/** The text itself comes first, less any NUL, which a tool either drops or fails on. */
export function spellingsOfFile(text: string): string[] {
  const all = new Set([text.replaceAll("\0", "")]);
  for (const liberty of LIBERTIES) for (const each of [...all]) all.add(liberty(each));
  return [...all];
}
