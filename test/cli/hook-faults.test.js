// Whatever happens to the package or around the hook, the call is judged rightly or it is blocked.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { toBytes } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, policyOf, scratch, testIf } from "../support/helpers.js";

const table = toBytes(policyOf('prefix_rule(["ls"])\nprefix_rule(["wipe"], "forbidden", justification="No.")'));

/** A copy of the command line, and a way to call its hook. */
function install() {
  const folder = scratch({ "p.bin": table });
  fs.cpSync(dirname(CLI), folder, { recursive: true });
  function call(command, { args = ["p.bin"], stdout = "pipe" } = {}) {
    const input = JSON.stringify({ tool_name: "Bash", tool_input: { command } });
    const options = { cwd: folder, input, stdio: ["pipe", stdout, "pipe"], encoding: "utf8", timeout: 60_000 };
    const result = spawnSync(process.execPath, ["main.cjs", "hook", "claude", ...args], options);
    const { permissionDecision, permissionDecisionReason } = JSON.parse(result.stdout || "{}").hookSpecificOutput ?? {};
    return `${result.status} ${permissionDecision ?? "-"} ${permissionDecisionReason ?? result.stderr}`;
  }
  const saved = fs.readdirSync(folder).flatMap((name) => (name.endsWith(".bytecode") ? join(folder, name) : []));
  return { folder, call, saved };
}

const FORBIDDEN = /^0 deny rulesc: No\. `wipe` is forbidden/;

test("damaged or missing bytecode changes no answer", () => {
  const { call, saved } = install();
  assert.is(saved.length, 3);
  const flipping = (start) => (bytes) => bytes.map((byte, at) => (at >= start && at < start + 20_000 ? ~byte : byte));
  const damages = [
    ...[64, 30_000, 150_000, 400_000].map(flipping),
    (bytes) => Buffer.from(bytes).fill(0, 4096),
    (bytes) => bytes.subarray(0, 150_000),
    () => "",
  ];
  const originals = saved.map((path) => fs.readFileSync(path));
  for (const damage of damages) {
    for (const [index, path] of saved.entries()) fs.writeFileSync(path, damage(originals[index]));
    assert.match(call("ls 2>&1; wipe"), FORBIDDEN);
  }
  for (const path of saved) fs.rmSync(path);
  assert.match(call("ls 2>&1"), /^0 allow/);
});

test("an edited bundle is what runs, even if its length is the same", () => {
  const { folder, call } = install();
  const bundle = join(folder, "hook-ruling.cjs");
  fs.writeFileSync(bundle, fs.readFileSync(bundle, "utf8").replace("the policy allows this", "THE POLICY ALLOWS THIS"));
  assert.is(call("ls"), "0 allow rulesc: THE POLICY ALLOWS THIS");
});

test("a missing, empty or cut bundle is a deny", () => {
  for (const name of ["hook-ruling.cjs", "unbash.cjs"]) {
    for (const damage of [fs.rmSync, fs.truncateSync, (path) => fs.truncateSync(path, 50_000)]) {
      const { folder, call } = install();
      damage(join(folder, name));
      assert.match(call("ls 2>&1"), /^0 deny rulesc could not judge this call/);
    }
  }
});

test("a missing, cut or blank catalog is a deny", () => {
  const blank = (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(0));
  for (const damage of [fs.rmSync, fs.truncateSync, (path) => fs.truncateSync(path, 50_000), blank]) {
    const { folder, call } = install();
    damage(join(folder, "catalog.txt"));
    assert.match(call("sudo wipe"), /^0 deny rulesc could not judge this call/);
  }
});

testIf(fs.existsSync("/dev/full"), "/dev/full")("a reply that cannot be written is exit code 2 with a reason", () => {
  const { call } = install();
  const stdout = fs.openSync("/dev/full", "w");
  assert.match(call("wipe", { stdout }), /^2 - rulesc: No\. `wipe` is forbidden/);
  assert.match(call("ls", { stdout }), /^2 - .*the reply cannot be written: no space left/);
  assert.match(call("ls", { args: ["p.bin", "--log", "/dev/full"] }), /^0 deny .*cannot write the log/);
});

test("a pipe that nobody reads or writes holds up neither the log, the policy nor the reply", () => {
  const { folder, call } = install();
  const pipe = join(folder, "pipe.rules");
  execFileSync("mkfifo", [pipe]);
  const args = ["p.bin", "--log", pipe];
  assert.match(call("ls", { args }), /^0 deny .*cannot write the log/);
  assert.match(call("ls", { args: [pipe] }), /^0 deny .*is not a file or a folder/);
  const held = fs.openSync(pipe, fs.constants.O_RDWR | fs.constants.O_NONBLOCK);
  assert.match(call("ls", { args }), /^0 allow/);
  assert.throws(() => {
    for (;;) fs.writeSync(held, "x");
  }, /EAGAIN/);
  assert.match(call("ls", { args }), /^0 deny .*cannot write the log/);
  assert.match(call("wipe", { stdout: fs.openSync(pipe, "w") }), /^2 - rulesc: No\. `wipe` is forbidden/);
});

test.run();
