interface JudgeOptions {
    cwd?: string;
    home?: string;
    /** The language of a script given as a string. `bash`, the default, also stands for zsh and sh. */
    shell?: "bash" | "powershell";
}
/** In rising strictness. Only `requirements.toml` can say `prompt-user`. */
type Decision = "allow" | "prompt" | "prompt-user" | "forbidden";
interface SourceLine {
    file: string;
    line: number;
}
interface RuleMatch {
    pattern: (string | string[])[];
    /** The rule's own decision. A match with a doubt counts as `prompt`. */
    decision: Decision;
    /** Why the command matches under some readings only. */
    doubt?: string;
    justification?: string;
    source?: SourceLine;
}
interface JudgedCommand {
    /** Its words as the script has them, without assignments and redirections; cut at 2,000 characters. Not safe to print. */
    text: string;
    /** How many wrappers stand around it. Each wrapper comes before what it starts. */
    depth: number;
    /** The restrictions that caught it and the allow rules that cover it. */
    matches: RuleMatch[];
    /** Why it may be any command at all. That counts as `prompt`, and no one restriction is the cause. */
    doubt?: string;
}
interface Judgement {
    /** `undefined`: no opinion. */
    decision: Decision | undefined;
    /** One line, safe to print. Absent for `allow`. */
    reason?: string;
    /** A command that one script repeats is listed once. */
    commands: JudgedCommand[];
    /** What stands in the way of `allow`, apart from restrictions; each is one line, safe to print. */
    unproved: string[];
}
type Argv = readonly string[];
interface MatchOptions {
    /** Let `/usr/bin/git` find the rules for `git`. On by default. */
    resolveHostExecutables?: boolean;
    cwd?: string;
    home?: string;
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
/**
 * Reads a script, or an argv, deeply: a restriction survives respelling, and `allow` is proved.
 * Runs nothing and reads no file. Throws `invalid-command` or `invalid-request`.
 */
declare function judge(policy: Policy, command: string | Argv, options?: JudgeOptions): Judgement;
export {
    type JudgeOptions,
    type JudgedCommand,
    type Judgement,
    type RuleMatch,
    judge,
};
