import type { Decision, SourceLine } from "../runtime/types.ts";

export interface JudgeOptions {
  cwd?: string;
  home?: string;
  /** The language of a script given as a string. `bash`, the default, also stands for zsh and sh. */
  shell?: "bash" | "powershell";
}

export interface RuleMatch {
  pattern: (string | string[])[];
  /** The rule's own decision. A match with a doubt counts as `prompt`. */
  decision: Decision;
  /** Why the command matches under some readings only. */
  doubt?: string;
  justification?: string;
  source?: SourceLine;
}

export interface JudgedCommand {
  /** Its words as the script has them, without assignments and redirections; cut at 2,000 characters. Not safe to print. */
  text: string;
  /** How many wrappers stand around it. Each wrapper comes before what it starts. */
  depth: number;
  /** The restrictions that caught it and the allow rules that cover it. */
  matches: RuleMatch[];
  /** Why it may be any command at all. That counts as `prompt`, and no one restriction is the cause. */
  doubt?: string;
}

export interface Judgement {
  /** `undefined`: no opinion. */
  decision: Decision | undefined;
  /** One line, safe to print. Absent for `allow`. */
  reason?: string;
  /** A command that one script repeats is listed once. */
  commands: JudgedCommand[];
  /** What stands in the way of `allow`, apart from restrictions; each is one line, safe to print. */
  unproved: string[];
}
