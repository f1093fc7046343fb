import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { toBytes } from "../../dist/index.js";
import { evaluate, loadPolicy, segments } from "../../dist/runtime.js";
import { codexAlgorithm } from "../peers/codex-algorithm.js";
import { showBytes, showRatio, showSize, showTime, table } from "../report.js";
import { race } from "../timing.js";
import { commandsOf, fresh, freshWords, rulesOf, SIZES, scriptsOf, tableOf } from "../workload.js";

export async function run() {
  const rows = { decide: [], match: [], script: [], load: [] };
  for (const size of ["starter", ...SIZES]) {
    const policy =
      size === "starter"
        ? loadPolicy(readFileSync(new URL("../../compiled/policy.bin", import.meta.url)))
        : tableOf(rulesOf(size));
    const rules = size === "starter" ? policy.rules().prefixRules : rulesOf(size);
    const [codex, bytes] = [codexAlgorithm(rules), toBytes(policy)];
    const words = { inputs: commandsOf(rules), prepare: freshWords };
    for (const argv of words.inputs.map(freshWords)) assert.equal(policy.decide(argv), codex.decide(argv));
    const scripts = scriptsOf(rules).filter((script) => !script.includes("~"));
    const options = { unmatched: "prompt" };
    const pairs = [
      { decide: { ...words, run: policy.decide }, codexDecide: { ...words, run: codex.decide } },
      { match: { ...words, run: policy.match }, codexMatch: { ...words, run: codex.match } },
      {
        evaluate: {
          inputs: scripts,
          prepare: (script) => ["bash", "-lc", fresh(script)],
          run: (argv) => evaluate(policy, argv, options),
        },
        codexSegments: {
          inputs: scripts,
          prepare: (script) => segments(["bash", "-lc", script]).map((argv) => argv.map(fresh)),
          run: (cut) => cut.map(codex.match),
        },
      },
      { load: { inputs: [bytes], run: loadPolicy } },
    ];
    const time = {};
    for (const pair of pairs)
      Object.assign(
        time,
        await race(`${Object.keys(pair)[0]}, ${showSize(size)} rules`, pair, size >= 10_000 ? 7 : 61),
      );
    const Rules = showSize(size);
    const versus = (ours, theirs) => ({ Rules, rulesc: showTime(ours), "Codex's algorithm": showTime(theirs) });
    rows.decide.push({
      ...versus(time.decide, time.codexDecide),
      "Faster by": showRatio(time.codexDecide / time.decide),
    });
    rows.match.push({
      ...versus(time.match, time.codexMatch),
      "Faster by": showRatio(time.codexMatch / time.match),
    });
    rows.script.push({
      ...versus(time.evaluate, time.codexSegments),
      "Our cost": showRatio(time.evaluate / time.codexSegments),
    });
    rows.load.push({ Rules, Table: showBytes(bytes.length), "`loadPolicy`": showTime(time.load) });
  }
  return [
    table("`decide` on a loaded table", rows.decide),
    table("`match`", rows.match),
    table("`evaluate` on a script, beside matching its ready-cut segments", rows.script),
    table("Table size and loading", rows.load),
  ].join("");
}
