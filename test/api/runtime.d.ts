type Argv = readonly string[];
interface SourceLine {
    file: string;
    line: number;
}
/** What every declaration may carry besides its meaning. */
interface Origin {
    source?: SourceLine;
    /** Lint codes that a comment on the declaration silences. */
    lintIgnore?: string[];
}
/** What the four rules that only a `.rulesc` file can state have in common. Patterns are kept as they were written. */
interface RulescRule extends Origin {
    decision: "allow" | "prompt" | "forbidden";
    justification?: string;
    id?: string;
    /** Patterns of the rule's own kind, which are excepted from this rule alone. */
    unless?: string[];
}
interface CommandRule extends RulescRule {
    patterns: string[];
    /** A regular expression that must be found in an argument, or in literal input. */
    text?: string;
}
/** In rising strictness. Only `requirements.toml` can say `prompt-user`. */
type Decision = "allow" | "prompt" | "prompt-user" | "forbidden";
interface EnvRule extends RulescRule {
    names: string[];
    access: ("read" | "set")[];
}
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
interface HostExecutable extends Origin {
    name: string;
    /** Absolute and normalized. An empty list accepts no path. */
    paths: string[];
}
interface HostRule extends RulescRule {
    hosts: string[];
}
type Protocol = "http" | "https" | "socks5_tcp" | "socks5_udp";
interface NetworkRule extends Origin {
    /** Normalized: lower case, with no scheme or port. */
    host: string;
    protocol: Protocol;
    decision: "allow" | "prompt" | "forbidden";
    justification?: string;
}
interface PathRule extends RulescRule {
    paths: string[];
    access: ("read" | "write" | "delete")[];
    /** Command patterns. The rule holds only for the effects of such commands. */
    by?: string[];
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
    /** In a managed layer: of the layers below it, only the restrictions count. */
    locksAllowRules?: boolean;
    /** `entry` is all of `[programs.NAME]` as JSON text, if it says more than the other two fields can. */
    programs: {
        name: string;
        valueOptions: string[];
        bundles: boolean;
        entry?: string;
    }[];
}
/** The index at which a layer starts in each list of a rule set, and in `settings.programs`. One that is left out is 0. */
interface Layer {
    prefixRules?: number;
    commandRules?: number;
    pathRules?: number;
    hostRules?: number;
    envRules?: number;
    programs?: number;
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
    /** These four are absent when empty. */
    commandRules?: CommandRule[];
    pathRules?: PathRule[];
    hostRules?: HostRule[];
    envRules?: EnvRule[];
    /** Present if one layer's `[programs]` could otherwise hide a restriction of another. */
    layers?: Layer[];
}
/** Immutable. If it has rules that only `judge` can apply, its first four methods throw `needs-judge`. */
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
    /** This policy without its `allow` rules, other than those of `network_rule`. */
    withoutAllowRules(): Policy;
    /** This policy without its command, path, host and env rules: the part that Codex's matching can apply. */
    codexPart(): Policy;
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
    type CommandRule,
    type Decision,
    type EnvRule,
    type EvaluateOptions,
    type Evaluation,
    type HostExecutable,
    type HostRule,
    type Match,
    type MatchOptions,
    type NetworkRule,
    type PathRule,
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
