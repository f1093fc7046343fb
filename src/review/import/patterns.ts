// A target as the patterns of a rule: from `within` for what loosens, and from `around` for what tightens.
import { ANY, FOLDERS, NAME, ONE, type Target, WILDCARD } from "../../base/permissions.ts";

export type Bound = "within" | "around";

/** The parts of the `.rulesc` language that a file is written with. */
export interface Language {
  quote(text: string): string;
  asPatternWord(text: string): string;
  asPathPattern(text: string): string;
  /** The message of the first error, if the text does not compile. */
  faultOf(text: string): string | undefined;
}

export interface Pattern {
  readonly pattern: string;
  /** A regular expression that an argument must also hold. */
  readonly text?: string;
  /** The same as plain words, if it is nothing but a prefix. */
  readonly prefix?: readonly string[];
}

export interface Translation {
  /** None if it cannot be said. */
  readonly patterns: readonly Pattern[];
  /** Why there are none, or why they are not exact. */
  readonly remark?: string | undefined;
  /** For a restriction with no pattern: what must not be allowed, if that is not the target itself. */
  readonly blindSpot?: Target;
}

export const untranslatable = (remark: string): Translation => ({ patterns: [], remark });

/** The text between the wildcards goes through `literal`. */
export const spelled = (glob: string, literal: (text: string) => string, wildcard: (mark: string) => string): string =>
  glob.replace(/[\x01-\x04]|[^\x01-\x04]+/g, (part) => (WILDCARD.test(part) ? wildcard(part) : literal(part)));

const NO_SINGLE = "a pattern has no wildcard for one character";
const PATH_WILDCARDS: Record<string, string> = { [ANY]: "**", [NAME]: "*", [FOLDERS]: "/**" };

export function pathPatterns({ glob }: Target, bound: Bound, { asPathPattern }: Language): Translation {
  if (bound === "within" && glob.includes(ONE)) return untranslatable(NO_SINGLE);
  const wider = bound === "around" ? glob.replace(/\{[^/]*\}/g, ONE) : glob;
  const path = wider.replace(/\x03*\x02[\x02\x03]*/g, NAME).replace(/\x04+/g, FOLDERS);
  const pattern = spelled(path, asPathPattern, (mark) => PATH_WILDCARDS[mark] ?? mark).replace(/^\/(?=\*\*\/)/, "");
  const remark = wider !== glob ? "its braces are taken as any text" : glob.includes(ONE) ? NO_SINGLE : undefined;
  return { patterns: [{ pattern }], remark };
}

export function hostPatterns({ glob }: Target, bound: Bound): Translation {
  if (/^(?:\x01|(?:\x01\.)?[^\x01]+)$/.test(glob)) return { patterns: [{ pattern: glob.replace(ANY, "*") }] };
  const remark = "a host pattern has a wildcard only as its first label";
  const [, domain] = /\x01[^\x01.]*(\.[^\x01]+)$/.exec(glob) ?? [];
  return bound === "around" && domain ? { patterns: [{ pattern: `*${domain}` }], remark } : untranslatable(remark);
}
