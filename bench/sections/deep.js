import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { toBytes } from "../../dist/index.js";
import { judge } from "../../dist/judge.js";
import { RULESC } from "../codex.js";
import { gemini } from "../peers/engines.js";
import { firstRelease } from "../peers/first-release.js";
import { against, showTime, table } from "../report.js";
import { race, raceProcesses, runProcess } from "../timing.js";
import { fresh, richScriptsOf, rulesOf, scriptsOf, tableOf } from "../workload.js";

const filled = (text) => text.repeat(Math.floor(2 ** 20 / text.length));
const HOSTILE = {
  "1 MiB of one plain command": filled("ls -la src\n"),
  "1 MiB of one command with a redirection": filled("ls src 2>&1\n"),
  "1 MiB of different commands": Array.from({ length: 36_000 }, (_, index) => `git add src/${index}.ts 2>&1`).join(
    "\n",
  ),
  "1 MiB of unknown words": `git push ${filled('"$a" b ').slice(14)}`,
  "1 MiB of variables that branch": filled('a=x; t && a="$a$b"; t || b="y$a"; git push $a $b\n'),
  "1 MiB of folders that branch": filled("cd a; cd ../b || cd c; rm -rf ../*\n"),
  "1 MiB of nested runners": filled(`${"pnpm exec uv run sudo --odd npx ".repeat(8)}ls "$x"\n`),
  "1 MiB of options that are not known": `sudo docker run ${filled("--odd x -ab ").slice(24)}`,
  "1 MiB of inline code": `python3 -c 'import subprocess; ${filled('run(["git", "a b"]); ').slice(42)}'`,
  "100,000 nested `$(`": "$(".repeat(100_000),
  "`{a,b}` 40 times in one word": `echo ${"{a,b}".repeat(40)}`,
};

async function inProcess(rules, policy, chart, folder) {
  const scripts = richScriptsOf(rules);
  const askGemini = gemini(rules);
  const options = { cwd: "/repo", home: "/home/user" };
  // We also find what Gemini's text match misses, so only one direction must agree.
  for (const script of scripts)
    if ((await askGemini(script)) === "forbidden")
      assert.equal(judge(policy, script, options).decision, "forbidden", script);
  const larger = tableOf([
    ...rules,
    ...rulesOf(100_000).map((rule) => ({ ...rule, pattern: [`other-${rule.pattern[0]}`, ...rule.pattern.slice(1)] })),
  ]);
  const first = await firstRelease(folder);
  const firstPolicy = first.loadPolicy(toBytes(policy));
  const time = await race("the deep reading", {
    first: { inputs: scripts, prepare: fresh, run: (script) => first.judge(firstPolicy, script, options) },
    rulesc: { inputs: scripts, prepare: fresh, run: (script) => judge(policy, script, options) },
    larger: { inputs: scripts, prepare: fresh, run: (script) => judge(larger, script, options) },
    gemini: { inputs: scripts.slice(0, 96), prepare: fresh, run: askGemini, isAsync: true },
  });
  chart["A script with redirections, 1,000 rules"] = { rulesc: time.rulesc, "Gemini CLI": time.gemini };
  return table("`judge` on scripts with redirections and substitutions, at 1,000 rules", [
    {
      "Gemini CLI": showTime(time.gemini),
      "`judge`": showTime(time.rulesc),
      "Faster by": against(time.gemini / time.rulesc, 10),
      "Against release 1": against(time.rulesc / time.first, 1.5, true),
      "With 100,000 more rules for other programs": showTime(time.larger),
    },
  ]);
}

export async function run({ folder, chart }) {
  const rules = rulesOf(1000);
  const policy = tableOf(rules);
  const judgeTable = await inProcess(rules, policy, chart, folder);
  const bytes = join(folder, "deep.bin");
  writeFileSync(bytes, toBytes(policy));
  const callWith = (command) => [
    [process.execPath, RULESC, "hook", "claude", bytes],
    JSON.stringify({ hook_event_name: "PreToolUse", cwd: "/repo", tool_name: "Bash", tool_input: { command } }),
  ];
  const allowed = (scripts, syntax) =>
    scripts.find((script) => script.includes(syntax) && judge(policy, script).decision === "allow");
  const calls = {
    plain: callWith(allowed(scriptsOf(rules), "&&")),
    parsed: callWith(allowed(richScriptsOf(rules), '"id-$(')),
    denied: callWith(scriptsOf(rules).find((script) => judge(policy, script).decision === "forbidden")),
  };
  for (const [name, call] of Object.entries(calls))
    assert.match(runProcess(...call).stdout, name === "denied" ? /"deny"/ : /"allow"/);
  const time = raceProcesses("the hook", { node: [[process.execPath, "-e", "0"]], ...calls }, 61);
  const hookRows = [
    ["plain", "plain", 1.5],
    ["needs the full parser", "parsed", 1.7],
    ["plain, and denied", "denied", 1.5],
  ].map(([Script, key, target]) => ({
    Script,
    "`node -e 0`": showTime(time.node),
    "`hook`": showTime(time[key]),
    "Our cost": against(time[key] / time.node, target, true),
  }));

  const hostile = raceProcesses(
    "hostile scripts",
    Object.fromEntries(Object.entries(HOSTILE).map(([name, script]) => [name, callWith(script)])),
    3,
  );
  const hostileRows = Object.entries(hostile).map(([Script, nanoseconds]) => ({
    Script,
    Answer: judge(policy, HOSTILE[Script]).decision ?? "none",
    "Whole process (target ≤ 1 s)": showTime(nanoseconds) + (nanoseconds > 1e9 ? " (**missed**)" : ""),
  }));
  return (
    judgeTable +
    table("The hook as a whole process, on a table of 1,000 rules", hookRows) +
    table("The hook on scripts at the limits", hostileRows)
  );
}
