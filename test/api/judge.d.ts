/** Any other key is refused. */
interface JudgeOptions {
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
type RuleKind = "prefix_rule" | "network_rule" | "command_rule" | "path_rule" | "host_rule" | "env_rule";
/** In rising strictness. Only `requirements.toml` can say `prompt-user`. */
type Decision = "allow" | "prompt" | "prompt-user" | "forbidden";
interface SourceLine {
    file: string;
    line: number;
}
interface RuleMatch {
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
/**
 * Offsets in the script, in UTF-16 units. What a command starts has the place of that command. For an argv they count in
 * its shell's script or, if it has none, in its words joined by spaces.
 */
interface Placed {
    start: number;
    end: number;
}
/** Its texts are not safe to print. */
type JudgedEffect = Placed & ({
    /** `list` looks at a name only. */
    kind: "read" | "list" | "write" | "delete";
    /** Absolute if `cwd` and `home` were given. Unless `isKnown`, a `*` is a wildcard and a `?` unknown text. */
    path: string;
    isTree: boolean;
    isKnown: boolean;
}
/** `variable` reads one. Without a name, it is not known. */
 | {
    kind: "host" | "variable" | "set";
    name?: string;
    scheme?: string;
} | {
    kind: "start";
    text: string;
}
/** `code` runs code that cannot be read, and `change` changes what no path names. */
 | {
    kind: "code" | "change" | "unknown";
});
/** A restriction that the script meets. */
interface JudgedFinding extends Placed {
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
type GapCode = "no-rule" | "builtin" | "argument" | "path" | "host" | "variable" | "folder" | "open" | "wrapper" | "syntax" | "no-command";
/** Something that stands in the way of `allow`. */
interface JudgedGap extends Placed {
    code: GapCode;
    /** One line, safe to print. */
    reason: string;
    /** A rule for a `.rulesc` file that would close it, if one can; safe to print. */
    needs?: string;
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
    /** These three are worked out when they are first read, and each holds at most 1,000. */
    readonly findings: JudgedFinding[];
    readonly effects: JudgedEffect[];
    readonly gaps: JudgedGap[];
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
/**
 * Reads a script, or an argv, deeply: a restriction survives respelling, and `allow` is proved.
 * Runs nothing and reads no file, though `resolve` may. Throws `invalid-command`, `invalid-request` or `invalid-rules`.
 */
declare function judge(policy: Policy, command: string | Argv, options?: JudgeOptions): Judgement;
/** Holds a host, such as a URL's `hostname`, against the network and host rules. Only a restriction has a reason. */
declare function judgeHost(policy: Policy, host: string): Pick<Judgement, "decision" | "reason">;
export {
    type JudgeOptions,
    type JudgedCommand,
    type JudgedEffect,
    type JudgedFinding,
    type JudgedGap,
    type Judgement,
    type RuleMatch,
    judge,
    judgeHost,
};
