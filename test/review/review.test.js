import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulesc, scratch } from "../support/helpers.js";

const RULES =
  'prefix_rule(["ls"])\nprefix_rule(["git", "clean"], "forbidden")\nprefix_rule(["npm", "publish"], "prompt")\nnetwork_rule("a.test", "https", "deny")\n';
const run = (line, files, options) => rulesc(scratch({ "a.rules": RULES, ...files }), line, options);
const replayed = (lines, name = "log") =>
  JSON.parse(
    run(`replay a.rules ${name} --json`, {
      [name]: Buffer.concat(lines.flatMap((line) => [Buffer.from(line), Buffer.from("\n")])),
    }).stdout,
  );

test("a test file may be saved and typed in the usual ways", () => {
  const text = "\ufeff# comment\r\n\r\n  Forbidden :\tgit -C x clean  \r\nnone: make # why\r\nallow:ls a:b";
  assert.equal(run("test a.rules t", { t: text }), { status: 0, stdout: "3 passed, 0 failed\n", stderr: "" });
});

test("a mismatch shows the line, both answers and the deciding rule", () => {
  const files = { t: "allow: ls\nprompt: git clean\nnone: ls '\x1b'\n" };
  const { status, stdout } = run("test a.rules t", files);
  assert.is(status, 1);
  assert.match(
    stdout,
    "t:2: git clean\n  expected prompt, got forbidden\n  `git clean` is forbidden by the rule `git clean` (a.rules:2)",
  );
  assert.match(
    stdout,
    "t:3: ls '\\x1b'\n  expected no opinion, got allow\n  allowed by the rule `ls` (a.rules:1)\n\n1 passed, 2 failed",
  );
  assert.equal(
    JSON.parse(run("test a.rules t --json", files).stdout).failures.map(({ line, expected, actual }) => [
      line,
      expected,
      actual,
    ]),
    [
      [2, "prompt", "forbidden"],
      [3, null, "allow"],
    ],
  );
});

test("every bad line of a test file is reported, and a file with no test fails", () => {
  const { status, stderr } = run("test a.rules t empty missing", { t: "deny: rm\nls\nallow:\n", empty: "# nothing\n" });
  assert.is(status, 1);
  for (const part of ["t:1:1", "write `forbidden`", "t:2:1", "t:3:1", "holds no test", "no such file"])
    assert.match(stderr, part);
});

test("replay tallies logs and plain scripts, and counts the lines that it cannot read", () => {
  const lines = [
    "\ufeffls -l\r",
    "",
    "{ ls; }",
    '{"script":"git clean"}',
    '{"hosts":["A.test"]}',
    '{"script":"ls',
    '{"script":1}',
    Buffer.from([0xff]),
    "x".repeat(9 * 2 ** 20),
    "make",
  ];
  const { total, answers, skipped, unusedRules, unusedNetworkRules } = replayed(lines);
  assert.equal(
    { total, skipped, answers },
    { total: 5, skipped: 4, answers: { allow: 2, none: 1, prompt: 0, "prompt-user": 0, forbidden: 2 } },
  );
  assert.equal([unusedRules.map(({ source }) => source.line), unusedNetworkRules], [[3], []]);
  assert.is(replayed(['ipt":"ls"}', '{"script":"ls"}'], "cut.jsonl").skipped, 1);
});

test("replay refuses a JSON document, whose lines are not scripts", () => {
  const entry = { script: "ls" };
  for (const log of [JSON.stringify([entry]), JSON.stringify([entry], null, 2), JSON.stringify(entry, null, 2)]) {
    const { status, stderr } = run("replay a.rules log", { log });
    assert.is(status, 1);
    assert.match(stderr, "log:1: this is an array or indented JSON");
  }
  assert.is(replayed(["[ -f a ]"]).total, 1);
});

test("replay suggests the few rules that spare the most prompts", () => {
  const times = (count, script) => Array(count).fill(script);
  const lines = [
    ...times(9, "cargo test 2>&1 | ls"),
    ...times(5, "npm run build"),
    ...times(4, "git add . && git status"),
    ...times(3, "python3 -m pytest -x"),
    "wc -l a",
    ...times(50, "make > out"),
  ];
  assert.equal(
    replayed(lines).suggestions.map(({ prefix, scripts }) => `${prefix.join(" ")} ${scripts}`),
    ["cargo test 9", "npm run build 5", "python3 -m pytest 3", "git add 0", "git status 4", "wc 1"],
  );
});

test("replay never suggests a prefix that allows anything", () => {
  const lines = [
    "python3",
    "python3 -c pass",
    "bash job.sh",
    "node -e 1",
    "git -C x status",
    "npm run",
    "sudo ls",
    "rm a",
    "env",
    "npx bash",
    "uv run python",
    "uv run python x.py",
    "ls | xargs -0 ls",
    "export A=1",
    "gh pr",
    "terraform -chdir=x plan",
    ...[
      "sed -n 1p a",
      "sed p a",
      "find . -name a",
      "find src",
      "awk 1 a",
      "curl localhost",
      "tar -tf a",
      "/bin/sed -n p",
    ],
    ...["docker run a", "git rebase main", "gh api user", "unknown-tool status", "'git status'"],
  ];
  const odd = ["'x\nbash' a", "$'ls\\nbash'", "make 'a\nbash'"].map((script) => JSON.stringify({ script }));
  assert.equal(replayed([...lines, ...odd]).suggestions, []);
});

test("replay draws bars, reads standard input, and fails with nothing to read", () => {
  const { stdout } = run("replay a.rules -", {}, { input: "ls\nls\nls\nmake all" });
  assert.match(stdout, `  allow       ${"█".repeat(30).padEnd(40)}  75.0%  3\n`);
  assert.match(stdout, "3 rules never fired");
  assert.match(stdout, 'command_rule("make all ...", "allow")  # +1, as in: make all\n');
  assert.match(run("replay a.rules -", {}, { input: "cat a" }).stdout, "# It can print a secret.");
  assert.equal(
    ["log", "missing", "."].map((name) => run(`replay a.rules ${name}`, { log: "" }).status),
    [1, 1, 1],
  );
});

test.run();
