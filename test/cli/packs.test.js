import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulesc, scratch } from "../support/helpers.js";

const folder = scratch();

test("it lists the packs, those that are made of others first", () => {
  assert.match(rulesc(folder, "packs").stdout, /^recommended +\d+ rules +Allows .*\ndevelop +\d+ rules/);
  const listed = JSON.parse(rulesc(folder, "packs --json").stdout);
  assert.equal(listed.find(({ name }) => name === "develop").uses, ["recommended", "toolchains"]);
});

test("it shows each rule of a pack with its id, decision, reason and patterns", () => {
  const { stdout } = rulesc(folder, "packs recommended");
  assert.match(stdout, "\ngit.push  prompt\n  Other people will see these commits.\n    git push\n    unless git push");
  const { rules } = JSON.parse(rulesc(folder, "packs recommended --json").stdout);
  for (const { id, justification } of rules) assert.ok(stdout.includes(`\n${id}  `) && stdout.includes(justification));
  assert.is(rules.find(({ id }) => id === "files.outside").kind, "path_rule");
});

test("a name that is no pack is an error with advice", () => {
  const { status, stderr } = rulesc(folder, "packs recomended");
  assert.equal([status, /did you mean `recommended`/.test(stderr)], [1, true]);
});

test.run();
