// What the commands take for a source, and what they do to the files that they write.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, rulesc, scratch, testIf } from "../support/helpers.js";

const RULE = 'prefix_rule(["git", "push"], "prompt")\n';
const textIn = (...path) => fs.readFileSync(join(...path), "utf8");
const isRoot = process.getuid() === 0;

/** Runs the command line after some code of the test's own, in the same process. */
const rulescAfter = (setUp, cwd, line) =>
  spawnSync(process.execPath, ["-e", `${setUp}; require(process.argv[1])`, CLI, ...line.split(" ")], {
    cwd,
    encoding: "utf8",
  });

test("a file that is not a rule file is refused, and does not become an empty policy", () => {
  const json = '{\n  "permissions": {"deny": ["Bash(git push:*)"]}\n}\n';
  const files = { "settings.json": json, "on.json": '{"a": true}', "json.rules": json, "config.toml": 'model = "m"\n' };
  const folder = scratch({ ...files, "notes.md": "# Rules\n", "empty.rules": "# none yet\n", "rules.txt": RULE });
  for (const name of [...Object.keys(files), "notes.md"]) {
    const { status, stderr } = rulesc(folder, `compile ${name} -o out.bin`);
    assert.is(status, 1, name);
    assert.match(
      stderr,
      `this is not a rule file: it ${name.includes("json") ? "is JSON" : "declares nothing"}\n --> ${name}`,
    );
  }
  assert.is(rulesc(folder, "compile settings.json --strict -o out.bin").status, 1);
  const input = '{"tool_name":"Bash","tool_input":{"command":"ls"}}';
  assert.match(rulesc(folder, "hook claude settings.json", { input }).stdout, /"deny".*not a rule file/);
  for (const line of ["compile empty.rules -o out.bin", "compile rules.txt -o out.bin", "check -r settings.json ls"])
    assert.is(rulesc(folder, line).status, 0, line);
});

test("the settings are read in any case, and a near name gets a warning", () => {
  const settings = '[shell]\nwrappers = ["tracer"]\n';
  const folder = scratch({
    "a/a.rules": RULE,
    "a/Rulesc.toml": settings,
    "b/a.rules": RULE,
    "b/rulesc.toml.txt": settings,
  });
  const [read, passed] = ["a", "b"].map((name) => rulesc(folder, ["explain", name, "tracer git push"]));
  assert.match(read.stdout, /^prompt/);
  assert.match(read.stderr, "this is read as rulesc.toml\n --> a/Rulesc.toml");
  assert.match(passed.stdout, /^no opinion/);
  assert.match(passed.stderr, "passed over\n --> b/rulesc.toml.txt");
});

test("an output that is named like JavaScript is JavaScript, and one named like other text is refused", () => {
  const folder = scratch({ "a.rules": RULE, "package.json": '{"type":"module"}' });
  assert.is(rulesc(folder, "compile a.rules -o p.js -o p.mjs -o p.cjs").status, 0);
  for (const load of ['await import("./p.js")', 'await import("./p.mjs")', 'require("./p.cjs")']) {
    const use = `(async () => console.log((${load}).decide(["git", "push"])))()`;
    assert.is(execFileSync(process.execPath, ["-e", use], { cwd: folder, encoding: "utf8" }), "prompt\n");
  }
  for (const name of ["package.json", "p.d.ts", "p.tsx", "B.RULES"])
    assert.is(rulesc(folder, `compile a.rules -o ${name}`).status, 2, name);
});

test("no link leads an output or a fix into a source", () => {
  const folder = scratch({ "a.txt": RULE, "other.rules": RULE + RULE, "r/": "" });
  fs.symlinkSync("a.txt", join(folder, "soft.bin"));
  fs.linkSync(join(folder, "a.txt"), join(folder, "hard.bin"));
  fs.symlinkSync("other.rules", join(folder, "other.bin"));
  for (const name of ["soft.bin", "hard.bin", "other.bin", "./a.txt"])
    assert.match(rulesc(folder, `compile a.txt -o ${name}`).stderr, "is the source file", name);
  fs.symlinkSync("../other.rules", join(folder, "r/a.rules"));
  assert.match(rulesc(folder, "lint r --fix").stderr, "left r/a.rules as it is");
  assert.equal([textIn(folder, "a.txt"), textIn(folder, "other.rules")], [RULE, RULE + RULE]);
});

test("an output that is a link stays one, even if it leads nowhere yet", () => {
  const folder = scratch({ "a.rules": RULE });
  fs.symlinkSync("tables/real.bin", join(folder, "out.bin"));
  for (const _ of ["create", "replace"]) {
    assert.is(rulesc(folder, "compile a.rules -o out.bin").status, 0);
    assert.ok(fs.lstatSync(join(folder, "out.bin")).isSymbolicLink());
  }
  assert.match(rulesc(folder, "check -r tables/real.bin git push").stdout, "prompt");
});

testIf(isRoot, "root")("a file keeps its owner and mode, whoever replaces it", () => {
  const folder = scratch({ "a.rules": RULE + RULE, "out.bin": "x".repeat(9000) });
  const names = ["a.rules", "out.bin"];
  for (const name of names) {
    fs.chownSync(join(folder, name), 1234, 2345);
    fs.chmodSync(join(folder, name), 0o664);
  }
  const owners = () =>
    names.map((name) => fs.statSync(join(folder, name))).map(({ uid, gid, mode }) => [uid, gid, mode]);
  const before = owners();
  fs.chmodSync(dirname(folder), 0o755);
  fs.chmodSync(folder, 0o777);
  // Another member of the group, once the code has been read.
  const asColleague = `const fs = require("fs"), { mkdirSync } = fs;
    fs.mkdirSync = (...args) => (process.setgid(2345), process.setuid(4321), mkdirSync(...args))`;
  assert.is(rulescAfter(asColleague, folder, "compile a.rules -o out.bin").status, 0);
  assert.match(rulesc(folder, "check -r out.bin git push").stdout, "prompt");
  assert.equal(owners(), before);
  assert.equal(
    [rulesc(folder, "lint a.rules --fix").status, rulesc(folder, "compile a.rules -o out.bin").status],
    [0, 0],
  );
  assert.equal([textIn(folder, "a.rules"), owners()], [RULE, before]);
});

test("a signal waits for the write to end, and what SIGKILL leaves is removed by the next write", () => {
  const folder = scratch({ "a.rules": RULE, [`.rulesc-${process.pid}-live.tmp`]: "" });
  const killedBy = (signal) =>
    rulescAfter(
      `const fs = require("fs"), { renameSync } = fs;
      fs.renameSync = (...args) => (process.kill(process.pid, "${signal}"), renameSync(...args))`,
      folder,
      "compile a.rules -o out.bin",
    ).signal;
  const clean = [`.rulesc-${process.pid}-live.tmp`, "a.rules", "out.bin"];
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    assert.equal([killedBy(signal), fs.readdirSync(folder).sort()], [signal, clean]);
  assert.equal([killedBy("SIGKILL"), fs.readdirSync(folder).length], ["SIGKILL", 4]);
  rulesc(folder, "compile a.rules -o out.bin");
  assert.equal(fs.readdirSync(folder).sort(), clean);
});

test("init with no room writes nothing, and the next run mends a file that was left empty", () => {
  const folder = scratch({ "rules/git.rules": "" });
  const limited = ["-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "bash", process.execPath, CLI, "init"];
  assert.match(spawnSync("bash", limited, { cwd: folder, encoding: "utf8" }).stderr, "file too large");
  assert.equal(fs.readdirSync(join(folder, "rules")), ["git.rules"]);
  assert.match(rulesc(folder, "init").stdout, "wrote rules/git.rules");
  assert.is(rulesc(folder, "test rules rules/policy.tests").status, 0);
});

const HIDDEN = "\u{e0041}\u200d\xad\u202e\ufe0f\u3164\xa0\x85";

test("no report, reason, log or saved rule holds a hidden character", () => {
  const word = `a${HIDDEN}`;
  const folder = scratch({
    "a.rules": `prefix_rule(["x", "${word}"], "forbidden", justification="${word}")\nprefix_rule(["${word} b"])\n`,
    "empty.rules": "",
    "bad.rules": `prefix_rule(["a"], "${word}")`,
    t: `allow: x '${word}'\n`,
    log: "ls\n",
  });
  const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: `x '${word}'` } });
  const reports = [
    "inspect a.rules",
    "diff empty.rules a.rules",
    "lint a.rules",
    "test a.rules t",
    "replay a.rules log",
  ];
  const lines = [
    ...[...reports, `explain a.rules ${word}`].flatMap((line) => [line, `${line} --json`]),
    ...["lint a.rules --format github", "lint bad.rules", `approve a.rules -- x ${word}`],
    ...["hook claude a.rules --log out.log", `amend saved.rules -- ${word}`],
  ];
  const texts = lines.map((line) => Object.values(rulesc(folder, line, { input })).join(""));
  rulesc(folder, "compile a.rules -o out.ts");
  for (const text of [...texts, ...["out.log", "saved.rules", "out.ts"].map((name) => textIn(folder, name))]) {
    assert.match(text, /\\u200d/, text);
    for (const character of HIDDEN) assert.not.ok(text.includes(character), text);
  }
  assert.match(texts[0], String.raw`a\u{e0041}\u200d\xad\u202e\ufe0f\u3164\xa0\x85`);
  assert.is(JSON.parse(texts[1].slice(1)).prefixRules[0].justification, word);
  assert.is(JSON.parse(rulesc(folder, `check -r saved.rules ${word}`).stdout).decision, "allow");
  // Codex saves the same rule with the characters raw.
  fs.writeFileSync(join(folder, "saved.rules"), `prefix_rule(pattern=["${word}"], decision="allow")\n`);
  assert.match(rulesc(folder, `amend saved.rules -- ${word}`).stdout, /^already in/);
});

test.run();
