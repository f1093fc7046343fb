import { compile } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { asJson, casesOf, PLACE, policyOf, sourcesOf } from "../support/helpers.js";

for (const { name, files, command, resolve, expect } of casesOf("rules")) {
  test(`rules: ${name}`, () => {
    if (expect.error) {
      const { ok, diagnostics } = compile(sourcesOf(files), { strict: true });
      assert.not.ok(ok);
      assert.is(diagnostics[0].file, `${expect.file}.rules`);
      if (expect.line) assert.is(diagnostics[0].line, expect.line);
      return;
    }
    const policy = policyOf(files, { strict: true });
    const options = { ...PLACE, resolveHostExecutables: resolve };
    const matchedRules = policy
      .match(command, options)
      .map(({ source: _, ...prefixRuleMatch }) => ({ prefixRuleMatch }));
    assert.equal(asJson({ matchedRules, decision: policy.decide(command, options) }), expect);
  });
}

for (const { name, files, expect } of casesOf("network")) {
  test(`network: ${name}`, () => {
    if (expect.error) assert.not.ok(compile(sourcesOf(files)).ok);
    else assert.equal(policyOf(files).domains(), expect);
  });
}

test.run();
