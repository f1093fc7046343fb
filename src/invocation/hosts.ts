// The host in a URL or an address, as a URL parser reads it.
import { trimEnd } from "../runtime/text.ts";
import type { Word } from "../script/word.ts";

/** An international name takes quadratic time to encode. */
const LONGEST_HOST = 1024;
const MOST_GUESSES = 16;

/** The text up to the path, and whether one follows. */
function authorityIn(text: string): [authority: string, hasEnd: boolean] {
  const [, authority = "", end] = /^(?:[a-z][\w+.-]*:\/\/+|(?:https?|ftp):[/\\]+)?([^/?#]*)(.)?/is.exec(text) ?? [];
  return [authority, end !== undefined];
}

function hostNamed(authority: string): string | undefined {
  const address = authority.slice(authority.lastIndexOf("@") + 1);
  const url = `http://${/^(?:\[[^\]]*\]|[^:]*)/.exec(address)?.[0]}`;
  return url.length <= LONGEST_HOST && URL.canParse(url) ? trimEnd(new URL(url).hostname, /\./) : undefined;
}

/** If all of it lies in the word's known start. Programs differ on a backslash, and curl expands braces and ranges. */
export function hostIn({ value, pieces: [start = ""] }: Word): string | undefined {
  const [authority, hasEnd] = authorityIn(start);
  return (value === undefined && !hasEnd) ||
    /[\\{\s]|@[^@]*@|:[^@\]]*:[^@\]]*$/.test(authority.slice(-LONGEST_HOST)) ||
    authority.length > LONGEST_HOST
    ? undefined
    : hostNamed(authority);
}

/** Hosts that the word names under some reading, where `hostIn` can tell none: `https://me:$TOKEN@host/`. */
export function likelyHostsIn({ pieces }: Word): string[] {
  const texts = pieces.join("") === "" ? [] : ["", "x"].map((filler) => authorityIn(pieces.join(filler))[0]);
  const readings = texts.flatMap((text) => {
    const [, start, choices, end] = /^([^{}]*)\{([^{}]*)\}([^{}]*)$/.exec(text) ?? [];
    const expanded = choices?.split(",", MOST_GUESSES).map((choice) => `${start}${choice}${end}`) ?? [];
    return [text, ...text.split(/[\\\s@]/, MOST_GUESSES), ...expanded, text.replace(/\[(\w+)-\w+\]/g, "$1")];
  });
  return [...new Set(readings.flatMap((text) => hostNamed(text) ?? []))];
}
