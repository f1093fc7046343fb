// What a script was found to hold: a tree of commands, each with what it starts.
import type { Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { isPathRole } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import type { Path } from "../script/paths.ts";
import type { Assignment, Dialect, Names, Problem, Span, Step, VariableUse } from "../script/step.ts";
import type { Word } from "../script/word.ts";
import { type Effect, effectsOfInvocation, effectsOfRedirections } from "./effects.ts";
import type { Use } from "./invocation.ts";
import { type Physical, roleByKey, workingFolders } from "./meanings.ts";
import { isNamesake, type KnownProgram } from "./programs.ts";
import type { Start } from "./start.ts";

/** What reading needs of a policy's settings. */
export interface ReadingSettings {
  readonly catalog: Catalog;
  readonly harmlessEnv: Names;
  readonly publicEnv: Names | undefined;
  declaredWrappers(key: string): readonly Syntax[];
  wrapperNames(): readonly string[];
}

export interface Command {
  readonly step: Step;
  readonly words: readonly Word[];
  /** The `programKey` of its first word, if that is known; or the step's builtin. */
  readonly key: string | undefined;
  /** Why it may not be started at all. */
  readonly doubt: string | undefined;
  /** It comes from text that may be no command, so it means nothing unless its own words fit a restriction. */
  readonly needsMatch: boolean;
  /** What `~` is where it runs. */
  readonly home: string | undefined;
  readonly dialect: Dialect;
  /** Absent if the catalog lacks the program. */
  program: KnownProgram | undefined;
  /** It stands for any command at all, for this reason. */
  unreadable: string | undefined;
  /** It is a file that a shell is given. */
  isFile: boolean;
  starts: readonly Start[];
  /** The commands of `starts`, and others that it may start. */
  readonly started: Command[];
  /** The commands and scripts of `starts`. */
  readonly inside: Block;
  /** Why it does more than start those. */
  problem: Problem | undefined;
  /** Present if what it starts takes part in its proof by a prefix rule: in place of a rule for it, or beside one. */
  wrapper: "transparent" | "utility" | undefined;
  /** What the script may have set in its environment. */
  environment: readonly Assignment[];
}

/** A script, or all that one wrapper starts. */
export interface Block {
  readonly commands: Command[];
  /** The redirections that belong to no simple command. */
  readonly bareSteps: Step[];
  readonly problems: { problem: Problem; span: Span }[];
}

export interface Reading {
  readonly top: Block;
  /** Those of `top`, and those that are only guessed at. */
  readonly outermost: Command[];
  /** Those of all blocks. */
  readonly bareSteps: readonly Step[];
  readonly variables: readonly { use: VariableUse; span: Span; doubt: string | undefined }[];
  /** See `Session`. */
  readonly crossesDescriptors: boolean;
  /** Why not all of it could be read. This makes the answer at least `prompt`. */
  fault: string | undefined;
}

export const emptyBlock = (): Block => ({ commands: [], bareSteps: [], problems: [] });

/** Each before what it starts, with the number of wrappers around it. */
export function flattened(commands: readonly Command[], depth = 0, all: [Command, number][] = []): [Command, number][] {
  for (const command of commands) {
    all.push([command, depth]);
    if (command.started.length > 0) flattened(command.started, depth + 1, all);
  }
  return all;
}

/** The variables that name a file or a host for the program. Those that name a command are among its starts. */
function usesOfEnvironment({ environment }: Command, syntax: Syntax, work: Work): Use[] {
  const roles = syntax.inherited("environment");
  return (roles ? environment : []).flatMap(({ name, value: word }) => {
    work.spend(40);
    const role = roleByKey(roles, name);
    return role === "url" || role === "host" || isPathRole(role) ? { role, word, at: 0, syntax, doubt: undefined } : [];
  });
}

/** Those of its program, if it starts in one of these folders. Throws `PastLimit`. */
export function ownEffectsOf(command: Command, folders: readonly Path[], work: Work, physical?: Physical): Effect[] {
  const { words, program, unreadable, isFile } = command;
  if (!program) return [{ kind: unreadable !== undefined || isFile ? "code" : "unknown" }];
  const invocation = program.invocation(work);
  const working = workingFolders(invocation, folders, command, physical);
  const length = working.reduce((sum, folder) => sum + 200 + folder.length, 0);
  work.spend((invocation.uses.length * length) / 8);
  const own = effectsOfInvocation(invocation, command, usesOfEnvironment(command, program.syntax, work), working);
  if (words.slice(0, 1).some(isNamesake)) own.push({ kind: "code" });
  return own;
}

/** With those of its redirections. Throws `PastLimit`. */
export const effectsOf = (command: Command, work: Work): Effect[] => [
  ...ownEffectsOf(command, command.step.folders, work),
  ...effectsOfRedirections(command.step),
];
