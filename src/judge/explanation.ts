// A judgement with the effects of each command, for a person to read.
import type { Effect } from "../invocation/effects.ts";
import type { Policy } from "../runtime/types.ts";
import { type Assessment, assess } from "./assess.ts";
import { distinct, effectReader, judgedEffectOf, otherEffectsOf } from "./details.ts";
import type { SiteOptions } from "./effects/site.ts";
import { groupsOf, judgementOf } from "./judge.ts";
import type { JudgedCommand, JudgedEffect, Judgement } from "./types.ts";

export interface Explanation {
  judgement: Judgement;
  commands: (JudgedCommand & { effects: Effect[] })[];
  /** Those that belong to no simple command. */
  otherEffects: Effect[];
  place: Assessment["place"];
}

export function withoutPlace(effect: Effect): Omit<JudgedEffect, "start" | "end"> {
  const { start: _start, end: _end, ...rest } = judgedEffectOf(effect, { start: 0, end: 0 });
  return rest;
}

export function explanationOf(policy: Policy, script: string, options: SiteOptions): Explanation {
  const assessment = assess(policy, script, options);
  const judgement = judgementOf(assessment);
  const read = effectReader();
  const effects = groupsOf(assessment.commands).map(({ members }) =>
    distinct(
      members.flatMap(({ command }) => (command ? read(command) : [])),
      withoutPlace,
    ),
  );
  const others = otherEffectsOf(assessment).map(({ effect }) => effect);
  return {
    judgement,
    commands: judgement.commands.map((command, at) => ({ ...command, effects: effects[at] ?? [] })),
    otherEffects: distinct(others, withoutPlace),
    place: assessment.place,
  };
}
