import type { Decision, SourceLine } from "../runtime/types.ts";

/** Any other key is refused. */
export interface JudgeOptions {
  cwd?: string;
  home?: string;
  /** What `.` is in a path rule; absolute. By default `cwd`. The home folder, and any above it, is never a project. */
  project?: string;
  /**
   * Gives the real path for an absolute one, which may hold `..` and need not exist. Then both count. To throw makes
   * the path a doubt.
   */
  resolve?: (path: string) => string;
  /** The language of a script given as a string. `bash`, the default, also stands for zsh and sh. */
  shell?: "bash" | "powershell";
}

/** The builtin that declares a rule. A rule from `requirements.toml` is a `prefix_rule`. */
export type RuleKind = "prefix_rule" | "network_rule" | "command_rule" | "path_rule" | "host_rule" | "env_rule";

export interface RuleMatch {
  /** Absent for a prefix rule. */
  kind?: RuleKind;
  /** A prefix rule's positions. For any other kind it has one item: the pattern that matched, as it is written. */
  pattern: (string | string[])[];
  /** The rule's own decision. A match with a doubt counts as `prompt`. */
  decision: Decision;
  /** Why the command matches under some readings only. */
  doubt?: string;
  justification?: string;
  id?: string;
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

/**
 * Offsets in the script, in UTF-16 units. What a command starts has the place of that command. For an argv they count in
 * its shell's script or, if it has none, in its words joined by spaces.
 */
export interface Placed {
  start: number;
  end: number;
}

/** Its texts are not safe to print. */
export type JudgedEffect = Placed &
  (
    | {
        /** `list` looks at a name only. */
        kind: "read" | "list" | "write" | "delete";
        /** Absolute if `cwd` and `home` were given. Unless `isKnown`, a `*` is a wildcard and a `?` unknown text. */
        path: string;
        isTree: boolean;
        isKnown: boolean;
      }
    /** `variable` reads one. Without a name, it is not known. */
    | { kind: "host" | "variable" | "set"; name?: string; scheme?: string }
    | { kind: "start"; text: string }
    /** `code` runs code that cannot be read, and `change` changes what no path names. */
    | { kind: "code" | "change" | "unknown" }
  );

/** A restriction that the script meets. */
export interface JudgedFinding extends Placed {
  /** `prompt`, if there is a doubt. */
  decision: Decision;
  /** One line, safe to print. */
  reason: string;
  /** Absent if the script may start anything, so that no one rule is the cause. */
  rule?: RuleMatch;
  doubt?: string;
  effect?: JudgedEffect;
}

/** Later releases may add codes. */
export type GapCode =
  | "no-rule"
  | "builtin"
  | "argument"
  | "path"
  | "host"
  | "variable"
  | "folder"
  | "open"
  | "wrapper"
  | "syntax"
  | "no-command";

/** Something that stands in the way of `allow`. */
export interface JudgedGap extends Placed {
  code: GapCode;
  /** One line, safe to print. */
  reason: string;
  /** A rule for a `.rulesc` file that would close it, if one can; safe to print. */
  needs?: string;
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
  /** These three are worked out when they are first read, and each holds at most 1,000. */
  readonly findings: JudgedFinding[];
  readonly effects: JudgedEffect[];
  readonly gaps: JudgedGap[];
}
