import * as fs from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { AGENTS } from "../../src/agents/agents.ts";
import { FAILED } from "../../src/agents/hook-line.ts";
import { CLI } from "../support/helpers.js";
import { machineWith } from "../support/machine.js";

const [RULES, SETTINGS] = [".rulesc/rules/a.rules", ".claude/settings.json"];
const POLICY = 'prefix_rule(["rm"], "forbidden")\n';
const settingsWith = (command) =>
  JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } });

function installed(args, policy = POLICY) {
  const machine = machineWith({ [RULES]: policy });
  machine.succeed(`install ${args} -y`);
  return machine;
}

function checkUp(machine, name = "claude") {
  const { status, stdout } = machine.run("doctor --json");
  const report = JSON.parse(stdout);
  assert.is(status, report.ok ? 0 : 1);
  return { ...report, agent: report.agents.find((each) => each.name === name) };
}

const replacing =
  (file, ...change) =>
  (machine) =>
    machine.write(file, machine.read(file).replace(...change));
const writing = (file, text) => (machine) => machine.write(file, text);

test("with nothing set up nothing is at fault, and it says what to do", () => {
  const machine = machineWith({ ".claude/": "" });
  assert.match(
    machine.succeed("doctor"),
    /Claude Code: found, but not guarded; run `rulesc install claude`.*there is no policy.*Not found: Codex/s,
  );
  assert.not(machine.has(".rulesc"));
});

test("it tells of each layer and agent, and its own calls are no sign of life", () => {
  const machine = installed("claude");
  machine.write("project/.rulesc/rules/p.rules", POLICY);
  machine.write("project/.rulesc/rules/q.rule", "");
  const { ok, layers, agent } = checkUp(machine);
  assert.equal(
    [ok, agent.found, agent.configured, agent.hooks[0].selfTest, agent.lastSeen],
    [true, true, true, "passed", null],
  );
  assert.equal(
    layers.map(({ layer, sources, trusted, counts }) => [layer, ...sources, trusted, counts]),
    [
      ["user", "a.rules", null, "whole"],
      ["project", "p.rules", false, "restrictions"],
    ],
  );
  assert.match(layers[1].notes.join(), "q.rule: this file is passed over");
  machine.hook("ls");
  assert.match(machine.succeed("doctor"), /sha256:\w{64}.*Claude Code: guarded.*last seen running at 2.*gap: /s);
  assert.is(checkUp(machineWith({ [RULES]: POLICY })).layers[0].hash, layers[0].hash);
  assert.is.not(checkUp(machineWith({ [RULES]: `${POLICY}#` })).layers[0].hash, layers[0].hash);
});

const BREAKAGES = [
  ["claude", (machine) => fs.rmSync(machine.path(".rulesc/lib"), { recursive: true }), "the hook does not run"],
  ["claude", writing(".rulesc/bin/rulesc", ""), "does not deny `rm -rf /`"],
  ["claude", (machine) => fs.rmSync(machine.path(RULES)), "denies every call: there is no policy"],
  ["claude", writing(RULES, "oops("), "the last rules that compiled stay in force"],
  ["claude", writing(SETTINGS, "{}"), "is gone"],
  ["claude", writing(SETTINGS, "{"), "settings.json:1: this is not JSON"],
  ["claude", replacing(SETTINGS, "{", "{ // mine"), "because it has comments"],
  ["claude", replacing(SETTINGS, "Bash|", ""), "is not the one that this rulesc writes"],
  ["claude", replacing(SETTINGS, '"timeout"', '"async": true, "timeout"'), "its PreToolUse entry"],
  ["claude", replacing(SETTINGS, /\}\s*$/, ', "hooks": {}}'), "stands twice"],
  [
    "claude",
    writing(SETTINGS, settingsWith("rulesc hook claude").replace("Bash", "Read")),
    "does not include the shell",
  ],
  [
    "claude",
    writing(SETTINGS, settingsWith("rulesc hook claude").replace("Pre", "Post")),
    "that was installed here is gone",
  ],
  [
    "cursor",
    replacing(".cursor/hooks.json", /(beforeReadFile.*?hook cursor)/s, "$1 --audit"),
    "its beforeReadFile entry",
  ],
  [
    "claude",
    writing("project/.claude/settings.local.json", '{"disableAllHooks":true}'),
    "disableAllHooks in ~/project/.claude/settings.local.json",
  ],
  ["codex", replacing(".codex/hooks.json", '"timeout": 30', '"timeout": 31'), "has changed since you trusted it"],
  ["codex", replacing(".codex/hooks.json", '"PreToolUse": [', '$&{"hooks":[]},'), "until you trust it"],
  ["codex", replacing(".codex/config.toml", "# rulesc", "\nenabled = false"), "disabled in Codex"],
  ["codex", writing("project/.codex/config.toml", "features.hooks = false"), "features.hooks"],
  ["gemini", writing("project/.gemini/settings.json", '{"hooksConfig":{"enabled":false}}'), "hooksConfig.enabled"],
  ["qwen", writing("project/.qwen/settings.json", '{"disableAllHooks":true}'), "disableAllHooks"],
  ["droid", writing(".factory/hooks.json", '{"PreToolUse":[]}'), "is gone"],
  ["copilot", replacing(".copilot/hooks/rulesc.json", "", "\ufeff"), "a byte-order mark"],
  ["opencode", writing("project/opencode.json", '{"plugins":["-rulesc"]}'), "plugins in ~/project/opencode.json"],
  [
    "pi",
    replacing(".pi/agent/extensions/rulesc.js", "tool_call", "tool_ball"),
    "is not the one that this rulesc ships",
  ],
];

for (const [name, damage, fault] of BREAKAGES) {
  test(`${name}: ${fault}`, () => {
    const machine = installed(`${name} --trust-hook`);
    assert.is(machine.run("doctor").status, 0);
    damage(machine);
    const { status, stdout } = machine.run("doctor");
    assert.is(status, 1);
    assert.match(stdout, fault);
  });
}

test("a hook that does nothing fails even under a policy that forbids nothing", () => {
  const machine = installed([...AGENTS.keys()].join(" "), "");
  const outcomes = () => new Set(checkUp(machine).agents.map(({ hooks }) => hooks[0].selfTest));
  assert.equal(outcomes(), new Set(["passed"]));
  assert.match(checkUp(machine).notes.join(), "restricts nothing");
  machine.write(".rulesc/bin/rulesc", "");
  assert.equal(outcomes(), new Set(["failed"]));
});

test("--yes does not trust the hook in Codex, and new prompts are noticed", () => {
  const machine = installed("codex");
  machine.write(RULES, `${POLICY}prefix_rule(["ship"], "prompt")`);
  const { ok, agent } = checkUp(machine, "codex");
  assert.equal([ok, agent.hooks[0].trusted, agent.hooks[0].selfTest], [false, false, "passed"]);
  assert.match(agent.hooks[0].notes.join(), "out of date");
});

test("a folder that holds only a misnamed file is shown", () => {
  assert.match(
    machineWith({ "project/.rulesc/rules/team.rule": POLICY }).succeed("doctor"),
    /no rules.*team\.rule: this file is passed over/s,
  );
});

test("an audit is not called a guard", () => {
  assert.match(installed("claude --audit").succeed("doctor"), "Claude Code: audited, not guarded");
});

test("a hook that was set up by hand is tested too", () => {
  const machine = machineWith({ "a.rules": POLICY, "bin/": "" });
  fs.symlinkSync(CLI, machine.path("bin/rulesc"));
  fs.symlinkSync(process.execPath, machine.path("bin/node"));
  machine.write(SETTINGS, settingsWith("rulesc hook claude ~/a.rules"));
  assert.match(machine.succeed("doctor"), /the self-test passes.*set up by hand/s);
  machine.succeed("uninstall -y");
  fs.rmSync(machine.path("a.rules"));
  assert.match(machine.run("doctor").stdout, "denies every call");
});

test("it runs no command that a project chose", () => {
  const command = `: > ran; rulesc hook claude; echo '${FAILED}'`;
  const plugin = `// Written by \`rulesc install\`; \`rulesc uninstall\` removes it.\nconst HOOK = ${JSON.stringify({ command })};\n`;
  const machine = machineWith({
    [RULES]: POLICY,
    [`project/${SETTINGS}`]: settingsWith(command),
    "project/.pi/extensions/rulesc.js": plugin,
  });
  assert.equal(
    checkUp(machine).agents.flatMap(({ hooks }) => hooks.map(({ selfTest }) => selfTest)),
    ["not run", "not run"],
  );
  assert.not(machine.has("project/ran"));
});

test.run();
