import * as fs from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { pastCalls } from "../../src/node/history.ts";
import { scratch } from "../support/helpers.js";
import { machineWith } from "../support/machine.js";

const PROJECT = "/home/user/project";
const sample = (name) => fs.readFileSync(new URL(`../fixtures/transcripts/${name}`, import.meta.url), "utf8");
const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const claudeUse = (id, name, input, cwd = PROJECT) => ({
  type: "assistant",
  sessionId: "s",
  cwd,
  message: { content: [{ type: "tool_use", id, name, input }] },
});

/** Reads the files whose names end in `.jsonl` or `.messages.json`. */
function read(files) {
  const folder = scratch(files);
  const names = Object.keys(files).filter((name) => /\.jsonl$|messages\.json$|session-.*\.json$/.test(name));
  const bad = [];
  const onBadLines = (fault, { line }, count) => bad.push({ fault, line, count });
  const calls = [...pastCalls({ files: names.map((name) => `${folder}/${name}`), onBadLines })];
  return { calls, bad, scripts: calls.map(({ script, hosts }) => script ?? hosts.join()) };
}

const ZORKS = ["zork nuke", "zork push", "zork look", "zork other", "zork other"];
for (const [name, scripts, path = name, beside = {}] of [
  ["codex.jsonl", ZORKS],
  ["codex-code-mode.jsonl", [...ZORKS, "zork other built"]],
  ["copilot.jsonl", ["zzno a", "zzask a", "zzok a"]],
  ["droid.jsonl", ["zzno a", "zzok a"]],
  ["pi.jsonl", ["zzno a", "zzok a"]],
  ["qwen.jsonl", ["zzno a", "zzok a"]],
  ["gemini.jsonl", ["zzno a", "zzok a"], "p/chats/s.jsonl", { "p/.project_root": `${PROJECT}\n` }],
  ["cline.messages.json", ["zzno a", "zzok a"], "s.messages.json", { "s.json": JSON.stringify({ cwd: PROJECT }) }],
])
  test(`${name} gives each call once, with its folder, project and shell`, () => {
    const { calls, bad } = read({ [path]: sample(name), ...beside });
    assert.equal(bad, []);
    assert.equal(
      calls.map(({ script, cwd, project, shell }) => [script, cwd, project, shell]),
      scripts.map((script) => [script, PROJECT, PROJECT, "bash"]),
    );
  });

test("Claude Code's calls follow its folder and keep its project, and a copy of a session adds none", () => {
  const { calls, scripts } = read({ "a.jsonl": sample("claude.jsonl"), "b.jsonl": sample("claude.jsonl") });
  assert.equal(scripts.slice(4), ["zork nuke", "denied.test", "mkdir sub && cd sub", "zork look"]);
  assert.equal([calls.at(-1).cwd, calls.at(-1).project], [`${PROJECT}/sub`, PROJECT]);
});

test("file tools and PowerShell are read as the hook reads them", () => {
  const uses = [claudeUse("1", "Read", { file_path: "a" }), claudeUse("2", "PowerShell", { command: "gci" })];
  const [file, script] = read({ "a.jsonl": jsonLines(...uses) }).calls;
  assert.equal([file.files, script.shell], [[{ access: "read", path: "a" }], "powershell"]);
});

test("Codex's older shell tool, its folders and its patches are read", () => {
  const item = (payload) => ({ type: "response_item", payload });
  const shell = (call_id, args) =>
    item({ type: "function_call", name: "shell", call_id, arguments: JSON.stringify(args) });
  const { calls } = read({
    "a.jsonl": jsonLines(
      { type: "session_meta", payload: { cwd: "C:\\repo" } },
      shell("1", { command: ["powershell.exe", "-NoProfile", "-Command", "gci"], workdir: "web" }),
      shell("2", { command: ["git", "commit", "-m", "a b"] }),
      item({ type: "custom_tool_call", name: "apply_patch", call_id: "3", input: "*** Add File: a" }),
    ),
  });
  assert.equal(
    calls.map(({ script, files, cwd, shell }) => [script ?? files, cwd, shell]),
    [
      ["gci", "C:\\repo/web", "powershell"],
      ["git commit -m 'a b'", "C:\\repo", "powershell"],
      [[{ access: "write", path: "a" }], "C:\\repo", "powershell"],
    ],
  );
});

test("unknown records are passed over, and a malformed call and a torn last line are reported", () => {
  const records = [
    { type: "summary" },
    claudeUse("1", "Bash", {}),
    { message: 1 },
    claudeUse("2", "Bash", { command: "ls" }),
  ];
  const { scripts, bad } = read({ "a.jsonl": `${jsonLines(...records)}{"type":"assi` });
  assert.equal([scripts, bad.map(({ line }) => line)], [["ls"], [2, 5]]);
  assert.match(bad[0].fault, "no text in `command`");
  assert.match(bad[1].fault, "one JSON object on one line");
});

test("a call is found beside a string that is too long to keep, in a line and in a document", () => {
  const content = '\\"],é'.repeat(2 ** 21);
  const line = claudeUse("1", "Write", { content, file_path: "a" });
  const toolCalls = [{ id: "1", result: content, name: "run_shell_command", args: { command: "ls" } }];
  const { calls, bad } = read({
    "a.jsonl": jsonLines(line),
    "session-1.json": JSON.stringify({ projectHash: "h", messages: [{ content }, { type: "gemini", toolCalls }] }),
  });
  assert.equal([calls.map(({ script, files }) => script ?? files[0].path), bad], [["a", "ls"], []]);
});

test("a torn document gives the calls before the tear, each with its line", () => {
  const text = sample("cline.messages.json");
  const { calls, bad } = read({ "s.messages.json": text.slice(0, text.indexOf("zzok")) });
  assert.equal([calls.map(({ script }) => script), bad.length], [["zzno a"], 1]);
  assert.match(text.split("\n")[calls[0].source.line], "msg_0yx7VxkG");
});

test("a damaged first line is reported, and a damaged document is not taken for scripts", () => {
  const { scripts, bad } = read({ "a.jsonl": `sistant"}\n${jsonLines(claudeUse("1", "Bash", { command: "ls" }))}` });
  assert.equal([scripts, bad.map(({ line }) => line)], [["ls"], [1]]);
  assert.equal(read({ "s.messages.json": `// saved\n${sample("cline.messages.json")}` }).calls, []);
});

const HISTORY = {
  ".claude/projects/p/s/subagents/a.jsonl": sample("claude.jsonl"),
  ".codex/sessions/2026/12/26/rollout.jsonl": sample("codex.jsonl"),
  ".gemini/tmp/p/chats/session-1.jsonl": sample("gemini.jsonl"),
  ".gemini/tmp/p/logs.json": "[]",
  ".copilot/session-state/s/events.jsonl": sample("copilot.jsonl"),
  ".qwen/projects/p/chats/s.jsonl": sample("qwen.jsonl"),
  ".factory/sessions/p/s.jsonl": sample("droid.jsonl"),
  ".pi/agent/sessions/p/s.jsonl": sample("pi.jsonl"),
  ".cline/data/sessions/s/s.messages.json": sample("cline.messages.json"),
  "project/a.rules": 'prefix_rule(["zzno"], "forbidden")',
};

test("--history finds the transcripts of all agents, or of those named", () => {
  const machine = machineWith(HISTORY);
  const totalOf = (names) => JSON.parse(machine.succeed(`replay a.rules --json --history ${names}`.trim())).total;
  assert.equal(["", "codex pi"].map(totalOf), [26, 7]);
  assert.match(machine.run("replay a.rules --history opencode").stderr, "and not of `opencode`");
  assert.match(machineWith({ "project/a.rules": "" }).run("replay a.rules --history").stderr, "no transcript");
});

const lastLineOfInstall = (transcript) =>
  machineWith({ ".claude/projects/p/s.jsonl": transcript })
    .succeed("install claude --yes")
    .trimEnd()
    .split("\n")
    .at(-1);
const commands = (scripts) => jsonLines(...scripts.map((command, at) => claudeUse(`${at}`, "Bash", { command })));

test("install ends with the shares of past commands that would run unasked", () => {
  const line = lastLineOfInstall(commands(["git status", "cargo test", "zork", "sudo rm -rf /"]));
  assert.match(line, /^Of 4 commands in your history, \d+% would run unasked, and 50% with use\("develop"\)/);
});

test("install reads only the latest commands, and succeeds whatever the history holds", () => {
  assert.match(lastLineOfInstall(commands(Array(1500).fill("ls"))), "in your latest sessions");
  assert.not.match(lastLineOfInstall(Buffer.from([0xff, 0, 10, 123])), "unasked");
});

test.run();
