// Tells from a rule's outline (`pattern/path-outline.ts`) that a path is far from it, without reading its patterns.
import type { ParsedPathRule } from "../../pattern/rules.ts";
import { foldToken } from "../../runtime/text.ts";
import { isAdrift, type Path } from "../../script/paths.ts";
import type { Target } from "./path-rules.ts";
import { asSubject, type Site, UNRESOLVED } from "./site.ts";

/** An outline at one home folder and project. */
interface Placed {
  readonly place: string;
  /** As they are written, which is how the disk is asked. */
  readonly starts: readonly Path[];
  readonly foldedStarts: readonly Path[];
  readonly foldedTexts: readonly string[];
}

const lastPlaced = new WeakMap<ParsedPathRule, Placed>();

function placed(rule: ParsedPathRule, { home, anchor }: Site): Placed {
  const place = `${home}\n${anchor}`;
  const known = lastPlaced.get(rule);
  if (known?.place === place) return known;
  const [starts, foldedStarts, foldedTexts]: [Path[], Path[], string[]] = [[], [], []];
  for (const line of rule.outline.split("\n")) {
    const sign = line[0];
    if (sign === "*") foldedTexts.push(foldToken(line.slice(1)));
    else {
      const start = sign === "~" || sign === "." ? asSubject(sign === "~" ? home : anchor) + line.slice(1) : line;
      starts.push(start);
      foldedStarts.push(foldToken(start));
    }
  }
  const made = { place, starts, foldedStarts, foldedTexts };
  lastPlaced.set(rule, made);
  return made;
}

/** Its other spellings, with any one of the folders on its way in the place where that really lies. */
function behindLinks(start: Path, site: Site): Path[] {
  const others: Path[] = [];
  for (let end = start.lastIndexOf("/"); end > 0; end = start.lastIndexOf("/", end - 1)) {
    const folder = start.slice(0, end);
    const real = site.real(folder);
    if (real === folder) break;
    if (real !== UNRESOLVED) others.push(foldToken(asSubject(real) + start.slice(end)));
  }
  return others;
}

export class Outlines {
  private readonly site: Site;
  private readonly starts = new Map<ParsedPathRule, readonly Path[]>();

  constructor(site: Site) {
    this.site = site;
  }

  private startsOf(rule: ParsedPathRule, { starts, foldedStarts }: Placed): readonly Path[] {
    if (!this.site.seesLinks) return foldedStarts;
    const all = this.starts.get(rule) ?? foldedStarts.concat(...starts.map((start) => behindLinks(start, this.site)));
    this.starts.set(rule, all);
    return all;
  }

  /** `false` only if the rule's patterns do not reach the target. */
  mayReach(rule: ParsedPathRule, { path, name }: Target): boolean {
    // Windows drops the dots and spaces that a name ends in.
    if (isAdrift(path) || /[. ](?:\/|$)/.test(path)) return true;
    const outline = placed(rule, this.site);
    const subject = `${foldToken(asSubject(path))}/`;
    const unknownAt = subject.search(/[\x01-\x03]/);
    const known = unknownAt < 0 ? subject : subject.slice(0, unknownAt);
    const isOpen = unknownAt >= 0 || name !== undefined;
    const { foldedStarts, foldedTexts } = outline;
    this.site.work.spend(1 + ((foldedStarts.length + foldedTexts.length) * (16 + path.length)) / 256);
    for (const text of foldedTexts) if (isOpen || subject.includes(text)) return true;
    for (const start of this.startsOf(rule, outline))
      if (known.startsWith(start) || start.startsWith(known)) return true;
    return false;
  }
}
