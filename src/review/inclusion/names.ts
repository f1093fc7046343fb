// Patterns for hosts and variables, which are plain globs.
import type { Glob, Pieces } from "../../pattern/glob.ts";
import { parseHostPattern, parseNamePattern } from "../../pattern/names.ts";
import { areGlobsApart, globIncludes, type Language } from "./language.ts";
import { termsInGlob } from "./term-index.ts";

const languageOf = (parse: (text: string) => Glob, separator: string): Language<Pieces> => ({
  partsOf: (pattern) => [parse(pattern).pieces],
  finerPartsOf: (pieces) => [pieces],
  termsOf: (pieces) => termsInGlob(pieces, separator),
  includes: (wide, _, narrow) => globIncludes(wide, narrow),
  isApart: (loosening, _, other) => areGlobsApart(loosening, other),
  exceptionsRaiseDoubts: false,
});

export const HOSTS = languageOf(parseHostPattern, ".");
export const VARIABLES = languageOf(parseNamePattern, "_");
