// One call of an agent's tool, which may hold a script, hosts and files. The hook and `replay` both answer through this.
import type { Decision, Policy } from "../runtime/types.ts";
import { type Assessment, assess } from "./assess.ts";
import type { SiteOptions } from "./effects/site.ts";
import { ruleOnHost } from "./fetch.ts";
import { type FileRuling, type FileUse, ruleOnFiles } from "./files.ts";
import { reasonFor } from "./reasons.ts";
import { strictestAnswer } from "./strictness.ts";

export interface CallParts extends Pick<SiteOptions, "shell" | "cwd"> {
  script?: string | undefined;
  hosts?: readonly string[] | undefined;
  files?: readonly FileUse[] | undefined;
}

export interface CallRuling {
  /** The strictest of its parts; `allow` only if all are allowed, which a file never is. */
  decision: Decision | undefined;
  /** One for each host, and then one for all the files. */
  rulings: FileRuling[];
  /** Of its script. */
  assessment: Assessment | undefined;
}

export function ruleOnCall(policy: Policy, call: CallParts, { home, project, resolve, list }: SiteOptions): CallRuling {
  const { script, shell, hosts = [], files } = call;
  const cwd = home === undefined ? call.cwd : call.cwd?.replace(/^~(?=[\\/]|$)/, () => home);
  const site = { shell, cwd, home, project, resolve, list };
  const rulings: FileRuling[] = hosts.map((host) => ruleOnHost(policy, host));
  if (files) rulings.push(ruleOnFiles(policy, files, site));
  const assessment = script === undefined ? undefined : assess(policy, script, site);
  const decisions = rulings.map(({ decision }) => decision);
  if (assessment) decisions.push(assessment.decision);
  return { decision: strictestAnswer(decisions), rulings, assessment };
}

export function reasonForCall({ decision, rulings, assessment }: CallRuling): string | undefined {
  const deciding = rulings.find((ruling) => ruling.decision === decision);
  return deciding ? deciding.reason : assessment && reasonFor(assessment);
}
