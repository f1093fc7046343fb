// The part of the hook that needs the policy. It is a bundle of its own, so that the hook can deny when it is missing.
import { statSync } from "node:fs";
import { answerTo, type HookOptions, type Outcome } from "../agents/answer.ts";
import type { Agent, Call, HookEvent } from "../agents/protocol.ts";
import { Failure } from "./failure.ts";
import { openPolicy } from "./open-policy.ts";

export async function ruleOnCall(
  path: string,
  call: Call,
  event: HookEvent,
  agent: Agent,
  options: HookOptions,
): Promise<Outcome> {
  const stats = statSync(path, { throwIfNoEntry: false });
  // To open a pipe may wait for ever.
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Failure(`${path} is not a file or a folder`);
  return answerTo(call, event, agent, await openPolicy([path], { quiet: true }), options);
}
