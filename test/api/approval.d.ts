type Argv = readonly string[];
interface MatchOptions {
    /** Let `/usr/bin/git` find the rules for `git`. On by default. */
    resolveHostExecutables?: boolean;
    cwd?: string;
    home?: string;
}
/** In rising strictness. Only `requirements.toml` can say `prompt-user`. */
type Decision = "allow" | "prompt" | "prompt-user" | "forbidden";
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
type Platform = "posix" | "windows";
/** What every declaration may carry besides its meaning. */
interface Origin {
    source?: SourceLine;
    /** Lint codes that a comment on the declaration silences. */
    lintIgnore?: string[];
}
/** One `prefix_rule` call. A position is one token or a list of alternatives. */
interface PrefixRule extends Origin {
    pattern: (string | string[])[];
    decision: Decision;
    justification?: string;
    canonicalMatching?: boolean;
}
type Protocol = "http" | "https" | "socks5_tcp" | "socks5_udp";
interface NetworkRule extends Origin {
    /** Normalized: lower case, with no scheme or port. */
    host: string;
    protocol: Protocol;
    decision: "allow" | "prompt" | "forbidden";
    justification?: string;
}
interface HostExecutable extends Origin {
    name: string;
    /** Absolute and normalized. An empty list accepts no path. */
    paths: string[];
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
interface PathRule extends RulescRule {
    paths: string[];
    access: ("read" | "write" | "delete")[];
    /** Command patterns. The rule holds only for the effects of such commands. */
    by?: string[];
}
interface HostRule extends RulescRule {
    hosts: string[];
}
interface EnvRule extends RulescRule {
    names: string[];
    access: ("read" | "set")[];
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
interface ApprovalRequest {
    command: Argv;
    /** The granular form has one switch for questions that rules raise and one for those about the sandbox. */
    approvalPolicy: "never" | "on-request" | "untrusted" | {
        rules: boolean;
        sandboxApproval: boolean;
    };
    /** `external`: something else confines the process. */
    sandbox: "restricted" | "unrestricted" | "external";
    /** The model asks to leave the sandbox or to widen it. */
    escalated?: boolean;
    /** The model's suggestion for a rule to remember. */
    requestedPrefix?: Argv | null;
    /** Judge without the `allow` rules, and propose no amendment. */
    ignoreAllowRules?: boolean;
    /** Laid over the policy after any `allow` rules are removed. */
    overlay?: Policy;
    /** Of the machine that will run the command; the policy's by default. */
    platform?: Platform;
    cwd?: string;
    home?: string;
}
type Verdict = {
    action: "run";
    bypassSandbox: boolean;
    amendment?: Argv;
} | {
    action: "ask";
    humanOnly: boolean;
    reason?: string;
    amendment?: Argv;
} | {
    action: "reject";
    reason: string;
};
/** What Codex would do with one command. Throws `invalid-request` or `invalid-command`. */
declare function approve(policy: Policy, request: ApprovalRequest): Verdict;
export {
    type ApprovalRequest,
    type Verdict,
    approve,
};
