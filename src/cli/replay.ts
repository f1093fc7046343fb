import { masked } from "../base/credentials.ts";
import { printable } from "../base/printable.ts";
import { shorten, showSource } from "../base/show.ts";
import { compile } from "../compiler/compile.ts";
import { defaultLogs } from "../node/hook-log.ts";
import { type NamedRule, namedRule, Replay, type ReplayReport } from "../review/replay/replay.ts";
import { partsOf } from "../runtime/policy.ts";
import type { Decision } from "../runtime/types.ts";
import { openPolicyOr } from "./open-policy.ts";
import { print } from "./output.ts";
import { type HistoryOptions, readHistory } from "./read-history.ts";
import { paint, plural, printJson, showCount, showDecision } from "./terminal.ts";

interface Options extends HistoryOptions {
  json?: boolean;
}

const OPEN_ENDED = "# A final `...` admits any further arguments, and not only those of your calls.";
const BAR_WIDTH = 40;
const MOST_SHOWN = 20;
const MOST_CAUSES_SHOWN = 10;

const showCall = (call: string): string => shorten(printable(call), 90);
const showCalls = (calls: number): string => showCount(calls).padStart(7);

function showRule({ kind, patterns, decision, id, source }: NamedRule): string {
  const text = shorten(printable(masked(`${kind === "network_rule" ? "host " : ""}${patterns.join(", ")}`)), 80);
  const where = [id && printable(id), showSource(source)].filter(Boolean).join("  ");
  return `${showDecision(decision, 12)}${text}  ${paint("dim", where)}`;
}

function printSection<T>(
  heading: string,
  items: readonly T[],
  linesOf: (item: T) => string[],
  most = MOST_SHOWN,
): void {
  if (items.length === 0) return;
  print("", heading, ...items.slice(0, most).flatMap(linesOf));
  if (items.length > most) print(`  and ${showCount(items.length - most)} more; --json lists them all`);
}

function printAnswers({ total, answers }: ReplayReport, skipped: number): void {
  print(`${plural(total, "call")}${skipped > 0 ? `, and ${plural(skipped, "bad line")} skipped` : ""}`, "");
  for (const [answer, count] of Object.entries(answers)) {
    if (answer === "prompt-user" && count === 0) continue;
    const bar = "█".repeat(Math.ceil((BAR_WIDTH * count) / total)).padEnd(BAR_WIDTH);
    const share = `${((100 * count) / total).toFixed(1)}%`.padStart(6);
    print(
      `  ${showDecision(answer === "none" ? undefined : (answer as Decision), 12)}${bar} ${share}  ${showCount(count)}`,
    );
  }
}

/** The lines can be pasted into a `.rulesc` file, less their indentation. */
function printSuggestions({ answers, suggestedRules }: ReplayReport): void {
  const spared = suggestedRules.reduce((sum, { calls }) => sum + calls, 0);
  printSection(
    `In a .rulesc file, these would allow ${showCount(spared)} of the ${plural(answers.none, "call")} with no opinion`,
    suggestedRules,
    ({ rule, calls, example, cautions }) => [
      `  ${rule}  ${paint("dim", `# ${calls > 0 ? `+${showCount(calls)}` : "with the next"}, as in: ${showCall(example)}`)}`,
      ...cautions.map((caution) => `    ${paint("yellow", `# ${caution}`)}`),
    ],
  );
  if (suggestedRules.some(({ rule }) => rule.includes(' ..."'))) print(`  ${paint("dim", OPEN_ENDED)}`);
}

function show(report: ReplayReport, skipped: number): void {
  const { answers, stopped, hits, causes } = report;
  printAnswers(report, skipped);
  printSection(
    `${plural(report.total - answers.allow - answers.none, "call")} would be stopped`,
    stopped,
    ({ calls, decision, call, reason, source }) => [
      `${showCalls(calls)}  ${showDecision(decision, 12)}${showCall(call)}  ${paint("dim", showSource(source))}`,
      `${" ".repeat(21)}${paint("dim", reason)}`,
    ],
  );
  printSection(`${plural(hits.length, "rule")} fired`, hits, (rule) => [`${showCalls(rule.calls)}  ${showRule(rule)}`]);
  const unused = [...report.unusedRules, ...report.unusedRulescRules, ...report.unusedNetworkRules];
  printSection(`${plural(unused.length, "rule")} never fired`, unused, (rule) => [`  ${showRule(namedRule(rule))}`]);
  printSection(
    "The commonest causes of no opinion",
    causes,
    ({ calls, cause, example }) => [`${showCalls(calls)}  ${cause}${paint("dim", `, as in: ${showCall(example)}`)}`],
    MOST_CAUSES_SHOWN,
  );
  printSuggestions(report);
}

export async function replay(path: string | undefined, named: string[], options: Options): Promise<number> {
  const policy = await openPolicyOr(path);
  const tally = new Replay(policy);
  const files = named.length > 0 || options.history ? named : defaultLogs();
  const skipped = readHistory(files, options, (call) => tally.add(call));
  const report = tally.report((source) => compile([source], { platform: partsOf(policy).header.platform }));
  if (options.json) printJson({ ...report, skipped });
  else show(report, skipped);
  return 0;
}
