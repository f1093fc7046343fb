import { needsJudge, partsOf } from "../policy.ts";
import type { Argv, EvaluateOptions, Evaluation, Policy } from "../types.ts";
import { evaluateWith } from "./evaluation.ts";

/** Cuts a command into segments and gives the strictest of their decisions. */
export function evaluate(policy: Policy, argv: Argv, options: EvaluateOptions): Evaluation {
  const parts = partsOf(policy);
  return parts.needsJudge ? needsJudge() : evaluateWith(parts.matcher.match, parts.header.platform, argv, options);
}
