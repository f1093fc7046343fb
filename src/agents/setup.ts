// How an agent is set up, as data: where its hook goes, in what form, and what can switch it off.

export type Scope = "user" | "project" | "managed";
export const SCOPES: readonly Scope[] = ["managed", "user", "project"];

export interface Machine {
  system: "linux" | "darwin" | "win32";
  home: string;
  project: string;
  env: Readonly<Record<string, string | undefined>>;
  /** What stands before the administrator's paths, as when an image is built. Empty otherwise. */
  root: string;
  /** A settings file's value; `undefined` if it is missing or broken. */
  settingsIn(file: string): unknown;
  filesIn(folder: string): string[];
}

export interface HookLine {
  /** For the system's shell. */
  command: string;
  /** Not while the hook only audits. */
  blocksOnFailure: boolean;
}

/** The items to add to the lists of a settings file, by event. */
export type Entries = Record<string, object>;

export interface SettingsForm {
  entries(line: HookLine): Entries;
  /** Whether the events stand at the top of this file, and not under `hooks`. */
  isFlat?(file: string): boolean;
  /** Keys that the file must have. */
  required?: Record<string, unknown>;
  /** What makes the agent pass over the whole file. */
  refuses: readonly ("comments" | "a byte-order mark")[];
  /** It lets a call through when the hook is slow, so the command line must give up first. */
  needsTimeout: boolean;
}

/** A setting under which no hook of ours runs. */
export interface Switch {
  file: string;
  key: readonly string[];
  /** The value, or a member of the list. */
  value: unknown;
  /** It does not stop an administrator's hook. */
  sparesManaged: boolean;
}

export type Files = Partial<Record<Scope, string>>;

export interface Setup {
  /** Its program on `PATH`, or else its folder, shows that the agent is here. */
  program: string;
  folder(machine: Machine): string;
  /** The settings file or the plugin's, for each scope in which the agent has one. */
  files(machine: Machine, folder: string): Files;
  form: SettingsForm | { plugin: string };
  /** The agent would take our allow for more than "do not ask": over a rule of the user's, or out of a sandbox. */
  allowOverrules: boolean;
  switches?(where: { machine: Machine; folder: string; files: Files; command: string }): Switch[];
  /** What is not enforced. */
  gaps: readonly string[];
}

/** The agent's own limit. The command line gives up earlier. */
export const AGENT_SECONDS = 30;

export function managedFolder({ system, root }: Machine, folders: Record<Machine["system"], string>): string {
  return root + folders[system];
}

/** The form of Claude Code, which others have adopted. */
export function groupOf(matcher: string, command: string, more: object): object {
  return { matcher, hooks: [{ type: "command", command, ...more }] };
}

/** The same key in each of these files. */
export function switchesIn(
  files: readonly (string | undefined)[],
  key: string,
  value: unknown,
  { sparesManaged } = { sparesManaged: false },
): Switch[] {
  return files.flatMap((file) => (file === undefined ? [] : { file, key: key.split("."), value, sparesManaged }));
}

export const SPARES_MANAGED = { sparesManaged: true };
