// What an entry of the catalog can say. The keys are those of the TOML files; docs/reference/catalog.md explains each.

export const PATH_ROLES = [
  "read",
  "list",
  "write",
  "edit",
  "delete",
  "read-tree",
  "list-tree",
  "write-tree",
  "edit-tree",
  "delete-tree",
  "move",
  "link",
  "output",
  "destination",
] as const;
export const LANGUAGES = ["python", "javascript", "perl", "ruby", "php", "other-code"] as const;
/** An argument with one of these roles starts a command that all the words after it belong to. */
export const COMMAND_ROLES = ["command", "package", "module", "joined", "template"] as const;
/** Text that a shell runs. */
export const SCRIPT_ROLES = ["script", "open-script", "powershell-script", "cmd-script"] as const;
export const ROLES = [
  ...PATH_ROLES,
  ...LANGUAGES,
  ...COMMAND_ROLES,
  "text",
  "folder",
  "name-filter",
  "name-hint",
  "url",
  "download",
  "endpoint",
  "host",
  "copy-from",
  "copy-to",
  "mirror",
  "remote",
  "data",
  "upload",
  "credential",
  "mount",
  "requirement",
  "target",
  "variable",
  ...SCRIPT_ROLES,
  "program",
  "code",
  "code-file",
  "shell-file",
  "keyed",
  "resource",
  "refspec",
  "revision",
  "git-alias",
  "sed",
  "awk",
  "jq",
] as const;
export const STYLES = ["getopt", "go", "find", "npm", "slash", "tar", "cmdlet"] as const;
export const NATURES = ["reads", "writes", "changes", "project", "starts", "folder"] as const;
export const PRINTED = ["folder", "number", "temporary", "hash", "hashes", "setup", "input", "words"] as const;
export const READERS = [
  "shell",
  "eval",
  "env",
  "xargs",
  "find",
  "trap",
  "parallel",
  "sed",
  "powershell",
  "cmd",
  "start-process",
  "wsl",
] as const;
export const TRAITS = ["shell", "takes-text", "prints-files", "checker", "in-project", "batch"] as const;

export type Role = (typeof ROLES)[number];
export type PathRole = (typeof PATH_ROLES)[number];
export type Language = (typeof LANGUAGES)[number];
export type Style = (typeof STYLES)[number];
export type Nature = (typeof NATURES)[number];
export type Printed = (typeof PRINTED)[number];
export type Trait = (typeof TRAITS)[number];

/** The keys that an option can change, under `when`. */
export interface Behaviour {
  operands?: string;
  after_dashes?: string;
  default_operand?: string;
  input?: Role;
  does?: string[];
  nature?: Nature;
  prints?: Printed;
}

export interface When extends Behaviour {
  means?: string;
  recursive?: boolean;
  idle?: boolean;
  roles?: Record<string, Role>;
}

export interface Entry extends Behaviour {
  about?: string;
  names?: string[];
  versioned?: boolean;
  same_as?: string;
  acts_as?: string;
  like?: string;
  style?: Style;
  bundles?: boolean;
  abbreviates?: ("options" | "commands")[];
  options?: string;
  value_options?: string[];
  options_end?: "subcommand" | "operand" | "operand-on-bsd";
  last_options?: string;
  positions?: string;
  subject?: string;
  piped?: string;
  skips?: string;
  assigns?: boolean;
  complete?: boolean;
  any_option?: boolean;
  pathspecs?: boolean;
  elsewhere?: boolean;
  transparent?: string;
  shaping?: string;
  looks_past?: string;
  reader?: (typeof READERS)[number];
  traits?: Trait[];
  open_ended?: string[];
  spellings?: string[];
  suggested?: string[];
  keys?: Record<string, Role>;
  environment?: Record<string, Role>;
  resources?: string;
  when?: Record<string, When>;
  commands?: Record<string, Entry>;
  examples?: Record<string, string>;
  /** Only in the built catalog: where the rest of a subcommand's entry lies. It keeps `names`, `same_as` and `operands`. */
  packed?: [start: number, length: number][];
}

/** `attached`: it takes a value only within its own word. */
export type Arity = "flag" | "value" | "attached";

export interface OptionSpec {
  /** The first is the canonical one. */
  readonly names: readonly string[];
  readonly arity: Arity;
  /** One for each value that it takes. */
  readonly roles: readonly Role[];
}

/** The start of a name that holds in one shell only, as in `powershell:rm` and `cmd:rd`; `windows:` is for both. */
export const SHELL_PREFIX = /^(?:powershell|cmd|windows):/;

export const wordsIn = (text: string | undefined): string[] => text?.match(/\S+/g) ?? [];

/** One word of `options`, such as `-o,--output=write`. */
export function readOptionSpec(text: string): OptionSpec {
  // The `?` of `-?` is its name.
  const at = text.search(/=|(?<!^[-/]|,[-/])\?/);
  if (at < 0) return { names: text.split(","), arity: "flag", roles: [] };
  const roles = text.slice(at + 1).split("=");
  return {
    names: text.slice(0, at).split(","),
    arity: text[at] === "=" ? "value" : "attached",
    roles: roles.map((role) => (role || "text") as Role),
  };
}

/** The roles of operands by their place: `text read... write` has one of each. */
export interface Operands {
  readonly first: readonly Role[];
  readonly repeated: Role | undefined;
  readonly last: Role | undefined;
}

export function readOperands(text: string | undefined): Operands {
  const roles = wordsIn(text);
  const at = roles.findIndex((role) => role.endsWith("..."));
  return {
    first: (at < 0 ? roles : roles.slice(0, at)) as Role[],
    repeated: roles[at]?.slice(0, -3) as Role | undefined,
    last: at < 0 ? undefined : (roles[at + 1] as Role | undefined),
  };
}

const among =
  <T extends Role>(roles: readonly T[]) =>
  (role: Role | undefined): role is T =>
    roles.includes(role as T);

export const isScriptRole = among(SCRIPT_ROLES);
export const isPathRole = among(PATH_ROLES);
export const isLanguage = among(LANGUAGES);
export const isCommandRole = among(COMMAND_ROLES);
