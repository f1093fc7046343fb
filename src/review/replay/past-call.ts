// A call that an agent once made, and a policy's answer to it.

import { masked } from "../../base/credentials.ts";
import { shorten } from "../../base/show.ts";
import { type CallParts, type CallRuling, ruleOnCall } from "../../judge/call.ts";
import type { Rule } from "../../judge/rules.ts";
import type { Policy, SourceLine } from "../../runtime/types.ts";

export interface PastCall extends CallParts {
  project?: string | undefined;
  home?: string | undefined;
  /** Where it is recorded. */
  source?: SourceLine;
}

const LONGEST_MASKED = 32_768;
const LONGEST_SHOWN = 1000;

/** As the hook would answer, except that no link is followed: the disk is no longer what the call met. */
export function answerToPast(policy: Policy, call: PastCall): CallRuling {
  return ruleOnCall(policy, call, { home: call.home, project: call.project });
}

/** The restrictions that a call met, and the allow rules that cover a part of it. */
export function rulesBehind({ rulings, assessment }: CallRuling): Set<Rule> {
  const { findings = [], commands = [], alsoAllowedBy = [] } = assessment ?? {};
  const cited = [
    ...rulings,
    ...findings.map(({ finding }) => finding),
    ...commands.flatMap(({ allowedBy }) => allowedBy),
    ...alsoAllowedBy,
  ];
  return new Set(cited.flatMap(({ rule }) => rule ?? []));
}

/** Its script, or what its tool does. It is masked before it is cut, since half a credential may not look like one. */
export function describeCall({ script, hosts = [], files = [] }: PastCall): string {
  const deeds = [...hosts.map((host) => `fetch ${host}`), ...files.map(({ access, path }) => `${access} ${path}`)];
  const text = script ?? `(${[...new Set(deeds)].join(", ") || "a file tool with no path"})`;
  return shorten(masked(text.slice(0, LONGEST_MASKED)), LONGEST_SHOWN);
}
