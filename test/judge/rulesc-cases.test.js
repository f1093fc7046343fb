// Scripts under `.rulesc` policies, each of which has been through its bytes.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { casesOf, IN_PROJECT, ROOT, readText, rulescPolicyOf } from "../support/helpers.js";

const policies = new Map();

function judged(script, ...path) {
  const name = join(...path);
  if (!policies.has(name)) policies.set(name, rulescPolicyOf(readText(name)));
  return judge(policies.get(name), script, IN_PROJECT);
}

for (const { name, policy, script, expect } of casesOf("rulesc")) {
  test(name, () => {
    const { decision = null } = judged(script, "test/cases/policies", policy);
    assert.ok(expect.includes(decision), `${JSON.stringify(script)} got ${decision}`);
  });
}

const FOLDER = "test/fixtures/rulesc";
for (const name of readdirSync(join(ROOT, FOLDER)).filter((each) => each.endsWith(".tests"))) {
  for (const [line, expected, script] of readText(FOLDER, name).matchAll(/^(\w+): (.*)$/gm)) {
    test(`${name}: ${line}`, () => {
      const { decision = "none", reason } = judged(script, FOLDER, name.replace(".tests", ".rulesc"));
      assert.is(decision, expected, reason);
    });
  }
}

test.run();
