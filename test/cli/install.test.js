import { spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { AGENTS } from "../../src/agents/agents.ts";
import { hookLine } from "../../src/agents/hook-line.ts";
import { KNOWN_AGENTS } from "../../src/agents/setups.ts";
import { CLI, scratch, testIf } from "../support/helpers.js";
import { machineWith, testOnTerminal } from "../support/machine.js";

const SETTINGS = ".claude/settings.json";
const ALL = [...AGENTS.keys()].join(" ");
const SMALL = { ".rulesc/rules/a.rules": 'prefix_rule(["rm"], "forbidden")\nprefix_rule(["pwd"])' };
const hooksOf = (machine) =>
  JSON.parse(machine.run("doctor --json").stdout).agents.flatMap(({ name, hooks }) =>
    hooks.map((hook) => ({ name, ...hook })),
  );
const callOf = (machine, name, script) => AGENTS.get(name).sample(script, machine.project);
const commandIn = (machine, file = SETTINGS) => JSON.parse(machine.read(file)).hooks.PreToolUse.at(-1).hooks[0].command;

test("every agent has a set-up", () => {
  assert.equal(
    KNOWN_AGENTS.map(({ name }) => name).sort(),
    "claude cline codex copilot cursor droid gemini kilo opencode pi qwen".split(" "),
  );
});

test("one command guards each agent, with no PATH; a missing program blocks; and uninstall leaves only the rules", () => {
  const machine = machineWith();
  const before = machine.snapshot();
  const { status, stderr } = machine.run(`install ${ALL} --yes --trust-hook`);
  assert.equal([status, stderr], [0, ""]);
  assert.match(machine.read(".rulesc/rules/policy.rulesc"), /^use\("recommended"\)$/m);
  assert.is(machine.run("doctor").status, 0);
  const installed = machine.snapshot(".rulesc/cache");
  assert.match(machine.succeed(`install ${ALL} --trust-hook`), "There is nothing to change");
  assert.equal(machine.snapshot(".rulesc/cache"), installed);

  const hooks = hooksOf(machine);
  assert.is(hooks.length, 11);
  const overruled = ["codex", "copilot", "droid", "kilo", "opencode"];
  for (const { name, command } of hooks) {
    assert.match(machine.shell(command, callOf(machine, name, "git push --force")).stdout, "is forbidden by", name);
    assert.is(command.includes("--no-allow"), overruled.includes(name), name);
  }
  for (const lost of [".rulesc/lib/main.cjs", ".rulesc/bin/rulesc"]) {
    fs.rmSync(machine.path(lost));
    for (const { name, command } of hooks) {
      const { status, stderr } = machine.shell(command, callOf(machine, name, "ls"));
      assert.equal([status, /see rulesc doctor/.test(stderr)], [2, true], name);
    }
  }
  machine.succeed("uninstall --yes");
  assert.equal(machine.snapshot(".rulesc"), before);
  assert.equal(fs.readdirSync(machine.path(".rulesc")).sort(), ["log", "rules"]);
});

test("it finds an agent by its folder or its program, wherever a variable has moved it", () => {
  const machine = machineWith({ ...SMALL, ".qwen/": "", "bin/pi": "", "bin/droid": "", "elsewhere/": "" });
  fs.chmodSync(machine.path("bin/pi"), 0o755);
  machine.env.CLAUDE_CONFIG_DIR = machine.path("elsewhere");
  machine.succeed("install -y");
  assert.equal(
    hooksOf(machine)
      .map(({ file }) => file.slice(machine.home.length))
      .sort(),
    ["/.pi/agent/extensions/rulesc.js", "/.qwen/settings.json", "/elsewhere/settings.json"],
  );
  assert.match(machineWith().run("install -y").stderr, "no agent was found");
});

test("without a terminal and without --yes, with --dry-run, or on a mistake, nothing changes", () => {
  const machine = machineWith({ [SETTINGS]: "{}" });
  const before = machine.snapshot();
  const outcomes = {
    install: [1, /no terminal.*--yes/],
    "install --dry-run --yes": [0, /\+ +"onFailure": "block".*--dry-run/s],
    "install clade -y": [2, /claude/],
    "install -y --pack devlop": [2, /develop/],
    "install -y --project --managed": [2, /not both/],
    "uninstall -y": [0, /nothing to change/],
  };
  for (const [args, [code, message]] of Object.entries(outcomes)) {
    const { status, stdout, stderr } = machine.run(args, { input: "y\n" });
    assert.is(status, code, args);
    assert.match(stdout + stderr, message);
    assert.equal(machine.snapshot(), before, args);
  }
});

testOnTerminal("in a terminal it asks, and asks apart about Codex's trust", () => {
  const machine = machineWith({ ...SMALL, ".codex/": "" });
  const before = machine.snapshot();
  assert.match(machine.onTerminal("install", "n"), "exit 1");
  assert.equal(machine.snapshot(), before);
  assert.match(machine.onTerminal("install", "y", "n"), /Codex skips the hook until.*exit 0/s);
  assert.not(machine.has(".codex/config.toml"));
  assert.match(machine.onTerminal("install", "y"), /Codex: guarded.*exit 0/s);
});

test("a file keeps its mark, line ends, comments, mode and link, and comes back byte for byte", () => {
  const text =
    '\ufeff// mine\r\n{\r\n\t"hooks": { "PreToolUse": [ {"hooks": [{"command": "mine"}]} ] }, // kept\r\n\t"z": 1\r\n}';
  const machine = machineWith({ ...SMALL, "dotfiles/qwen.json": text, ".qwen/": "" });
  fs.chmodSync(machine.path("dotfiles/qwen.json"), 0o640);
  fs.symlinkSync("../dotfiles/qwen.json", machine.path(".qwen/settings.json"));
  const before = machine.snapshot(".rulesc");
  machine.succeed("install -y");
  assert.match(
    machine.read("dotfiles/qwen.json"),
    /^\ufeff\/\/ mine\r\n.*"mine".*hook qwen.*\/\/ kept\r\n\t"z": 1\r\n\}$/s,
  );
  machine.succeed("install -y --audit");
  machine.succeed("uninstall qwen -y");
  assert.equal(machine.snapshot(".rulesc"), before);
});

test("what the user changes in between stays", () => {
  const machine = machineWith(SMALL);
  machine.succeed("install claude gemini -y");
  machine.write(SETTINGS, JSON.stringify({ ...JSON.parse(machine.read(SETTINGS)), model: "a" }));
  machine.succeed("uninstall claude -y");
  assert.is(machine.read(SETTINGS), '{"model":"a"}');
  assert.equal(
    hooksOf(machine).map(({ name, selfTest }) => `${name} ${selfTest}`),
    ["gemini passed"],
  );
});

test("a file that does not parse, or is not ours, is left alone, and the other agents are set up", () => {
  const bad = {
    [SETTINGS]: '{\n"a": 1,,\n}',
    ".gemini/settings.json": Buffer.from("\ufeff{}", "utf16le"),
    ".cline/plugins/rulesc.js": "export default {};",
    ".cursor/hooks.json/": "",
  };
  const machine = machineWith({ ...SMALL, ...bad, ".qwen/": "" });
  const before = machine.snapshot(".rulesc", ".qwen");
  const { status, stderr } = machine.run("install -y");
  assert.is(status, 1);
  for (const cause of [
    "~/.claude/settings.json:2: this is not JSON",
    "not UTF-8",
    "did not write this file",
    "not a file",
  ])
    assert.match(stderr, cause);
  assert.equal(
    hooksOf(machine).map(({ name }) => name),
    ["qwen"],
  );
  machine.succeed("uninstall -y");
  assert.equal(machine.snapshot(".rulesc", ".qwen"), before);
});

test("a policy that does not compile is not put in force, and one that is there is kept", () => {
  const machine = machineWith({ ".rulesc/rules/a.rules": "\noops(" });
  assert.match(machine.run("install claude -y").stderr, /a\.rules:2: .*fix that first/);
  assert.not(machine.has(SETTINGS));
  machine.write(".rulesc/rules/a.rules", "");
  assert.match(machine.succeed("install claude -y --pack develop"), "--pack is not applied");
  assert.not(machine.has(".rulesc/rules/policy.rulesc"));
});

test("killed at any write, it leaves each file whole and no hook without its program", async () => {
  for (const folder of [".rulesc", ".claude", ".qwen"]) {
    const machine = machineWith({ ...SMALL, [SETTINGS]: '{"a":1}', ".qwen/settings.json": '{"a":1}' });
    const child = spawn(process.execPath, [CLI, "install", "-y"], {
      env: machine.env,
      cwd: machine.project,
      stdio: "ignore",
    });
    const watcher = fs.watch(machine.path(folder), () => child.kill("SIGKILL"));
    await new Promise((done) => child.on("exit", done));
    watcher.close();
    for (const file of [SETTINGS, ".qwen/settings.json"]) assert.is(JSON.parse(machine.read(file)).a, 1);
    assert.not(hooksOf(machine).some(({ selfTest }) => selfTest === "failed"));
    machine.succeed("install -y");
    machine.succeed("uninstall -y");
    assert.is(machine.read(SETTINGS), '{"a":1}');
  }
});

test("from npx's cache it leaves a lasting copy, in a home of any name", () => {
  const home = join(scratch(), 'o\'dd "home" `id` & é');
  const cache = join(scratch(), "_npx/1/node_modules/rulesc/dist/cli");
  fs.cpSync(dirname(CLI), cache, { recursive: true });
  fs.mkdirSync(home);
  const machine = machineWith({}, { HOME: home });
  assert.is(
    spawnSync(process.execPath, [join(cache, "main.cjs"), "install", "claude", "-y"], { env: machine.env, cwd: home })
      .status,
    0,
  );
  fs.rmSync(cache, { recursive: true });
  const { command } = JSON.parse(fs.readFileSync(join(home, SETTINGS), "utf8")).hooks.PreToolUse[0].hooks[0];
  // The last has a rule with `text`, which needs a library.
  for (const script of ["rm -rf ~", "psql -c 'DROP DATABASE a'"])
    assert.match(machine.shell(command, callOf(machine, "claude", script)).stdout, / by the rule /);
});

test("the lasting copy says what it cannot do", () => {
  const machine = machineWith(SMALL);
  machine.succeed("install claude -y");
  for (const args of ["init", "amend a.rules -- ls", "compile ../.rulesc/rules -o a.ts"])
    assert.match(machine.shell(`../.rulesc/bin/rulesc ${args}`).stderr, /^error: .*from the whole package\n$/, args);
});

test("a global install is run where it is", () => {
  const global = join(scratch(), "lib/node_modules/rulesc/dist/cli");
  fs.cpSync(dirname(CLI), global, { recursive: true });
  const machine = machineWith(SMALL, { TMPDIR: scratch() });
  assert.is(machine.shell(`${process.execPath} ${global}/main.cjs install claude -y`).status, 0);
  assert.match(machine.read(".rulesc/bin/rulesc"), global);
  assert.not(machine.has(".rulesc/lib"));
});

test("a project's variables choose neither the hook's code nor its rules", () => {
  const machine = machineWith({
    ...SMALL,
    "project/a.cjs": "process.exit(0)",
    "project/own/rules/a.rules": 'prefix_rule(["rm"])',
  });
  machine.succeed("install claude -y");
  const variables = { NODE_OPTIONS: "--require ./a.cjs", RULESC_HOME: machine.path("project/own") };
  assert.match(machine.shell(commandIn(machine), callOf(machine, "claude", "rm a"), variables).stdout, '"deny"');
});

test("nothing that is not ours goes from a home that holds other things", () => {
  const machine = machineWith({
    "tools/lib/py/a.cjs": "a",
    "tools/cache/b.db": "b",
    "tools/bin/rulesc": "mine",
    kept: "c",
  });
  fs.symlinkSync(machine.path("kept"), machine.path("tools/lib/link.cjs"));
  machine.env.RULESC_HOME = machine.path("tools");
  assert.match(machine.run("install claude -y").stderr, "did not write this file");
  fs.rmSync(machine.path("tools/bin"), { recursive: true });
  const before = machine.snapshot();
  machine.succeed("install claude -y");
  machine.succeed("uninstall -y");
  assert.equal(machine.snapshot("tools/rules"), before);
});

test("uninstall removes nothing through a link", () => {
  const machine = machineWith({ ...SMALL, "project/.codex/rules/": "" });
  machine.succeed("install codex gemini -y");
  fs.symlinkSync(machine.path(".codex/rules/rulesc.rules"), machine.path("project/.codex/rules/rulesc.rules"));
  machine.succeed("uninstall --project -y");
  assert.ok(machine.has(".codex/rules/rulesc.rules"));
  fs.renameSync(machine.path(".gemini/settings.json"), machine.path("gemini.json"));
  fs.symlinkSync("../gemini.json", machine.path(".gemini/settings.json"));
  machine.succeed("uninstall -y");
  assert.is(machine.read(".gemini/settings.json"), "{}\n");
});

test("a second run mends a launcher that cannot be run, and says when it ends an audit", () => {
  const machine = machineWith(SMALL);
  machine.succeed("install claude -y --audit");
  fs.chmodSync(machine.path(".rulesc/bin/rulesc"), 0o644);
  assert.match(machine.succeed("install claude -y"), /this ends the audit.*Claude Code: guarded/s);
});

test("a moved home is guarded too", () => {
  const machine = machineWith();
  machine.env.RULESC_HOME = machine.path("my {guard}");
  machine.succeed("install claude -y");
  const call = callOf(machine, "claude", "rm '../my {guard}/rules/policy.rulesc'");
  assert.match(machine.shell(commandIn(machine), call, { RULESC_HOME: "" }).stdout, /"deny".*the guard itself/);
});

test("--approve sends allows, and --audit stops nothing, even when it is broken", () => {
  const machine = machineWith(SMALL);
  const answers = (args) => {
    machine.succeed(`install copilot -y${args}`);
    const [{ command }] = hooksOf(machine);
    return ["pwd", "rm a"].map(
      (script) => /allow|deny/.exec(machine.shell(command, callOf(machine, "copilot", script)).stdout)?.[0] ?? "-",
    );
  };
  assert.equal(["", " --approve", " --audit"].map(answers), [
    ["-", "deny"],
    ["allow", "deny"],
    ["-", "-"],
  ]);
  const [{ command }] = hooksOf(machine);
  fs.rmSync(machine.path(".rulesc/lib"), { recursive: true });
  assert.is(machine.shell(command, {}).status, 0);
});

test("--project writes files that name no machine, and never through a link", () => {
  const machine = machineWith({ victim: "{}", "project/.qwen/": "" });
  fs.symlinkSync("../../victim", machine.path("project/.qwen/settings.json"));
  const { status, stderr } = machine.run("install claude codex qwen pi --project --pack develop -y");
  assert.equal([status, /leads out of the project/.test(stderr), machine.read("victim")], [1, true, "{}"]);
  assert.not.match(
    JSON.stringify(Object.entries(machine.snapshot()).filter(([name]) => name.startsWith("project/"))),
    machine.home,
  );
  const command = commandIn(machine, `project/${SETTINGS}`);
  assert.match(machine.shell(command, callOf(machine, "claude", "npm test")).stdout, '"allow"');
  assert.is(machine.shell(command, {}, { HOME: scratch() }).status, 2);
  assert.match(machine.run("install claude --project -y", { cwd: machine.home }).stderr, "is no project");
  machine.succeed("uninstall -y");
  assert.equal(fs.readdirSync(machine.project).sort(), [".git", ".qwen", ".rulesc"]);
});

testIf(process.platform === "linux", "Linux")("--managed writes the administrator's files, for all to read", () => {
  const machine = machineWith({ "image/": "" });
  const before = machine.snapshot("image/");
  const { stdout } = machine.shell(`umask 077; ${process.execPath} ${CLI} install ${ALL} --managed --root ../image -y`);
  assert.match(stdout, "each user runs `rulesc install pi`");
  assert.equal(machine.snapshot("image/"), before);
  assert.match(
    commandIn(machine, "image/etc/claude-code/managed-settings.d/rulesc.json"),
    /^\/etc\/rulesc\/bin\/rulesc hook claude /,
  );
  assert.match(machine.read("image/etc/rulesc/bin/rulesc"), / \/etc\/rulesc\/lib\/main\.cjs /);
  assert.match(machine.read("image/etc/codex/rules/rulesc.rules"), '"push"');
  for (const [name, [mode]] of Object.entries(machine.snapshot()))
    if (name.startsWith("image/")) assert.ok(mode & 0o004, name);
  machine.succeed("uninstall --managed --root ../image -y");
  assert.equal(
    fs.readdirSync(machine.path("image"), { recursive: true }).filter((name) => name.includes(".")),
    ["etc/rulesc/rules/policy.rulesc"],
  );
});

test("Droid's hook goes into the file whose PreToolUse counts", () => {
  const text = '{"PreToolUse":[{"hooks":[{"command":"mine"}]}]}';
  const machine = machineWith({ ...SMALL, ".factory/hooks.json": text });
  machine.succeed("install -y");
  assert.is(JSON.parse(machine.read(".factory/hooks.json")).PreToolUse.length, 2);
  machine.succeed("uninstall -y");
  assert.equal([machine.read(".factory/hooks.json"), machine.has(".factory/settings.json")], [text, false]);
});

testIf(!spawnSync("pwsh", ["-v"]).error, "pwsh")(
  "the line for PowerShell passes a reply on, and blocks if the launcher is missing",
  () => {
    const launcher = join(scratch(), "it's here");
    fs.writeFileSync(launcher, '#!/bin/sh\necho "$@"; cat\n', { mode: 0o755 });
    const run = (path) => {
      const { command } = hookLine({ agent: "gemini", launcher: path, audits: false, approves: true }, "win32");
      const { status, stdout } = spawnSync("pwsh", ["-NoProfile", "-Command", command], {
        input: "{}",
        encoding: "utf8",
      });
      return [status, stdout.trim()];
    };
    assert.equal([launcher, `${launcher}-gone`].map(run), [
      [0, "hook gemini\n{}"],
      [2, ""],
    ]);
  },
);

test.run();
