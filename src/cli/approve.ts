import { splitWords } from "../base/words.ts";
import { type ApprovalRequest, approve as verdictFor } from "../codex/approval/index.ts";
import { thisPlace } from "../node/machine.ts";
import { partsOf } from "../runtime/policy.ts";
import { usageError } from "./failure.ts";
import { codexPartOf, openPolicyOr } from "./open-policy.ts";
import { printJson } from "./terminal.ts";

interface Options extends Pick<ApprovalRequest, "sandbox" | "escalated" | "ignoreAllowRules" | "platform"> {
  approvalPolicy: "never" | "on-request" | "untrusted" | "granular";
  ruleApproval: boolean;
  sandboxApproval: boolean;
  requestedPrefix?: string;
  model?: string;
  cwd?: string;
}

export async function approve(path: string | undefined, command: string[], options: Options): Promise<number> {
  const {
    approvalPolicy,
    ruleApproval: rules,
    sandboxApproval,
    requestedPrefix,
    model,
    ignoreAllowRules,
    ...rest
  } = options;
  if (approvalPolicy !== "granular" && !(rules && sandboxApproval))
    usageError("--no-rule-approval and --no-sandbox-approval need --approval-policy granular");
  const prefix = splitWords(requestedPrefix ?? "") ?? usageError("--requested-prefix has a quote that is not closed");
  const policy = codexPartOf(await openPolicyOr(path));
  const isIgnoredModel = model !== undefined && partsOf(policy).header.ignoreAllowRulesFor?.includes(model);
  const request: ApprovalRequest = {
    ...thisPlace(),
    ...rest,
    command,
    approvalPolicy: approvalPolicy === "granular" ? { rules, sandboxApproval } : approvalPolicy,
    requestedPrefix: prefix,
    ignoreAllowRules: ignoreAllowRules || isIgnoredModel,
  };
  printJson(verdictFor(policy, request), 0);
  return 0;
}
