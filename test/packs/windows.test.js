// What the packs answer on Windows, to scripts as agents write them there.
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulescPolicyOf, testsIn } from "../support/helpers.js";

const ON_WINDOWS = { cwd: "C:\\Users\\user\\project", home: "C:\\Users\\user", shell: "powershell" };
const PACK_BY_FILE = { "windows.tests": "recommended", "windows-develop.tests": "develop" };

for (const [file, pack] of Object.entries(PACK_BY_FILE)) {
  const policy = rulescPolicyOf(`use("${pack}")`, { platform: "windows" });
  for (const { line, expected, script } of testsIn("test/packs", file)) {
    test(`${file}: ${line}`, () => {
      const { decision = "none", reason } = judge(policy, script, ON_WINDOWS);
      assert.is(decision, expected, reason);
    });
  }
}

test.run();
