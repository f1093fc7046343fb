type Argv = readonly string[];
type Protocol = "http" | "https" | "socks5_tcp" | "socks5_udp";
type Amendment = {
    prefix: Argv;
} | {
    host: string;
    protocol: Protocol;
    decision: "allow" | "prompt" | "forbidden";
    justification?: string;
};
interface Source {
    name: string;
    text: string;
}
type Platform = "posix" | "windows";
interface CompileOptions {
    /** A `requirements.toml`, laid over the rules. */
    requirements?: Source;
    /** A `rulesc.toml`. */
    settings?: Source;
    /** How paths are read; `posix` by default. */
    platform?: Platform;
    /** Refuse exactly what Codex refuses. */
    strict?: boolean;
}
interface Diagnostic {
    severity: "error" | "warning";
    /** Stable, unlike the wording. */
    code: string;
    message: string;
    help?: string;
    file: string;
    /** From 1. */
    line?: number;
    /** From 1, in code points. */
    column?: number;
}
type Compiled<T> = (({
    ok: true;
} & T) | {
    ok: false;
}) & {
    diagnostics: Diagnostic[];
};
/** In rising strictness. Only `requirements.toml` can say `prompt-user`. */
type Decision = "allow" | "prompt" | "prompt-user" | "forbidden";
interface DeepDiff {
    /**
     * A short script for each change, with what `judge` answers in `/home/user/project` under the home folder `/home/user`.
     * `undefined` is no opinion. What loosens comes first.
     */
    changes: {
        script: string;
        before: Decision | undefined;
        after: Decision | undefined;
    }[];
    /** `false` only if it is shown that nothing is looser. It can be `true` where no script was found. */
    mayLoosen: boolean;
    /** `false`: the budget ran out, and there may be more changes than these. */
    complete: boolean;
}
/** `undefined` stands for no opinion. */
interface Change {
    before: Decision | undefined;
    after: Decision | undefined;
}
interface SettingChange {
    /** As it is named in `rulesc.toml` or `requirements.toml`, or the builtin of a `.rulesc` file. */
    setting: string;
    change: "added" | "removed";
    value: string;
    /** Whether it can let through what was stopped before. */
    loosens: boolean;
}
interface Diff {
    /** A shortest example of each region of commands whose answer changes; what loosens comes first. */
    commands: (Change & {
        command: Argv;
    })[];
    hosts: (Change & {
        host: string;
    })[];
    /** Present if any changed. A command, path, host or env rule counts as a setting. */
    settings?: SettingChange[];
    /** `false`: the budget ran out, and there may be more changes than these. */
    complete: boolean;
}
type FolderError = {
    type: "ReadablePathNotInReadableFolders" | "WriteablePathNotInWriteableFolders";
    file: string;
    folders: string[];
} | {
    type: "CannotCheckRelativePath";
    file: string;
} | {
    type: "CannotCanonicalizePath";
    file: string;
    error: string;
} | {
    type: "CannotCheckUnknownArg";
    value: string;
};
type FolderCheck = {
    ok: true;
    executable: string;
} | {
    ok: false;
    error: FolderError;
};
/** All absolute. The folders must be canonical already; neither list implies the other. */
interface Folders {
    cwd?: string;
    readable: readonly string[];
    writeable: readonly string[];
}
interface LayerOptions {
    /** The process's own by default. */
    cwd?: string;
    /** `$CODEX_HOME`, or else `~/.codex`, by default. */
    codexHome?: string;
    /** `/etc/codex`, or `%ProgramData%\OpenAI\Codex` on Windows, by default. */
    systemFolder?: string;
    /** Leave out the user's and the project's rules, as `codex exec --ignore-rules` does. */
    ignoreRules?: boolean;
    /** This machine's by default. */
    platform?: Platform;
}
interface MatchOptions {
    /** Let `/usr/bin/git` find the rules for `git`. On by default. */
    resolveHostExecutables?: boolean;
    cwd?: string;
    home?: string;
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
interface Layers {
    policy: Policy;
    /** A rule file is broken, so `policy` holds the requirements alone. The diagnostics say why. */
    fellBack: boolean;
    /** Whether `auto_review.ignore_rules` names the model. */
    ignoresAllowRules(model: string): boolean;
}
interface PolicyStore {
    /** The policy with every amendment so far. */
    readonly policy: Policy;
    /** Saves the amendment and then swaps the policy. If saving fails, the policy stays as it was. */
    amend(amendment: Amendment): Promise<Policy>;
}
type ArgType = {
    Literal: string;
} | "OpaqueNonFile" | "ReadableFile" | "WriteableFile" | "PositiveInteger" | "SedCommand" | "Unknown";
/** A command that a spec accepted, with each argument typed. */
interface Exec {
    program: string;
    flags: {
        name: string;
    }[];
    opts: {
        name: string;
        value: string;
        type: ArgType;
    }[];
    args: {
        index: number;
        type: ArgType;
        value: string;
    }[];
    system_path: string[];
}
interface ExecCall {
    program: string;
    args: string[];
}
interface Positional {
    index: number;
    value: string;
}
type ArgMatcher = Exclude<ArgType, "Unknown"> | "ReadableFiles" | "ReadableFilesOrCwd" | "UnverifiedVarargs";
type ClassifyError = {
    type: "NoSpecForProgram" | "DoubleDashNotSupportedYet";
    program: string;
} | {
    type: "UnknownOption" | "OptionMissingValue";
    program: string;
    option: string;
} | {
    type: "OptionFollowedByOptionInsteadOfValue";
    program: string;
    option: string;
    value: string;
} | {
    type: "MissingRequiredOptions";
    program: string;
    options: string[];
} | {
    type: "UnexpectedArguments";
    program: string;
    args: Positional[];
} | {
    type: "RangeEndOutOfBounds";
    end: number;
    len: number;
} | {
    type: "PrefixOverlapsSuffix" | "EmptyFileName";
} | {
    type: "LiteralValueDidNotMatch";
    expected: string;
    actual: string;
} | {
    type: "InvalidPositiveInteger";
    value: string;
} | {
    type: "SedCommandNotProvablySafe";
    command: string;
} | {
    type: "NotEnoughArgs";
    program: string;
    args: Positional[];
    arg_patterns: ArgMatcher[];
} | {
    type: "VarargMatcherDidNotMatchAnything";
    program: string;
    matcher: ArgMatcher;
} | {
    type: "MultipleVarargPatterns";
    program: string;
    first: ArgMatcher;
    second: ArgMatcher;
};
type Classification = {
    result: "safe" | "match";
    match: Exec;
} | {
    result: "forbidden";
    reason: string;
    cause: {
        Program: {
            program: string;
            exec_call: ExecCall;
        };
    } | {
        Arg: {
            arg: string;
            exec_call: ExecCall;
        };
    } | {
        Exec: {
            exec: Exec;
        };
    };
} | {
    result: "unverified";
    error: ClassifyError;
};
/** Immutable. */
interface Programs {
    /** `safe` writes no file; `match` may write those it types as writeable. Throws `invalid-command`. */
    classify(argv: Argv): Classification;
}
/** Every error that rulesc throws on purpose. `code` is stable; the message is for people. */
declare class RulescError extends Error {
    name: string;
    readonly code: string;
    constructor(code: string, message: string);
}
/**
 * Checks that a command which `programs` accepted reads and writes only within the folders, following links, and names
 * the executable to run. Throws `invalid-request` for a folder that is not absolute.
 */
declare function checkFolders(programs: Programs, exec: Exec, folders: Folders): FolderCheck;
/** Compiles `.rules` and `.rulesc` sources, lowest layer first; the name tells which. Faults come back as diagnostics. */
declare function compile(sources: readonly Source[], options?: CompileOptions): Compiled<{
    policy: Policy;
}>;
/** Compiles `.policy` sources into one policy. Faults in them come back as diagnostics. */
declare function compilePrograms(sources: readonly Source[], options?: {
    strict?: boolean;
}): Compiled<{
    programs: Programs;
}>;
/** Holds a policy that amendments change, each saved to `file` first. Amendments take turns. */
declare function createPolicyStore(base: Policy, file: string): PolicyStore;
/** Which scripts change their answer under `judge`, over every kind of rule and the settings. */
declare function deepDiff(before: Policy, after: Policy): DeepDiff;
/** Exactly which commands and hosts change their answer under `decide` and `decideHost`. */
declare function diff(before: Policy, after: Policy): Diff;
/** Finds likely mistakes in a policy, by file and line. No finding repeats a credential. */
declare function lint(policy: Policy): Diagnostic[];
/**
 * Loads what Codex would load. As in Codex, a file that cannot be read, or invalid requirements, fail the load, while a
 * rule file with an error discards the rule files of every layer: check `fellBack`.
 */
declare function loadCodexLayers(options?: LayerOptions): Compiled<Layers>;
/** Appends the amendment to a rule file, as Codex does. Resolves to false if the file has that line already. */
declare function saveAmendment(file: string, amendment: Amendment): Promise<boolean>;
/** The table for `loadPolicy` or `loadPrograms`. The same rules always give the same bytes. */
declare function toBytes(compiled: Policy | Programs): Uint8Array;
/** The source of a TypeScript module that answers as the policy does. It imports rulesc only for `.rulesc` rules. */
declare function toModule(compiled: Policy | Programs): Promise<string>;
export {
    type Amendment,
    type Argv,
    type CompileOptions,
    type Compiled,
    type Decision,
    type DeepDiff,
    type Diagnostic,
    type Diff,
    type FolderCheck,
    type FolderError,
    type Folders,
    type LayerOptions,
    type Layers,
    type Platform,
    type Policy,
    type PolicyStore,
    type Programs,
    RulescError,
    type Source,
    checkFolders,
    compile,
    compilePrograms,
    createPolicyStore,
    deepDiff,
    diff,
    lint,
    loadCodexLayers,
    saveAmendment,
    toBytes,
    toModule,
};
