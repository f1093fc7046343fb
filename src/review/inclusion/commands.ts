// Command patterns, one program at a time. One that tightens is compared by the conditions that the judge lowers it to.
import { limitMetBy, Work } from "../../base/limits.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "../../catalog/syntax.ts";
import type { Knowledge } from "../../judge/knowledge.ts";
import { type Branches, branchesOf } from "../../judge/lowering.ts";
import { alternativesIn, type CommandPattern, isOptionWord, parseCommandPattern } from "../../pattern/command.ts";
import { choicesIn, literalOf, type Pieces } from "../../pattern/glob.ts";
import { headsOf, mayBePath } from "../../pattern/program-index.ts";
import { programKey } from "../../runtime/table/table.ts";
import { isBuiltin } from "../../script/builtins.ts";
import { accountsFor } from "./closed.ts";
import { excludes, implies } from "./conditions.ts";
import { globIncludes, isSameGlob, type Language, MOST_SPELLINGS, tightens, type Use } from "./language.ts";
import { type Terms, termsInGlob } from "./term-index.ts";

export interface CommandPart {
  readonly pattern: CommandPattern;
  readonly head: Pieces;
  /** Absent if the program is named by a path or a wildcard. */
  readonly key: string | undefined;
}

const SHELLS = ["powershell", "cmd"] as const;

/** PowerShell does not run a cmdlet with a parameter that it lacks, such as `-rf`. */
function refuses(syntax: Syntax, { words }: CommandPattern): boolean {
  const lacks = (text: string): boolean =>
    !syntax.optionNames().some((name) => name.toLowerCase().startsWith(text.toLowerCase()));
  return (
    syntax.style === "cmdlet" &&
    words.some(
      ({ pieces, kind }) =>
        kind === "required" && /^-[A-Za-z]+$/.test(literalOf(pieces) ?? "") && lacks(literalOf(pieces) ?? ""),
    )
  );
}

export class Commands implements Language<CommandPart> {
  readonly exceptionsRaiseDoubts = false;
  private readonly knowledge: Knowledge;

  constructor(knowledge: Knowledge) {
    this.knowledge = knowledge;
  }

  partsOf(text: string): CommandPart[] {
    const pattern = parseCommandPattern(text);
    return headsOf(pattern).map((head) => {
      const name = mayBePath(head) ? undefined : literalOf(head);
      return { pattern, head, key: name === programKey(name ?? "") ? name : undefined };
    });
  }

  finerPartsOf(part: CommandPart, use: Use): CommandPart[] {
    // A closed `--mode {a,b}` also admits the option twice, once with each value.
    const hasChoiceOfValues = part.pattern.words.some(
      ({ pieces }, at, words) =>
        literalOf(pieces) === undefined &&
        (isOptionWord(pieces) ? JSON.stringify(pieces).includes("=") : isOptionWord(words[at - 1]?.pieces ?? [])),
    );
    const patterns = hasChoiceOfValues && !tightens(use) ? [] : alternativesIn(part.pattern);
    return patterns.length > 1 ? patterns.map((pattern) => ({ ...part, pattern })) : [part];
  }

  private syntaxOf({ key }: CommandPart): Syntax {
    return key === undefined ? UNKNOWN_PROGRAM : this.knowledge.catalog.program(key).syntax;
  }

  /** Under their canonical names, where the catalog has them. */
  termsOf(part: CommandPart): Terms {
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
  private branches({ pattern }: CommandPart, key: string, isClosed: boolean): Branches | undefined {
    let branches: Branches | undefined;
    limitMetBy(() => {
      branches = branchesOf(pattern, key, this.knowledge.catalog, isClosed, new Work());
    });
    return branches;
  }

  includes(wide: CommandPart, wideUse: Use, narrow: CommandPart, narrowUse: Use): boolean {
    const { key } = narrow;
    const isSameProgram = isSameGlob(wide.head, narrow.head);
    if (!isSameProgram && (key === undefined || mayBePath(wide.head) || !globIncludes(wide.head, narrow.head)))
      return false;
    if (tightens(wideUse) && (wide.pattern.text === narrow.pattern.text || wide.pattern.words.length === 0))
      return true;
    return this.readersOf(narrow).every((reader) =>
      this.includesAs(wide, wideUse, { ...narrow, key: reader }, narrowUse),
    );
  }

  /** The keys by whose syntax it is read: `rm -r` is also about `Remove-Item -Recurse`, which `rm --recursive` is not. */
  private readersOf({ key, pattern }: CommandPart): (string | undefined)[] {
    if (key === undefined) return [key];
    const { catalog } = this.knowledge;
    const builtins = SHELLS.flatMap((shell) => catalog.builtinNamed(shell, key) ?? []);
    return [key, ...builtins.filter((builtin) => !refuses(catalog.program(builtin).syntax, pattern))];
  }

  private includesAs(wide: CommandPart, wideUse: Use, narrow: CommandPart, narrowUse: Use): boolean {
    const { key } = narrow;
    if (!tightens(wideUse)) {
      const program = this.syntaxOf(narrow);
      const isSpecial = key === undefined || isBuiltin(key) || this.knowledge.declaredWrappers(key).length > 0;
      return accountsFor(wide.pattern, narrow.pattern, {
        program,
        takesMore: tightens(narrowUse) || narrow.pattern.takesMore,
        spelling:
          wideUse === "exception" ? "none" : isSpecial ? "all" : program === UNKNOWN_PROGRAM ? "none" : "by-role",
      });
    }
    if (key === undefined) return false;
    const [outer, inner] = [this.branches(wide, key, false), this.branches(narrow, key, narrowUse === "allow")];
    const [syntax, isCertain] = [this.syntaxOf(narrow), narrowUse === "forbidden"];
    return (
      inner?.every((ours) =>
        outer?.some(
          (theirs) =>
            ours.every((own) => theirs.some((other) => implies(own, other, syntax, narrowUse))) &&
            (!isCertain || theirs.every((other) => ours.some((own) => implies(own, other, syntax, narrowUse)))),
        ),
      ) === true
    );
  }

  isApart(loosening: CommandPart, _: Use, other: CommandPart): boolean {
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
