import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, rulesc, scratch, until } from "../support/helpers.js";

const RULE = 'prefix_rule(["git", "push"], "prompt", justification="why")\n';
const tableIn = (folder, name = "out.bin") => loadPolicy(readFileSync(join(folder, name)));

test("a folder's files load in byte order, and several sources are layers", () => {
  const names = ["r/10.rules", "r/9.rules", "r/B.rules", "r/a.rules", "r/\uffff.rules", "r/😀.rules", "top.rules"];
  const folder = scratch({
    ...Object.fromEntries(names.map((name) => [name, RULE])),
    "r/.rules": "(",
    "r/x.rules.bak": "(",
    "r/sub.rules/x.rules": "(",
  });
  const { stdout } = rulesc(folder, "compile r top.rules -o out.bin");
  assert.match(stdout, /^compiled 7 rules \(7 prompt\) from 7 files to out.bin \([\d.]+ kB\)\n$/);
  assert.equal(
    tableIn(folder)
      .match(["git", "push"])
      .map((match) => match.source.file),
    names,
  );
});

test("the bytes do not depend on where the sources lie or how they are named", () => {
  const [one, two] = [scratch({ "rules/a.rules": RULE }), scratch({ "elsewhere/a.rules": RULE })];
  rulesc(one, "compile rules/ -o out.bin");
  rulesc(one, ["compile", join(two, "elsewhere"), "-o", "new/other.bin"]);
  assert.equal(readFileSync(join(one, "out.bin")), readFileSync(join(one, "new/other.bin")));
});

test("a failed compile shows the line with a caret and leaves the old output", () => {
  const folder = scratch({
    "r/a.rules": 'prefix_rule(["a"], decision="deny") # \x1b[2J\n',
    "r/b.rules": Buffer.from("#\n# caf\xe9", "latin1"),
    "out.bin": "old",
  });
  const { status, stdout, stderr } = rulesc(folder, "compile r -o out.bin");
  assert.equal([status, stdout, readFileSync(join(folder, "out.bin"), "utf8")], [1, "", "old"]);
  assert.match(
    stderr,
    ` --> r/a.rules:1:29\n  |\n1 | prefix_rule(["a"], decision="deny") # \\x1b[2J\n  | ${" ".repeat(28)}^^^^^^\n  = help:`,
  );
  assert.match(stderr, "not UTF-8\n --> r/b.rules:2");
});

test("if one output cannot be written, none is, and nothing is left behind", () => {
  const folder = scratch({ "a.rules": RULE, "taken/": "" });
  assert.is(rulesc(folder, "compile a.rules -o out.bin -o taken").status, 1);
  assert.equal(readdirSync(folder).sort(), ["a.rules", "taken"]);
});

test("an empty or missing folder is an error, and bad usage exits 2", () => {
  const folder = scratch({ "empty/": "", "a.rules": RULE });
  const commands = [
    "compile empty -o out.bin",
    "compile gone -o out.bin",
    "compile a.rules",
    "compile a.rules -o a.rules",
    "compile -o out.bin",
    "nonsense",
  ];
  assert.equal(
    commands.map((command) => rulesc(folder, command).status),
    [1, 1, 2, 2, 2, 2],
  );
  assert.equal(readdirSync(folder).sort(), ["a.rules", "empty"]);
});

test("a symlinked rule file compiles with a warning, and is refused by --strict and check", () => {
  const folder = scratch({ "real.txt": RULE, "r/": "" });
  symlinkSync("../real.txt", join(folder, "r/a.rules"));
  assert.match(rulesc(folder, "compile r -o out.bin").stderr, "warning[symbolic-link]: Codex would drop");
  assert.is(tableIn(folder).decide(["git", "push"]), "prompt");
  assert.equal(
    ["compile r -o out.bin --strict", "check -r r git", "check -r r/a.rules git"].map(
      (command) => rulesc(folder, command).status,
    ),
    [1, 1, 0],
  );
});

test("--watch follows edits, outlives an error and sees new files", async () => {
  const folder = scratch({ "r/a.rules": RULE });
  const watcher = spawn(process.execPath, [CLI, "compile", "r", "-o", "out.bin", "--watch"], { cwd: folder });
  let errors = "";
  watcher.stderr.on("data", (data) => (errors += data));
  try {
    await until(() => existsSync(join(folder, "out.bin")));
    writeFileSync(join(folder, "r/b.rules"), "(");
    await until(() => errors.includes("never closed"));
    assert.is(tableIn(folder).decide(["git", "push"]), "prompt");
    writeFileSync(join(folder, "saved"), 'prefix_rule(["new"])');
    renameSync(join(folder, "saved"), join(folder, "r/b.rules"));
    await until(() => tableIn(folder).decide(["new"]) === "allow");
  } finally {
    watcher.kill();
  }
});

test("inspect draws a tree, and --json gives the rule set", () => {
  const text = `${RULE}prefix_rule(["git", ["log", "\\x1b"]])\nnetwork_rule("a.test", "https", "deny")\nhost_executable("git", ["/bin/git"])`;
  const folder = scratch({ "a.rules": text });
  rulesc(folder, "compile a.rules -o out.bin");
  const { stdout } = rulesc(folder, "inspect out.bin");
  assert.match(stdout, "git\n├─ push  prompt  a.rules:1  why\n└─ {log,'\\x1b'}  allow  a.rules:2\n");
  assert.match(stdout, "forbidden  a.test\n\nExecutables\ngit: /bin/git\n");
  assert.equal(JSON.parse(rulesc(folder, "inspect a.rules --json").stdout), tableIn(folder).rules());
});

test("every command has help with an example", () => {
  const names = [
    ...rulesc(".", "--help")
      .stdout.split("Daily use:")[1]
      .matchAll(/^ {2}(?!help|rulesc)(\w+)/gm),
  ].map((match) => match[1]);
  assert.ok(names.includes("compile") && names.includes("check"));
  for (const name of names) assert.match(rulesc(".", [name, "--help"]).stdout, `Example:\n  rulesc ${name}`);
  assert.match(rulesc(".", "help check").stdout, "--resolve-host-executables");
});

test.run();
