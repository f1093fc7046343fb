// `.rulesc` rules: what they cost, and that those for other programs cost nothing.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, toBytes } from "../../dist/index.js";
import { judge } from "../../dist/judge.js";
import { loadPolicy } from "../../dist/runtime.js";
import { showRatio, showTime, table } from "../report.js";
import { race, raceProcesses, runProcess } from "../timing.js";
import { fresh, hookCall, richScriptsOf, rulesOf, sourceOf } from "../workload.js";

const TEAM = `
command_rule("{cat,echo,git,grep,head,ls,rm,sed} ...", "allow")
command_rule(["git push --force", "git push * ... {main,*:main,*/main}", "git commit --no-verify"], "forbidden")
command_rule("docker", "prompt", unless = "docker ps ...")
path_rule(["**/.env", "**/.env.*", "~/.ssh/**"], "forbidden", unless = "**/.env.example")
path_rule(["./**", "/tmp/**"], "allow", access = "write")
path_rule("/**", "prompt", access = "delete", unless = ["./**", "/tmp/**"])
host_rule(["github.com", "*.github.com"], "allow")
env_rule("*_TOKEN", "prompt", access = "read")
`;
const EVERYDAY = [
  "git status --short && git log --oneline -5",
  "grep -rn TODO src 2>/dev/null | head -20",
  "sed -n 1,80p src/main.ts; ls -la test",
  'echo "$(git rev-parse HEAD)" > /tmp/head',
  "git push origin HEAD:main",
  "cat config/.env",
  "rm -rf dist ~/cache",
  "docker ps -a; docker run alpine",
];
const PLACE = { cwd: "/repo", home: "/home/user" };

const OTHERS = rulesOf(10_000)
  .map(({ pattern, decision }) => {
    const words = pattern.map((position) => (Array.isArray(position) ? `{${position},other}` : position));
    return `command_rule("other-${words.join(" ")} ...", "${decision}")\n`;
  })
  .join("");

const bytesOf = (text) => toBytes(compile([{ name: "bench.rulesc", text }]).policy);

async function inProcess(name, text, scripts) {
  const [none, more] = [text, text + OTHERS].map((each) => loadPolicy(bytesOf(each)));
  const contender = (policy) => ({ inputs: scripts, prepare: fresh, run: (script) => judge(policy, script, PLACE) });
  for (const script of scripts) assert.equal(judge(more, script, PLACE).decision, judge(none, script, PLACE).decision);
  const time = await race(name, { none: contender(none), more: contender(more) }, 61);
  return {
    Policy: name,
    "With none": showTime(time.none),
    "With 10,000": showTime(time.more),
    "Their cost": showRatio(time.more / time.none),
  };
}

function hooks(folder) {
  const paths = [TEAM, TEAM + OTHERS].map((text, at) => {
    writeFileSync(join(folder, `effects-${at}.bin`), bytesOf(text));
    return join(folder, `effects-${at}.bin`);
  });
  const scripts = { plain: EVERYDAY[2], "needs the full parser": EVERYDAY[3] };
  const calls = {};
  for (const [name, script] of Object.entries(scripts)) {
    for (const [at, path] of paths.entries()) {
      calls[`${name} ${at}`] = hookCall(script, path);
      assert.match(runProcess(...calls[`${name} ${at}`]).stdout, /"allow"/);
    }
  }
  const time = raceProcesses("the hook", { node: [[process.execPath, "-e", "0"]], ...calls }, 41);
  return Object.keys(scripts).map((Script) => ({
    Script,
    "`node -e 0`": showTime(time.node),
    "Our cost": showRatio(time[`${Script} 0`] / time.node),
    "With 10,000 rules for other programs": showRatio(time[`${Script} 1`] / time.node),
  }));
}

export async function run({ folder }) {
  const rules = rulesOf(1000);
  const rows = [
    await inProcess("a team's rules", TEAM, Array(16).fill(EVERYDAY).flat()),
    await inProcess("1,000 prefix rules", sourceOf(rules), richScriptsOf(rules)),
  ];
  return (
    table("`judge`, with command rules for other programs", rows) +
    table("The hook as a whole process, on a team's rules", hooks(folder))
  );
}
