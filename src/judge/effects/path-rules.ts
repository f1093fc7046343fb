// One path against one `path_rule`. The path may be a glob, a tree, a tree with a name filter, or partly unknown.
//
// Under `path_rule(["**/.env", "~/.ssh/**"], "forbidden")`:
//
//   yes     cat web/.env    grep -r x ~    grep -r --include=.env x .    cat "$dir/.env"
//   maybe   cat .env*       cat ~/.s*/key
//   open    cat "$file"     (no finding, and never allowed)
//   no      cat *.json      grep -r x .    (a pattern for anywhere is not taken to lie in every tree)
import type { PathEffect } from "../../invocation/effects.ts";
import type { Glob } from "../../pattern/glob.ts";
import type { PathPattern } from "../../pattern/path.ts";
import type { ParsedPathRule } from "../../pattern/rules.ts";
import { foldToken } from "../../runtime/text.ts";
import {
  FRESH,
  folderOfGlob,
  isAdrift,
  isKnownPath,
  LETTERS,
  lastNameOf,
  mayBePath,
  type Path,
  STAR,
  TEXT,
} from "../../script/paths.ts";
import { asSubject, type Side, type Site, UNRESOLVED } from "./site.ts";

export type Reach = "yes" | "maybe" | "open" | "no";
/** An effect on one of the names of its path. */
export type Target = Pick<PathEffect, "kind" | "path" | "isTree" | "name">;

const REACHES: readonly Reach[] = ["yes", "maybe", "open", "no"];
export const farthest = (reaches: readonly Reach[]): Reach => REACHES.find((reach) => reaches.includes(reach)) ?? "no";

const startsWithText = (name: Path): boolean => /^[^\0-\x03]/.test(name);

/** A pattern at a site. One that tightens ignores case. */
class Area {
  readonly isAnchored: boolean;
  private readonly globs: readonly Glob[];
  private readonly side: Side;
  private readonly site: Site;

  constructor(pattern: PathPattern, side: Side, site: Site) {
    this.isAnchored = pattern.anchor !== "anywhere";
    this.globs = site.globsOf(pattern, side);
    this.side = side;
    this.site = site;
  }

  private test(path: Path, ask: (glob: Glob, subject: string) => boolean): boolean {
    this.site.work.spend(path.length / 16);
    const subject = this.side === "open" || this.site.isWindows ? foldToken(asSubject(path)) : asSubject(path);
    return this.globs.some((glob) => ask(glob, subject));
  }

  covers(path: Path): boolean {
    return this.test(path, (glob, subject) => glob.covers(subject, this.site.work));
  }

  mayFit(path: Path, skipsHidden = false): boolean {
    return this.test(path, (glob, subject) => glob.mayFit(subject, this.site.work, skipsHidden));
  }

  liesIn(folder: Path, isHoped = false): boolean {
    return (
      this.isAnchored && this.test(folder, (glob, subject) => glob.goesOnFrom(`${subject}/`, isHoped, this.site.work))
    );
  }
}

const below = (folder: Path, name: Path): Path => `${asSubject(folder)}/${name}`;

/** Together they stand for all that is touched. */
function extentOf({ path, isTree, name }: Target): Path[] {
  const tops = name === undefined ? [path] : [below(path, name), below(path, `${TEXT}/${name}`)];
  return isTree ? [...tops, ...tops.map((top) => below(top, TEXT))] : tops;
}

/** As `*.env` does for `.env`. */
function spellsName(glob: Path, area: Area): boolean {
  const name = lastNameOf(glob);
  const bare = name.replaceAll(STAR, "");
  return bare !== "" && area.covers(glob.slice(0, -name.length) + bare);
}

/** As `.claude/*` does for a pattern about `.claude/settings.json`: in any other folder, the glob would not fit. */
function namesHiddenFolder(glob: Path, area: Area): boolean {
  const [, name] = /\/\.[^/]+\/([^/]+)$/.exec(glob) ?? [];
  return name !== undefined && !area.mayFit(`/${FRESH}/${name}`, true);
}

function reachOfPlaced({ path, isTree }: Pick<Target, "path" | "isTree">, area: Area): Reach {
  if (area.covers(path)) return "yes";
  const folder = folderOfGlob(path);
  if (isTree && (area.liesIn(path) || area.covers(below(path, STAR)))) return "yes";
  if (isTree && folder !== undefined && (area.covers(folder) || area.liesIn(folder))) return "yes";
  if (isKnownPath(path)) return "no";
  if (isTree && area.liesIn(path, true)) return "maybe";
  if (!area.mayFit(path, !area.isAnchored)) return "no";
  const name = lastNameOf(path);
  if (area.isAnchored || startsWithText(name) || namesHiddenFolder(path, area)) return "maybe";
  return name.includes(LETTERS) || spellsName(path, area) ? "open" : "no";
}

function reachOfFiltered(root: Path, name: Path, area: Area): Reach {
  const [near, far] = [below(root, name), below(root, `${TEXT}/${name}`)];
  if (area.covers(near)) return area.covers(far) ? "yes" : "maybe";
  if (area.liesIn(root, true)) return "open";
  if (!area.mayFit(near)) return "no";
  return startsWithText(name) || spellsName(near, area) ? "maybe" : name.includes(LETTERS) ? "open" : "no";
}

/** With its unknown text as a wildcard in the last name, and as a name that no pattern has in a folder. */
function tamed(path: Path): Path {
  const name = lastNameOf(path);
  const folder = path.slice(0, -name.length).replaceAll(TEXT, FRESH);
  return `${folder[0] === "/" ? "" : "/"}${folder}${name.replaceAll(TEXT, STAR)}`;
}

function reachOfAdrift({ path, isTree }: Target, pattern: PathPattern, area: Area, site: Site): Reach {
  if (path === TEXT) return "open";
  const tame = tamed(path);
  if (area.covers(tame)) return "yes";
  if (startsWithText(lastNameOf(path)) && area.mayFit(tame)) return "maybe";
  // `~root/.ssh/key` and `"$dir"/.ssh/key` may lie in a home folder, and name what is special there.
  const inHome = tamed(site.home + path.slice(path.lastIndexOf(`${TEXT}/`) + 1));
  const isSpecial = pattern.anchor === "home" && path.includes(`${TEXT}/`) && !area.covers(below(site.home, FRESH));
  return isSpecial && (area.covers(inHome) || (isTree && area.liesIn(inHome))) ? "maybe" : "open";
}

function reachOf(target: Target, pattern: PathPattern, site: Site): Reach {
  const { path, name } = target;
  const area = new Area(pattern, "open", site);
  if (isAdrift(path))
    return reachOfAdrift(name === undefined ? target : { ...target, path: below(path, name) }, pattern, area, site);
  if (name === undefined) return reachOfPlaced(target, area);
  if (!site.isInProject(path))
    return farthest([reachOfPlaced({ path, isTree: true }, area), reachOfFiltered(path, name, area)]);
  return farthest([
    reachOfFiltered(path, name, area),
    ...rootOf(target, name).map((root) => reachOfPlaced(root, area)),
  ]);
}

/** A filter may fit the folder's own name, and does not apply to a file that is named itself. */
function rootOf({ kind, path, isTree }: Target, filter: Path): Target[] {
  const name = lastNameOf(path);
  if (!isKnownPath(name) || mayBePath(foldToken(filter), foldToken(name))) return [{ kind, path, isTree }];
  return kind === "read" ? [{ kind, path, isTree: false }] : [];
}

export interface Meeting {
  readonly reach: Reach;
  readonly pattern: string | undefined;
}

/** For a restriction. */
export function meetingOf(target: Target, { patterns, unless }: ParsedPathRule, site: Site): Meeting {
  const { kind, path, isTree, name } = target;
  if (path === UNRESOLVED) return { reach: "maybe", pattern: undefined };
  const exceptions = unless.map((pattern) => new Area(pattern, "closed", site));
  const isExcepted = (each: Path): boolean => exceptions.some((area) => area.covers(each));
  const top = name === undefined ? path : below(path, name);
  // Windows drops the dots and spaces that a name ends in.
  const trimmed = /[. ](?:\/|$)/.test(path) ? path.replace(/(?<=[^/. ])[. ]+(?=\/|$)/g, "") : path;
  const reaches = patterns.map((pattern) => {
    const reach = farthest(
      [...new Set([path, trimmed])].map((each) => reachOf({ ...target, path: each }, pattern, site)),
    );
    if (reach === "no" || exceptions.length === 0) return reach;
    const isAnchored = pattern.anchor !== "anywhere";
    const mayBeExcepted = (each: Path): boolean => exceptions.some((area) => area.mayFit(each));
    if (path[0] === TEXT && isAnchored && mayBeExcepted(top)) return "open";
    const extent = extentOf({ ...target, isTree: isTree && isAnchored });
    if (extent.every(isExcepted) && (name === undefined || site.isInProject(path) || isExcepted(path))) return "no";
    return reach === "yes" && mayBeExcepted(top) ? "maybe" : reach;
  });
  const isBlindDelete = isAdrift(path) && kind === "delete" && (isTree || name !== undefined);
  const reach = farthest([...reaches, isBlindDelete ? "maybe" : isAdrift(path) ? "open" : "no"]);
  return { reach, pattern: patterns[reaches.indexOf(reach)]?.text };
}

/** For an allow rule: the pattern that covers all of the target, unless an exception may fit some of it. */
export function coverOf(target: Target, { patterns, unless }: ParsedPathRule, site: Site): string | undefined {
  const { path, name } = target;
  if (isAdrift(path)) return undefined;
  const extent = [target, ...(name === undefined ? [] : rootOf(target, name))].flatMap(extentOf);
  const covering = extent.map((each) => patterns.find((pattern) => new Area(pattern, "closed", site).covers(each)));
  const isVoid = unless.some((pattern) => extent.some((each) => new Area(pattern, "open", site).mayFit(each)));
  return isVoid || covering.includes(undefined) ? undefined : covering[0]?.text;
}
