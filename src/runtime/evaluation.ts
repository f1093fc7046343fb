import { DECISIONS, strictestOf } from "./decisions.ts";
import { RulescError } from "./errors.ts";
import { segments } from "./segments.ts";
import type { Argv, EvaluateOptions, Evaluation, Platform, Policy } from "./types.ts";

export function evaluateWith(
  match: Policy["match"],
  platform: Platform,
  argv: Argv,
  options: EvaluateOptions,
): Evaluation {
  const decided = segments(argv, { platform: options?.platform ?? platform }).map((segment) => {
    const matches = match(segment, options);
    const unmatched = options?.unmatched;
    const decision = strictestOf(matches) ?? (typeof unmatched === "function" ? unmatched(segment) : unmatched);
    if (matches.length === 0 && !DECISIONS.includes(decision)) {
      throw new RulescError("invalid-request", "`unmatched` must give a decision");
    }
    return { argv: segment, decision, matches };
  });
  return { decision: strictestOf(decided)!, segments: decided };
}
