// One agent's entries as rules, each with an account of how it fared.
//
// An agent picks one winning entry, and a policy takes the strictest rule that matches. So a restriction gets, as its
// exceptions, the looser entries that outrank it. An allow needs none, since a restriction beats it anyway; but it must go
// if a restriction that could beat it got no rule.
//
//   "git *": "deny", "git log *": "allow"    ->    `git` is forbidden unless `git log ...`, and `git log ...` is allowed
import { holdsCredential, masked } from "../../base/credentials.ts";
import { FOLDERS, isEverything, type Permission, type Target } from "../../base/permissions.ts";
import { Catalog } from "../../catalog/catalog.ts";
import { guardsOfExceptions, needsPrefixRule, optionsBeforeSubcommands } from "./allow-bounds.ts";
import { commandPatterns } from "./command-patterns.ts";
import { contestsOf } from "./contests.ts";
import { type Bound, hostPatterns, type Language, pathPatterns, type Translation } from "./patterns.ts";
import { covers, mayOverlap, outranks } from "./precedence.ts";
import { type Rule, ruleText } from "./rule-text.ts";

export const OUTCOMES = ["exact", "narrowed", "widened", "left out"] as const;

export interface Account {
  readonly entry: Permission;
  readonly outcome: (typeof OUTCOMES)[number];
  readonly reason: string | undefined;
  readonly rules: readonly Rule[];
  /** Its text must not be shown. */
  readonly isSecret: boolean;
}

interface Piece extends Translation {
  readonly target: Target;
}

/** An entry by itself, before precedence. */
interface Draft {
  readonly entry: Permission;
  readonly isSecret: boolean;
  /** Why it gets no rule. */
  readonly noRule: string | undefined;
  /** What its own rules say. */
  readonly own: readonly Piece[];
  /** What it can take out of a restriction. */
  readonly asException: readonly Piece[];
  /** What it restricts and no rule does. */
  readonly blindSpots: readonly Target[];
}

const UNWRITABLE = /[\0-\x08\x0b-\x1f\p{Cs}]/u;

const hasMaskedValue = (text: string): boolean => masked(text) !== text;
const isEveryCommand = (target: Target): boolean => target.kind === "command" && isEverything(target);

function pieceOf(target: Target, bound: Bound, language: Language): Piece {
  const translate = target.kind === "command" ? commandPatterns : target.kind === "host" ? hostPatterns : pathPatterns;
  const translation = translate(target, bound, language);
  const rules = translation.patterns.map(({ pattern, text }) =>
    ruleText({ kinds: [target.kind], pattern, text, decision: bound === "within" ? "allow" : "prompt" }, language),
  );
  const fault = rules.length > 0 ? language.faultOf(rules.join("\n")) : undefined;
  return fault ? { target, patterns: [], remark: `no pattern can say it: ${fault}` } : { target, ...translation };
}

function whyNoRule(entry: Permission): string | undefined {
  if (entry.noRule) return entry.noRule;
  if (entry.decision === "allow" && entry.within.some(isEveryCommand))
    return "it allows every command, which would then hold in every agent";
  if (entry.decision === "prompt" && entry.around.some(isEverything))
    return "it asks about everything else, which is left to the agent: keep it in the agent's settings";
  return undefined;
}

function draftOf(entry: Permission, language: Language): Draft {
  const { text, decision, within, around } = entry;
  const isAllow = decision === "allow";
  const isSecret = holdsCredential(text) || hasMaskedValue(text.replace(/[.:]?\*/g, " "));
  if (isSecret || UNWRITABLE.test(text)) {
    const noRule = isSecret ? "it holds what looks like a credential" : "it holds a control character";
    return {
      entry: { ...entry, within: [] },
      isSecret,
      noRule,
      own: [],
      asException: [],
      blindSpots: isAllow ? [] : around,
    };
  }
  const asException = decision === "forbidden" ? [] : within.map((target) => pieceOf(target, "within", language));
  const noRule = whyNoRule(entry);
  if (noRule) return { entry, isSecret, noRule, own: [], asException, blindSpots: isAllow ? [] : around };
  if (isAllow)
    return {
      entry,
      isSecret,
      noRule,
      own: asException.map((piece) => inProject(piece, language)),
      asException,
      blindSpots: [],
    };
  const own = around.map((target) => pieceOf(target, "around", language));
  const blindSpots = own.flatMap(({ patterns, blindSpot, target }) =>
    patterns.length > 0 ? [] : (blindSpot ?? target),
  );
  return { entry, isSecret, noRule, own, asException, blindSpots };
}

/** No agent lets a path with no anchor reach out of the project. */
function inProject(piece: Piece, language: Language): Piece {
  const { target } = piece;
  if (target.glob[0] !== FOLDERS) return piece;
  const anchored = pieceOf({ ...target, glob: `.${target.glob}` }, "within", language);
  return { ...anchored, remark: anchored.remark ?? "it holds only in the project" };
}

const placeOf = (other: Permission, { file }: Permission): string =>
  `line ${other.line}${other.file === file ? "" : ` of ${other.file}`}`;

const isKeptOutOf = ({ except = [] }: Permission, target: Target): boolean =>
  except.some((each) => covers(each, target));

/** Why precedence leaves an entry no rule. */
function whyOverruled({ entry, own }: Draft, rivals: readonly Draft[]): string | undefined {
  const winner = rivals.find(
    ({ entry: other }) =>
      outranks(other, entry) && own.every(({ target }) => other.within.some((outer) => covers(outer, target))),
  );
  if (winner) return `it never applies, since the entry at ${placeOf(winner.entry, entry)} outranks it`;
  if (entry.decision !== "allow") return undefined;
  const lost = rivals.find(
    ({ entry: other, blindSpots }) =>
      blindSpots.some((spot) => own.some(({ target }) => mayOverlap(spot, target) && !isKeptOutOf(other, target))) &&
      !outranks(entry, other),
  );
  return lost && `it may allow what the entry at ${placeOf(lost.entry, entry)} restricts, which is left out`;
}

function accountOf(draft: Draft, rivals: readonly Draft[], exceptions: readonly Draft[], terms: Terms): Account {
  const { entry, own, isSecret } = draft;
  const { language, catalog } = terms;
  const leftOut = (reason: string | undefined): Account => ({
    entry,
    outcome: "left out",
    reason,
    rules: [],
    isSecret,
  });
  const remarks = [entry.remark, ...own.map(({ remark }) => remark)];
  if (own.every(({ patterns }) => patterns.length === 0)) return leftOut(draft.noRule ?? remarks.findLast(Boolean));
  const overruled = whyOverruled(draft, rivals);
  if (overruled) return leftOut(overruled);
  const { decision } = entry;
  const isAllow = decision === "allow";
  const justification = entry.justification?.trim().replace(/\p{Cs}/gu, "\ufffd") || undefined;
  const rules = own.flatMap(({ target, patterns }) => {
    const taken = exceptions.flatMap(({ entry: other, asException }) => {
      if (!other.around.some((each) => mayOverlap(each, target))) return [];
      const pieces = asException.filter((piece) => mayOverlap(piece.target, target));
      if (other.remark || pieces.length === 0 || pieces.some(({ remark }) => remark))
        remarks.push(`it also holds for some of what the entry at ${placeOf(other, entry)} lets through`);
      return pieces;
    });
    const kept = (entry.except ?? []).map((each) => pathPatterns(each, "around", language));
    const unless = [...new Set([...taken, ...kept].flatMap((each) => each.patterns.map(({ pattern }) => pattern)))];
    return patterns.flatMap(({ pattern, text, prefix }): Rule | Rule[] => {
      const rule = { kinds: [target.kind], pattern, text, decision, unless };
      if (!isAllow) {
        const guards = target.kind === "command" ? guardsOfExceptions(pattern, unless, catalog) : [];
        return [rule, ...guards].map((own) => ({
          ...rule,
          ...own,
          justification: justification && masked(justification),
        }));
      }
      if (prefix && needsPrefixRule(prefix, catalog)) return { ...rule, prefix };
      return target.kind === "command" ? { ...rule, shared: optionsBeforeSubcommands(pattern, catalog) } : rule;
    });
  });
  const lost = isAllow ? undefined : own.find(({ patterns }) => patterns.length === 0);
  if (lost) return { ...leftOut(`only a part of it is kept: ${lost.remark}`), rules };
  const reason = remarks.find(Boolean);
  return { entry, outcome: reason ? (isAllow ? "narrowed" : "widened") : "exact", reason, rules, isSecret };
}

interface Terms {
  readonly language: Language;
  readonly catalog: Catalog;
}

export function translate(entries: readonly Permission[], language: Language): Account[] {
  // A draft compiles its patterns, so too many rivals are refused before that.
  const bare = entries.map((entry) => ({ entry, blindSpots: [] }));
  contestsOf(bare, ({ entry }) => (whyNoRule(entry) ? [] : entry.around));
  const terms = { language, catalog: new Catalog() };
  const drafts = entries.map((entry) => draftOf(entry, language));
  return contestsOf(drafts, ({ own }) => own.map(({ target }) => target)).map(({ contender, rivals, exceptions }) =>
    accountOf(contender, rivals, exceptions, terms),
  );
}
