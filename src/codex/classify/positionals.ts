// Aligns the operands of a command with a spec's matchers: a prefix, at most one vararg, and a suffix.
import { argTypeOf, isVararg, valueError } from "./matchers.ts";
import type { ClassifyError, Exec, Positional, ProgramSpec } from "./types.ts";

export function alignPositionals(
  { program, args: matchers }: ProgramSpec,
  given: Positional[],
): Exec["args"] | ClassifyError {
  const [vararg, second] = matchers.filter(isVararg);
  if (vararg && second) return { type: "MultipleVarargPatterns", program, first: vararg, second };
  const prefix = vararg ? matchers.indexOf(vararg) : matchers.length;
  const suffix = vararg ? matchers.length - prefix - 1 : 0;
  const count = given.length;
  if (count < prefix) return { type: "RangeEndOutOfBounds", end: prefix, len: count };

  const typed: Exec["args"] = [];
  function typeUpTo(end: number): ClassifyError | undefined {
    for (let at = typed.length; at < end; at++) {
      const { index, value } = given[at]!;
      const type = argTypeOf(matchers[at < prefix ? at : Math.max(prefix, matchers.length - count + at)]!);
      const error = valueError(type, value);
      if (error) return error;
      typed.push({ index, type, value });
    }
    return undefined;
  }

  const prefixError = typeUpTo(prefix);
  if (prefixError) return prefixError;
  if (!vararg) return count > prefix ? { type: "UnexpectedArguments", program, args: given.slice(prefix) } : typed;
  if (count < suffix) {
    return {
      type: "NotEnoughArgs",
      program,
      args: given,
      arg_patterns: matchers.map((each) => (typeof each === "object" ? { ...each } : each)),
    };
  }
  if (count < prefix + suffix) return { type: "PrefixOverlapsSuffix" };
  if (vararg === "ReadableFiles" && count === prefix + suffix)
    return { type: "VarargMatcherDidNotMatchAnything", program, matcher: vararg };
  return typeUpTo(count) ?? typed;
}
