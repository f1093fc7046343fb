import { test } from "uvu";
import * as assert from "uvu/assert";
import { showEffect } from "../../src/invocation/effects.ts";
import { explanationOf } from "../../src/judge/explanation.ts";
import { policyOf, readText } from "../support/helpers.js";

const [cwd, home] = ["/home/user/project", "/home/user"];
const policy = policyOf('prefix_rule(["ls"])');

for (const [, script, expected] of readText("test/fixtures/effects.tests").matchAll(/^([^#\n].*) => (.*)$/gm)) {
  test(script, () => {
    const { commands, otherEffects } = explanationOf(policy, script, { cwd, home });
    const all = [
      ...otherEffects.filter((effect) => "path" in effect),
      ...commands.flatMap((command) => command.effects),
    ];
    assert.is([...new Set(all.map((effect) => showEffect(effect, cwd, home)))].sort().join("; "), expected);
  });
}

test.run();
