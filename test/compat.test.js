// The files under compat/ are frozen. A failure here is mended with a migration, never by writing them again.
import { readFileSync } from "node:fs";
import { compile, toBytes } from "rulesc";
import { judge } from "rulesc/judge";
import { loadPrograms } from "rulesc/programs";
import { loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as first from "./compat/release-1/runtime.js";
import { readText, throwsCode } from "./support/helpers.js";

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

test("a version 1 table keeps its .rulesc rules and its layers, and they mean what they did", () => {
  const policy = loadPolicy(bytesOf("v1/effects/policy.bin"));
  const { rules, options, scripts } = JSON.parse(readText("test/compat/v1/effects/policy.json"));
  assert.equal(policy.rules(), rules);
  for (const { script, decision } of scripts) assert.is(judge(policy, script, options).decision, decision, script);
});

const PREFIX_RULES = 'prefix_rule(["git", "push"], "prompt")\nnetwork_rule("a.test", "https", "allow")\n';
const compiled = (text) => compile([{ name: "a.rulesc", text }]).policy;

test("release 1 refuses a policy with any of the .rulesc rules: as a table, as data and as an object", () => {
  for (const rule of [
    'command_rule("docker", "prompt")',
    'path_rule("**/.env", "forbidden")',
    'host_rule("a.test", "allow")',
    'env_rule("*_TOKEN", "prompt")',
  ]) {
    const policy = compiled(PREFIX_RULES + rule);
    assert.throws(() => first.loadPolicy(toBytes(policy)), /needs a newer rulesc/, rule);
    throwsCode(() => first.createPolicy(policy.rules()), "invalid-rules");
    assert.throws(() => first.evaluate(policy, ["docker"], { unmatched: "allow" }));
  }
});

test("release 1 opens a table without them", () => {
  const layered = compiled(PREFIX_RULES).overlay(loadPolicy(bytesOf("v1/effects/policy.bin")).codexPart());
  assert.ok(layered.rules().layers);
  for (const policy of [compiled(PREFIX_RULES), layered]) {
    const opened = first.loadPolicy(toBytes(policy));
    const { layers, ...rules } = policy.rules();
    assert.equal([opened.rules(), opened.decide(["git", "push"])], [rules, "prompt"]);
  }
});

test.run();
