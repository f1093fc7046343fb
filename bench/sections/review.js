import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { diff, lint, toBytes } from "../../dist/index.js";
import { RULESC } from "../codex.js";
import { showRatio, showSize, showTime, table } from "../report.js";
import { peakMegabytes, progress, race, raceProcesses } from "../timing.js";
import { compileText, richScriptsOf, rulesOf, scriptsOf, sourceOf, tableOf } from "../workload.js";

function replayRows(folder) {
  const rules = rulesOf(1000);
  const [bytes, log] = [join(folder, "replay.bin"), join(folder, "replay.jsonl")];
  writeFileSync(bytes, toBytes(tableOf(rules)));
  const scripts = [...scriptsOf(rules), ...richScriptsOf(rules)];
  return [100_000, 1_000_000].map((count) => {
    progress(`replay, ${showSize(count)} lines`);
    // No two lines are the same, so nothing that remembers scripts could stay small.
    const lineAt = (_, index) => `${JSON.stringify({ script: `${scripts[index % scripts.length]} id-${index}` })}\n`;
    writeFileSync(log, Array.from({ length: count }, lineAt).join(""));
    const start = process.hrtime.bigint();
    const peak = peakMegabytes(RULESC, "replay", bytes, log);
    return {
      Lines: showSize(count),
      Time: showTime(Number(process.hrtime.bigint() - start)),
      "Peak memory": `${peak} MB`,
    };
  });
}

export async function run({ folder }) {
  const rules = rulesOf(10_000);
  const changed = rules.with(5000, { pattern: rules[5000].pattern, decision: "forbidden" });
  const texts = [rules, changed].map(sourceOf);
  const [before, after] = texts.map(compileText);
  assert.ok(diff(before, after).complete && diff(before, after).commands.length > 0);
  const once = (work) => ({ inputs: [0], run: work });
  const library = await race("diff and lint", {
    compile: once(() => compileText(texts[0])),
    diff: once(() => diff(before, after)),
    lint: once(() => lint(before)),
  });

  const [older, newer] = texts.map((text, index) => {
    writeFileSync(join(folder, `${index}.rules`), text);
    return join(folder, `${index}.rules`);
  });
  const command = (...args) => [process.execPath, RULESC, ...args];
  // `lint` exits with 1 on this policy, since it finds redundant rules in it.
  const processes = raceProcesses(
    "diff and lint as processes",
    {
      compile: [command("compile", older, "-o", join(folder, "0.bin"))],
      diff: [command("diff", older, newer)],
      lint: [command("lint", older), "", 1],
    },
    7,
  );
  const rows = Object.entries({ "in process": library, "whole process, from source": processes }).map(
    ([Measured, time]) => ({
      Measured,
      "`compile`": showTime(time.compile),
      "`diff`, one rule changed": showRatio(time.diff / time.compile),
      "`lint`": showRatio(time.lint / time.compile),
    }),
  );
  return (
    table("`diff` and `lint` at 10,000 rules, as a multiple of compiling", rows) +
    table("`replay` of a hook log, at 1,000 rules", replayRows(folder))
  );
}
