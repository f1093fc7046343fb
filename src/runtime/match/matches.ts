// Builds what `match` returns. In a small policy that costs more than the search, so the usual match is one
// literal: V8 takes several times as long to add a field afterwards.
import { bitOf } from "../decisions.ts";
import { prefixOf } from "../short-lists.ts";
import type { Argv, Decision, Match, PrefixRule, SourceLine } from "../types.ts";
import type { ResolvedProgram } from "./paths.ts";

/** What a match says of its rule. Unlike rules, all outlines have the same fields. */
export interface Outline {
  readonly length: number;
  readonly decision: Decision;
  readonly bit: number;
  readonly justification: string | undefined;
  readonly source: SourceLine | undefined;
  /** It names one program twice, and so matches twice. */
  readonly repeatsHead: boolean;
}

export function outlineOf({ pattern, decision, justification, source }: PrefixRule): Outline {
  const heads = pattern[0]!;
  const repeatsHead = typeof heads !== "string" && new Set(heads).size < heads.length;
  return { length: pattern.length, decision, bit: bitOf(decision), justification, source, repeatsHead };
}

export function matchOf(outline: Outline, argv: Argv, program?: ResolvedProgram): Match {
  const { decision, justification } = outline;
  const matchedPrefix = prefixOf(argv, outline.length);
  const source = outline.source && { file: outline.source.file, line: outline.source.line };
  if (source && !program) {
    return justification === undefined
      ? { matchedPrefix, decision, source }
      : { matchedPrefix, decision, justification, source };
  }
  const match: Match = { matchedPrefix, decision };
  if (program) {
    matchedPrefix[0] = program.name;
    match.resolvedProgram = program.path;
  }
  if (justification !== undefined) match.justification = justification;
  if (source) match.source = source;
  return match;
}
