import { RulescError } from "../../base/errors.ts";
import { bitOf, DECISIONS, strictestIn, strictestOf } from "../decisions.ts";
import type { Argv, Decision, EvaluateOptions, Evaluation, Platform, Policy } from "../types.ts";
import { segmentsOn } from "./segments.ts";

function fallbackFor(segment: Argv, unmatched: EvaluateOptions["unmatched"]): Decision {
  const decision = typeof unmatched === "function" ? unmatched(segment) : unmatched;
  if (DECISIONS.includes(decision)) return decision;
  throw new RulescError("invalid-request", "`unmatched` must give a decision");
}

export function evaluateWith(
  match: Policy["match"],
  platform: Platform,
  argv: Argv,
  options: EvaluateOptions,
): Evaluation {
  const cut = segmentsOn(options?.platform ?? platform, argv);
  const decided = new Array<Evaluation["segments"][number]>(cut.length);
  let found = 0;
  for (let index = 0; index < cut.length; index++) {
    const segment = cut[index]!;
    const matches = match(segment, options);
    const decision = strictestOf(matches) ?? fallbackFor(segment, options?.unmatched);
    found |= bitOf(decision);
    decided[index] = { argv: segment, decision, matches };
  }
  return { decision: strictestIn(found)!, segments: decided };
}
