// `rulesc catalog`, and the effects that `explain` shows.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulesc, scratch } from "../support/helpers.js";

const project = scratch({
  "rules/a.rules": 'prefix_rule(["ls"])',
  "rules/rulesc.toml": '[programs.ship]\nabout = "ships\\u001b[2J"\noptions = "-o,--out=write"',
});

test("it lists the programs, and shows one under any of its names", () => {
  assert.match(rulesc(project, "catalog").stdout, /\bgit\b[\s\S]*\n\d{3} programs\n$/);
  const { stdout } = rulesc(project, "catalog /usr/bin/gsed");
  assert.match(stdout, /^sed: /);
  assert.match(stdout, "-f,--file CODE-FILE");
  assert.is(JSON.parse(rulesc(project, "catalog npm i --json").stdout).command, "npm install");
});

test("a policy's own entries are shown too, as text", () => {
  const { stdout } = rulesc(project, "catalog ship --policy rules");
  assert.match(stdout, "ship: ships\\x1b[2J\n");
  assert.match(stdout, "-o,--out WRITE");
});

test("what it does not know is an error with advice", () => {
  const answers = ["catalog kubctl", "catalog git frobnicate"].map((command) => rulesc(project, command));
  assert.equal(
    answers.map(({ status }) => status),
    [1, 1],
  );
  assert.match(answers[0].stderr, "kubectl");
  assert.match(answers[1].stderr, "`rulesc catalog git` lists the subcommands");
});

test("explain shows each command's effects, in words and as JSON", () => {
  const args = ["explain", "rules", "--cwd", "/repo", 'cd a && rm -r b; { curl -T "x/$f" example.com; } > /log'];
  const { stdout } = rulesc(project, args);
  for (const line of ["deletes a/b, with all that is under it", "contacts example.com", "reads x/?", "writes /log"])
    assert.match(stdout, `  ${line}\n`);
  const { commands, effects } = JSON.parse(rulesc(project, [...args, "--json"]).stdout);
  assert.equal(commands[1].effects, [{ kind: "delete", path: "/repo/a/b", isTree: true, isKnown: true }]);
  assert.equal(effects[2], { kind: "write", path: "/log", isTree: false, isKnown: true, start: 17, end: 55 });
});

test.run();
