import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { toBytes } from "../../dist/index.js";
import { judge } from "../../dist/judge.js";
import { RULESC } from "../codex.js";
import { gemini } from "../peers/engines.js";
import { firstRelease } from "../peers/first-release.js";
import { showRatio, showSize, showTime, table } from "../report.js";
import { race, raceProcesses, runProcess } from "../timing.js";
import { fresh, hookCall, richScriptsOf, rulesOf, scriptsOf, tableOf } from "../workload.js";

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
  const rulesc = { inputs: scripts, prepare: fresh, run: (script) => judge(policy, script, options) };
  // Apart from the others, so that neither release follows Gemini's garbage.
  const releases = await race(
    "the deep reading, beside release 1",
    { rulesc, first: { ...rulesc, run: (script) => first.judge(firstPolicy, script, options) } },
    61,
  );
  const time = await race("the deep reading", {
    rulesc,
    larger: { inputs: scripts, prepare: fresh, run: (script) => judge(larger, script, options) },
    gemini: { inputs: scripts.slice(0, 96), prepare: fresh, run: askGemini, isAsync: true },
  });
  chart["A script with redirections, 1,000 rules"] = { rulesc: time.rulesc, "Gemini CLI": time.gemini };
  return table("`judge` on scripts with redirections and substitutions, at 1,000 rules", [
    {
      "Gemini CLI": showTime(time.gemini),
      "`judge`": showTime(time.rulesc),
      "Faster by": showRatio(time.gemini / time.rulesc),
      "Against release 1": showRatio(releases.rulesc / releases.first),
      "With 100,000 more rules for other programs": showTime(time.larger),
    },
  ]);
}

function writeTable(policy, folder, size) {
  const path = join(folder, `deep-${size}.bin`);
  writeFileSync(path, toBytes(policy));
  return path;
}

function everydayHooks(folder, first) {
  const kinds = [100, 1000].flatMap((size) => {
    const rules = rulesOf(size);
    const policy = tableOf(rules);
    const path = writeTable(policy, folder, size);
    const find = (scripts, syntax, decision) =>
      scripts.find((script) => script.includes(syntax) && judge(policy, script).decision === decision);
    return [
      ["plain", find(scriptsOf(rules), "&&", "allow"), /"allow"/],
      ["needs the full parser", find(richScriptsOf(rules), '"id-$(', "allow"), /"allow"/],
      ["plain, and denied", find(scriptsOf(rules), "", "forbidden"), /is forbidden/],
    ].map(([name, script, reply]) => ({ size, path, name, script, reply }));
  });
  const calls = {};
  for (const [at, { script, path, reply }] of kinds.entries()) {
    for (const [release, program] of Object.entries({ now: RULESC, first: first.program })) {
      const call = (calls[`${release} ${at}`] = hookCall(script, path, program));
      assert.match(runProcess(...call).stdout, reply);
    }
  }
  const time = raceProcesses("the hook", { node: [[process.execPath, "-e", "0"]], ...calls }, 61);
  const rows = kinds.map(({ size, name }, at) => ({
    Rules: showSize(size),
    Script: name,
    "`node -e 0`": showTime(time.node),
    "`hook`": showTime(time[`now ${at}`]),
    "Our cost": showRatio(time[`now ${at}`] / time.node),
    "Release 1's": showRatio(time[`first ${at}`] / time.node),
  }));
  return table("The hook as a whole process, on a table", rows);
}

function hostileHooks(policy, path) {
  const calls = Object.fromEntries(Object.entries(HOSTILE).map(([name, script]) => [name, hookCall(script, path)]));
  const rows = Object.entries(raceProcesses("hostile scripts", calls, 3)).map(([Script, nanoseconds]) => ({
    Script,
    Answer: judge(policy, HOSTILE[Script]).decision ?? "no opinion",
    "Whole process": showTime(nanoseconds),
  }));
  return table("The hook on scripts at the limits", rows);
}

export async function run({ folder, chart }) {
  const rules = rulesOf(1000);
  const policy = tableOf(rules);
  const first = await firstRelease(folder);
  return (
    (await inProcess(rules, policy, chart, first)) +
    everydayHooks(folder, first) +
    hostileHooks(policy, writeTable(policy, folder, 1000))
  );
}
