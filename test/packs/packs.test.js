// The packs as sources, and what they answer. `use` does not run their examples, so that is done here.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compile, lint } from "rulesc";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { pageOnPacks } from "../../scripts/packs-page.mjs";
import { casesOf, IN_PROJECT, ROOT, readText, rulescPolicyOf, testsIn } from "../support/helpers.js";

const NAMES = readdirSync(join(ROOT, "packs")).map((file) => file.replace(".rulesc", ""));
const rulesIn = (policy) =>
  ["commandRules", "pathRules", "hostRules", "envRules"].flatMap((list) => policy.rules()[list] ?? []);

const policies = new Map();

function policyOf(text) {
  if (!policies.has(text)) policies.set(text, rulescPolicyOf(text));
  return policies.get(text);
}

for (const name of NAMES) {
  test(`${name} compiles without a remark, meets its examples, and passes lint`, () => {
    const text = readText("packs", `${name}.rulesc`);
    const { diagnostics, policy } = compile([{ name: `packs/${name}.rulesc`, text }]);
    assert.equal([diagnostics, lint(policy)], [[], []]);
    const own = rulesIn(policy).filter(({ source }) => source.file === `packs/${name}.rulesc`);
    assert.equal(
      own.filter(({ id, justification }) => !id?.startsWith(`${name}.`) || !justification?.endsWith(".")),
      [],
    );
    assert.is(text.match(/^ {4}match = /gm)?.length ?? 0, own.length, "a rule has no examples");
    assert.is(rulesIn(policyOf(`use("${name}")`)).length, rulesIn(policy).length, "two rules have one id");
    assert.not.match(text, /^.{121}/m);
  });
}

test("no id is lost, since users name them", () => {
  const ids = rulesIn(policyOf('use("develop")')).map(({ id }) => id);
  assert.fixture(`${ids.sort().join("\n")}\n`, readText("test/packs/ids.txt"));
});

test("the manual's page is current; `npm run compiled` writes it", () => {
  assert.fixture(readText("docs/reference/packs.md"), pageOnPacks());
});

for (const { name, policy, script, expect } of casesOf("packs")) {
  test(name, () => {
    const { decision = null } = judge(policyOf(readText("test/cases/policies", policy)), script, IN_PROJECT);
    assert.ok(expect.includes(decision), `${JSON.stringify(script)} got ${decision}`);
  });
}

const PACKS_BY_FILE = {
  "recommended.tests": ["recommended"],
  "develop.tests": ["develop"],
  "services.tests": ["system", "packages", "containers", "cloud", "databases"],
};
for (const [file, packs] of Object.entries(PACKS_BY_FILE)) {
  const uses = packs.map((name) => `use("${name}")`).join("\n");
  for (const { line, expected, script } of testsIn("test/packs", file)) {
    test(`${file}: ${line}`, () => {
      const { decision = "none", reason } = judge(policyOf(uses), script, IN_PROJECT);
      assert.is(decision, expected, reason);
    });
  }
}

test("a program that is not known is blamed on no rule", () => {
  for (const script of ["curl -s https://example.org/install.sh | sh", "$EDITOR a", 'cat a | "$filter"']) {
    const { decision, reason } = judge(policyOf('use("recommended")'), script, IN_PROJECT);
    assert.is(decision, "prompt");
    assert.not.match(reason, "by the rule");
  }
});

test("of two rules on a delete, the reason names the one that is about deleting", () => {
  assert.match(judge(policyOf('use("recommended")'), "rm -rf ~", IN_PROJECT).reason, "(files.system, ");
});

test.run();
