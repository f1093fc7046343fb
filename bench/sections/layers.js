// What the hook pays for finding its policy by itself, and for the log that it then keeps.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RULESC } from "../codex.js";
import { showRatio, showTime, table } from "../report.js";
import { raceProcesses, runProcess } from "../timing.js";
import { hookInput } from "../workload.js";

const SCRIPT = "git status --short && sed -n 1,80p src/main.ts";
const USER = { ".rulesc/rules/policy.rulesc": 'use("recommended")\n' };
const SET_UPS = {
  "the user's": USER,
  "the user's and a project's": { ...USER, "project/.rulesc/rules/team.rulesc": 'command_rule("deploy", "prompt")\n' },
};

function callsFor(files, home) {
  const [cwd, policy] = [join(home, "project"), join(home, "policy.bin")];
  mkdirSync(join(cwd, ".git"), { recursive: true });
  const sources = Object.entries(files).map(([name, text]) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
    return join(home, name);
  });
  runProcess([process.execPath, RULESC, "compile", ...sources, "-o", policy]);
  const callOf = (...args) => [
    [process.execPath, RULESC, "hook", "claude", ...args],
    hookInput(SCRIPT, cwd),
    0,
    { HOME: home },
  ];
  const calls = { node: [[process.execPath, "-e", "0"]], table: callOf(policy), layers: callOf() };
  for (const call of [calls.table, calls.layers]) assert.match(runProcess(...call).stdout, /"allow"/);
  return calls;
}

export function run({ folder }) {
  const rows = Object.entries(SET_UPS).map(([Layers, files], at) => {
    const time = raceProcesses(`the hook on ${Layers}`, callsFor(files, join(folder, `layers-${at}`)), 201);
    return {
      Layers,
      "`node -e 0`": showTime(time.node),
      "With a table": showRatio(time.table / time.node),
      "With no `POLICY`": showRatio(time.layers / time.node),
      More: showRatio((time.layers - time.table) / time.node),
    };
  });
  return table("The hook on the policy in force, under `recommended`, with a warm cache", rows);
}
