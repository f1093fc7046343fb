// An entry of an agent's own permissions, in terms that are no agent's. `agents/` reads these and `review/import/` turns
// them into rules.
//
// Few entries can be said exactly, so each has two bounds. What loosens is built from the inner one, and what tightens from
// the outer one. Gemini CLI's `commandRegex = "make [a-z]+"` has nothing `within`, and `make` with any text `around` it.

/** The wildcards of a target's glob. They are control characters, and an entry that holds one of those is never imported. */
export const ANY = "\x01";
export const ONE = "\x02";
/** In a path: any text without a slash. */
export const NAME = "\x03";
/** In a path: any number of folders, each with a slash before it. */
export const FOLDERS = "\x04";
export const WILDCARD: RegExp = /[\x01-\x04]/;

export type Verdict = "allow" | "prompt" | "forbidden";

export interface Target {
  /** `outside` is any use of a path that is not in the project. */
  readonly kind: "command" | "read" | "write" | "outside" | "host";
  /** A command's text, a host, or a path that starts with `/`, `~`, `.` or `FOLDERS`. */
  readonly glob: string;
  /** A space and any text may follow the command. */
  readonly takesMore?: boolean;
}

export interface Meaning {
  /** The entry matches all of these. */
  readonly within: readonly Target[];
  /** It matches nothing but these. */
  readonly around: readonly Target[];
  /** Why the bounds are not the entry itself. */
  readonly remark?: string | undefined;
  /** Why it gets no rule of its own. Its bounds still count against other entries. */
  readonly noRule?: string | undefined;
  /** What the agent itself keeps out of it. */
  readonly except?: readonly Target[];
}

export interface Permission extends Meaning {
  /** As its author wrote it. */
  readonly text: string;
  readonly file: string;
  readonly line: number;
  readonly decision: Verdict;
  /** Of one agent's entries that match, the highest wins. At a tie within a file, the first does. */
  readonly rank: number;
  readonly justification?: string | undefined;
}

export const exactly = (...targets: Target[]): Meaning => ({ within: targets, around: targets });
export const noRuleBecause = (noRule: string): Meaning => ({ within: [], around: [], noRule });

export const everything = (kind: Target["kind"]): Target => ({
  kind,
  glob: kind === "command" || kind === "host" ? ANY : FOLDERS,
});

export const isEverything = ({ glob }: Target): boolean => /^[\x01\x04]+$/.test(glob);
