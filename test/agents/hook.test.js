import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { toBytes } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, casesOf, policyOf, rulesc, scratch } from "../support/helpers.js";

const bytes = toBytes(
  policyOf(`prefix_rule(["ls"])
prefix_rule(["npm", "publish"], "prompt")
prefix_rule(["git", "clean"], "forbidden", justification="It deletes work.")
network_rule("good.test", "https", "allow")
network_rule("ask.test", "https", "prompt")
network_rule("bad.test", "https", "deny", "It is not ours.")`),
);
const folder = scratch({ "p.bin": bytes, "cut.bin": bytes.subarray(0, 99), "broken.rules": "\nprefix_rule(" });

function hook(line, input) {
  const { status, stdout } = rulesc(folder, `hook ${line}`, {
    input: typeof input === "string" ? input : JSON.stringify(input),
  });
  assert.is(status, 0);
  return stdout === "" ? undefined : JSON.parse(stdout);
}

const tool = (tool_name, tool_input, rest) => ({
  hook_event_name: "PreToolUse",
  cwd: "/repo",
  tool_name,
  tool_input,
  ...rest,
});
const bash = (command, rest) => tool("Bash", { command }, rest);
const PERMISSION = { hook_event_name: "PermissionRequest" };
const INPUTS = {
  claude: bash,
  codex: bash,
  gemini: (command) => tool("run_shell_command", { command }, { hook_event_name: "BeforeTool" }),
  cursor: (command, rest) => ({
    hook_event_name: "beforeShellExecution",
    command,
    cwd: "/repo",
    sandbox: false,
    ...rest,
  }),
  copilot: (command) => ({ cwd: "/repo", toolName: "bash", toolArgs: JSON.stringify({ command }) }),
};

function kindOf(reply) {
  if (reply?.cancel) return "deny";
  const own = reply?.hookSpecificOutput ?? reply ?? {};
  return (
    own.permissionDecision ?? own.decision?.behavior ?? own.decision ?? own.permission ?? own.behavior ?? "silence"
  );
}
const answer = (line, input) => kindOf(hook(line, input));

const reason = "rulesc: It deletes work. `git -C x clean` is forbidden by the rule `git clean` (0.rules:3)";
const claudeDeny = {
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
};
const EXPECTED = {
  claude: [claudeDeny, "allow ask silence"],
  codex: [claudeDeny, "silence deny silence"],
  gemini: [{ decision: "deny", reason }, "silence ask silence"],
  cursor: [{ permission: "deny", user_message: reason, agent_message: reason }, "silence ask silence"],
  copilot: [{ permissionDecision: "deny", permissionDecisionReason: reason }, "allow ask silence"],
};

for (const [agent, [deny, others]] of Object.entries(EXPECTED)) {
  test(`${agent} gets its own deny, and allow and ask only where it honours them`, () => {
    assert.equal(hook(`${agent} p.bin`, `\ufeff${JSON.stringify(INPUTS[agent]("git -C x clean 2>&1"))}\r\n`), deny);
    assert.is(
      ["ls 2>&1", "npm publish", "make"].map((script) => answer(`${agent} p.bin`, INPUTS[agent](script))).join(" "),
      others,
    );
    assert.is(answer(`${agent} p.bin`, { tool_name: "TodoWrite", tool_input: { command: "git clean" } }), "silence");
  });

  test(`${agent} is denied on any failure, with the cause`, () => {
    const good = INPUTS[agent]("ls");
    const failures = [
      ["p.bin", "", "not JSON"],
      ["p.bin", "[]", "not a JSON object"],
      ["p.bin", INPUTS[agent](["ls"]), "no text in `command`"],
      ["missing.bin", good, "no such file"],
      ["cut.bin", good, "cannot load cut.bin"],
      ["broken.rules", good, "broken.rules:2"],
      ["p.bin --cannot-ask maybe", good, "--cannot-ask"],
      ["--log", good, "--log"],
      ["p.bin --log .", good, "cannot write the log"],
    ];
    for (const [line, input, cause] of failures) {
      const reply = hook(`${agent} ${line}`, input);
      assert.is(kindOf(reply), "deny", line);
      assert.match(JSON.stringify(reply), cause);
    }
  });
}

test("where the agent cannot ask, a prompt is a deny that says what to do, unless it may pass", () => {
  const cases = [
    ["gemini --headless", INPUTS.gemini("npm publish")],
    ["codex --same-rules --headless", bash("npm publish")],
    ["codex", bash("npm publish")],
    ["cursor", INPUTS.cursor("npm publish", { sandbox: true })],
  ];
  for (const [agent, input] of cases) {
    assert.match(JSON.stringify(hook(`${agent} p.bin`, input)), /"deny".*Ask the user/);
    assert.is(answer(`${agent} p.bin --cannot-ask pass`, input), "silence");
  }
  assert.is(answer("codex --cannot-ask=pass p.bin", bash("git clean")), "deny");
});

test("--same-rules is silent only where Codex's own reading asks", () => {
  const answers = ["ls && npm publish", "npm publish 2>&1", "npm -g publish", "git clean"].map((script) =>
    answer("codex p.bin --same-rules", bash(script)),
  );
  assert.equal(answers, ["silence", "deny", "deny", "deny"]);
});

test("a permission request is allowed, denied, or left to the user", () => {
  for (const agent of ["claude", "codex"]) {
    const [allowed, asked, denied] = ["ls", "npm publish", "git -C x clean"].map((script) =>
      hook(`${agent} p.bin`, bash(script, PERMISSION)),
    );
    const replyOf = (decision) => ({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
    assert.equal(
      [allowed, asked, denied],
      [replyOf({ behavior: "allow" }), undefined, replyOf({ behavior: "deny", message: reason })],
    );
    assert.is(hook(`${agent} missing.bin`, bash("ls", PERMISSION)).hookSpecificOutput.decision.behavior, "deny");
  }
  assert.equal(
    hook("copilot p.bin", { hookName: "permissionRequest", toolName: "bash", toolInput: { command: "ls" } }),
    { behavior: "allow" },
  );
  assert.is(answer("claude p.bin", bash("git clean", { hook_event_name: "PostToolUse" })), "silence");
});

test("a fetch is decided by the host that it would reach", () => {
  const expected = {
    "https://good.test/a": "allow",
    "https://ask.test": "ask",
    "https://good.test@BAD.test.:8443/": "deny",
    "https:\\\\bad.test\\@good.test": "deny",
    "bad.test/path": "deny",
    "https://sub.good.test": "silence",
    "https://": "deny",
  };
  for (const [url, kind] of Object.entries(expected))
    assert.is(answer("claude p.bin", tool("WebFetch", { url })), kind, url);
  assert.match(
    hook("copilot p.bin", { toolName: "web_fetch", toolArgs: { url: "http://bad.test" } }).permissionDecisionReason,
    "It is not ours.",
  );
  const gemini = (prompt) => answer("gemini p.bin", tool("web_fetch", { prompt }, { hook_event_name: "BeforeTool" }));
  assert.equal(["Compare https://good.test/a and (https://bad.test), please", "Read https://good.test"].map(gemini), [
    "deny",
    "silence",
  ]);
});

test("an allowed host in Codex's description does not allow a command", () => {
  const request = (command, host) =>
    answer("codex p.bin", tool("Bash", { command, description: `network-access ${host}` }, PERMISSION));
  assert.is(request("network-access https://good.test:443", "https://good.test:443"), "allow");
  assert.is(request("ls", "good.test:443"), "allow");
  assert.is(request("make", "good.test"), "silence");
  assert.is(request("ls", "other.test"), "silence");
  assert.is(request("ls", "bad.test"), "deny");
});

test("PowerShell is read as PowerShell, and agents that borrow Claude Code's hooks get their own replies", () => {
  assert.is(answer("claude p.bin", tool("PowerShell", { command: "if ($x) { git clean }" })), "deny");
  assert.is(hook("claude p.bin", INPUTS.copilot("git clean")).permissionDecision, "deny");
  assert.is(
    hook("claude p.bin", tool("Shell", { command: "npm publish" }, { cursor_version: "3" })).permission,
    "deny",
  );
});

test("the log has a line for each call, and only its owner can read it", () => {
  const log = join(folder, "logs/hook.jsonl");
  hook("claude p.bin --log logs/hook.jsonl", bash("make\n\x1b[2J"));
  assert.is(statSync(log).mode & 0o777, 0o600);
  chmodSync(log, 0o644);
  hook("codex p.bin --log logs/hook.jsonl", bash("npm publish"));
  assert.is(statSync(log).mode & 0o777, 0o600);
  const entries = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(
    entries.map(({ agent, script, decision, answer }) => [agent, script, decision, answer]),
    [
      ["claude", "make\n\x1b[2J", null, null],
      ["codex", "npm publish", "prompt", "deny"],
    ],
  );
  assert.equal(JSON.parse(rulesc(folder, "replay p.bin logs/hook.jsonl --json").stdout).total, 2);
});

test("an input that is left open is answered, and one that never ends is denied", async () => {
  const replyTo = async (input) => {
    const child = spawn(process.execPath, [CLI, "hook", "claude", "p.bin"], { cwd: folder });
    child.stdin.write(input);
    const [output] = await Promise.all([text(child.stdout), once(child, "exit")]);
    child.stdin.destroy();
    return kindOf(JSON.parse(output));
  };
  assert.equal(await Promise.all([JSON.stringify(bash("ls")), "{"].map(replyTo)), ["allow", "deny"]);
});

test("a large script arrives whole, and an unknown agent exits with 2", () => {
  assert.is(answer("claude p.bin", bash(`ls ${"é".repeat(400_000)}; git clean`)), "deny");
  assert.is(rulesc(folder, "hook vim p.bin").status, 2);
});

test("explain shows the rules, the gaps and Codex's verdict, and no raw control character", () => {
  const { stdout, status } = rulesc(folder, [
    "explain",
    "p.bin",
    "--codex",
    "ls '\x1b[2J\u202e' > out; sudo git clean",
  ]);
  assert.is(status, 0);
  for (const part of [
    "forbidden: It deletes work. `git clean`",
    "    git clean\n      forbidden  git clean  0.rules:3",
    "allow  ls  0.rules:1",
    "the script writes `out`",
    "Codex alone would run it inside the sandbox",
  ])
    assert.match(stdout, part);
  assert.not.match(stdout, /[\x1b\u202e]/);
  const { decision, codex } = JSON.parse(rulesc(folder, ["explain", "p.bin", "make", "--json"]).stdout);
  assert.equal([decision, codex.verdict.action, codex.segments], [null, "run", [{ argv: ["make"], matches: [] }]]);
});

test("init writes a policy that passes its own tests, and overwrites nothing", () => {
  const project = scratch();
  assert.match(rulesc(project, "init").stdout, "Next steps");
  assert.match(rulesc(project, "test rules rules/policy.tests").stdout, /^\d\d passed, 0 failed/);
  assert.equal(rulesc(project, "lint rules"), { status: 0, stdout: "no findings\n", stderr: "" });
  writeFileSync(join(project, "rules/git.rules"), "# mine\n");
  assert.match(rulesc(project, "init rules").stdout, "kept  rules/git.rules");
  assert.is(readFileSync(join(project, "rules/git.rules"), "utf8"), "# mine\n");
  assert.is(rulesc(project, "init rules/git.rules").status, 1);
});

test("Claude Code is asked in every mode", () => {
  for (const permission_mode of ["default", "auto", "bypassPermissions", "dontAsk", "plan"])
    assert.is(answer("claude p.bin", bash("npm publish", { permission_mode })), "ask", permission_mode);
});

test("Monitor's command is judged as a script, and its WebSocket as a host", () => {
  const inputs = [{ command: "git clean" }, { command: "ls" }, { ws: { url: "wss://BAD.test/x" } }, { ws: {} }];
  inputs.push({ command: "make", ws: { url: "ws://good.test" } });
  assert.equal(
    inputs.map((input) => answer("claude p.bin", tool("Monitor", input))),
    ["deny", "allow", "deny", "deny", "silence"],
  );
});

const DENY_KEY = { gemini: "decision", copilot: "permissionDecision", cline: "cancel", cursor: "permission" };
const TITLES = {
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  copilot: "Copilot CLI",
  qwen: "Qwen Code",
};

test("a recorded call is judged by its agent's hook, and refused by any other in a form that the caller takes", () => {
  for (const { agent, input } of casesOf("hook-inputs")) {
    for (const named of Object.keys(INPUTS)) {
      const reply = hook(`${named} p.bin`, input);
      const isBorrowed = named === "claude" && ["copilot", "cursor"].includes(agent);
      const cause = named === agent || isBorrowed ? /It deletes work|It is not ours/ : `from ${TITLES[agent] ?? ""}`;
      assert.equal([kindOf(reply), (DENY_KEY[agent] ?? "hookSpecificOutput") in reply], ["deny", true]);
      assert.match(JSON.stringify(reply), cause, `${agent} to ${named}: ${JSON.stringify(reply)}`);
    }
  }
  assert.is(answer("claude p.bin", tool("execute_bash", { command: "ls" })), "deny");
  assert.is(answer("claude p.bin", tool("mcp__box__exec", { command: "ls" })), "silence");
  assert.is(answer("codex p.bin", tool("WebFetch", { url: "https://good.test" })), "deny");
  assert.is(answer("claude p.bin", bash("git clean", { turn_id: "t", hook_event_name: "PostToolUse" })), "silence");
});

test("an input past a limit is denied, and the limit is named", () => {
  const addresses = Array.from({ length: 1000 }, (_, index) => `https://h${index}.test`).join(" ");
  const limits = [
    ["claude", bash("ls", { padding: "x".repeat(8 * 2 ** 20) }), "8 MiB"],
    ["claude", tool("WebFetch", { url: `https://${"é".repeat(9000)}` }), "8,192"],
    ["gemini", tool("web_fetch", { prompt: addresses }, { hook_event_name: "BeforeTool" }), "8,192"],
  ];
  for (const [agent, input, limit] of limits)
    assert.match(JSON.stringify(hook(`${agent} p.bin`, input)), new RegExp(`"deny".*limit of ${limit}`));
});

test("half a line in the log does not swallow the next, and one that did is still read", () => {
  const half = '{"time":"2026-01-01T00:00:00.000Z","script":"ma';
  writeFileSync(join(folder, "cut.jsonl"), `${half}{"time":"2026-01-01T00:00:01.000Z","script":"ls"}\n${half}`);
  hook("claude p.bin --log cut.jsonl", bash("git clean"));
  assert.is(JSON.parse(readFileSync(join(folder, "cut.jsonl"), "utf8").split("\n")[2]).script, "git clean");
  const { answers, skipped } = JSON.parse(rulesc(folder, "replay p.bin cut.jsonl --json").stdout);
  assert.equal([answers.allow, answers.forbidden, skipped], [1, 1, 1]);
});

test.run();
