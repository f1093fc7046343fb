import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { diff } from "rulesc";
import { createPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { EMPTY, HOSTS, prefixRule, ruleSet } from "../support/generators.js";
import { holds, policyOf, rulesc, scratch } from "../support/helpers.js";

const WORDS = ["a", "b", "A", "B", "ß", "ss", "SS", "z"];
const ARGUMENTS = [
  [],
  ...WORDS.map((word) => [word]),
  ...WORDS.flatMap((first) => WORDS.map((second) => [first, second])),
];
const commandsOf = (folders, names) =>
  folders.flatMap((folder) => names.flatMap((name) => ARGUMENTS.map((args) => [folder + name, ...args])));
const kindOf = ({ before, after }) => `${before} to ${after}`;

function agreesWithBruteForce(everyCommand, oldRules, newRules) {
  const [before, after] = [oldRules, newRules].map(createPolicy);
  const result = diff(before, after);
  assert.ok(result.complete);
  for (const { command, ...change } of result.commands) {
    assert.equal(change, { before: before.decide(command), after: after.decide(command) });
    assert.is.not(change.before, change.after);
  }
  const shortest = new Map();
  for (const change of result.commands)
    shortest.set(kindOf(change), Math.min(change.command.length, shortest.get(kindOf(change)) ?? 9));
  for (const command of everyCommand) {
    const change = { before: before.decide(command), after: after.decide(command) };
    if (change.before !== change.after && !(shortest.get(kindOf(change)) <= command.length))
      assert.unreachable(`missed ${command}: ${kindOf(change)}`);
  }
  const hosts = HOSTS.filter((host) => before.decideHost(host) !== after.decideHost(host));
  assert.equal(result.hosts.map(({ host }) => host).sort(), hosts);
}

/** Unrelated policies differ nearly everywhere, which hides a missed change; near ones differ in little. */
const pairsOf = (rules, rule) =>
  fc.oneof(
    fc.tuple(rules, rules),
    fc.tuple(rules, rule).map(([base, added]) => [base, { ...base, prefixRules: [...base.prefixRules, added] }]),
    fc.tuple(rules, rules).map(([base, { hostExecutables }]) => [base, { ...base, hostExecutables }]),
    rules.map((base) => [
      base,
      { ...base, prefixRules: base.prefixRules.map(({ canonicalMatching: _, ...exact }) => exact) },
    ]),
  );

test("diff misses no kind of change, shows a shortest example of each, and no untrue one", () => {
  const everyCommand = commandsOf(
    ["", "/bin/", "/opt/", "/BIN/", "/q/../bin/", "/q/../opt/", "./", "/q/"],
    ["git", "Git", "GIT", "rg", "RG"],
  );
  holds(
    fc.property(pairsOf(ruleSet, prefixRule()), (pair) => agreesWithBruteForce(everyCommand, ...pair)),
    500,
  );
});

test("the same holds for Windows paths", () => {
  const rule = prefixRule(["git", "Git", "git.exe", "C:\\bin\\git.exe"], 1);
  const rules = fc.record({
    platform: fc.constant("windows"),
    prefixRules: fc.array(rule, { maxLength: 6 }),
    networkRules: fc.constant([]),
    hostExecutables: fc.array(
      fc.subarray(["C:\\bin\\git.exe", "C:\\opt\\git.cmd"]).map((paths) => ({ name: "git", paths })),
      { maxLength: 1 },
    ),
  });
  const everyCommand = commandsOf(
    ["", "C:\\bin\\", "c:/bin/", "C:\\BIN\\", "C:\\opt\\", "D:\\q\\"],
    ["git", "GIT", "git.exe", "Git.EXE", "git.cmd", "git.exe.exe"],
  ).filter((argv) => argv.length < 3);
  holds(
    fc.property(pairsOf(rules, rule), (pair) => agreesWithBruteForce(everyCommand, ...pair)),
    400,
  );
});

test("a policy that is written differently is the same policy", () => {
  const [before, after] = [
    'prefix_rule([["a", "b"], ["x", "y"]])',
    'for p in ["b", "a"]:\n  prefix_rule([p, "x"])\n  prefix_rule([p, "y"])\n  prefix_rule([p, "y", "z"])',
  ].map((text) => policyOf(text));
  assert.equal(diff(before, after), { commands: [], hosts: [], complete: true });
});

test("a listed path has other spellings", () => {
  const rules = 'prefix_rule(["git"])\nprefix_rule(["/usr/bin/git"])\n';
  const { commands } = diff(
    policyOf(`${rules}host_executable("git", [])`),
    policyOf(`${rules}host_executable("git", ["/usr/bin/git"])`),
  );
  assert.equal(commands, [{ command: ["/x/../usr/bin/git"], before: undefined, after: "allow" }]);
});

test("a caseless token has spellings beyond upper and lower case", () => {
  const withRule = (rule) => createPolicy({ ...EMPTY, prefixRules: [{ decision: "prompt", ...rule }] });
  const changes = (letter) =>
    diff(
      withRule({ pattern: ["1", letter], canonicalMatching: true }),
      withRule({ pattern: ["1", [letter, letter.toUpperCase()]] }),
    ).commands;
  assert.equal(changes("k"), [{ command: ["1", "\u212a"], before: "prompt", after: undefined }]);
  assert.equal(changes("q"), []);
});

// Every one of the 2^40 commands reaches its own set of rules before the last word settles it.
const HARD =
  'for i in range(40):\n  prefix_rule(["x"] + [["a"] if j == i else ["a", "b"] for j in range(40)] + ["end%d" % i], "prompt")\n';
const WIDE = 'prefix_rule(["x"] + [["a", "b"]] * 40 + ["end0", "more"])\n';

test("when the budget runs out the diff says so, still shows what is easy, and fails a gate", () => {
  const folder = scratch({ "old.rules": HARD, "new.rules": `${HARD}${WIDE}prefix_rule(["z"], "prompt")` });
  const { status, stdout } = rulesc(folder, "diff old.rules new.rules --fail-on looser");
  assert.is(status, 1);
  assert.match(stdout, "no opinion -> prompt  z");
  assert.match(stdout, "incomplete");
  assert.equal(diff(policyOf(HARD), policyOf(`${HARD}prefix_rule(["y"])`)).complete, true);
});

const OLD =
  'prefix_rule(["git", "push", ["-f", "--force"]], "forbidden")\nprefix_rule(["make"])\nnetwork_rule("a.test", "https", "deny")\n';
const NEW = 'prefix_rule(["git", "push"], "prompt")\nprefix_rule(["make"])\n';

test("the command puts what loosens first, with the rules responsible", () => {
  const folder = scratch({
    "old/a.rules": OLD,
    "new/a.rules": NEW,
    "new/rulesc.toml": '[shell]\nharmless_env = ["APP"]',
  });
  assert.fixture(
    rulesc(folder, "diff old new").stdout,
    `Looser
  forbidden -> prompt  git push -f
      all: git push {-f,--force}
      was: git push {-f,--force}  old/a.rules:1
      now: git push  new/a.rules:1
  forbidden -> no opinion  host a.test
      was: network_rule  old/a.rules:3
  no opinion -> allow  APP=a true
      by the setting shell.harmless_env: added APP

Stricter
  no opinion -> prompt  git push
      now: git push  new/a.rules:1

4 changes: 3 looser, 1 stricter
`,
  );
  const { commands, hosts } = JSON.parse(rulesc(folder, "diff old new --json").stdout);
  assert.equal([commands[1].before, commands[0].loosens, hosts[0].after], [null, true, null]);
});

test("--fail-on tells looser from any change", () => {
  const folder = scratch({ "old.rules": NEW, "new.rules": `${NEW}prefix_rule(["rm"], "prompt")` });
  const lines = [
    "old.rules new.rules",
    "old.rules new.rules --fail-on looser",
    "old.rules new.rules --fail-on any",
    "new.rules old.rules --fail-on looser",
    "old.rules old.rules --fail-on any",
    "old.rules",
    "old.rules none.rules",
  ];
  assert.equal(
    lines.map((line) => rulesc(folder, `diff ${line}`).status),
    [0, 0, 1, 1, 0, 2, 1],
  );
});

function commitAll(cwd) {
  const commit = "-c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm old";
  for (const line of ["init -q", "add .", commit]) execFileSync("git", line.split(" "), { cwd });
}

test("--base takes the old side from git, with its links and its deleted files", () => {
  const folder = scratch({ "sub dir/rules/a.rules": OLD, "shared.txt": 'prefix_rule(["rm"], "prompt")' });
  const rules = join(folder, "sub dir/rules");
  symlinkSync("../../shared.txt", join(rules, "é.rules"));
  commitAll(folder);
  assert.match(rulesc(join(folder, "sub dir"), "diff --base HEAD rules").stdout, /^no change/);
  rmSync(join(rules, "é.rules"));
  writeFileSync(join(rules, "a.rules"), NEW);
  assert.match(
    rulesc(folder, ["diff", "--base", "HEAD", "sub dir/rules"]).stdout,
    "prompt -> no opinion  rm\n      was: rm  HEAD:sub dir/rules/é.rules:1",
  );
  assert.match(rulesc(rules, "diff --base HEAD a.rules").stdout, "forbidden -> prompt");
  for (const [line, cause] of Object.entries({
    "--base nowhere .": "no such revision",
    "--base=--output=x .": "no such revision",
  })) {
    const { status, stderr } = rulesc(rules, `diff ${line}`);
    assert.is(status, 1);
    assert.match(stderr, cause);
  }
});

test("a revision without the policy has an empty one, so the change that adopts rulesc can be reviewed", () => {
  const folder = scratch({ "bare/notes.txt": "" });
  commitAll(folder);
  mkdirSync(join(folder, "new/rules"), { recursive: true });
  for (const name of ["new/rules", "bare"])
    writeFileSync(join(folder, name, "a.rules"), 'prefix_rule(["rm"], "prompt")');
  for (const path of ["new/rules/", "new/rules/a.rules", "bare"]) {
    const { status, stdout, stderr } = rulesc(folder, `diff --base HEAD ${path} --fail-on looser`);
    assert.is(status, 0);
    assert.match(stdout, "no opinion -> prompt  rm");
    assert.match(stderr, "the old policy is empty");
  }
});

test("a folder that is moved, or becomes a link, is still read as the revision has it", () => {
  const folder = scratch({ "rules/a.rules": OLD });
  symlinkSync("../elsewhere", join(folder, "outside"));
  commitAll(folder);
  renameSync(join(folder, "rules"), join(folder, "policy"));
  writeFileSync(join(folder, "policy/a.rules"), NEW);
  assert.match(rulesc(folder, "diff --base HEAD rules policy").stdout, "forbidden -> prompt");
  symlinkSync("policy", join(folder, "rules"));
  assert.match(rulesc(folder, "diff --base HEAD rules").stdout, "forbidden -> prompt");
  assert.match(rulesc(folder, "diff --base HEAD outside policy").stderr, "was not a file or folder");
});

test.run();
