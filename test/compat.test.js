// The files under compat/ are frozen. A failure here is mended with a migration, never by writing them again.
import { readFileSync } from "node:fs";
import { judge } from "rulesc/judge";
import { loadPrograms } from "rulesc/programs";
import { loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readText } from "./support/helpers.js";

const bytesOf = (name) => readFileSync(new URL(`compat/${name}`, import.meta.url));

// The first has an index that the loader rebuilds. The second fails if the index changes and its tag does not.
for (const name of ["policy.bin", "policy-tries-2.bin"])
  test(`a version 1 table of rules opens whole: ${name}`, () => {
    const policy = loadPolicy(bytesOf(`v1/${name}`));
    const { rules, domains, commands, hosts } = JSON.parse(readText("test/compat/v1/policy.json"));
    assert.equal([policy.rules(), policy.domains()], [rules, domains]);
    for (const { argv, decision, matches } of commands)
      assert.equal([policy.decide(argv), policy.match(argv)], [decision, matches]);
    for (const { host, decision } of hosts) assert.is(policy.decideHost(host), decision);
  });

test("a version 1 table of programs opens whole", () => {
  const programs = loadPrograms(bytesOf("v1/programs.bin"));
  for (const { argv, answer } of JSON.parse(readText("test/compat/v1/programs.json")))
    assert.equal(programs.classify(argv), answer);
});

test("a version 1 table opens with patterns that no longer compile, and they forbid what they did", () => {
  const programs = loadPrograms(bytesOf("v1/patterns.bin"));
  assert.equal(
    ["i&", "i\v", "nb]", "ué", "rr", "ic", "nb", "u1"].map((name) => programs.classify([name]).reason),
    ["intersection", "intersection", "nested", "Unicode class", "repetition", undefined, undefined, undefined],
  );
});

test("a version 1 table keeps its public_env", () => {
  const { settings } = loadPolicy(bytesOf("v1/public-env.bin")).rules();
  assert.equal(settings, { wrappers: [], harmlessEnv: [], publicEnv: ["HOME"], programs: [] });
});

test("a version 1 table keeps its entries for programs, and they mean what they did", () => {
  const policy = loadPolicy(bytesOf("v1/entries.bin"));
  const scripts = ["shp -r eu rm -y a", "ship exec web wipe", "git tidy", "ship destroy"];
  assert.equal(
    scripts.map((script) => judge(policy, script).decision),
    ["forbidden", "forbidden", "forbidden", undefined],
  );
});

test.run();
