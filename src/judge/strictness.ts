import type { Decision } from "../runtime/types.ts";

/** No opinion leaves a command to the agent, which is stricter than `allow` and looser than a prompt. */
const ANSWERS: (Decision | undefined)[] = ["allow", undefined, "prompt", "prompt-user", "forbidden"];

export const strictnessOf = (answer: Decision | undefined): number => ANSWERS.indexOf(answer);

export function strictestAnswer(answers: readonly (Decision | undefined)[]): Decision | undefined {
  return ANSWERS[answers.reduce((strictest, answer) => Math.max(strictest, strictnessOf(answer)), -1)];
}
