// Builds what `match` returns. In a small policy that costs more than the search, so each object is written as one
// literal: V8 takes several times as long to add a field afterwards.
import { bitOf } from "./decisions.ts";
import type { ResolvedProgram } from "./paths.ts";
import { prefixOf } from "./short-lists.ts";
import type { Argv, Decision, Match, PrefixRule, SourceLine } from "./types.ts";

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

export function matchOf({ length, decision, justification, source: origin }: Outline, argv: Argv): Match {
  const matchedPrefix = prefixOf(argv, length);
  if (!origin)
    return justification === undefined ? { matchedPrefix, decision } : { matchedPrefix, decision, justification };
  const source = { file: origin.file, line: origin.line };
  return justification === undefined
    ? { matchedPrefix, decision, source }
    : { matchedPrefix, decision, justification, source };
}

export function matchByName(outline: Outline, argv: Argv, { name, path }: ResolvedProgram): Match {
  const { matchedPrefix, decision, ...origin } = matchOf(outline, argv);
  return { matchedPrefix: [name, ...matchedPrefix.slice(1)], decision, resolvedProgram: path, ...origin };
}
