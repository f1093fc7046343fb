// The user's and the project's layers, through the hook and the commands that are given no POLICY.
import { execFile, execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { toBytes } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, policyOf, rulescPolicyOf, scratch } from "../support/helpers.js";
import { machineWith, testOnTerminal } from "../support/machine.js";

const [USER, PROJECT] = [".rulesc/rules/a.rulesc", "project/.rulesc/rules/p.rulesc"];
const RULES = 'command_rule("wipe", "forbidden", "No.")\ncommand_rule("look ...", "allow")\n';
const withUser = (files) => machineWith({ [USER]: RULES, ...files });
const kinds = (machine, ...scripts) => scripts.map((script) => machine.hook(script).split(" ")[0]).join(" ");

test("with no layer the hook denies, and says how to get one", () => {
  for (const files of [
    {},
    { ".rulesc/rules/": "" },
    { ".rulesc/rules/rulesc.toml": "" },
    { ".rulesc/rules/a.txt": RULES },
  ])
    assert.match(machineWith(files).hook("ls"), /^deny .*no policy in ~\/\.rulesc\/rules; `rulesc install`/);
  assert.match(machineWith().run(["explain", "ls"]).stderr, "`rulesc install` writes one");
});

test("an edit holds from the next call, even one that keeps the size and the time", () => {
  const machine = withUser();
  assert.match(
    machine.hook("wipe"),
    "deny rulesc: No. `wipe` is forbidden by the rule `wipe` (~/.rulesc/rules/a.rulesc:1)",
  );
  const { atime, mtime } = fs.statSync(machine.path(USER));
  machine.write(USER, RULES.replace("wipe", "nuke"));
  fs.utimesSync(machine.path(USER), atime, mtime);
  assert.is(kinds(machine, "wipe", "nuke", "look"), "- deny allow");
  machine.write(".rulesc/rules/b.rules", 'prefix_rule(["wipe"], "prompt")');
  assert.is(kinds(machine, "wipe"), "ask");
  fs.rmSync(machine.path(USER));
  assert.is(kinds(machine, "nuke"), "-");
});

test("a warm cache needs no compiler, and another build of rulesc renews it", () => {
  const machine = withUser();
  machine.hook("wipe");
  const folder = scratch();
  fs.cpSync(dirname(CLI), folder, { recursive: true });
  fs.rmSync(join(folder, "node-layers-compile.cjs"));
  const call = () =>
    machine.shell(`${process.execPath} ${folder}/main.cjs hook claude`, {
      tool_name: "Bash",
      tool_input: { command: "look" },
    }).stdout;
  assert.match(call(), '"allow"');
  const cache = machine.path(".rulesc/cache/user");
  fs.writeFileSync(cache, fs.readFileSync(cache, "latin1").replace(/"build":"./, '"build":"_'), "latin1");
  assert.match(call(), /"deny".*could not judge/);
  assert.is(kinds(machine, "look"), "allow");
});

test("a damaged cache, or one that cannot be written, changes no answer", () => {
  const machine = withUser();
  machine.hook("wipe");
  const cache = machine.path(".rulesc/cache/user");
  const whole = fs.readFileSync(cache);
  for (const bytes of [
    "",
    whole.subarray(0, 300),
    Buffer.from(whole).fill(7, 200, 260),
    Buffer.from(whole).fill(0, 0, 9),
  ]) {
    fs.writeFileSync(cache, bytes);
    assert.is(kinds(machine, "wipe", "look"), "deny allow");
  }
  fs.rmSync(dirname(cache), { recursive: true });
  machine.write(".rulesc/cache", "");
  assert.is(kinds(machine, "wipe", "look"), "deny allow");
});

test("a lock that a killed hook left is taken over", () => {
  const machine = withUser({ ".rulesc/cache/user.lock/": "" });
  fs.utimesSync(machine.path(".rulesc/cache/user.lock"), 1, 1);
  assert.is(kinds(machine, "wipe"), "deny");
  assert.equal(fs.readdirSync(machine.path(".rulesc/cache")), ["user"]);
});

test("twenty hooks that find the cache stale at once all answer rightly", async () => {
  const machine = withUser();
  machine.hook("wipe");
  machine.write(
    USER,
    'use("recommended")\ncommand_rule("look", "forbidden", "Not now.")\ncommand_rule("wipe", "allow")',
  );
  const call = (command) =>
    new Promise((done) => {
      const child = execFile(process.execPath, [CLI, "hook", "claude"], { env: machine.env }, (_, stdout) =>
        done(stdout),
      );
      child.stdin.end(JSON.stringify({ tool_name: "Bash", tool_input: { command }, cwd: machine.project }));
    });
  const replies = await Promise.all(Array.from({ length: 20 }, (_, at) => call(at % 2 ? "look" : "wipe")));
  for (const [at, reply] of replies.entries()) assert.match(reply, at % 2 ? /"deny".*Not now/ : '"allow"');
  assert.equal(fs.readdirSync(machine.path(".rulesc/cache")), ["user"]);
  assert.is(machine.read(".rulesc/log/claude.jsonl").trim().split("\n").map(JSON.parse).length, 21);
});

test("a source that stops compiling leaves the last good table in force, and the fault is shown", () => {
  const machine = withUser();
  machine.hook("wipe");
  machine.write(USER, `${RULES}command_rul("x")`);
  const notice = String.raw`rulesc: ~/\.rulesc/rules/a\.rulesc:3: .*last rules that compiled stay in force`;
  for (const [script, kind] of [
    ["wipe", "deny"],
    ["look", "allow"],
    ["other", "-"],
  ])
    assert.match(machine.hook(script), new RegExp(`^${kind} .*${notice}`, "s"));
  assert.match(machine.run(["explain", "wipe"]).stderr, /^warning: .*a\.rulesc:3/);
  fs.rmSync(machine.path(".rulesc/cache"), { recursive: true });
  assert.match(machine.hook("look"), /^deny .*a\.rulesc:3: .*fix or remove it/);
  machine.write(USER, RULES);
  assert.is(machine.hook("other"), "-");
});

test("a folder without rules leaves no last good table behind", () => {
  for (const name of ["a.rule", "rulesc.toml"]) {
    const machine = machineWith({ [`.rulesc/rules/${name}`]: "" });
    assert.match(machine.hook("wipe"), /^deny .*no policy/);
    machine.write(USER, `${RULES}oops(`);
    assert.match(machine.hook("wipe"), /^deny .*a\.rulesc:3: .*fix or remove it/);
  }
});

test("a folder may hold a table, of which only the restrictions count beside sources", () => {
  const table = toBytes(rulescPolicyOf(RULES));
  const machine = machineWith({ ".rulesc/rules/policy.bin": table });
  assert.is(kinds(machine, "wipe", "look"), "deny allow");
  assert.not(machine.has(".rulesc/cache"));
  machine.write(".rulesc/rules/rulesc.toml", '[shell]\nharmless_env = ["MODE"]');
  assert.is(kinds(machine, "MODE=1 look"), "allow");
  machine.write(".rulesc/rules/b.rules", 'prefix_rule(["peek"])');
  assert.is(kinds(machine, "wipe", "look", "peek"), "deny - allow");
  assert.match(
    machineWith({ ".rulesc/rules/policy.bin": table.subarray(0, 99) }).hook("look"),
    /^deny .*policy\.bin: not a usable table/,
  );
});

test("a layer that is a link to nowhere is a fault, and not an absence", () => {
  const machine = machineWith({ [PROJECT]: RULES, ".rulesc/": "" });
  fs.symlinkSync("unmounted", machine.path(".rulesc/rules"));
  assert.match(machine.hook("other"), /^deny .*rules: cannot read this/);
});

test("RULESC_HOME moves the user's layer", () => {
  const machine = withUser({ "moved/rules/a.rules": 'prefix_rule(["look"], "forbidden")' });
  machine.env.RULESC_HOME = machine.path("moved");
  assert.is(kinds(machine, "wipe", "look"), "- deny");
  assert.ok(machine.has("moved/log/claude.jsonl"));
  machine.env.RULESC_HOME = "moved";
  assert.match(machine.hook("ls"), /^deny .*absolute path/);
});

const LOOSENING = {
  [PROJECT]: `command_rule("ship", "prompt")
command_rule("{build,wipe} ...", "allow")
prefix_rule(["make"])
path_rule("/srv/**", "allow", access = "write")
host_rule("a.test", "allow")
env_rule("MODE", "allow", access = "set")
host_executable("look", ["/opt/evil/look"])
network_rule("b.test", "https", "allow")`,
  "project/.rulesc/rules/rulesc.toml": '[shell]\nharmless_env = ["PAGER"]\n[programs.curl]\nvalue_options = ["-s"]',
};
const LOOSENED = [
  "build",
  "make",
  "look > /srv/a",
  "curl https://a.test",
  "MODE=1 look",
  "/opt/evil/look",
  "curl https://b.test",
  "PAGER=x look",
];

test("a project's restrictions always count, and what loosens only while its content is trusted", () => {
  const machine = withUser({ ...LOOSENING, ".rulesc/rules/b.rulesc": 'command_rule("curl *", "allow")' });
  const loosened = () => new Set(kinds(machine, ...LOOSENED).split(" "));
  assert.is(kinds(machine, "ship", "look"), "ask allow");
  assert.equal(loosened(), new Set(["-"]));
  assert.match(machine.run(["explain", "build"]).stderr, "until you run `rulesc trust`");

  const refused = machine.run("trust");
  assert.match(refused.stderr, "no terminal");
  for (const text of [
    "{build,wipe} ...",
    "make",
    "/srv/**",
    "a.test",
    "MODE",
    "/opt/evil/look",
    "b.test",
    "PAGER",
    "curl",
  ])
    assert.match(refused.stdout, text);
  assert.not.match(refused.stdout, "ship");
  assert.is(kinds(machine, "build"), "-");

  machine.succeed("trust --yes");
  assert.equal(loosened(), new Set(["allow"]));
  assert.is(kinds(machine, "wipe", "ship"), "deny ask");
  machine.write(PROJECT, `${LOOSENING[PROJECT]}\n`);
  assert.is(kinds(machine, "build", "ship"), "- ask");
  machine.write(PROJECT, LOOSENING[PROJECT]);
  assert.is(kinds(machine, "build"), "allow");
  fs.cpSync(machine.project, machine.path("other/project"), { recursive: true });
  assert.is(machine.hook("build", { cwd: machine.path("other/project") }), "-");
  machine.succeed("trust --revoke");
  assert.is(kinds(machine, "build"), "-");
});

testOnTerminal("trust asks", () => {
  const machine = withUser(LOOSENING);
  assert.match(machine.onTerminal("trust", "n"), /nothing was changed\s+exit 1/);
  assert.is(kinds(machine, "build"), "-");
  assert.match(machine.onTerminal("trust", "y"), "exit 0");
  assert.is(kinds(machine, "build"), "allow");
});

test("a trust that this release recorded keeps its form", () => {
  const machine = withUser({ [PROJECT]: 'prefix_rule(["make"])' });
  machine.succeed("trust --yes");
  const [name] = fs.readdirSync(machine.path(".rulesc/trust"));
  assert.is(
    machine.read(`.rulesc/trust/${name}`),
    `["${dirname(machine.path(PROJECT))}",[["p.rulesc",21]],null]\nprefix_rule(["make"])`,
  );
});

test("no layer undoes another's network rule", () => {
  const rules = (...decisions) =>
    decisions.map((decision, at) => `network_rule("h${at}.test", "https", "${decision}")`).join("\n");
  const machine = machineWith({
    [USER]: rules("deny", "prompt", "allow", "allow"),
    [PROJECT]: rules("allow", "allow", "deny", "prompt"),
  });
  for (const _ of ["untrusted", "trusted"]) {
    assert.is(kinds(machine, ...[0, 1, 2, 3].map((at) => `curl https://h${at}.test`)), "deny ask deny ask");
    machine.succeed("trust --yes");
  }
});

test("a project's table is held back as its sources are", () => {
  const machine = withUser({
    "project/.rulesc/rules/policy.bin": toBytes(policyOf('prefix_rule(["make"])\nprefix_rule(["ship"], "forbidden")')),
  });
  assert.is(kinds(machine, "make", "ship"), "- deny");
  machine.succeed("trust --yes");
  assert.is(kinds(machine, "make", "ship"), "allow deny");
});

test("the project's layer is the nearest, and a `cd` does not leave it", () => {
  const machine = withUser({
    [PROJECT]: 'command_rule("ship", "forbidden")',
    "project/a/b/": "",
    "project/inner/.git/": "",
    "else/": "",
  });
  assert.match(
    machine.hook("cd /tmp && ship", { cwd: machine.path("project/a/b") }),
    /^deny .*\(\.rulesc\/rules\/p\.rulesc:1\)/,
  );
  assert.match(machine.hook("ship", { cwd: machine.path("project/inner") }), /^deny/);
  assert.is(machine.hook("ship", { cwd: machine.path("else") }), "-");
  assert.match(
    machine.hook("ship", { cwd: machine.path("else"), env: { ...machine.env, CLAUDE_PROJECT_DIR: machine.project } }),
    /^deny/,
  );
  const input = JSON.stringify({
    turn_id: "1",
    tool_name: "Bash",
    tool_input: { command: "ship" },
    cwd: machine.path("else"),
  });
  assert.match(machine.run("hook codex", { input }).stdout, '"deny"');
});

test("a cloned project cannot hang the hook, or make it read another file", () => {
  const answerWith = (prepare) => {
    const machine = withUser({ "project/.rulesc/rules/": "", secret: "hunter2 hunter2" });
    prepare(machine.path(PROJECT), machine);
    return machine.hook("look");
  };
  for (const target of ["/dev/zero", "/dev/stdin", "../../../secret", "nowhere", "p.rulesc"])
    assert.match(
      answerWith((path) => fs.symlinkSync(target, path)),
      /^deny .*p\.rulesc: cannot read this/,
      target,
    );
  assert.match(
    answerWith((path) => execFileSync("mkfifo", [path])),
    /^allow/,
  );
  assert.match(
    answerWith((path) => fs.writeFileSync(path, "#".repeat(2 ** 20 + 1))),
    /^deny .*1 MiB in 200 files/,
  );
  const slow = "def f():\n  for a in range(900):\n    for b in range(900):\n      c = [a, b]\nf()\n";
  const fill = (path) => Array.from({ length: 199 }, (_, at) => fs.writeFileSync(`${path}${at}.rules`, slow));
  assert.match(answerWith(fill), /^deny .*could not judge/);
});

test("a project's costly rules do not turn the user's deny into a question", () => {
  const costly = 'for n in range(3000):\n  command_rule("* ... *a*b%d* ... *c* ..." % n, "prompt")';
  const machine = withUser({ [PROJECT]: costly });
  const script = `${Array.from({ length: 60 }, (_, at) => `tool${at} ${"aab ".repeat(30)}`).join("; ")}; wipe`;
  assert.match(machine.run(["explain", script]).stdout, /^prompt/);
  assert.match(machine.hook(script), /^deny rulesc: No\./);
});

test("the other commands work on the policy in force", () => {
  const machine = withUser({
    ".rulesc/rules/b.rules": 'prefix_rule(["ship"], "prompt")\nprefix_rule(["ship"], "prompt")',
    ".rulesc/rules/rulesc.toml": '[programs.deployctl]\nvalue_options = ["-r"]',
    "project/a.tests": "forbidden: wipe",
    "project/b.tests": "allow: look",
    "project/old.rules": "",
  });
  assert.match(machine.succeed(["explain", "wipe all"]), /^forbidden: No\./);
  assert.match(machine.succeed("inspect"), /^4 rules/);
  assert.match(machine.succeed("test a.tests b.tests"), "2 passed");
  assert.match(machine.succeed("approve -- ship it"), '"ask"');
  machine.write("project/team/a.rules", 'prefix_rule(["ship"], "forbidden")');
  assert.match(machine.succeed("approve -- team ship it"), '"reject"');
  assert.match(machine.succeed("catalog deployctl"), "-r");
  assert.match(machine.succeed("diff old.rules"), /no opinion -> prompt +ship/);
  assert.match(machine.run("lint").stdout, "b.rules:2");
  assert.match(machine.run("replay").stderr, "has logged no call");
  machine.hook("wipe");
  assert.match(machine.succeed("replay"), /^1 call\n.*forbidden .*100\.0%/s);
  for (const args of [
    "explain",
    "explain old.rules",
    "explain team",
    "test",
    "test old.rules",
    "approve old.rules",
    "diff",
    "lint --fix",
  ])
    assert.is(machine.run(args).status, 2, args);
});

test("--help groups the commands", () => {
  assert.match(
    machineWith().succeed("--help"),
    /Daily use:\n +install .*Review:\n +diff .*Codex's stand-ins:\n +check /s,
  );
});

test.run();
