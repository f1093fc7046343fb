// The part of the hook that needs the policy. It is a bundle of its own, so that the hook can deny when it is missing.
import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { answerTo, type HookOptions, type Outcome } from "../agents/answer.ts";
import { isUnattended, mayBeUnderCodex } from "../agents/launch.ts";
import type { Agent, Call, HookEvent } from "../agents/protocol.ts";
import { ancestors } from "../node/ancestors.ts";
import { projectLayerOf } from "../node/layers/folder.ts";
import { layersFor, noticeFor, policyOfLayers } from "../node/layers/in-force.ts";
import { thisPlaces } from "../node/machine.ts";
import { projectAround, projectHere, viewOfDisk } from "../node/project.ts";
import { partsOf } from "../runtime/policy.ts";
import type { Policy } from "../runtime/types.ts";
import { Failure } from "./failure.ts";
import { openPolicy } from "./open-policy.ts";

// Here, because this bundle has its bytecode saved.
export { logByDefault } from "../node/hook-log.ts";

export interface RulingOptions extends Pick<HookOptions, "cannotAsk" | "isHeadless" | "home"> {
  /** The agent, as the command line names it. */
  name: string;
  /** Absent for the policy in force. */
  policy: string | undefined;
  /** The agent is Codex, and has loaded that policy itself. */
  sameRules: boolean;
  neverAllows: boolean;
  /** The file in which the agent records this conversation. */
  transcript?: string | undefined;
}

export interface Ruled extends Outcome {
  project: string | undefined;
  notice: string | undefined;
}

interface Opened {
  policy: Policy;
  /** The policy without a project's layer that is not trusted. */
  trusted?: () => Policy | undefined;
  project: string | undefined;
  notice?: string | undefined;
}

function projectOf(
  { project, cwd }: Call,
  { projectVariable }: Agent,
  { name, home }: RulingOptions,
): string | undefined {
  const named = [projectVariable && process.env[projectVariable], project].find(
    (folder) => folder && isAbsolute(folder),
  );
  const ofCall = named ?? (cwd === undefined ? undefined : projectAround(cwd, home));
  // Codex's model chooses the call's folder, and must not choose the project with it. The hook's own is the conversation's.
  const started = name === "codex" ? projectHere() : ofCall;
  if (started === undefined || started === ofCall) return ofCall;
  return mayBeUnderCodex(ancestors()) || projectLayerOf(started, thisPlaces()) ? started : ofCall;
}

async function openNamed(path: string, findProject: () => string | undefined): Promise<Opened> {
  const stats = statSync(path, { throwIfNoEntry: false });
  // To open a pipe may wait for ever.
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Failure(`${path} is not a file or a folder`);
  const policy = await openPolicy([path], { quiet: true });
  return { policy, project: partsOf(policy).needsJudge ? findProject() : undefined };
}

async function openInForce(project: string | undefined): Promise<Opened> {
  const places = thisPlaces();
  const layers = await layersFor(project ?? projectHere(), places);
  const others = layers.filter(({ kind, heldBack }) => kind !== "project" || !heldBack);
  return {
    policy: policyOfLayers(layers, places),
    trusted: () => (others.length > 0 && others.length < layers.length ? policyOfLayers(others, places) : undefined),
    project,
    notice: noticeFor(layers),
  };
}

async function outcomeOf(
  call: Call,
  event: HookEvent,
  agent: Agent,
  opened: Opened,
  given: RulingOptions,
): Promise<Outcome> {
  const { policy, project } = opened;
  const options: HookOptions = partsOf(policy).needsJudge ? { ...given, project, ...viewOfDisk() } : { ...given };
  if (given.sameRules) options.codexRules = policy;
  const outcome = answerTo(call, event, agent, policy, options);
  if (outcome.decision !== "prompt" && outcome.decision !== "prompt-user") return outcome;

  // A script past the judge's budget is a prompt, and a stranger's rules could use that budget up.
  const trusted = opened.trusted?.();
  const without = trusted && answerTo(call, event, agent, trusted, options);
  if (without?.decision === "forbidden") return without;

  if (!given.isHeadless && isUnattended(given.name, ancestors, process.env))
    return answerTo(call, event, agent, policy, { ...options, isHeadless: true });
  if (given.name !== "codex" || given.policy !== undefined || event !== "tool") return outcome;
  const codexRules = (await import("../node/codex-session.ts")).rulesOfSession(given.transcript);
  return answerTo(call, event, agent, policy, { ...options, codexRules });
}

/** The calls are of one tool, and so of one project. */
export async function ruleOnCalls(
  calls: readonly Call[],
  event: HookEvent,
  agent: Agent,
  given: RulingOptions,
): Promise<Ruled[]> {
  const findProject = (): string | undefined => calls[0] && projectOf(calls[0], agent, given);
  const opened = await (given.policy === undefined ? openInForce(findProject()) : openNamed(given.policy, findProject));
  const results: Ruled[] = [];
  for (const call of calls) {
    const { decision, reason, answer } = await outcomeOf(call, event, agent, opened, given);
    const isWithheld = answer === undefined || (given.neverAllows && answer.kind === "allow");
    results.push({ decision, reason, ...(!isWithheld && { answer }), project: opened.project, notice: opened.notice });
  }
  return results;
}
