import { RulescError } from "../../base/errors.ts";
import { checkArgv } from "../../runtime/argv.ts";
import type { Argv, Platform, Policy } from "../../runtime/types.ts";

export interface ApprovalRequest {
  command: Argv;
  /** The granular form has one switch for questions that rules raise and one for those about the sandbox. */
  approvalPolicy: "never" | "on-request" | "untrusted" | { rules: boolean; sandboxApproval: boolean };
  /** `external`: something else confines the process. */
  sandbox: "restricted" | "unrestricted" | "external";
  /** The model asks to leave the sandbox or to widen it. */
  escalated?: boolean;
  /** The model's suggestion for a rule to remember. */
  requestedPrefix?: Argv | null;
  /** Judge without the `allow` rules, and propose no amendment. */
  ignoreAllowRules?: boolean;
  /** Laid over the policy after any `allow` rules are removed. */
  overlay?: Policy;
  /** Of the machine that will run the command; the policy's by default. */
  platform?: Platform;
  cwd?: string;
  home?: string;
}

export type Verdict =
  | { action: "run"; bypassSandbox: boolean; amendment?: Argv }
  | { action: "ask"; humanOnly: boolean; reason?: string; amendment?: Argv }
  | { action: "reject"; reason: string };

type Test = (value: unknown) => boolean;

const oneOf =
  (...values: unknown[]): Test =>
  (value) =>
    values.includes(value);
const isBoolean = oneOf(true, false);
const isOptionalString: Test = (value) => value === undefined || typeof value === "string";

const FIELDS: Record<keyof ApprovalRequest, Test> = {
  command: () => true,
  approvalPolicy: (value) => {
    const { rules, sandboxApproval } = Object(value);
    return oneOf("never", "on-request", "untrusted")(value) || (isBoolean(rules) && isBoolean(sandboxApproval));
  },
  sandbox: oneOf("restricted", "unrestricted", "external"),
  escalated: oneOf(true, false, undefined),
  requestedPrefix: (value) =>
    value === undefined || value === null || (Array.isArray(value) && value.every((word) => typeof word === "string")),
  ignoreAllowRules: oneOf(true, false, undefined),
  overlay: (value) => value === undefined || typeof value === "object",
  platform: oneOf("posix", "windows", undefined),
  cwd: isOptionalString,
  home: isOptionalString,
};

/** An unknown field is refused too: a misspelt `escalated` would otherwise let a command run. */
export function checkRequest(request: ApprovalRequest): void {
  const given: Record<string, unknown> = Object(request);
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(FIELDS, key));
  if (unknown !== undefined)
    throw new RulescError("invalid-request", `a request has no field ${JSON.stringify(unknown)}`);
  const invalid = Object.entries(FIELDS).find(([key, test]) => !test(given[key]));
  if (invalid) throw new RulescError("invalid-request", `the request's \`${invalid[0]}\` is missing or not valid`);
  checkArgv(request.command);
}
