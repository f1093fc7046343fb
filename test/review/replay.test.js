import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulesc, scratch } from "../support/helpers.js";

const RULES = `command_rule("ls ...", "allow")
command_rule("git push", "prompt", id = "push")
path_rule("**/.env", "forbidden")
`;
const logOf = (calls) =>
  calls
    .map((call) => JSON.stringify({ cwd: "/repo", ...(typeof call === "string" ? { script: call } : call) }))
    .join("\n");
const run = (line, calls, rules = RULES) => rulesc(scratch({ "a.rulesc": rules, log: logOf(calls) }), line);
const replayed = (calls, rules) => JSON.parse(run("replay a.rulesc log --json", calls, rules).stdout);
const times = (count, call) => Array(count).fill(call);

test("replay lists what would be stopped, the hits of each rule and the causes of no opinion", () => {
  const file = (path) => ({ files: [{ access: "read", path }] });
  const calls = ["git push", "git push", file(".env"), "ls; ls", "git log -1", "git -P log", "ls > a", file("a")];
  const { stopped, hits, causes } = replayed(calls);
  assert.equal(
    stopped.map(({ decision, call, calls, source }) => [decision, call, calls, source.line]),
    [
      ["forbidden", "(read .env)", 1, 3],
      ["prompt", "git push", 2, 1],
    ],
  );
  assert.equal(
    hits.map(({ patterns, calls }) => `${patterns} ${calls}`),
    ["git push 2", "ls ... 2", "**/.env 1"],
  );
  assert.equal(
    causes.map(({ code, calls, example }) => `${code} ${calls} ${example}`),
    ["no-rule 2 git log -1", "path 1 ls > a", "file-tool 1 (read a)"],
  );
});

test("no output holds a credential or a terminal's escape", () => {
  const calls = [
    "TOKEN=hunter2hunter2; git push $TOKEN",
    ...times(2, "zork --password hunter2hunter2"),
    "make a '\x1b[2J'",
  ];
  for (const line of ["replay a.rulesc log", "replay a.rulesc log --json"]) {
    const { stdout } = run(line, calls);
    assert.match(stdout, "REDACTED");
    assert.not.match(stdout, /hunter2/);
    assert.not.ok(stdout.includes("\x1b"));
  }
});

test("each suggestion spares as many calls as it says, and all pass lint", () => {
  const calls = [
    ...times(9, "cargo test -q"),
    ...times(7, "cargo test > out.log"),
    ...times(6, "git add a && git status"),
    ...times(2, { hosts: ["example.org"] }),
    "sed -n 1p a",
    // A rule for `sed` does not prove these.
    ...times(20, "sed -n 1p ~/.netrc"),
    ...times(20, "sed '1e id' a"),
  ];
  const { suggestedRules } = replayed(calls);
  assert.equal(
    suggestedRules.map(({ rule, calls }) => `${rule} ${calls}`),
    [
      'command_rule("cargo test ...", "allow") 9',
      'path_rule("./out.log", "allow", access = "write") 7',
      'command_rule("git add ...", "allow") 0',
      'command_rule("git status ...", "allow") 6',
      'host_rule("example.org", "allow") 2',
      'command_rule("sed ...", "allow") 1',
    ],
  );
  const extended = RULES + suggestedRules.map(({ rule }) => rule).join("\n");
  assert.is(replayed(calls, extended).answers.allow, 25);
  assert.is(run("lint a.rulesc", [], extended).status, 0);
});

test("a suggestion says if it runs code or rests on an unknown effect", () => {
  const [unknown, build, ...others] = replayed([...times(2, "zork sync"), "npm run build", "zork once"]).suggestedRules;
  assert.equal([unknown.rule, build.example, others], ['command_rule("zork sync", "allow")', "npm run build", []]);
  assert.match(unknown.cautions.join(), "may do anything");
  assert.match(build.cautions.join(), "runs code");
});

test("a suggestion says that its wildcard admits more than the calls had", () => {
  const [log] = replayed(["git log -1"]).suggestedRules;
  assert.equal(log.cautions, ["It also admits `--ext-diff`, which runs code that the project names."]);
  assert.match(run("replay a.rulesc log", ["git status"]).stdout, "# A final `...` admits any further arguments");
  assert.not.match(run("replay a.rulesc log", times(2, "zork a")).stdout, "A final");
});

test("a policy or a file after --history is a usage error that says where it goes", () => {
  for (const line of ["replay --history a.rulesc", "replay --history claude log", "diff a.rulesc --history a.rulesc"]) {
    const { status, stderr } = run(line, ["ls"]);
    assert.equal([status, stderr.includes("a policy or a file goes before --history")], [2, true], line);
  }
});

test("no rule is suggested for a shell, an interpreter, a delete or a hidden file", () => {
  const scripts = [
    "bash a.sh",
    "python3 a.py",
    "node -e 1",
    "./a.sh",
    "npx zork",
    "sudo ls",
    "rm a",
    "ls > .git/hooks/a",
  ];
  const others = ["awk 'BEGIN { system(\"id\") }'", "find . -delete", "docker run a", "eval $a", "ls | xargs zork"];
  assert.equal(replayed([...scripts, ...others].flatMap((script) => times(3, script))).suggestedRules, []);
});

test("a warning says what each kind of bad line should have looked like", () => {
  const { stderr } = run("replay a.rulesc log", ["ls", { command: "ls" }, { script: "ls", shell: "fish" }]);
  assert.match(stderr, 'log:2; it holds no call; an entry should look like {"script":"git status"');
  assert.match(stderr, "log:3; its `shell` should be `bash` or `powershell`");
});

test.run();
