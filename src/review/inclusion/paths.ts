// Path patterns, compared without knowing where the project and the home folder lie.
//
// A restriction holds for more than the paths that it fits. `./.env` also stops `grep -r KEY .`, which `**/.env` does not,
// and `~/.ssh/**` doubts `cat "$dir"/.ssh/key`, which `~/**` does not. So a wider glob is not yet a wider restriction.
import { ANY_NAME, ANY_TEXT, choicesIn, type Pieces } from "../../pattern/glob.ts";
import { AND_BELOW, type PathPattern, parsePathPattern } from "../../pattern/path.ts";
import { FRESH, STAR } from "../../script/paths.ts";
import { areGlobsApart, globIncludes, isSameGlob, type Language, MOST_SPELLINGS, tightens } from "./language.ts";
import { termsInGlob } from "./term-index.ts";

export interface PathPart {
  readonly pattern: PathPattern;
  /** One spelling, without a final `/**`. */
  readonly front: Pieces;
  readonly isTree: boolean;
}

const withoutTree = (pieces: Pieces): Pieces => (pieces.at(-1) === AND_BELOW ? pieces.slice(0, -1) : pieces);

const crossesFolders = (pieces: Pieces): boolean =>
  pieces.some(
    (piece) =>
      piece === ANY_TEXT || (typeof piece !== "string" && "choices" in piece && piece.choices.some(crossesFolders)),
  );

const globOf = ({ front, isTree, pattern }: PathPart, isTightening: boolean): Pieces =>
  isTree || (isTightening && pattern.isFolder) ? [...front, AND_BELOW] : front;

const haveOneAnchor = ({ pattern: left }: PathPart, { pattern: right }: PathPart): boolean =>
  left.anchor === right.anchor && left.ups === right.ups;

/** With any text in place of its anchor. */
const adrift = ({ pattern }: PathPart, glob: Pieces): Pieces =>
  pattern.anchor === "root" ? glob : [ANY_TEXT, ...glob];

/** Whether a restriction that fits all the paths of another also meets the trees and the doubts that the other meets. */
function reachesAsFar(wide: PathPart, narrow: PathPart): boolean {
  if (wide.pattern.text === narrow.pattern.text) return true;
  if (narrow.pattern.anchor === "anywhere") {
    // `**/.a/b` doubts `cat .a/*`, which `**/b` does not.
    const text = narrow.front
      .slice(1)
      .map((piece) => (typeof piece === "string" ? piece : STAR))
      .join("");
    const folder = text.slice(0, text.lastIndexOf("/"));
    const mayBeHidden = folder.includes("/.") || folder.includes(STAR) || crossesFolders(narrow.front.slice(1));
    const holdsFolder =
      wide.isTree && !folder.includes(STAR) && globIncludes(globOf(wide, true), [ANY_TEXT, folder], true);
    return isSameGlob(wide.front, narrow.front) || !mayBeHidden || holdsFolder;
  }
  const holdsAnyName = (part: PathPart): boolean => globIncludes(globOf(part, true), [`/${FRESH}`]);
  if (narrow.pattern.anchor === "home" && holdsAnyName(wide) && !holdsAnyName(narrow)) return false;
  return !crossesFolders(withoutTree(wide.pattern.pieces));
}

export const PATHS: Language<PathPart> = {
  partsOf(text) {
    const pattern = parsePathPattern(text);
    const whole = withoutTree(pattern.pieces);
    const isTree = whole !== pattern.pieces;
    return (choicesIn(whole, MOST_SPELLINGS) ?? [whole]).map((front) => ({ pattern, front, isTree }));
  },

  finerPartsOf: (part) => [part],

  termsOf: ({ front }) => termsInGlob(front, "/"),

  includes(wide, wideUse, narrow, narrowUse) {
    const [outer, inner] = [globOf(wide, tightens(wideUse)), globOf(narrow, tightens(narrowUse))];
    const areRestrictions = tightens(wideUse) && tightens(narrowUse);
    if (haveOneAnchor(wide, narrow))
      return globIncludes(outer, inner, tightens(wideUse)) && (!areRestrictions || reachesAsFar(wide, narrow));
    const { anchor } = wide.pattern;
    if (areRestrictions || (anchor !== "anywhere" && anchor !== "root")) return false;
    return globIncludes(outer, narrow.pattern.anchor === "root" ? inner : ["/", ANY_TEXT, ...inner], tightens(wideUse));
  },

  isApart(loosening, use, other) {
    const [own, theirs] = [globOf(loosening, false), globOf(other, true)];
    // An exception for a folder counts when a tree starts there, with the restricted paths inside it.
    const meetsTrees = use === "exception" && (other.pattern.anchor !== "anywhere" || other.front.at(-1) === ANY_NAME);
    const reach = meetsTrees ? [...own, AND_BELOW] : own;
    return haveOneAnchor(loosening, other)
      ? areGlobsApart(reach, theirs, true)
      : areGlobsApart(adrift(loosening, reach), adrift(other, theirs), true);
  },

  exceptionsRaiseDoubts: true,
};
