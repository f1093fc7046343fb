// A hook cannot make Codex ask, so `install` writes rules by which it does, and the hook is silent just where they hold.
import * as fs from "node:fs";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { promptRulesText } from "../../src/compiler/prompt-rules.ts";
import { CLI, IN_PROJECT, policyOf, rulescPolicyOf, testIf } from "../support/helpers.js";
import { machineWith } from "../support/machine.js";

const RULES = `prefix_rule(["ship", ["a", "b"]], "prompt", justification = "Say \\"why\\".\\n")
prefix_rule(["look"])
prefix_rule(["wipe"], "forbidden")
command_rule("git stash {drop,clear}", "prompt", unless = "* ... --help ...")
command_rule(["docker", "podman rm"], "prompt", unless = "{docker,podman} ps ...")
command_rule("npm install *", "prompt")
command_rule("psql", "prompt", text = "DROP")
path_rule("**/.env", "prompt")`;
const CODEX_RULES = ".codex/rules/rulesc.rules";
const asCodexReads = (policy) => policyOf(promptRulesText([policy.rules()]), { strict: true });

test("the rules hold the prompts that a prefix can state, and no other decision", () => {
  const patterns = asCodexReads(rulescPolicyOf(RULES))
    .rules()
    .prefixRules.map(({ pattern, decision }) => [decision, ...pattern].join(" "));
  assert.equal(patterns, ["prompt ship a,b", "prompt git stash drop,clear", "prompt podman rm"]);
});

test("under the recommended pack, Codex asks about no prefix that the policy lets through", () => {
  const policy = rulescPolicyOf('use("recommended")');
  const codex = asCodexReads(policy);
  for (const argv of [
    ["git", "push"],
    ["git", "reset", "--hard"],
    ["sudo", "ls"],
  ])
    assert.is(codex.decide(argv), "prompt");
  for (const { pattern } of codex.rules().prefixRules) {
    const commands = [pattern.at(-1)].flat().map((last) => [...pattern.slice(0, -1), last]);
    for (const argv of commands)
      assert.match(judge(policy, argv, IN_PROJECT).decision ?? "none", /prompt|forbidden/, argv.join(" "));
  }
});

function installed() {
  const machine = machineWith({ ".rulesc/rules/a.rulesc": RULES });
  machine.succeed("install codex --yes");
  const inputOf = (command, more) => ({
    hook_event_name: "PreToolUse",
    turn_id: "1",
    tool_name: "Bash",
    tool_input: { command },
    cwd: machine.project,
    ...more,
  });
  const answer = (command, more) =>
    /"deny"/.exec(machine.run("hook codex", { input: JSON.stringify(inputOf(command, more)) }).stdout)?.[0] ?? "-";
  return { machine, inputOf, answer };
}

test("the hook is silent where that file asks, and denies the other prompts", () => {
  const { answer } = installed();
  for (const script of ["ship a", "git stash drop && look", "look", "docker ps"])
    assert.is(answer(script), "-", script);
  for (const script of ["X=1 ship a", "git -C . stash drop", "docker rm a", "cat .env", "ship a; wipe"])
    assert.is(answer(script), '"deny"', script);
});

test("it goes by the file as Codex finds it on disk", () => {
  const damages = [
    (machine) => fs.rmSync(machine.path(CODEX_RULES)),
    (machine) => machine.write(CODEX_RULES, machine.read(CODEX_RULES).replace("ship", "shop")),
    (machine) => machine.write(".codex/rules/other.rules", "oops("),
    (machine) => {
      fs.renameSync(machine.path(CODEX_RULES), machine.path("real.rules"));
      fs.symlinkSync(machine.path("real.rules"), machine.path(CODEX_RULES));
    },
  ];
  for (const damage of damages) {
    const { machine, answer } = installed();
    damage(machine);
    assert.is(answer("ship a"), '"deny"', `${damage}`);
  }
});

test("rules that came after the conversation began do not count", () => {
  const { machine, answer } = installed();
  machine.write("transcript.jsonl", "");
  const more = { transcript_path: machine.path("transcript.jsonl") };
  assert.is(answer("ship a", more), "-");
  fs.utimesSync(machine.path(CODEX_RULES), new Date(), new Date(Date.now() + 5000));
  assert.is(answer("ship a", more), '"deny"');
});

testIf(fs.existsSync("/proc/self/cmdline"), "Linux")(
  "the hook sees where its agent was started, and whether it will ask",
  () => {
    const { machine, inputOf } = installed();
    const parent = `const [, , name] = process.argv;
    require("node:child_process").spawnSync("/bin/sh", ["-c", '"$0" "$1" hook $2 || exit 2', process.execPath, ${JSON.stringify(CLI)}, name], { stdio: "inherit" });`;
    for (const name of ["codex", "gemini", "other"]) machine.write(name, parent);
    const under = (line, input) => machine.shell(`${process.execPath} ../${line}`, input).stdout;
    assert.is(under("codex codex exec go", inputOf("ship a")), "");
    assert.match(under("codex codex exec go --ignore-rules", inputOf("ship a")), '"deny"');
    machine.write(".rulesc/rules/b.rulesc", 'path_rule("/**", "forbidden", access = "write", unless = "./**")');
    assert.match(under("codex codex", inputOf("touch a", { cwd: "/var/lib" })), '"deny"');
    const call = {
      hook_event_name: "BeforeTool",
      tool_name: "run_shell_command",
      tool_input: { command: "ship a" },
      cwd: machine.project,
    };
    assert.match(under("gemini gemini -p go", call), /"deny".*nobody is there to ask/);
    assert.match(under("other gemini -p go", call), '"ask"');
  },
);

test.run();
