// A diff as a list of entries in plain text, from which each format is written.
import { masked } from "../base/credentials.ts";
import { printable } from "../base/printable.ts";
import { shorten, showCommand, showPattern, showSource } from "../base/show.ts";
import { type Change, loosens } from "../review/diff/diff.ts";
import type { PastReport } from "../review/diff/past.ts";
import type { Cause, Causes, DiffReport, ReportedScript } from "../review/diff/report.ts";
import type { ReportedSetting } from "../review/diff/setting-scripts.ts";
import type { SourceLine } from "../runtime/types.ts";
import { nameOfAnswer, plural, showCount } from "./terminal.ts";

/** `words` are ours, and `code` holds the user's text. */
export type Detail = [words: string, code?: string];

export interface Entry {
  isLooser: boolean;
  /** Absent if the change is only suspected. */
  answers: Change | undefined;
  subject: string;
  details: Detail[];
  /** Its rule in the new policy. */
  source?: SourceLine | undefined;
}

const MOST_CAUSES = 3;

const asCode = (text: string, limit = 200): string => printable(shorten(masked(text), limit));
export const showAnswers = ({ before, after }: Change): string => `${nameOfAnswer(before)} -> ${nameOfAnswer(after)}`;

function showCause(cause: Cause): string {
  if ("pattern" in cause) return showPattern(cause.pattern);
  if ("kind" in cause) return `${cause.kind}(${cause.text})${cause.id === undefined ? "" : `, id ${cause.id}`}`;
  return "host" in cause ? "network_rule" : `host_executable(${showCommand([cause.hostExecutable])})`;
}

function entryOf(change: Change & Causes, subject: string, details: Detail[] = []): Entry {
  const detailsOf = (words: string, causes: readonly Cause[]): Detail[] =>
    causes
      .slice(0, MOST_CAUSES)
      .map((cause) => [words, `${asCode(showCause(cause), 160)}  ${showSource(cause.source)}`.trimEnd()]);
  return {
    isLooser: loosens(change),
    answers: change,
    subject: asCode(subject),
    details: [...details, ...detailsOf("was:", change.rulesBefore), ...detailsOf("now:", change.rulesAfter)],
    source: change.rulesAfter[0]?.source,
  };
}

function entryOfRegion(region: DiffReport["commands"][number]): Entry {
  // Every region of a name holds that name at any other path as well, which goes without saying.
  const heads = [region.pattern[0] ?? []].flat();
  const names = new Set(heads);
  const telling = heads.filter(
    (head, at) => at === 0 || !names.has(/^(?:\/|C:\\)x+[\\/](.*?)(?:\.exe)?$/.exec(head)?.[1] ?? "\0"),
  );
  const pattern = [telling.length === 1 ? telling.join("") : telling, ...region.pattern.slice(1)];
  const details: Detail[] = pattern.some(Array.isArray) ? [["all:", asCode(showPattern(pattern), 400)]] : [];
  const { judged } = region;
  if (showAnswers(judged) !== showAnswers(region)) {
    const answer = judged.before === judged.after ? `${nameOfAnswer(judged.after)} under both` : showAnswers(judged);
    details.push([`this is Codex's own matching; the hook answers ${answer}`]);
  }
  return entryOf(region, showCommand(region.command), details);
}

function entryOfScript(change: ReportedScript): Entry {
  if (change.isCertain) return entryOf(change, change.script);
  if (change.fetch)
    return entryOf({ ...change, ...change.fetch }, `host ${change.fetch.host}`, [["for an agent's fetch tool"]]);
  const details: Detail[] = [["this script keeps its answer, but a change to others like it could not be ruled out"]];
  return { ...entryOf(change, change.script, details), isLooser: change.loosens, answers: undefined };
}

function entryOfSetting({ setting, change, value, loosens: isLooser, witness }: ReportedSetting): Entry {
  const text = asCode(`${setting}: ${change} ${value}`, 400);
  return witness
    ? { isLooser, answers: witness, subject: asCode(witness.script), details: [["by the setting", text]] }
    : { isLooser, answers: undefined, subject: text, details: [] };
}

export const entriesOf = ({ commands, hosts, scripts, settings }: DiffReport): Entry[] => [
  ...commands.map(entryOfRegion),
  ...hosts.map((change) => entryOf(change, `host ${change.host}`)),
  ...scripts.map(entryOfScript),
  ...settings.map(entryOfSetting),
];

export function summaryOf(entries: readonly Entry[], { complete }: DiffReport): string[] {
  const looser = entries.filter(({ isLooser }) => isLooser).length;
  const counts = `${plural(entries.length, "change")}: ${looser} looser, ${entries.length - looser} stricter`;
  if (complete) return [entries.length > 0 ? counts : "no change: every script and host gets the same answer"];
  return [
    ...(entries.length > 0 ? [counts] : []),
    "incomplete: the budget ran out, so there may be changes that are not shown",
  ];
}

export function summaryOfPast({ total, changes }: PastReport): string {
  const countOf = (isLooser: boolean): number =>
    changes.reduce((sum, change) => sum + (change.loosens === isLooser ? change.calls : 0), 0);
  const [looser, stricter] = [countOf(true), countOf(false)];
  const counts = changes.length > 0 ? `: ${showCount(looser)} looser, ${showCount(stricter)} stricter` : "";
  return `${showCount(looser + stricter)} of ${plural(total, "past call")} would get another answer${counts}`;
}
