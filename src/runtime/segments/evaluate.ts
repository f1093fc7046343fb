import { partsOf } from "../policy.ts";
import type { Argv, EvaluateOptions, Evaluation, Policy } from "../types.ts";
import { evaluateWith } from "./evaluation.ts";

/** Cuts a command into segments and gives the strictest of their decisions. */
export function evaluate(policy: Policy, argv: Argv, options: EvaluateOptions): Evaluation {
  const { matcher, header } = partsOf(policy);
  return evaluateWith(matcher.match, header.platform, argv, options);
}
