// Command patterns, one program at a time.
//
// A restriction is compared by the conditions that the judge lowers it to. Two allows are compared word by word, since an
// allow proves more where it spells a word out: `sed -n 1p a` is under `sed ...`, but so is `sed '1e date' a`, which only
// a pattern that spells it allows.
import { limitMetBy, Work } from "../../../base/limits.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "../../../catalog/syntax.ts";
import type { Knowledge } from "../../../judge/knowledge.ts";
import { type Branches, branchesOf } from "../../../judge/lowering.ts";
import { type CommandPattern, isOptionWord, type PatternWord, parseCommandPattern } from "../../../pattern/command.ts";
import { ANY_TEXT, choicesIn, Glob, literalOf, type Pieces } from "../../../pattern/glob.ts";
import { headsOf, mayBePath } from "../../../pattern/program-index.ts";
import { programKey } from "../../../runtime/table/table.ts";
import { isBuiltin } from "../../../script/builtins.ts";
import { excludes, implies } from "./conditions.ts";
import { globIncludes, isSameGlob, type Language, MOST_SPELLINGS, type Use } from "./language.ts";
import { type Terms, termsInGlob } from "./term-index.ts";

interface Part {
  readonly pattern: CommandPattern;
  readonly head: Pieces;
  /** Absent if the program is named by a path or a wildcard. */
  readonly key: string | undefined;
}

const isSpelledOut = ({ pieces }: PatternWord): boolean => new Glob(pieces).isFinite;

function wordIncludes(wide: PatternWord, narrow: PatternWord, mustSpell: boolean): boolean {
  if (wide.kind !== narrow.kind) return false;
  if (isSameGlob(wide.pieces, narrow.pieces)) return true;
  if (isOptionWord(wide.pieces) || isOptionWord(narrow.pieces)) return false;
  if (isSpelledOut(wide)) return globIncludes(wide.pieces, narrow.pieces);
  // A wildcard stands for no `..`, and for no target of a push.
  const isSpecial = /\.\.|[~:]/.test(JSON.stringify(narrow.pieces).replace(/"\w+":/g, ""));
  return !isSpecial && !(mustSpell && isSpelledOut(narrow)) && globIncludes(wide.pieces, narrow.pieces);
}

function isPlainSwitch({ pieces }: PatternWord, syntax: Syntax): boolean {
  return syntax.option(literalOf(pieces) ?? "")?.arity === "flag";
}

export class Commands implements Language<Part> {
  readonly exceptionsRaiseDoubts = false;
  private readonly knowledge: Knowledge;

  constructor(knowledge: Knowledge) {
    this.knowledge = knowledge;
  }

  partsOf(text: string): Part[] {
    const pattern = parseCommandPattern(text);
    return headsOf(pattern).map((head) => {
      const name = mayBePath(head) ? undefined : literalOf(head);
      return { pattern, head, key: name === programKey(name ?? "") ? name : undefined };
    });
  }

  private syntaxOf({ key }: Part): Syntax {
    return key === undefined ? UNKNOWN_PROGRAM : this.knowledge.catalog.program(key).syntax;
  }

  /** Under their canonical names, where the catalog has them. */
  termsOf(part: Part): Terms {
    const terms = [...termsInGlob(part.head, "/")];
    let syntax = this.syntaxOf(part);
    for (const { pieces, kind } of part.pattern.words) {
      if (kind !== "required") continue;
      const word = literalOf(pieces);
      const subcommand = word === undefined ? undefined : syntax.subcommand(word);
      const names = (word === undefined ? choicesIn(pieces, MOST_SPELLINGS)?.map(literalOf) : [word]) ?? [undefined];
      if (word !== undefined && /^-[a-z]{2,4}$/i.test(word) && syntax.bundles && !syntax.option(word))
        terms.push(...[...word.slice(1)].map((letter) => [syntax.option(`-${letter}`)?.names[0] ?? `-${letter}`]));
      else if (names.every((name) => name !== undefined))
        terms.push(names.map((name) => syntax.option(name)?.names[0] ?? syntax.keyOf(name) ?? name));
      else if (!pieces.some((piece) => typeof piece !== "string" && "choices" in piece))
        terms.push(...termsInGlob(pieces, " "));
      syntax = subcommand ?? syntax;
    }
    return terms;
  }

  /** None, if the pattern has too many readings. */
  private branches({ pattern }: Part, key: string, isClosed: boolean): Branches | undefined {
    let branches: Branches | undefined;
    limitMetBy(() => {
      branches = branchesOf(pattern, key, this.knowledge.catalog, isClosed, new Work());
    });
    return branches;
  }

  /** For a `wide` that is closed. `mustSpell`: a word that `narrow` spells out may prove something. */
  private accountsFor(wide: Part, narrow: Part, takesMore: boolean, mustSpell: boolean): boolean {
    const [outer, inner] = [wide.pattern.words, narrow.pattern.words];
    const further = inner.slice(outer.length);
    if (!outer.every((word, at) => inner[at] && wordIncludes(word, inner[at], mustSpell))) return false;
    if (!wide.pattern.takesMore) return further.length === 0 && !takesMore;
    const hasOptions = outer.some(({ pieces }) => isOptionWord(pieces));
    const syntax = inner.reduce(
      (at, { pieces }) => at.subcommand(literalOf(pieces) ?? "") ?? at,
      this.syntaxOf(narrow),
    );
    return further.every((word) => {
      if (!isOptionWord(word.pieces)) return !hasOptions && (!mustSpell || word.pieces[0] === ANY_TEXT);
      if (hasOptions) return false;
      // An option that the catalog does not know is admitted only after the last operand.
      return isPlainSwitch(word, syntax) ? !mustSpell || !takesMore : !mustSpell && outer.length === 0;
    });
  }

  includes(wide: Part, wideUse: Use, narrow: Part, narrowUse: Use): boolean {
    const { key } = narrow;
    const isSameProgram = isSameGlob(wide.head, narrow.head);
    if (!isSameProgram && (key === undefined || mayBePath(wide.head) || !globIncludes(wide.head, narrow.head)))
      return false;
    if (wideUse === "exception") return this.accountsFor(wide, narrow, true, false);
    if (wideUse === "allow") {
      const isTakenOnItsWord =
        key !== undefined &&
        this.syntaxOf(narrow) === UNKNOWN_PROGRAM &&
        !isBuiltin(key) &&
        this.knowledge.declaredWrappers(key).length === 0;
      return this.accountsFor(wide, narrow, narrow.pattern.takesMore, !isTakenOnItsWord);
    }
    if (wide.pattern.text === narrow.pattern.text) return true;
    if (key === undefined) return false;
    const [outer, inner] = [this.branches(wide, key, false), this.branches(narrow, key, narrowUse === "allow")];
    const [syntax, isCertain] = [this.syntaxOf(narrow), narrowUse === "forbidden"];
    return (
      inner?.every((ours) =>
        outer?.some(
          (theirs) =>
            ours.every((own) => theirs.some((other) => implies(own, other, syntax, isCertain))) &&
            (!isCertain || theirs.every((other) => ours.some((own) => implies(own, other, syntax, true)))),
        ),
      ) === true
    );
  }

  isApart(loosening: Part, _: Use, other: Part): boolean {
    const { key } = loosening;
    if (key === undefined || other.key === undefined) return false;
    const familyOf = (name: string): readonly string[] => this.knowledge.catalog.program(name).family;
    if (key !== other.key) return !familyOf(key).some((name) => familyOf(other.key ?? "").includes(name));
    const [closed, open] = [this.branches(loosening, key, true), this.branches(other, key, false)];
    const [{ takesMore }, syntax] = [loosening.pattern, this.syntaxOf(loosening)];
    return (
      closed?.flat().every((own) => open?.flat().every((theirs) => excludes(own, takesMore, theirs, syntax))) === true
    );
  }
}
