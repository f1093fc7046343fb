// Which command, path, host and env rules of one policy have no rule in the other that stands in for them.
//
// The argument is that of `suspects.ts`: the judge cannot loosen if each old restriction is still held by a new one, and each
// new allow was granted before or lies under a restriction. A rule is cut into parts, and each part needs one stand-in. So
// `git {push,pull}` may become two rules, and `git push --force` may become `git push`. Every test says no in doubt.
import { patternsOf } from "../../judge/rules.ts";
import { bitOf } from "../../runtime/decisions.ts";
import type { Language } from "../inclusion/language.ts";
import {
  accessOf,
  type Claim,
  claimsOf,
  holdsFor,
  liesApart,
  type PatternRule,
  partsReader,
  useOfExceptions,
} from "../inclusion/rules.ts";
import { TermIndex } from "../inclusion/term-index.ts";
import { addTo } from "../spellings.ts";

/** A part of a rule for which no stand-in was found. */
export interface Uncovered<Part> {
  readonly part: Part;
  readonly access: string;
  /** The rules whose patterns hold the part, but which except or narrow more. */
  readonly near: readonly PatternRule[];
}

export class StandIns<Part> {
  private readonly rules: readonly PatternRule[];
  private readonly language: Language<Part>;
  private readonly byPattern = new Map<string, PatternRule[]>();
  private readonly partsOf: (pattern: string) => readonly Part[];
  private readonly commands: Language<unknown>;
  private index: TermIndex<Claim<Part>> | undefined;

  /** `rules` are those that may stand in, and `commands` reads the patterns of `by`. */
  constructor(rules: readonly PatternRule[], language: Language<Part>, commands: Language<unknown>) {
    this.rules = rules;
    this.language = language;
    this.commands = commands;
    this.partsOf = partsReader(language);
    for (const rule of rules) for (const pattern of patternsOf(rule)) addTo(this.byPattern, pattern, rule);
  }

  /** Two regular expressions are never compared. */
  private narrowsNoMore(other: PatternRule, rule: PatternRule): boolean {
    if ("text" in other && other.text !== undefined) return "text" in rule && rule.text === other.text;
    if (!("by" in other) || other.by === undefined) return true;
    const { commands } = this;
    const [theirs, ours] = [other.by, "by" in rule ? rule.by : undefined];
    const isHeld = (part: unknown): boolean =>
      theirs
        .flatMap((each) => commands.partsOf(each))
        .some((wide) => commands.includes(wide, "forbidden", part, "forbidden"));
    return ours?.every((pattern) => theirs.includes(pattern) || commands.partsOf(pattern).every(isHeld)) === true;
  }

  /** Each exception of `other` is one of `rule` too, or does not touch the part. */
  private exceptsNoMore(other: PatternRule, rule: PatternRule, part: Part | undefined): boolean {
    const { language } = this;
    const mayLieApart = rule.decision === "allow" || !language.exceptionsRaiseDoubts;
    const isHarmless = (exception: Part): boolean =>
      rule.unless?.some((pattern) =>
        this.partsOf(pattern).some((own) =>
          language.includes(own, useOfExceptions(rule), exception, useOfExceptions(other)),
        ),
      ) ||
      (part !== undefined && mayLieApart && liesApart(exception, other, part, language));
    return (other.unless ?? []).every(
      (pattern) =>
        rule.unless?.includes(pattern) ||
        this.partsOf(pattern).every(
          (each) => isHarmless(each) || language.finerPartsOf(each, useOfExceptions(other)).every(isHarmless),
        ),
    );
  }

  private counts(other: PatternRule, rule: PatternRule, access: string): boolean {
    // An allow also covers the listing of names, or the unsetting of a variable, which no restriction catches.
    const coversMore =
      rule.decision === "allow" && other.decision !== "allow" && access === ("paths" in rule ? "read" : "set");
    return bitOf(other.decision) >= bitOf(rule.decision) && holdsFor(other, access) && !coversMore;
  }

  private standInFor(rule: PatternRule, part: Part, access: string, near: PatternRule[]): PatternRule | undefined {
    const { language } = this;
    this.index ??= new TermIndex(this.rules.flatMap((each) => claimsOf(each, language)));
    return this.index.candidatesFor(language.termsOf(part)).find(({ rule: other, part: wide }) => {
      if (!this.counts(other, rule, access) || !language.includes(wide, other.decision, part, rule.decision))
        return false;
      near.push(other);
      return this.narrowsNoMore(other, rule) && this.exceptsNoMore(other, rule, part);
    })?.rule;
  }

  /** What is left of one of the rule's patterns. The stand-ins for the rest are added to `used`. */
  *uncoveredIn(rule: PatternRule, pattern: string, used: Set<PatternRule>): Generator<Uncovered<Part>> {
    for (const access of accessOf(rule)) {
      const alike = (this.byPattern.get(pattern) ?? []).filter(
        (other) => (other.decision === "allow") === (rule.decision === "allow") && this.counts(other, rule, access),
      );
      const same = alike.find((other) => this.narrowsNoMore(other, rule) && this.exceptsNoMore(other, rule, undefined));
      if (same) used.add(same);
      for (const whole of same ? [] : this.partsOf(pattern)) {
        const near = [...alike];
        const isCovered = (part: Part): boolean => {
          const standIn = this.standInFor(rule, part, access, near);
          if (standIn) used.add(standIn);
          return standIn !== undefined;
        };
        if (isCovered(whole)) continue;
        for (const part of this.language.finerPartsOf(whole, rule.decision))
          if (part === whole || !isCovered(part)) yield { part, access, near };
      }
    }
  }
}
