export { judge } from "./judge.ts";
export type { JudgedCommand, Judgement, JudgeOptions, RuleMatch } from "./types.ts";
