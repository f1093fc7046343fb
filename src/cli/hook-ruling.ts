// The part of the hook that needs the policy. It is a bundle of its own, so that the hook can deny when it is missing.
import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { answerTo, type HookOptions, type Outcome } from "../agents/answer.ts";
import type { Agent, Call, HookEvent } from "../agents/protocol.ts";
import { projectAround, viewOfDisk } from "../node/project.ts";
import { partsOf } from "../runtime/policy.ts";
import { Failure } from "./failure.ts";
import { openPolicy } from "./open-policy.ts";

function projectOf({ project, cwd }: Call, { projectVariable }: Agent, home: string | undefined): string | undefined {
  const named = [projectVariable && process.env[projectVariable], project].find(
    (folder) => folder && isAbsolute(folder),
  );
  return named ?? (cwd === undefined ? undefined : projectAround(cwd, home));
}

export async function ruleOnCall(
  path: string,
  call: Call,
  event: HookEvent,
  agent: Agent,
  given: HookOptions & { sameRules: boolean },
): Promise<Outcome & { project?: string | undefined }> {
  const stats = statSync(path, { throwIfNoEntry: false });
  // To open a pipe may wait for ever.
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Failure(`${path} is not a file or a folder`);
  const policy = await openPolicy([path], { quiet: true });
  const options = { ...given, codexRules: given.sameRules ? policy : undefined };
  if (!partsOf(policy).needsJudge) return answerTo(call, event, agent, policy, options);
  const project = projectOf(call, agent, options.home);
  return { ...answerTo(call, event, agent, policy, { ...options, project, ...viewOfDisk() }), project };
}
