import { closeSync, fstatSync, openSync } from "node:fs";
import { isatty } from "node:tty";
import { printable, printableJson } from "../base/printable.ts";
import { shorten, showPattern, showSource } from "../base/show.ts";
import { patternsOf } from "../judge/rules.ts";
import type { JudgeOptions } from "../judge/types.ts";
import { causeOf, errorCode } from "../node/files.ts";
import { defaultLogs } from "../node/hook-log.ts";
import { linesOf } from "../node/lines.ts";
import { thisPlace } from "../node/machine.ts";
import { logReader } from "../review/replay/log.ts";
import { Replay, type ReplayReport } from "../review/replay/replay.ts";
import { mayPrintSecrets } from "../review/replay/suggested-prefix.ts";
import type { Decision, SourceLine } from "../runtime/types.ts";
import { Failure } from "./failure.ts";
import { openPolicyOr } from "./open-policy.ts";
import { print, printError, STDERR, write } from "./output.ts";
import { paint, plural, printJson, showCount, showDecision } from "./terminal.ts";

interface Options extends Pick<JudgeOptions, "shell"> {
  json?: boolean;
}

interface Skipped {
  count: number;
  first?: SourceLine;
}

const BAR_WIDTH = 40;
const MAX_UNUSED_SHOWN = 20;

/** On a terminal one line is rewritten; elsewhere a line is added now and then. */
function progressFor(file: string, size: number): { show(bytes: number, lines: number): void; end(): void } {
  const isTerminal = isatty(STDERR);
  let [read, shownAt] = [0, Date.now()];
  return {
    show(bytes, lines) {
      read += bytes;
      if (Date.now() - shownAt < (isTerminal ? 200 : 2000)) return;
      shownAt = Date.now();
      const text = `${printable(file)}: ${plural(lines, "line")}${size > 0 ? `, ${Math.floor((100 * read) / size)}%` : ""}`;
      write(STDERR, isTerminal ? `\r\x1b[K${text}` : `${text}\n`);
    },
    end: () => write(STDERR, isTerminal ? "\r\x1b[K" : ""),
  };
}

function replayFile(file: string, replay: Replay, options: JudgeOptions, skipped: Skipped): void {
  const descriptor = file === "-" ? 0 : openSync(file, "r");
  const progress = progressFor(file, fstatSync(descriptor).size);
  const callIn = logReader(file);
  let line = 0;
  for (const raw of linesOf(descriptor, (bytes) => progress.show(bytes, line))) {
    const call = callIn(raw, ++line);
    if (call === "bad") Object.assign(skipped, { count: skipped.count + 1, first: skipped.first ?? { file, line } });
    else if (call !== "blank") replay.add({ ...options, ...call });
  }
  progress.end();
  if (descriptor !== 0) closeSync(descriptor);
}

function show(
  { total, answers, unusedRules, unusedNetworkRules, unusedRulescRules, suggestions }: ReplayReport,
  skipped: Skipped,
): void {
  print(`${plural(total, "call")}${skipped.count > 0 ? `, and ${plural(skipped.count, "bad line")} skipped` : ""}`, "");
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

export async function replay(path: string | undefined, named: string[], { shell, json }: Options): Promise<number> {
  const files = named.length > 0 ? named : defaultLogs();
  const tally = new Replay(await openPolicyOr(path));
  const skipped: Skipped = { count: 0 };
  for (const file of files) {
    try {
      replayFile(file, tally, { ...thisPlace(), shell }, skipped);
    } catch (error) {
      throw errorCode(error)?.startsWith("E") ? new Failure(`cannot read ${file}: ${causeOf(error)}`) : error;
    }
  }
  const report = tally.report();
  const help = "a line is a script or an entry of `rulesc hook --log`, in UTF-8, and ends in LF or CRLF";
  if (skipped.first)
    printError(
      `warning: skipped ${plural(skipped.count, "bad line")}, the first at ${showSource(skipped.first)}; ${help}`,
    );
  if (report.total === 0)
    throw new Failure(files.length > 0 ? "there is no call to replay" : "the hook has logged no call yet; name a log");
  if (json) printJson({ ...report, skipped: skipped.count });
  else show(report, skipped);
  return 0;
}
