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
type Argv = readonly string[];
/** Immutable. */
interface Programs {
    /** `safe` writes no file; `match` may write those it types as writeable. Throws `invalid-command`. */
    classify(argv: Argv): Classification;
}
/** The built-in policy for cat, cp, head, ls, printenv, pwd, rg, sed and which. */
declare function defaultPrograms(): Programs;
/** Opens a table of program policies. Throws `invalid-table` or `wrong-table-kind`. */
declare function loadPrograms(bytes: Uint8Array): Programs;
export {
    type ArgType,
    type Classification,
    type ClassifyError,
    type Exec,
    type Programs,
    defaultPrograms,
    loadPrograms,
};
