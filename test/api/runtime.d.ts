type Argv = readonly string[];
/** In rising strictness. Only `requirements.toml` can say `prompt-user`. */
type Decision = "allow" | "prompt" | "prompt-user" | "forbidden";
interface MatchOptions {
    /** Let `/usr/bin/git` find the rules for `git`. On by default. */
    resolveHostExecutables?: boolean;
    cwd?: string;
    home?: string;
}
type Platform = "posix" | "windows";
interface EvaluateOptions extends MatchOptions {
    /** The decision for a segment that no rule matches. */
    unmatched: Decision | ((segment: Argv) => Decision);
    /** Which shells are read. Defaults to the policy's platform. */
    platform?: Platform;
}
interface SourceLine {
    file: string;
    line: number;
}
interface Match {
    matchedPrefix: Argv;
    decision: Decision;
    resolvedProgram?: string;
    justification?: string;
    source?: SourceLine;
}
interface Evaluation {
    decision: Decision;
    segments: {
        argv: Argv;
        decision: Decision;
        matches: Match[];
    }[];
}
/** What every declaration may carry besides its meaning. */
interface Origin {
    source?: SourceLine;
    /** Lint codes that a comment on the declaration silences. */
    lintIgnore?: string[];
}
interface HostExecutable extends Origin {
    name: string;
    /** Absolute and normalized. An empty list accepts no path. */
    paths: string[];
}
type Protocol = "http" | "https" | "socks5_tcp" | "socks5_udp";
interface NetworkRule extends Origin {
    /** Normalized: lower case, with no scheme or port. */
    host: string;
    protocol: Protocol;
    decision: "allow" | "prompt" | "forbidden";
    justification?: string;
}
/** One `prefix_rule` call. A position is one token or a list of alternatives. */
interface PrefixRule extends Origin {
    pattern: (string | string[])[];
    decision: Decision;
    justification?: string;
    canonicalMatching?: boolean;
}
/** The contents of `rulesc.toml`. */
interface Settings {
    wrappers: string[][];
    harmlessEnv: string[];
    /** If present, an allowed script expands no other environment variable. */
    publicEnv?: string[];
    /** `entry` is all of `[programs.NAME]` as JSON text, if it says more than the other two fields can. */
    programs: {
        name: string;
        valueOptions: string[];
        bundles: boolean;
        entry?: string;
    }[];
}
/** A policy as plain JSON data, in declaration order. */
interface RuleSet {
    platform: Platform;
    prefixRules: PrefixRule[];
    networkRules: NetworkRule[];
    hostExecutables: HostExecutable[];
    settings?: Settings;
    /** The models that `auto_review.ignore_rules` names: they get the view without allow rules. */
    ignoreAllowRulesFor?: string[];
}
/** Immutable. */
interface Policy {
    /** The strictest decision among the rules that match one command; `undefined` if none does. */
    decide(argv: Argv, options?: MatchOptions): Decision | undefined;
    /** Every matching rule, in Codex's order. */
    match(argv: Argv, options?: MatchOptions): Match[];
    decideHost(host: string): Decision | undefined;
    domains(): {
        allowed: string[];
        denied: string[];
    };
    /** This policy with the rules of `top` after its own. */
    overlay(top: Policy): Policy;
    /** This policy without its `allow` prefix rules. */
    withoutAllowRules(): Policy;
    rules(): RuleSet;
}
/** Every error that rulesc throws on purpose. `code` is stable; the message is for people. */
declare class RulescError extends Error {
    name: string;
    readonly code: string;
    constructor(code: string, message: string);
}
/** Makes a policy from plain data, which is checked and copied. Throws `invalid-rules`. */
declare function createPolicy(rules: RuleSet): Policy;
/** Cuts a command into segments and gives the strictest of their decisions. */
declare function evaluate(policy: Policy, argv: Argv, options: EvaluateOptions): Evaluation;
/** Opens the bytes that `toBytes` or `rulesc compile` wrote. Throws `invalid-table` or `wrong-table-kind`. */
declare function loadPolicy(bytes: Uint8Array): Policy;
/** Cuts a command as Codex does: the commands of a plain script, or else the whole argv. Throws `invalid-command`. */
declare function segments(argv: Argv, options?: {
    platform?: Platform;
}): Argv[];
export {
    type Argv,
    type Decision,
    type EvaluateOptions,
    type Evaluation,
    type HostExecutable,
    type Match,
    type MatchOptions,
    type NetworkRule,
    type Platform,
    type Policy,
    type PrefixRule,
    type RuleSet,
    RulescError,
    type Settings,
    createPolicy,
    evaluate,
    loadPolicy,
    segments,
};
