// The command, path, host and env rules, and the exceptions, that can go without changing an answer.
//
// Each pattern is cut into parts, and each part must lie within a pattern of another rule, clear of that rule's
// exceptions. Beside `command_rule("git push", "prompt")`, the allow `git {push,pull} ...` is alive through `pull`, and
// `git push origin ...` never decides. All that is reported can go at once, since nothing is reported on the strength of
// a rule that was reported as redundant before it.
import { remembered } from "../../base/remembered.ts";
import { patternsOf } from "../../judge/rules.ts";
import { bitOf } from "../../runtime/decisions.ts";
import type { Origin } from "../../runtime/types.ts";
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
import { isIgnored, placeOf, type Report, shown } from "./report.ts";

const STRICTEST_WINS = "the strictest match wins, however wide it is";
const NONE: readonly never[] = [];

const narrowingOf = (rule: PatternRule): string | undefined =>
  "text" in rule ? rule.text : "by" in rule ? rule.by?.join("\n") : undefined;

const describe = ({ rule, pattern }: Claim<unknown>): string =>
  `the ${rule.decision} rule ${shown(pattern)}${placeOf(rule)}`;

class Search<Part> {
  private readonly language: Language<Part>;
  private readonly report: Report;
  private readonly claims = new Map<PatternRule, Claim<Part>[]>();
  private readonly index: TermIndex<Claim<Part>>;
  private readonly partsOfException: (pattern: string) => readonly Part[];
  private readonly candidatesFor = remembered(({ terms }: Claim<Part>) => this.index.candidatesFor(terms));
  private readonly gone = new Set<Origin>();

  constructor(rules: readonly PatternRule[], language: Language<Part>, report: Report) {
    this.language = language;
    this.report = report;
    this.partsOfException = partsReader(language);
    this.claims = new Map(rules.map((rule) => [rule, claimsOf(rule, language)]));
    this.index = new TermIndex([...this.claims.values()].flat());
  }

  private isApart(exception: string, owner: PatternRule, part: Part): boolean {
    return this.partsOfException(exception).every((own) => liesApart(own, owner, part, this.language));
  }

  private covers(wide: Claim<Part>, { rule, part }: Claim<Part>): boolean {
    const { language } = this;
    const narrowing = narrowingOf(wide.rule);
    if (narrowing !== undefined && narrowing !== narrowingOf(rule)) return false;
    const mayLieApart = rule.decision === "allow" || !language.exceptionsRaiseDoubts;
    const isHarmless = (exception: string): boolean =>
      rule.unless?.includes(exception) === true || (mayLieApart && this.isApart(exception, wide.rule, part));
    return (
      language.includes(wide.part, wide.rule.decision, part, rule.decision) &&
      (wide.rule.unless ?? NONE).every(isHarmless)
    );
  }

  /** What covers the claims, if each is covered for each kind of access. */
  private coversOf(claims: readonly Claim<Part>[], counts: (other: PatternRule) => boolean): Claim<Part>[] | undefined {
    const covers: Claim<Part>[] = [];
    for (const claim of claims) {
      for (const access of accessOf(claim.rule)) {
        const cover = this.candidatesFor(claim).find(
          (other) =>
            other.rule !== claim.rule &&
            counts(other.rule) &&
            holdsFor(other.rule, access) &&
            !this.gone.has(other.rule) &&
            this.covers(other, claim),
        );
        if (!cover) return undefined;
        covers.push(cover);
      }
    }
    return covers;
  }

  /** Whether one of them leaves nothing of the rule. */
  private checkExceptions(rule: PatternRule, claims: readonly Claim<Part>[]): boolean {
    const use = useOfExceptions(rule);
    let isEmptied = false;
    for (const exception of rule.unless ?? NONE) {
      const parts = this.partsOfException(exception);
      if (claims.every(({ part }) => parts.some((own) => this.language.includes(own, use, part, rule.decision)))) {
        const message = `the exception ${shown(exception)} covers all that this rule names`;
        this.report(rule, "exception-covers-rule", message, "narrow the exception, or remove the rule");
        isEmptied = true;
      } else if (claims.every(({ part }) => this.isApart(exception, rule, part))) {
        const help =
          "an exception belongs to its own rule, and weakens no other: move it to the rule it is meant for, or remove it";
        this.report(rule, "dead-exception", `the exception ${shown(exception)} lies outside this rule`, help);
      }
    }
    return isEmptied;
  }

  private reportOverruled(rule: PatternRule, pattern: string, by: Claim<Part>): void {
    if ("paths" in rule && rule.decision === "allow" && rule.access.includes("read")) {
      const message = `${shown(pattern)} allows only the listing of names, because ${describe(by)} is stricter`;
      this.report(
        rule,
        "overruled-read",
        message,
        `${STRICTEST_WINS}: put this path in the \`unless\` of the other rule`,
      );
    } else {
      const message = `${shown(pattern)} never decides, because ${describe(by)} is stricter`;
      this.report(rule, "never-decides", message, `${STRICTEST_WINS}: remove this pattern, or narrow the other rule`);
    }
  }

  check(rule: PatternRule): void {
    const claims = this.claims.get(rule) ?? NONE;
    if (this.checkExceptions(rule, claims) || isIgnored(rule, "redundant", "never-decides", "overruled-read")) return;
    const isStricter = (other: PatternRule): boolean => bitOf(other.decision) > bitOf(rule.decision);
    let isOverruled = false;
    for (const pattern of rule.decision === "forbidden" ? NONE : patternsOf(rule)) {
      const by = this.coversOf(
        claims.filter((claim) => claim.pattern === pattern),
        isStricter,
      )?.[0];
      if (by) this.reportOverruled(rule, pattern, by);
      isOverruled ||= by !== undefined;
    }
    if (isOverruled) return;
    // A restriction's justification is what the user is told, so a rule with its own is not redundant.
    const standsIn = (other: PatternRule): boolean =>
      other.decision === rule.decision &&
      (rule.decision === "allow" || (rule.justification ?? other.justification) === other.justification);
    const [by] = this.coversOf(claims, standsIn) ?? NONE;
    if (!by || isIgnored(rule, "redundant")) return;
    this.gone.add(rule);
    const help =
      "paths" in rule && rule.decision !== "allow"
        ? "remove it by hand, unless its path is a symbolic link that leads out of the other rule"
        : "remove it by hand";
    this.report(rule, "redundant", `${shown(claims[0]?.pattern ?? "")} adds nothing to ${describe(by)}`, help);
  }
}

/** `others` can cover a rule, and are not checked themselves. */
export function checkDeadRules<Part>(
  rules: readonly PatternRule[],
  others: () => readonly PatternRule[],
  language: Language<Part>,
  report: Report,
): void {
  const checked = rules.filter((rule) => !isIgnored(rule));
  if (checked.length === 0) return;
  const search = new Search([...rules, ...others()], language, report);
  // Of two equal rules, it is the later one that goes.
  for (const rule of checked.reverse()) search.check(rule);
}
