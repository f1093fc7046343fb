// The last line of `install`: what the policy in force makes of the user's latest commands.
import { RECORDERS } from "../agents/transcripts.ts";
import { compile } from "../compiler/compile.ts";
import { pastCalls } from "../node/history.ts";
import { layersFor, policyOfLayers } from "../node/layers/in-force.ts";
import { type Places, THIS_PLATFORM } from "../node/machine.ts";
import { answerToPast } from "../review/replay/past-call.ts";
import { plural } from "./terminal.ts";

const MOST_COMMANDS = 1000;
const MOST_MILLISECONDS = 2000;

/** `undefined` if these agents have no history. Calls come from every project, so no project's layer counts. */
export async function lineFromHistory(names: readonly string[], places: Places): Promise<string | undefined> {
  const policy = policyOfLayers(await layersFor(undefined, places), places);
  const develop = compile([{ name: "develop.rulesc", text: 'use("develop")' }], { platform: THIS_PLATFORM });
  if (!develop.ok) return undefined;
  const withDevelop = policy.overlay(develop.policy);
  const agents = RECORDERS.map(({ name }) => name).filter((name) => names.includes(name));
  const deadline = Date.now() + MOST_MILLISECONDS;
  let [commands, allowed, allowedWithDevelop] = [0, 0, 0];
  const isEnough = (): boolean => commands >= MOST_COMMANDS || Date.now() > deadline;
  for (const call of pastCalls({ agents, isEnough })) {
    if (call.script === undefined) continue;
    commands++;
    if (answerToPast(policy, call).decision === "allow") allowed++;
    if (answerToPast(withDevelop, call).decision === "allow") allowedWithDevelop++;
    if (isEnough()) break;
  }
  if (commands === 0) return undefined;
  const share = (count: number): string => `${Math.floor((100 * count) / commands)}%`;
  const sample = `${plural(commands, "command")} in your ${isEnough() ? "latest sessions" : "history"}`;
  return `Of ${sample}, ${share(allowed)} would run unasked, and ${share(allowedWithDevelop)} with use("develop"). See \`rulesc replay --history\`.`;
}
