import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulesc, scratch } from "../support/helpers.js";

const folder = scratch({
  "r/p.policy": 'define_program("t", args=[ARG_RFILE], forbidden="no")',
  "r/a.rules": 'prefix_rule(["t"])',
  "bad.policy": "(",
  "LOUD.POLICY": 'define_program("t")',
});
const statusOf = (args) => rulesc(folder, args).status;

test("--require-safe turns the result into the exit code", () => {
  assert.is(statusOf("compile r/p.policy -o p.bin"), 0);
  const commands = ["check ls", "check cp a b", "check make", "-p r/p.policy check t a", "--policy=p.bin check -- t a"];
  assert.equal(
    commands.map((command) => statusOf(`classify --require-safe ${command}`)),
    [0, 12, 13, 14, 14],
  );
  assert.is(statusOf("classify check make"), 0);
});

test("a program policy is known by its extension, in either case", () => {
  assert.match(rulesc(folder, "compile LOUD.POLICY -o loud.bin").stdout, "1 spec for 1 program");
});

test("check and check-json print one line, and words after the program are the command's", () => {
  const line = '{"result":"unverified","error":{"type":"UnknownOption","program":"ls","option":"--help"}}\n';
  assert.is(rulesc(folder, "classify check ls --help").stdout, line);
  assert.is(rulesc(folder, 'classify check-json {"program":"ls","other":{"args":1},"args":["--help"]}').stdout, line);
});

test("a failed load or a missing command exits 1, and bad usage 2, with nothing on stdout", () => {
  const json = [
    "{",
    "[]",
    '{"program":"ls","args":null}',
    '{"program":"a","program":"b"}',
    '{"program":"\\ud800"}',
  ].map((text) => `check-json ${text}`);
  const groups = {
    1: ["check", "-p bad.policy check ls", "-p gone.policy check ls"],
    2: ["ls", "--require-safe --require-safe check ls", "check --require-safe ls", ...json],
  };
  for (const [code, commands] of Object.entries(groups)) {
    for (const command of commands) {
      const { status, stdout } = rulesc(folder, `classify ${command}`);
      assert.equal([status, stdout], [Number(code), ""], command);
    }
  }
});

test("rules and programs do not mix", () => {
  assert.match(rulesc(folder, "compile r -o r.bin").stderr, "warning[passed-over]: a program policy");
  const messages = {
    "compile r/a.rules r/p.policy -o x.bin": "never both",
    "classify -p r/a.rules check t": "never both",
    "classify -p r.bin check t": "holds rules, not programs",
    "check -r p.bin t": "holds programs, not rules",
  };
  for (const [command, message] of Object.entries(messages)) {
    const { status, stderr } = rulesc(folder, command);
    assert.is(status, 1);
    assert.match(stderr, message);
  }
});

test.run();
