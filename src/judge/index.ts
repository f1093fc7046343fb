export { judgeHost } from "./fetch.ts";
export { judge } from "./judge.ts";
export type {
  JudgedCommand,
  JudgedEffect,
  JudgedFinding,
  JudgedGap,
  Judgement,
  JudgeOptions,
  RuleMatch,
} from "./types.ts";
