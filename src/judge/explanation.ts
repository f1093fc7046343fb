// A judgement with the effects of each command, for a person to read.
import { limitMetBy, Work } from "../base/limits.ts";
import { type Command, effectsOf } from "../invocation/command.ts";
import { type Effect, effectsOfRedirections } from "../invocation/effects.ts";
import type { Policy } from "../runtime/types.ts";
import { assess } from "./assess.ts";
import { groupsOf, judgementOf } from "./judge.ts";
import type { JudgedCommand, Judgement, JudgeOptions } from "./types.ts";

export interface Explanation extends Judgement {
  commands: (JudgedCommand & { effects: Effect[] })[];
  /** Those of the redirections that belong to no simple command. */
  effects: Effect[];
}

const distinct = (effects: readonly Effect[]): Effect[] => [
  ...new Map(effects.map((effect) => [JSON.stringify(effect), effect])).values(),
];

function effectsWithin(command: Command, work: Work): Effect[] {
  let effects: Effect[] = [{ kind: "unknown" }];
  limitMetBy(() => {
    work.spend(40 * command.words.length * command.step.folders.length);
    effects = effectsOf(command, work);
  });
  return effects;
}

export function explanationOf(policy: Policy, script: string, options: JudgeOptions): Explanation {
  const assessment = assess(policy, script, options);
  const judgement = judgementOf(assessment);
  const work = new Work();
  const groups = groupsOf(assessment.commands);
  // The catalog describes native programs, which PowerShell's aliases of the same name are not.
  const effectsAt = (at: number): Effect[] =>
    options.shell === "powershell"
      ? [{ kind: "unknown" }]
      : distinct(groups[at]?.members.flatMap(({ command }) => (command ? effectsWithin(command, work) : [])) ?? []);
  return {
    ...judgement,
    commands: judgement.commands.map((command, at) => ({ ...command, effects: effectsAt(at) })),
    effects: distinct(assessment.bareSteps.flatMap(effectsOfRedirections)),
  };
}
