// A call that an agent once made, and a policy's answer to it.
import { type CallParts, type CallRuling, ruleOnCall } from "../../judge/call.ts";
import type { Policy, SourceLine } from "../../runtime/types.ts";

export interface PastCall extends CallParts {
  project?: string | undefined;
  home?: string | undefined;
  /** Where it is recorded. */
  source?: SourceLine;
}

/** As the hook would answer, except that no link is followed: the disk is no longer what the call met. */
export function answerToPast(policy: Policy, call: PastCall): CallRuling {
  return ruleOnCall(policy, call, { home: call.home, project: call.project });
}
