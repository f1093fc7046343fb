// Where a script runs: its project, its home folder, and the places that a path in it can lead to.
//
// All paths here are absolute. A folder that the caller did not name gets a made-up one, so that `./**` still holds what
// a script calls `src/a.ts`. A path has several names if a symbolic link lies on its way, on disk or made by the script. A
// restriction needs only one of them, and an allow must cover them all.
import type { Work } from "../../base/limits.ts";
import type { PathEffect } from "../../invocation/effects.ts";
import { foldedPieces, Glob, type Pieces, startOf } from "../../pattern/glob.ts";
import { AND_BELOW, type PathPattern } from "../../pattern/path.ts";
import { spellingsOf } from "../../pattern/path-outline.ts";
import { asciiLowerCase, foldToken } from "../../runtime/text.ts";
import { asText, goesUp, isKnownPath, lastNameOf, mayBePath, normalized, type Path, TEXT } from "../../script/paths.ts";
import { folderOnWindows } from "../../script/windows-paths.ts";
import type { JudgeOptions } from "../types.ts";

/** Whether a pattern tightens, as a restriction's does, or loosens. */
export type Side = "open" | "closed";

export interface SiteOptions extends JudgeOptions {
  /** The entries of a folder, or none if it is no folder. With it, a link that a glob fits is followed too. */
  list?: ((folder: string) => readonly { name: string; isLink: boolean }[]) | undefined;
}

export interface Link {
  readonly path: Path;
  readonly source: NonNullable<PathEffect["source"]>;
  /** What makes it. */
  readonly maker: unknown;
}

/** It stands among a path's names if `resolve` failed. */
export const UNRESOLVED: Path = `${TEXT}${TEXT}`;

const UNNAMED_FOLDER = "/<folder>";
const UNNAMED_HOME = "/<home>";
const MOST_REMEMBERED = 32;
const RESOLVING_COST = 200;

export const isWithin = (path: Path, folder: Path): boolean =>
  folder === "/" || path === folder || path.startsWith(`${folder}/`);

/** As a glob takes it. */
export const asSubject = (path: Path): string => (path === "/" ? "" : path);

const globsByPattern = new WeakMap<PathPattern, Map<string, Glob[]>>();

export class Site {
  readonly home: Path;
  /** Absent where the folder is the home folder, or above it. */
  readonly project: Path | undefined;
  /** Then a name has no case. */
  readonly isWindows: boolean;
  readonly work: Work;
  readonly links: Link[] = [];
  /** What `.` is in a pattern that tightens, even where it is no project. */
  readonly anchor: Path;
  private readonly cwd: Path;
  private readonly resolve: JudgeOptions["resolve"];
  private readonly list: SiteOptions["list"];
  private readonly resolved = new Map<Path, Path>();
  private readonly globs = { open: new Map<PathPattern, Glob[]>(), closed: new Map<PathPattern, Glob[]>() };

  constructor({ cwd, home, project, resolve, list }: SiteOptions, isWindows: boolean, work: Work) {
    this.isWindows = isWindows;
    const named = (folder: string | undefined): Path | undefined => {
      const path = folder && folderOnWindows(folder);
      return path?.[0] === "/" ? normalized(asText(path)) : undefined;
    };
    this.work = work;
    this.resolve = isWindows ? undefined : resolve;
    this.list = this.resolve && list;
    this.home = named(home) ?? UNNAMED_HOME;
    this.cwd = named(cwd) ?? named(project) ?? UNNAMED_FOLDER;
    this.anchor = named(project) ?? this.cwd;
    const holdsHome = (folder: Path, own: Path): boolean => isWithin(foldToken(own), foldToken(folder));
    const isNone =
      (isWindows && /^\/[a-z]$/.test(this.anchor)) ||
      holdsHome(this.anchor, this.home) ||
      holdsHome(this.real(this.anchor), this.real(this.home));
    this.project = isNone ? undefined : this.anchor;
  }

  get seesLinks(): boolean {
    return this.resolve !== undefined;
  }

  /** It keeps its `..`. */
  private placed(text: Path): Path {
    const fromHome = /^~(?=\/|$)/.exec(text)?.[0];
    const [base, rest] = fromHome
      ? [this.home, text.slice(fromHome.length)]
      : text[0] === "."
        ? [this.cwd, text.slice(1)]
        : ["", text];
    const isLost = (base === UNNAMED_FOLDER || base === UNNAMED_HOME) && goesUp(normalized(`.${rest}`));
    return isLost ? `${TEXT}/${lastNameOf(rest)}` : base + rest;
  }

  absolute(path: Path): Path {
    return normalized(this.placed(path));
  }

  /** In its normal form. Of a path that is partly known, the folders before that part are resolved. */
  real(raw: Path): Path {
    const { resolve } = this;
    if (!resolve || raw[0] !== "/" || raw.startsWith(UNNAMED_FOLDER) || raw.startsWith(UNNAMED_HOME))
      return normalized(raw);
    const end = isKnownPath(raw) ? raw.length : raw.lastIndexOf("/", raw.search(/[\0-\x03]/));
    const [known, rest] = [raw.slice(0, end) || "/", raw.slice(end)];
    let real = this.resolved.get(known);
    if (real === undefined) {
      this.work.spend(RESOLVING_COST + 4 * known.length);
      try {
        const answer = resolve(known) ?? known;
        real = answer[0] === "/" ? asText(answer) : UNRESOLVED;
      } catch {
        real = UNRESOLVED;
      }
      this.resolved.set(known, real);
    }
    // A wildcard may fit a link, and then a `..` after it leads anywhere.
    return real === UNRESOLVED ? real : normalized(goesUp(rest) ? `${TEXT}/${lastNameOf(rest)}` : real + rest);
  }

  /** Where the path leads by the links that the script makes, or moves or copies from elsewhere. */
  private throughLinks(raw: Path, links: readonly Link[], followsLast: boolean): Path[] {
    this.work.spend(links.length * (8 + raw.length / 8));
    return links.flatMap((link) => {
      const { isLink, path: given } = link.source;
      const [made, source] = [this.absolute(link.path), this.placed(given)];
      if (!isKnownPath(made + raw)) {
        const [ours = "", theirs = ""] = [normalized(raw), made].map((path) => path.split(/[\0-\x03]/, 1)[0]);
        if (isLink && (ours.startsWith(theirs) || theirs.startsWith(ours))) return TEXT;
      }
      const spellings = [raw.replace(/\/\.?(?=\/)/g, ""), normalized(raw), this.real(raw)];
      const starts = [made, this.real(made)];
      const [rest] = spellings.flatMap((path) =>
        starts.flatMap((start) => (isWithin(path, start) ? path.slice(start.length) : [])),
      );
      if (rest === undefined || (rest === "" && !followsLast)) return [];
      const via = source + rest;
      const further = this.throughLinks(
        via,
        links.filter((other) => other !== link),
        followsLast,
      );
      if (isLink) return [normalized(via), this.real(via), ...further];
      const plain = normalized(`${this.real(normalized(`${source}/..`))}/${lastNameOf(normalized(source))}${rest}`);
      // A relative link leads elsewhere once it has been moved.
      return this.real(via) === plain && further.length === 0 ? [] : [this.real(via), ...further, TEXT];
    });
  }

  /** Where the links on disk lead that a glob fits on its way. */
  private behindGlob(glob: Path, followsLast: boolean): Path[] {
    const { list } = this;
    if (!list || glob[0] !== "/" || !/[\x01\x02]/.test(glob) || /[\0\x03]/.test(glob)) return [];
    const names = glob.split("/").slice(1);
    let found = [{ path: "", isLinked: false }];
    for (const [at, name] of names.entries()) {
      const isLast = at === names.length - 1;
      found = found.flatMap(({ path, isLinked }) => {
        const mayBeLink = !isKnownPath(names.slice(0, at).join("")) && (followsLast || !isLast);
        if (isKnownPath(name)) return { path: `${path}/${name}`, isLinked: isLinked || mayBeLink };
        const entries = list(path || "/");
        this.work.spend(RESOLVING_COST + 8 * entries.length);
        return entries
          .filter((entry) => (entry.name[0] !== "." || name[0] === ".") && mayBePath(name, asText(entry.name)))
          .map((entry) => ({
            path: `${path}/${asText(entry.name)}`,
            isLinked: isLinked || (entry.isLink && (followsLast || !isLast)),
          }));
      });
    }
    const start = glob.slice(0, glob.lastIndexOf("/", glob.search(/[\x01\x02]/)));
    const isPlain = (path: Path): boolean =>
      this.real(path) === normalized(this.real(start || "/") + path.slice(start.length));
    return found.flatMap(({ path, isLinked }) => (isLinked && !isPlain(path) ? this.real(path) : []));
  }

  /** The spelled one comes first. `maker` is what has the effect. */
  namesOf({ kind, path, raw = path, fromTop }: PathEffect, maker: unknown): Path[] {
    const [spelled, whole] = [this.absolute(path), this.placed(raw)];
    const links = this.links.filter((link) => link.maker !== maker);
    const names = [
      spelled,
      this.real(whole),
      ...(fromTop?.[0] === "." ? [normalized(this.anchor + fromTop.slice(1))] : []),
      ...this.throughLinks(whole, links, kind !== "delete"),
      ...(kind === "list" ? [] : this.behindGlob(whole, kind !== "delete" || /\/\.?$/.test(whole))),
    ];
    // In dash, and in bash before 5.2, `.*` fits `..`.
    const [, afterDots] = /\/\.\.?[\x01\x02]+\.?(\/.*)?$/s.exec(spelled) ?? [undefined, null];
    return [...new Set(afterDots === null ? names : [...names, TEXT + (afterDots ?? "")])];
  }

  /**
   * The pattern from its anchor, and from the real path of that. One that tightens also holds where any folder that it
   * names really lies. One that loosens does not, since the script may have made `./dist` a link.
   */
  globsOf(pattern: PathPattern, side: Side): Glob[] {
    const known = this.globs[side].get(pattern);
    if (known) return known;
    const { anchor, ups, isFolder } = pattern;
    const folder =
      anchor === "home" ? this.home : anchor === "project" ? (side === "open" ? this.anchor : this.project) : "";
    const base = folder && asSubject(normalized(folder + "/..".repeat(ups)));
    const whole = isFolder && side === "open" ? [...pattern.pieces, AND_BELOW] : pattern.pieces;
    const forms = base === undefined ? [] : [[base, ...whole], ...this.realForms(base, whole, side, anchor === "root")];
    const isFolded = side === "open" || this.isWindows;
    const key = `${side} ${isFolded} ${forms.map(startOf).join("\0")}`;
    const remembered = globsByPattern.get(pattern) ?? new Map<string, Glob[]>();
    const globs = remembered.get(key) ?? forms.map((pieces) => new Glob(isFolded ? foldedPieces(pieces) : pieces));
    if (remembered.size > MOST_REMEMBERED) remembered.clear();
    globsByPattern.set(pattern, remembered.set(key, globs));
    this.globs[side].set(pattern, globs);
    return globs;
  }

  private realForms(base: Path, pieces: Pieces, side: Side, isFromRoot: boolean): Pieces[] {
    if (!this.resolve || (base === "" && !isFromRoot)) return [];
    const isTail = pieces.at(-1) === AND_BELOW;
    return spellingsOf(pieces).flatMap((choice) => {
      const start = startOf(choice);
      const folders = choice.length === 1 ? start : start.slice(0, Math.max(start.lastIndexOf("/"), 0));
      // On macOS, `/tmp` is a link.
      const fixed = side === "open" ? folders : isFromRoot ? (/^\/[^/]+/.exec(folders)?.[0] ?? "") : "";
      const real = this.real(base + fixed || "/");
      const rest = [start.slice(fixed.length), ...choice.slice(start === "" ? 0 : 1), ...(isTail ? [AND_BELOW] : [])];
      return real === UNRESOLVED || asSubject(real) === base + fixed ? [] : [[asSubject(real), ...rest]];
    });
  }

  isInProject(path: Path): boolean {
    const { project } = this;
    if (project === undefined || path.includes(TEXT)) return false;
    if (this.isWindows) return isWithin(asciiLowerCase(path), asciiLowerCase(project));
    return isWithin(path, project) || isWithin(path, this.real(project));
  }
}
