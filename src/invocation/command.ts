// What a script was found to hold: a tree of commands, each with what it starts.
import type { Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Syntax } from "../catalog/syntax.ts";
import type { Step } from "../script/step.ts";
import type { Word } from "../script/word.ts";
import { type Effect, effectsOfInvocation, effectsOfRedirections } from "./effects.ts";
import { isNamesake, type KnownProgram } from "./programs.ts";
import type { Start } from "./start.ts";

/** What reading needs of a policy's settings. */
export interface ReadingSettings {
  readonly catalog: Catalog;
  readonly harmlessEnv: ReadonlySet<string>;
  readonly publicEnv: ReadonlySet<string> | undefined;
  declaredWrappers(key: string): readonly Syntax[];
  wrapperNames(): readonly string[];
}

export interface Command {
  readonly step: Step;
  readonly words: readonly Word[];
  /** The `programKey` of its first word, if that is known. */
  readonly key: string | undefined;
  /** Why it may not be started at all. */
  readonly doubt: string | undefined;
  /** It comes from text that may be no command, so it means nothing unless its own words fit a restriction. */
  readonly needsMatch: boolean;
  /** What `~` is where it runs. */
  readonly home: string | undefined;
  /** Absent if the catalog lacks the program. */
  program: KnownProgram | undefined;
  /** It stands for any command at all, for this reason. */
  unreadable: string | undefined;
  /** It is a file that a shell is given. */
  isFile: boolean;
  starts: readonly Start[];
  /** The commands of `starts`, and others that it may start. */
  readonly started: Command[];
  /** Present if what it starts takes part in its proof: in place of a rule for it, or beside one. */
  wrapper: { kind: "transparent" | "utility"; inside: Block; problem: string | undefined } | undefined;
}

/** A script, or all that one wrapper starts. */
export interface Block {
  readonly commands: Command[];
  /** Its syntax that is not harmless. */
  readonly problems: string[];
}

export interface Reading {
  readonly top: Block;
  /** Those of `top`, and those that are only guessed at. */
  readonly outermost: Command[];
  /** The redirections that belong to no simple command. */
  readonly bareSteps: readonly Step[];
  /** Why not all of it could be read. This makes the answer at least `prompt`. */
  fault: string | undefined;
}

export const emptyBlock = (): Block => ({ commands: [], problems: [] });

/** Each before what it starts, with the number of wrappers around it. */
export function flattened(commands: readonly Command[], depth = 0, all: [Command, number][] = []): [Command, number][] {
  for (const command of commands) {
    all.push([command, depth]);
    if (command.started.length > 0) flattened(command.started, depth + 1, all);
  }
  return all;
}

/** Throws `PastLimit`. */
export function effectsOf({ words, program, starts, step, unreadable, isFile }: Command, work: Work): Effect[] {
  const invocation = program?.invocation(work);
  const own: Effect[] = invocation
    ? effectsOfInvocation(invocation, starts, step.folders)
    : [{ kind: unreadable !== undefined || isFile ? "code" : "unknown" }];
  if (invocation && words.slice(0, 1).some(isNamesake)) own.push({ kind: "code" });
  return [...own, ...effectsOfRedirections(step)];
}
