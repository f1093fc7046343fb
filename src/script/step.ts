// What reading a script gives: its simple commands as the shell sees them. Nothing after this stage knows a parser.
import type { Work } from "../base/limits.ts";
import type { Path } from "./paths.ts";
import type { Word } from "./word.ts";

/** Offsets in the script that was given. What a command starts has the place of that command. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type Shell = "bash" | "powershell" | "cmd";

/** What decides how a command's names and paths are read. */
export interface Dialect {
  readonly shell: Shell;
  readonly isWindows: boolean;
}

/** A variable that is expanded or set. Without a name, it may be any. */
export interface VariableUse {
  readonly access: "read" | "set";
  readonly name: string | undefined;
  /** As on Windows. The name is then in upper case. */
  readonly isCaseless?: boolean;
}

/** Syntax that is not harmless. */
export interface Problem {
  readonly sentence: string;
  /** It would be, if this were allowed. */
  readonly unless?: VariableUse;
}

export type Names = Pick<ReadonlySet<string>, "has">;

export interface Assignment {
  readonly name: string;
  readonly value: Word;
}

export interface Redirection {
  readonly access: "read" | "write";
  readonly target: Word;
  /** It takes the command's standard output. */
  readonly isOutput: boolean;
}

export interface Input {
  /** The heredocs and here-strings that a command reads. */
  readonly texts: readonly Word[];
  /** What else it reads. A pipe counts before a file. */
  readonly source: "pipe" | "file" | undefined;
}

export const NO_INPUT: Input = { texts: [], source: undefined };
export const PIPE: Input = { texts: [], source: "pipe" };

/** A command that uses a variable with several values is one step for each. */
export interface Step extends Span {
  /** None for a lone assignment, and for the redirections of a compound command. */
  readonly words: readonly Word[];
  /** Those before its words; or, if `lasts`, those that it makes for the rest of the script. */
  readonly assignments: readonly Assignment[];
  readonly lasts: boolean;
  readonly redirections: readonly Redirection[];
  readonly input: Input;
  /** It runs in one of these. */
  readonly folders: readonly Path[];
  /** Of syntax and wrappers together. */
  readonly nesting: number;
  /** Why it may not be started at all. */
  readonly doubt: string | undefined;
  /** The catalog's key for the command of PowerShell's or cmd's own that it runs: `remove-item` for `rm`. */
  readonly builtin?: string | undefined;
  /** It stands for something else, so restrictions hold for it and it needs no proof. */
  readonly isAside?: boolean | undefined;
}

/** For the readers of PowerShell and cmd, in which every assignment lasts. */
export function stepAt(folders: readonly Path[], { start, end }: Span, nesting: number, parts: Partial<Step>): Step {
  const { words = [], assignments = [], redirections = [], input = NO_INPUT, doubt, builtin, isAside } = parts;
  const lasts = assignments.length > 0;
  return { words, assignments, lasts, redirections, input, folders, start, end, nesting, doubt, builtin, isAside };
}

/** A cmdlet's words, bound to its parameters. */
export interface Bound {
  /** A name is absent where the catalog has no such parameter. */
  readonly parameters: readonly {
    readonly name: string | undefined;
    /** What is done to its values, if they are paths. */
    readonly access: "read" | "write" | "delete" | undefined;
    readonly values: readonly Word[];
  }[];
  /** The parameters that are left for the pipeline to supply. The first takes a file. */
  readonly piped: readonly string[];
  /** Text from the pipeline is data to it. */
  readonly takesText: boolean;
}

/** What a command that is given as these words prints, where that is known. */
export type Printed = "folder" | "number" | "temporary" | "hash" | "hashes" | "setup";

/** What all the scripts of one reading share, those that wrappers start included. */
export interface Session {
  readonly work: Work;
  /** The environment variables that a script may set, and those that it may read if the policy limits them. */
  readonly harmlessEnv: Names;
  readonly publicEnv: Names | undefined;
  printedBy(words: readonly Word[]): Printed | undefined;
  builtinNamed(shell: "powershell" | "cmd", name: string): string | undefined;
  bind(builtin: string, words: readonly Word[]): Bound;
  /** The variables that steer the shell and that some script may set, such as `HOME` and `IFS`. */
  readonly tampered: Set<string>;
  readonly functions: Set<string>;
  /** Texts that are data unless some script can evaluate text. */
  readonly quotedTexts: (() => string | undefined)[];
  evaluatesText: boolean;
  /** Something ran that can change any variable, and how later ones behave. */
  isDisturbed: boolean;
  /** There is a pipe or an input redirection somewhere, which any command may inherit. */
  mayBeFed: boolean;
  /** There is a command substitution or a `$!` somewhere, which may give nothing. */
  substitutes: boolean;
  /** A descriptor is copied other than between output and errors, so `/dev/stdout` may be a file that was opened to read. */
  crossesDescriptors: boolean;
}

/** Where one script starts, and who hears what is found in it. Steps come in order, so those before a limit still count. */
export interface Launch {
  readonly folders: readonly Path[];
  /** What `~` is. */
  readonly home: string | undefined;
  /** `$HOME` is that too. It need not be behind `sudo` or `env -i`. */
  readonly keepsEnvironment: boolean;
  readonly nesting: number;
  /** The shell is `sh`, which may be dash. */
  readonly isSh: boolean;
  readonly dialect: Dialect;
  readonly input: Input;
  /** The place of all that is found, if the script is not the one that was given. */
  readonly span: Span | undefined;
  onStep(step: Step): void;
  onProblem(problem: Problem, span: Span): void;
  onVariable(use: VariableUse, span: Span): void;
  /** Why not all of the script could be read. `isSyntax`: it may not be a script at all. */
  onFault(sentence: string, isSyntax: boolean): void;
}

export const UNKNOWN_SYNTAX = "the script uses syntax that rulesc does not know";
