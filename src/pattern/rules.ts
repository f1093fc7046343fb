// Each kind of `.rulesc` rule with its patterns read. The runtime checks only the shape of a rule, so data that was made
// by hand meets its errors here.
import { RulescError } from "../base/errors.ts";
import { showSource } from "../base/show.ts";
import type { CommandRule, EnvRule, HostRule, PathRule, RulescRule } from "../runtime/types.ts";
import { type CommandPattern, parseCommandPattern } from "./command.ts";
import type { Glob } from "./glob.ts";
import { parseHostPattern, parseNamePattern } from "./names.ts";
import { type PathPattern, parsePathPattern } from "./path.ts";
import { PatternError, refuse } from "./scanner.ts";

export interface Parsed<R extends RulescRule, P> {
  readonly rule: R;
  readonly patterns: readonly P[];
  readonly unless: readonly P[];
}

export type ParsedCommandRule = Parsed<CommandRule, CommandPattern>;
export type ParsedPathRule = Parsed<PathRule, PathPattern> & { readonly by: readonly CommandPattern[] | undefined };
export type ParsedHostRule = Parsed<HostRule, Glob>;
export type ParsedEnvRule = Parsed<EnvRule, Glob>;

/** Turns a `PatternError` into `invalid-rules`. */
export function asValid<T>(work: () => T, { source }: Pick<RulescRule, "source"> = {}): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    throw new RulescError(
      "invalid-rules",
      `a rule is not valid${source ? ` (${showSource(source)})` : ""}: ${error.message}`,
    );
  }
}

function parsed<R extends RulescRule, P>(
  rule: R,
  texts: string[],
  parse: (text: string) => P,
  narrowing?: unknown,
): Parsed<R, P> {
  const all = (list: string[] = []): P[] => list.map((text) => parse(text));
  return asValid(() => {
    if (narrowing !== undefined && rule.decision === "allow") refuse(0, "`text` and `by` are for restrictions only");
    return { rule, patterns: all(texts), unless: all(rule.unless) };
  }, rule);
}

export const parseCommandRule = (rule: CommandRule): ParsedCommandRule =>
  parsed(rule, rule.patterns, parseCommandPattern, rule.text);
export const parsePathRule = (rule: PathRule): ParsedPathRule => ({
  ...parsed(rule, rule.paths, parsePathPattern, rule.by),
  by: asValid(() => rule.by?.map(parseCommandPattern), rule),
});
export const parseHostRule = (rule: HostRule): ParsedHostRule => parsed(rule, rule.hosts, parseHostPattern);
export const parseEnvRule = (rule: EnvRule): ParsedEnvRule => parsed(rule, rule.names, parseNamePattern);
