import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, deepDiff, lint, toBytes } from "../../dist/index.js";
import { loadPolicy } from "../../dist/runtime.js";
import { RULESC } from "../codex.js";
import { showRatio, showSize, showTime, table } from "../report.js";
import { peakMegabytes, progress, race, raceProcesses } from "../timing.js";
import { richScriptsOf, rulesOf, scriptsOf, sourceOf, tableOf } from "../workload.js";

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

const PREFIXES = rulesOf(10_000);
const asPattern = (pattern) =>
  pattern.map((position) => ([position].flat().length > 1 ? `{${position}}` : position)).join(" ");
const withDecision = (rules) => rules.with(5000, { ...rules[5000], decision: "forbidden" });

/** Each is a policy, and the same with one rule changed. */
const POLICIES = {
  "10,000 prefix rules": ["rules", [PREFIXES, withDecision(PREFIXES)].map(sourceOf)],
  "10,000 command rules": [
    "rulesc",
    [PREFIXES, withDecision(PREFIXES)].map((rules) =>
      rules.map(({ pattern, decision }) => `command_rule("${asPattern(pattern)} ...", "${decision}")\n`).join(""),
    ),
  ],
  "10,000 path rules": [
    "rulesc",
    ["prompt", "forbidden"].map((last) =>
      PREFIXES.map(
        (_, at) => `path_rule("./part-${at % 100}/file-${at}/**", "${at === 5000 ? last : "prompt"}")\n`,
      ).join(""),
    ),
  ],
  "`develop`": ["rulesc", ['use("develop")\n', 'use("develop")\ncommand_rule("zig build ...", "prompt")\n']],
};

function rowOf(Policy, Measured, time) {
  const shown = (name) => `${showTime(time[name])}, ${showRatio(time[name] / time.compile)}`;
  return { Policy, Measured, "`compile`": showTime(time.compile), "`diff`": shown("diff"), "`lint`": shown("lint") };
}

async function inProcess(name, ending, texts) {
  const compiled = (text) => compile([{ name: `bench.${ending}`, text }]).policy;
  const tables = texts.map((text) => toBytes(compiled(text)));
  const { complete, changes } = deepDiff(...tables.map((bytes) => loadPolicy(bytes)));
  assert.ok(complete && changes.length > 0);
  // A policy remembers what it has been asked, so each run loads its own.
  const once = (work) => ({ inputs: [0], run: work });
  const time = await race(name, {
    compile: once(() => compiled(texts[1])),
    diff: once(() => deepDiff(loadPolicy(tables[0]), loadPolicy(tables[1]))),
    lint: once(() => lint(loadPolicy(tables[1]))),
  });
  return rowOf(name, "in process", time);
}

function asProcesses(name, ending, texts, folder) {
  const [older, newer] = texts.map((text, index) => {
    writeFileSync(join(folder, `${index}.${ending}`), text);
    return join(folder, `${index}.${ending}`);
  });
  const command = (...args) => [process.execPath, RULESC, ...args];
  // `lint` exits with 1 where it finds redundant rules.
  const status = Number(lint(compile([{ name: newer, text: texts[1] }]).policy).length > 0);
  const contenders = {
    compile: [command("compile", newer, "-o", join(folder, "0.bin"))],
    diff: [command("diff", older, newer)],
    lint: [command("lint", newer), "", status],
  };
  return rowOf(name, "process, from source", raceProcesses(`${name}, as processes`, contenders, 7));
}

export async function run({ folder }) {
  const rows = [];
  for (const [name, [ending, texts]] of Object.entries(POLICIES)) {
    // A process compiles a pack only once, so in process there is no compiling to compare with.
    if (name !== "`develop`") rows.push(await inProcess(name, ending, texts));
    rows.push(asProcesses(name, ending, texts, folder));
  }
  return (
    table("`diff` with one rule changed, and `lint`, each also as a multiple of compiling", rows) +
    table("`replay` of a hook log, at 1,000 rules", replayRows(folder))
  );
}
