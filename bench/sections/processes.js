import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODEX, RULESC } from "../codex.js";
import { showRatio, showSize, showTime, table } from "../report.js";
import { peakMegabytes, raceProcesses, runProcess } from "../timing.js";
import { commandsOf, rulesOf, SIZES, sourceOf } from "../workload.js";

const STARTER = new URL("../../rules/", import.meta.url);
const starterText = () =>
  readdirSync(STARTER)
    .flatMap((name) => (name.endsWith(".rules") ? readFileSync(new URL(name, STARTER), "utf8") : []))
    .join("\n");

export function run({ folder }) {
  const [source, bytes] = [join(folder, "policy.rules"), join(folder, "policy.bin")];
  const rows = { compile: [], check: [] };
  let previous;
  for (const size of ["starter", ...SIZES]) {
    writeFileSync(source, size === "starter" ? starterText() : sourceOf(rulesOf(size)));
    const command = size === "starter" ? ["git", "push", "-f"] : commandsOf(rulesOf(size))[0].split(" ");
    const compile = [RULESC, "compile", source, "-o", bytes];
    const peak = peakMegabytes(...compile);
    const [check, codex] = [
      [process.execPath, RULESC, "check", "-r", bytes, ...command],
      [CODEX, "execpolicy", "check", "-r", source, ...command],
    ];
    assert.equal(runProcess(check).stdout, runProcess(codex).stdout);
    const time = raceProcesses(
      `processes, ${showSize(size)} rules`,
      { compile: [[process.execPath, ...compile]], codex: [codex], check: [check] },
      size === 100_000 ? 5 : 11,
    );
    const shared = { Rules: showSize(size), "Native Codex": showTime(time.codex) };
    rows.compile.push({
      ...shared,
      "`compile`": showTime(time.compile),
      "Our cost": showRatio(time.compile / time.codex),
      "Growth from the row above": size > 100 ? showRatio(time.compile / previous) : "",
      "Peak memory": `${peak} MB`,
    });
    rows.check.push({
      ...shared,
      "`check`": showTime(time.check),
      "Faster by": showRatio(time.codex / time.check),
    });
    previous = time.compile;
  }
  return (
    table("`compile`, beside Codex loading the same file", rows.compile) +
    table("`check` on a table, beside Codex on the file", rows.check)
  );
}
