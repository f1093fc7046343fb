// The hook as a whole process on PowerShell, beside bash scripts that do the same.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RULESC } from "../codex.js";
import { showRatio, showTime, table } from "../report.js";
import { raceProcesses, runProcess } from "../timing.js";
import { hookInput } from "../workload.js";

const NODE = [process.execPath, "-e", "0"];

const POWERSHELL = "git status --short 2>&1; Get-Content src\\main.ts | Select-Object -First 80";
const BASH = "git status --short 2>&1; cat src/main.ts | head -n 80";
const POLICIES = {
  "prefix rules": [
    "few.rules",
    `prefix_rule([["Get-Content", "Select-Object", "cat", "head"]])
prefix_rule(["git", ["status", "diff", "log"]])
prefix_rule(["git", "push", "--force"], "forbidden")
prefix_rule(["Remove-Item", "-Recurse"], "prompt")`,
  ],
  "`recommended`": ["recommended.rulesc", 'use("recommended")'],
};

export function run({ folder }) {
  const calls = { node: [NODE] };
  for (const [Policy, [name, text]] of Object.entries(POLICIES)) {
    const [source, policy] = [join(folder, name), join(folder, `${name}.bin`)];
    writeFileSync(source, text);
    runProcess([process.execPath, RULESC, "compile", source, "-o", policy]);
    const hook = [process.execPath, RULESC, "hook", "claude", policy];
    calls[`${Policy} PowerShell`] = [hook, hookInput(POWERSHELL, "C:\\repo", "PowerShell")];
    calls[`${Policy} bash`] = [hook, hookInput(BASH)];
  }
  for (const call of Object.values(calls).slice(1))
    assert.equal(JSON.parse(runProcess(...call).stdout).hookSpecificOutput.permissionDecision, "allow");
  const time = raceProcesses("the hook on PowerShell", calls, 41);
  const rows = Object.keys(POLICIES).map((Policy) => ({
    Policy,
    "`node -e 0`": showTime(time.node),
    PowerShell: showRatio(time[`${Policy} PowerShell`] / time.node),
    "The same in bash": showRatio(time[`${Policy} bash`] / time.node),
  }));
  return table("The hook as a whole process, on a PowerShell script", rows);
}
