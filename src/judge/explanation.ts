// A judgement with the effects of each command, for a person to read.
import { effectsOf } from "../invocation/command.ts";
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

export function explanationOf(policy: Policy, script: string, options: JudgeOptions): Explanation {
  const assessment = assess(policy, script, options);
  const judgement = judgementOf(assessment);
  const groups = groupsOf(assessment.commands);
  // The catalog describes native programs, which PowerShell's aliases of the same name are not.
  const effectsAt = (at: number): Effect[] =>
    options.shell === "powershell"
      ? [{ kind: "unknown" }]
      : distinct(groups[at]?.members.flatMap(({ command }) => (command ? effectsOf(command) : [])) ?? []);
  return {
    ...judgement,
    commands: judgement.commands.map((command, at) => ({ ...command, effects: effectsAt(at) })),
    effects: distinct(assessment.bareSteps.flatMap(effectsOfRedirections)),
  };
}
