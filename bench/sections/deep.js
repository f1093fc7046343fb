import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { toBytes } from "../../dist/index.js";
import { judge } from "../../dist/judge.js";
import { RULESC } from "../codex.js";
import { gemini } from "../peers/engines.js";
import { firstRelease } from "../peers/first-release.js";
import { against, showTime, table } from "../report.js";
import { race, raceProcesses, runProcess } from "../timing.js";
import { fresh, richScriptsOf, rulesOf, scriptsOf, tableOf } from "../workload.js";

const STARTER = fileURLToPath(new URL("../../compiled/policy.bin", import.meta.url));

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

async function inProcess(rules, policy, chart, first) {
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
  const first = await firstRelease(folder);
  const judgeTable = await inProcess(rules, policy, chart, first);
  const bytes = join(folder, "deep.bin");
  writeFileSync(bytes, toBytes(policy));
  const callWith = (command, path = bytes, program = RULESC) => [
    [process.execPath, program, "hook", "claude", path],
    JSON.stringify({ hook_event_name: "PreToolUse", cwd: "/repo", tool_name: "Bash", tool_input: { command } }),
  ];
  const allowed = (scripts, syntax) =>
    scripts.find((script) => script.includes(syntax) && judge(policy, script).decision === "allow");
  const forbidden = scriptsOf(rules).find((script) => judge(policy, script).decision === "forbidden");
  const kinds = [
    ["starter", "plain", 1.5, "git status --short && ls -la src", STARTER],
    ["starter", "needs the full parser", 1.7, 'git status --short 2>&1 && ls -la "src/$(pwd)"', STARTER],
    ["1,000", "plain", 1.5, allowed(scriptsOf(rules), "&&"), bytes],
    ["1,000", "needs the full parser", 1.7, allowed(richScriptsOf(rules), '"id-$('), bytes],
    ["1,000", "plain, and denied", 1.5, forbidden, bytes],
  ];
  const calls = {};
  for (const [at, [, , , script, path]] of kinds.entries()) {
    for (const [name, program] of Object.entries({ now: RULESC, first: first.program })) {
      const call = (calls[`${name} ${at}`] = callWith(script, path, program));
      assert.match(runProcess(...call).stdout, script === forbidden ? /"deny"/ : /"allow"/);
    }
  }
  const time = raceProcesses("the hook", { node: [[process.execPath, "-e", "0"]], ...calls }, 61);
  const hookRows = kinds.map(([Rules, Script, target], at) => ({
    Rules,
    Script,
    "`node -e 0`": showTime(time.node),
    "`hook`": showTime(time[`now ${at}`]),
    "Our cost": against(time[`now ${at}`] / time.node, target, true),
    "Release 1's": against(time[`first ${at}`] / time.node),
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
    table("The hook as a whole process, on a table", hookRows) +
    table("The hook on scripts at the limits", hostileRows)
  );
}
