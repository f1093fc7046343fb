import assert from "node:assert/strict";
import { evaluate } from "../../dist/runtime.js";
import { codexAlgorithm } from "../peers/codex-algorithm.js";
import { casbin, cedar, gemini } from "../peers/engines.js";
import { showRatio, showTime, table } from "../report.js";
import { race } from "../timing.js";
import { commandsOf, fresh, freshWords, rulesOf, scriptsOf, tableOf } from "../workload.js";

export async function run({ chart }) {
  const rules = rulesOf(1000);
  const policy = tableOf(rules);
  const [lines, scripts] = [commandsOf(rules), scriptsOf(rules)];
  const peers = {
    "Codex's algorithm": codexAlgorithm(rules).decide,
    "Cedar (wasm)": cedar(rules),
    casbin: await casbin(rules),
  };
  const askGemini = gemini(rules);
  const options = { unmatched: "prompt" };
  const decideScript = (script) => evaluate(policy, ["bash", "-lc", script], options).decision;
  for (const [name, decide] of Object.entries(peers))
    for (const argv of lines.slice(0, 256).map(freshWords)) assert.equal(decide(argv), policy.decide(argv), name);
  for (const script of scripts) assert.equal(await askGemini(script), decideScript(script), script);

  const onWords = (run, count) => ({ inputs: lines.slice(0, count), prepare: freshWords, run });
  const command = await race("other engines, one command", {
    rulesc: onWords(policy.decide),
    ...Object.fromEntries(
      Object.entries(peers).map(([name, decide], index) => [name, onWords(decide, index === 0 ? undefined : 64)]),
    ),
  });
  const script = await race("other engines, a script", {
    rulesc: { inputs: scripts, prepare: fresh, run: decideScript },
    "Gemini CLI": { inputs: scripts.slice(0, 96), prepare: fresh, run: askGemini, isAsync: true },
  });
  Object.assign(chart, { "One command, 1,000 rules": command, "A script, 1,000 rules": script });
  const rowsOf = (Task, { rulesc, ...others }) =>
    Object.entries(others).map(([Peer, time]) => ({
      Task,
      Peer,
      "Its time": showTime(time),
      rulesc: showTime(rulesc),
      "Faster by": showRatio(time / rulesc),
    }));
  return table("Other engines, in process, at 1,000 rules", [
    ...rowsOf("one command", command),
    ...rowsOf("a plain script", script),
  ]);
}
