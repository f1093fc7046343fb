/** In rising strictness. Only `requirements.toml` can say `prompt-user`. */
export type Decision = "allow" | "prompt" | "prompt-user" | "forbidden";
export type Argv = readonly string[];
export type Platform = "posix" | "windows";
export type Protocol = "http" | "https" | "socks5_tcp" | "socks5_udp";

export interface SourceLine {
  file: string;
  line: number;
}

/** What every declaration may carry besides its meaning. */
export interface Origin {
  source?: SourceLine;
  /** Lint codes that a comment on the declaration silences. */
  lintIgnore?: string[];
}

/** One `prefix_rule` call. A position is one token or a list of alternatives. */
export interface PrefixRule extends Origin {
  pattern: (string | string[])[];
  decision: Decision;
  justification?: string;
  canonicalMatching?: boolean;
}

export interface NetworkRule extends Origin {
  /** Normalized: lower case, with no scheme or port. */
  host: string;
  protocol: Protocol;
  decision: "allow" | "prompt" | "forbidden";
  justification?: string;
}

export interface HostExecutable extends Origin {
  name: string;
  /** Absolute and normalized. An empty list accepts no path. */
  paths: string[];
}

/** The contents of `rulesc.toml`. */
export interface Settings {
  wrappers: string[][];
  harmlessEnv: string[];
  /** If present, an allowed script expands no other environment variable. */
  publicEnv?: string[];
  /** `entry` is all of `[programs.NAME]` as JSON text, if it says more than the other two fields can. */
  programs: { name: string; valueOptions: string[]; bundles: boolean; entry?: string }[];
}

/** A policy as plain JSON data, in declaration order. */
export interface RuleSet {
  platform: Platform;
  prefixRules: PrefixRule[];
  networkRules: NetworkRule[];
  hostExecutables: HostExecutable[];
  settings?: Settings;
  /** The models that `auto_review.ignore_rules` names: they get the view without allow rules. */
  ignoreAllowRulesFor?: string[];
}

export interface MatchOptions {
  /** Let `/usr/bin/git` find the rules for `git`. On by default. */
  resolveHostExecutables?: boolean;
  cwd?: string;
  home?: string;
}

export interface Match {
  matchedPrefix: Argv;
  decision: Decision;
  resolvedProgram?: string;
  justification?: string;
  source?: SourceLine;
}

/** Immutable. */
export interface Policy {
  /** The strictest decision among the rules that match one command; `undefined` if none does. */
  decide(argv: Argv, options?: MatchOptions): Decision | undefined;
  /** Every matching rule, in Codex's order. */
  match(argv: Argv, options?: MatchOptions): Match[];
  decideHost(host: string): Decision | undefined;
  domains(): { allowed: string[]; denied: string[] };
  /** This policy with the rules of `top` after its own. */
  overlay(top: Policy): Policy;
  /** This policy without its `allow` prefix rules. */
  withoutAllowRules(): Policy;
  rules(): RuleSet;
}

export interface EvaluateOptions extends MatchOptions {
  /** The decision for a segment that no rule matches. */
  unmatched: Decision | ((segment: Argv) => Decision);
  /** Which shells are read. Defaults to the policy's platform. */
  platform?: Platform;
}

export interface Evaluation {
  decision: Decision;
  segments: { argv: Argv; decision: Decision; matches: Match[] }[];
}
