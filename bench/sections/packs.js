// The `develop` pack as whole processes, beside another guard for Claude Code.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { RULESC } from "../codex.js";
import { showRatio, showTime, table } from "../report.js";
import { raceProcesses, runProcess } from "../timing.js";
import { hookInput } from "../workload.js";

const PEER = fileURLToPath(new URL("../node_modules/cc-safety-net/dist/bin/cc-safety-net.js", import.meta.url));
const NODE = [process.execPath, "-e", "0"];

const CALLS = [
  { Script: "plain", command: "git status --short && sed -n 1,80p src/main.ts", answer: "allow" },
  { Script: "needs the full parser", command: "npm test 2>&1 | tail -20", answer: "allow" },
  { Script: "plain, and denied", command: "git push --force origin main", answer: "deny" },
];

const answerIn = ({ stdout }) => stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;

function compiling(source, policy) {
  const compile = [process.execPath, RULESC, "compile", source, "-o", policy];
  const time = raceProcesses("compiling develop", { node: [NODE], compile: [compile] }, 11);
  return {
    "`node -e 0`": showTime(time.node),
    "`compile`": showTime(time.compile),
  };
}

function hooks(policy, home) {
  const cwd = join(home, "project");
  mkdirSync(join(cwd, ".git"), { recursive: true });
  const calls = { node: [NODE] };
  for (const { Script, command, answer } of CALLS) {
    const input = hookInput(command, cwd);
    // The peer keeps a log in the home folder.
    const callOf = (...args) => [[process.execPath, ...args], input, 0, { HOME: home }];
    const [ours, theirs] = [callOf(RULESC, "hook", "claude", policy), callOf(PEER, "hook", "--claude-code")];
    assert.equal(answerIn(runProcess(...ours)), answer);
    assert.equal(answerIn(runProcess(...theirs)), answer === "deny" ? "deny" : "");
    Object.assign(calls, { [`${Script} ours`]: ours, [`${Script} theirs`]: theirs });
  }
  const time = raceProcesses("the hook under develop", calls, 41);
  return CALLS.map(({ Script }) => ({
    Script,
    "`node -e 0`": showTime(time.node),
    "Our cost": showRatio(time[`${Script} ours`] / time.node),
    "cc-safety-net's": showRatio(time[`${Script} theirs`] / time.node),
  }));
}

export function run({ folder }) {
  const [source, policy] = [join(folder, "develop.rulesc"), join(folder, "develop.bin")];
  writeFileSync(source, 'use("develop")\n');
  return (
    table("Compiling the `develop` pack, as a whole process", [compiling(source, policy)]) +
    table("The hook as a whole process, on the `develop` pack", hooks(policy, join(folder, "home")))
  );
}
