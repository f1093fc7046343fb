// A diff for a terminal, a program, a workflow's annotations or a comment on a pull request.
import { printable } from "../base/printable.ts";
import { shorten } from "../base/show.ts";
import { type Change, loosens } from "../review/diff/diff.ts";
import type { DiffReport } from "../review/diff/report.ts";
import { type Entry, entriesOf, showAnswers, summaryOf, summaryOfPast } from "./diff-entries.ts";
import { annotationOf } from "./github.ts";
import { print } from "./output.ts";
import { paint, plural, printJson, showCount, showDecision } from "./terminal.ts";

/** GitHub takes a comment of up to 65,536 characters. */
const LONGEST_LIST = 30_000;

const verdictOf = ({ answers, isLooser }: Entry): string =>
  answers ? showAnswers(answers) : `may be ${isLooser ? "looser" : "stricter"}`;
const paintAnswers = ({ before, after }: Change): string => `${showDecision(before)} -> ${showDecision(after)}`;

function groupsOf(entries: readonly Entry[]): [title: string, entries: Entry[]][] {
  const groups = {
    Looser: entries.filter(({ isLooser }) => isLooser),
    Stricter: entries.filter(({ isLooser }) => !isLooser),
  };
  return Object.entries(groups).filter(([, group]) => group.length > 0);
}

function text(report: DiffReport): void {
  const entries = entriesOf(report);
  const linesOf = (entry: Entry): string[] => [
    `  ${entry.answers ? paintAnswers(entry.answers) : verdictOf(entry)}  ${paint("bold", entry.subject)}`,
    ...entry.details.map((detail) => paint("dim", `      ${detail.join(" ")}`)),
  ];
  for (const [title, group] of groupsOf(entries)) print(paint("bold", title), group.flatMap(linesOf).join("\n"), "");
  print(...summaryOf(entries, report));
  if (!report.history) return;
  print("", summaryOfPast(report.history));
  for (const change of report.history.changes) {
    const examples = change.examples.map((call) => paint("dim", `      ${printable(shorten(call))}`));
    print(`  ${paintAnswers(change)}  ${plural(change.calls, "call")}`, ...examples);
  }
}

function json(report: DiffReport): void {
  const withNulls = <T extends Change>(change: T): object => ({
    ...change,
    before: change.before ?? null,
    after: change.after ?? null,
  });
  const withDirection = <T extends Change & { loosens?: boolean }>(change: T): object => ({
    ...withNulls(change),
    loosens: change.loosens ?? loosens(change),
  });
  const { commands, hosts, scripts, settings, history } = report;
  printJson({
    ...report,
    commands: commands.map((region) => withDirection({ ...region, judged: withNulls(region.judged) })),
    hosts: hosts.map(withDirection),
    scripts: scripts.map((change) => withDirection({ ...change, fetch: change.fetch && withNulls(change.fetch) })),
    settings: settings.map((change) => ({ ...change, witness: change.witness && withNulls(change.witness) })),
    history: history && { ...history, changes: history.changes.map(withNulls) },
  });
}

// The next two are published, so they count past calls and quote none.
const countsOfPast = ({ history }: DiffReport): string[] =>
  (history?.changes ?? []).map((change) => `${showAnswers(change)}: ${plural(change.calls, "call")}`);

function github(report: DiffReport): void {
  const entries = entriesOf(report);
  for (const entry of groupsOf(entries).flatMap(([, group]) => group)) {
    const { isLooser, subject, details, source } = entry;
    const [severity, code] = isLooser ? (["warning", "looser"] as const) : (["notice", "stricter"] as const);
    const help = details.map((detail) => detail.join(" ")).join("; ");
    print(annotationOf({ severity, code, message: `${verdictOf(entry)}  ${subject}`, help, ...source }));
  }
  const message = [...summaryOf(entries, report), ...(report.history ? [summaryOfPast(report.history)] : [])].join(
    "; ",
  );
  print(annotationOf({ severity: "notice", code: "diff", message, help: countsOfPast(report).join("; ") }));
}

/** Its fence is longer than any run of backticks in it, so that nothing in it is taken for markup or a mention. */
function codeSpan(code: string): string {
  const fence = "`".repeat(Math.max(0, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence;
}

function listOf(entries: readonly Entry[]): string[] {
  const items: string[] = [];
  let length = 0;
  for (const entry of entries) {
    const details = entry.details.map(
      ([words, code]) => `\n  - ${words}${code === undefined ? "" : ` ${codeSpan(code)}`}`,
    );
    const item = `- **${verdictOf(entry)}** ${codeSpan(entry.subject)}${details.join("")}`;
    if ((length += item.length + 1) > LONGEST_LIST)
      return [...items, `- and ${showCount(entries.length - items.length)} more`];
    items.push(item);
  }
  return items;
}

function markdown(report: DiffReport): void {
  const entries = entriesOf(report);
  print("## rulesc diff", ...summaryOf(entries, report).flatMap((line) => ["", line]));
  for (const [title, group] of groupsOf(entries)) print("", `### ${title}`, "", ...listOf(group));
  if (!report.history) return;
  const counts = countsOfPast(report).map((line) => `- ${line}`);
  print("", "### Past calls", "", summaryOfPast(report.history), ...(counts.length > 0 ? ["", ...counts] : []));
}

export const FORMATS = { text, json, github, markdown };
