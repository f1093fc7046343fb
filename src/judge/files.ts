// The files that an agent's own tool touches, under the same path rules as those of a script.
//
// A use becomes the effects that `cat`, `>`, `rm` or `grep -r --include` would have, and meets the restrictions as they
// do. Nothing is proved, so the answer is never `allow`.
import { limitMetBy, PastLimit, Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { Collector } from "../invocation/commands.ts";
import { type Effect, effectsIfRead, type PathEffect } from "../invocation/effects.ts";
import { namesOfGlob } from "../invocation/name-filters.ts";
import { canonicalHost } from "../pattern/names.ts";
import type { Decision, Policy } from "../runtime/types.ts";
import { lastNameOf, normalized, type Path, startFolder } from "../script/paths.ts";
import {
  folderOnWindows,
  isWindowsPath,
  pathsSpelledBy,
  type Speller,
  serverOf,
  spelledOnWindows,
} from "../script/windows-paths.ts";
import { knownWord } from "../script/word.ts";
import { decisionOf, MATCHING_WORK, weightOf } from "./assess.ts";
import { Deeds } from "./effects/deeds.ts";
import { findingsOnEffects } from "./effects/restrictions.ts";
import { Site, type SiteOptions } from "./effects/site.ts";
import { spellingsOfFile } from "./file-spellings.ts";
import type { Finding } from "./findings.ts";
import { knowledgeOf } from "./knowledge.ts";
import { reasonOf } from "./reasons.ts";

/** What one of the agent's own tools does to a file. The path is as the tool was given it. */
export interface FileUse {
  access: "read" | "write" | "delete";
  path: string;
  /** A search, of all that is under the path. */
  isTree?: boolean;
  /** The search's filter on names. */
  glob?: string | undefined;
  /** `parent`: unless the path is a folder, the tool takes the one above. `search`: if it is not there, any of its name. */
  fallback?: "parent" | "search";
}

export interface FileRuling {
  decision: Decision | undefined;
  reason: string | undefined;
  /** The one that decides. */
  rule?: Finding["rule"];
}

type Extent = Pick<PathEffect, "isTree" | "name">;

const LONGEST_PATH = 4096;
const LONGEST_FILTER = 4096;
const NO_RULING: FileRuling = { decision: undefined, reason: undefined };

const parentOf = (path: Path): Path => normalized(`${path}/..`);

/** Some tools take a filter for a list of them. One with a folder or a `!` narrows nothing, but still says what is sought. */
function extentsOf({ isTree = false, glob }: FileUse): Extent[] {
  if (!isTree || !glob) return [{ isTree }];
  if (glob.length > LONGEST_FILTER) throw new PastLimit("4,096 characters in a filter");
  const filters = new Set([glob, ...(glob.match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? [])]);
  return [...filters].flatMap((filter) => {
    const sought = filter[0] === "!" ? undefined : namesOfGlob(lastNameOf(filter));
    const named = (sought ?? []).map((name) => ({ isTree: false, name }));
    return sought && !filter.replace(/^\*\*\//, "").includes("/") ? named : [{ isTree }, ...named];
  });
}

/** Where the tool works. */
class Workplace {
  readonly start: Path;
  readonly speller: Speller;
  readonly site: Site;
  private readonly options: SiteOptions;

  constructor(options: SiteOptions, isWindows: boolean, work: Work) {
    const cwd = options.cwd ?? options.project;
    const home = options.home && folderOnWindows(options.home);
    this.options = options;
    this.start = startFolder(cwd && folderOnWindows(cwd));
    this.speller = { home, dialect: { shell: isWindows ? "cmd" : "bash", isWindows } };
    this.site = new Site(options, isWindows, work);
  }

  private readsOf(text: string): PathEffect[] {
    this.site.work.spend(16 + text.length);
    const folders = [this.start];
    const words = pathsSpelledBy({ ...knownWord(text), isLiteral: true }, folders, this.speller);
    return words.flatMap((word) => effectsIfRead(word, folders));
  }

  private pathsOf(given: string): PathEffect[] {
    if (given.length > LONGEST_PATH) throw new PastLimit("4,096 characters in a path");
    const home = this.options.home ?? this.site.home;
    const texts = spellingsOfFile(given).flatMap((text) =>
      /^~(?:[\\/]|$)/.test(text) ? [home + text.slice(1), text] : text,
    );
    // Some tools leave `..` to the system, which follows a link first, and others take it out of the text.
    return texts
      .flatMap((text) => this.readsOf(text))
      .flatMap((read) => (read.raw ? [read, { ...read, raw: undefined }] : read));
  }

  private namesIn(folder: Path): string[] | undefined {
    return this.options.list?.(this.site.isWindows ? spelledOnWindows(folder) : folder).map(({ name }) => name);
  }

  isMissing({ path: given }: FileUse): boolean {
    return this.pathsOf(given).every(({ path }) => this.namesIn(parentOf(path))?.includes(lastNameOf(path)) === false);
  }

  effectsOf(use: FileUse): Effect[] {
    const mayBeFile = ({ path }: PathEffect): boolean => path !== this.start && this.namesIn(path)?.length === 0;
    const parents = (use.fallback === "parent" ? this.readsOf(use.path) : [])
      .filter(mayBeFile)
      .map((read) => ({ ...read, path: parentOf(read.path), raw: undefined }));
    const extents = extentsOf(use);
    return [...this.pathsOf(use.path), ...parents].flatMap((read): Effect[] => {
      this.site.work.spend(16 * extents.length);
      const effects = extents.map((extent) => ({ ...read, ...extent, kind: use.access }));
      const server = serverOf(read.path);
      return server === undefined ? effects : [...effects, { kind: "host", name: canonicalHost(server) }];
    });
  }
}

export function ruleOnFiles(policy: Policy, uses: readonly FileUse[], options: SiteOptions): FileRuling {
  const knowledge = knowledgeOf(policy);
  const rules = knowledge.rulebook.paths.restricting.filter(({ by }) => !by);
  if (rules.length === 0) return NO_RULING;
  // Either the model has slipped, or the agent has renamed an argument.
  if (uses.length === 0)
    return { decision: "forbidden", reason: "no path can be found in the call. Check its arguments" };
  const work = new Work(MATCHING_WORK);
  const isWindows =
    knowledge.parts.header.platform === "windows" || isWindowsPath(options.cwd ?? options.project ?? options.home);
  const workplace = new Workplace(options, isWindows, work);
  const { start, site, speller } = workplace;
  const deeds = new Deeds(
    { knowledge, place: options, start, work, reading: new Collector(knowledge, work) },
    () => site,
  );
  let deciding: Finding | undefined;
  let stray: FileUse | undefined;
  const limit = limitMetBy(() => {
    for (const use of uses) {
      for (const finding of findingsOnEffects(workplace.effectsOf(use), deeds))
        if (!deciding || weightOf(finding) > weightOf(deciding)) deciding = finding;
      if (use.fallback === "search" && workplace.isMissing(use)) stray = use;
    }
  });
  const decision = deciding && decisionOf(deciding);
  // The model can mend this itself, so nobody is asked.
  if (stray && decision !== "forbidden")
    return {
      decision: "forbidden",
      reason: `there is no ${quoted(stray.path)} here, and the tool would take any file of that name. Give the full path`,
    };
  if (deciding)
    return {
      decision,
      rule: deciding.rule,
      reason: reasonOf({ finding: deciding, words: undefined }, { start, home: speller.home }, "the call"),
    };
  return limit === undefined ? NO_RULING : { decision: "prompt", reason: limit.replace("script", "call") };
}
