import { compile, toBytes } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { policyOf, sourcesOf } from "../support/helpers.js";

const FOREVER = "for i in range(2000000000):\n  ";
const SHARED = "a, b = (1,), (1,)\nfor i in range(100):\n  a, b = (a, a), (b, b)\n";

const runaways = {
  "an endless loop": [`${FOREVER}pass`, "evaluation steps"],
  "a doubling string": [`s = "a"\n${FOREVER}s += s`, "allocated values"],
  "a doubling list": [`s = [1]\n${FOREVER}s += s`, "allocated values"],
  "a squaring integer": [`n = 3\n${FOREVER}n *= n`, "evaluation steps"],
  "a huge repeat": ['"ab" * 2000000000', "allocated values"],
  "a huge range as a list": ["list(range(2000000000))", "allocated values"],
  "repr of a shared value": [`${SHARED}repr(a)`, "limit of"],
  "== on shared values": [`${SHARED}a == b`, "evaluation steps"],
  "a shared value as a key": [`${SHARED}{a: 1}`, "limit of"],
  "repr of a deep value": ["a = []\nfor i in range(5000):\n  a = [a]\nrepr(a)", "levels in a value"],
  "deep brackets": ["[".repeat(201), "200 nested"],
  "deep blocks": [Array.from({ length: 202 }, (_, depth) => `${" ".repeat(depth)}if 1:\n`).join(""), "200 nested"],
  "deep operators": [`${"-".repeat(100_000)}1`, "nesting"],
  "too many heads": [`heads = [str(n) for n in range(1000)]\n${FOREVER}prefix_rule([heads])`, "1,000,000 rules"],
  "too many lines": ['prefix_rule(["a"])\n'.repeat(1_000_001), "1,000,000 rules"],
  "a list of 10 million items": [`x = [${"1,".repeat(10_000_000)}]`, "3,000,000 tokens"],
  "a huge file": ["#".repeat(2 ** 26 + 1), "64 MiB"],
};

for (const [name, [text, limit]] of Object.entries(runaways)) {
  test(`${name} meets a limit that is named`, () => {
    const { ok, diagnostics } = compile(sourcesOf(text));
    assert.equal([ok, diagnostics[0].code], [false, "limit"]);
    assert.match(diagnostics[0].message, limit);
  });
}

test("200 nested brackets and a long sum are within the limits", () => {
  const text = `x = ${"[".repeat(200)}${"]".repeat(200)}\nprefix_rule([str(0${"+1".repeat(50_000)})])`;
  assert.is(policyOf(text).decide(["50000"]), "allow");
});

test("100,000 rules made in a loop are within the budget", () => {
  const policy = policyOf(
    'for i in range(100000):\n  prefix_rule(["tool%d" % (i % 50), str(i)], "prompt", justification=f"rule {i}")',
  );
  assert.is(policy.match(["tool49", "99999"])[0].justification, "rule 99999");
});

test("alternatives are not multiplied out", () => {
  const policy = policyOf('prefix_rule([["%d-%d" % (at, n) for n in range(10)] for at in range(20)])');
  assert.ok(toBytes(policy).length < 10_000);
  assert.is(policy.decide(Array.from({ length: 20 }, (_, at) => `${at}-${at % 10}`)), "allow");
});

test("rules crafted to explode a determinized trie stay small and right", () => {
  const policy = policyOf(
    'for n in range(24):\n  prefix_rule(["x"] + ["a" if at == n else ["a", "b"] for at in range(24)])',
  );
  assert.ok(toBytes(policy).length < 100_000);
  const argv = ["x", ...Array.from({ length: 24 }, (_, at) => (at % 3 === 0 ? "a" : "b"))];
  assert.is(policy.match(argv).length, 8);
  assert.is(policy.decide(["x", ...Array(24).fill("b")]), undefined);
});

test("a chain of 50,000 overlays, to either side, keeps every layer in order", () => {
  const layers = ["a", "b"].map((name) =>
    policyOf(`prefix_rule(["x"], justification="${name}")\nhost_executable("x", [])`),
  );
  const many = Array.from({ length: 50_000 }, (_, index) => layers[index % 2]);
  for (const chain of [
    many.reduce((base, top) => base.overlay(top)),
    many.reduceRight((top, base) => base.overlay(top)),
  ]) {
    const matches = chain.match(["x"]);
    assert.is(matches.map(({ justification }) => justification).join(""), "ab".repeat(25_000));
    assert.is(chain.rules().hostExecutables.length, 50_000);
  }
});

test.run();
