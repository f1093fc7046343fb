import { printable, printableJson } from "../base/printable.ts";
import { shorten, showPattern, showSource } from "../base/show.ts";
import { patternsOf } from "../judge/rules.ts";
import { defaultLogs } from "../node/hook-log.ts";
import { Replay, type ReplayReport } from "../review/replay/replay.ts";
import { mayPrintSecrets } from "../review/replay/suggested-prefix.ts";
import type { Decision } from "../runtime/types.ts";
import { openPolicyOr } from "./open-policy.ts";
import { print } from "./output.ts";
import { type HistoryOptions, readHistory } from "./read-history.ts";
import { paint, plural, printJson, showCount, showDecision } from "./terminal.ts";

interface Options extends HistoryOptions {
  json?: boolean;
}

const BAR_WIDTH = 40;
const MAX_UNUSED_SHOWN = 20;

function show(
  { total, answers, unusedRules, unusedNetworkRules, unusedRulescRules, suggestions }: ReplayReport,
  skipped: number,
): void {
  print(`${plural(total, "call")}${skipped > 0 ? `, and ${plural(skipped, "bad line")} skipped` : ""}`, "");
  for (const [answer, count] of Object.entries(answers)) {
    if (answer === "prompt-user" && count === 0) continue;
    const bar = "█".repeat(Math.ceil((BAR_WIDTH * count) / total)).padEnd(BAR_WIDTH);
    const share = `${((100 * count) / total).toFixed(1)}%`.padStart(6);
    print(
      `  ${showDecision(answer === "none" ? undefined : (answer as Decision), 12)}${bar} ${share}  ${showCount(count)}`,
    );
  }
  const unused = [
    ...unusedRules.map(({ pattern, decision, source }) => ({
      text: shorten(showPattern(pattern), 80),
      decision,
      source,
    })),
    ...unusedRulescRules.map((rule) => ({ ...rule, text: shorten(printable(patternsOf(rule).join(", ")), 80) })),
    ...unusedNetworkRules.map(({ host, decision, source }) => ({ text: `host ${printable(host)}`, decision, source })),
  ];
  if (unused.length > 0) print("", `${plural(unused.length, "rule")} never fired`);
  for (const { text, decision, source } of unused.slice(0, MAX_UNUSED_SHOWN))
    print(`  ${showDecision(decision, 12)}${text}  ${paint("dim", showSource(source))}`);
  if (unused.length > MAX_UNUSED_SHOWN)
    print(`  and ${showCount(unused.length - MAX_UNUSED_SHOWN)} more; --json lists them all`);
  if (suggestions.length === 0) return;
  const spared = suggestions.reduce((sum, { scripts }) => sum + scripts, 0);
  print(
    "",
    `These would allow ${showCount(spared)} of the ${plural(answers.none, "call")} with no opinion. In Codex, allow also lifts the sandbox.`,
  );
  for (const { prefix, scripts } of suggestions)
    print(
      `  prefix_rule([${prefix.map((word) => printableJson(word)).join(", ")}])  ${paint("dim", `# ${scripts > 0 ? `+${showCount(scripts)}` : "with the next"}${mayPrintSecrets(prefix) ? ", and can print a secret" : ""}`)}`,
    );
}

export async function replay(path: string | undefined, named: string[], options: Options): Promise<number> {
  const tally = new Replay(await openPolicyOr(path));
  const files = named.length > 0 || options.history ? named : defaultLogs();
  const skipped = readHistory(files, options, (call) => tally.add(call));
  const report = tally.report();
  if (options.json) printJson({ ...report, skipped });
  else show(report, skipped);
  return 0;
}
