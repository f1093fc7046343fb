import { execFileSync } from "node:child_process";
import { createPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { policyOf, ROOT, throwsCode } from "../support/helpers.js";

const EMPTY = { platform: "posix", prefixRules: [], networkRules: [], hostExecutables: [] };
const resolved = (policy, program, options) => policy.match([program], options)[0]?.resolvedProgram;

test("a match names its rule's line", () => {
  assert.equal(
    policyOf('\nprefix_rule(["git", "push"], "prompt", justification="why")').match(["/bin/git", "push", "x"]),
    [
      {
        matchedPrefix: ["git", "push"],
        decision: "prompt",
        resolvedProgram: "/bin/git",
        justification: "why",
        source: { file: "0.rules", line: 2 },
      },
    ],
  );
});

test("without a place, a relative path finds its name's rules but never equals a listed path", () => {
  const open = policyOf('prefix_rule(["git"])');
  const listed = open.overlay(policyOf('host_executable("git", ["/git", "/bin/git"])'));
  for (const program of ["./git", "bin/git", "../../git", "~/git"]) {
    assert.equal([open.decide([program]), listed.decide([program])], ["allow", undefined], program);
    assert.is(listed.decide([program], { cwd: "/", home: "/bin" }), "allow", program);
  }
  assert.is(open.decide(["."], { cwd: "/src/git" }), "allow");
  for (const argv of [[], ["."], ["git/.."], ["~"]]) assert.is(open.decide(argv), undefined);
});

test("Windows paths", () => {
  const text = String.raw`
prefix_rule([["git", "rg", "Tool"]])
host_executable("GIT.exe", [r"c:\Git\bin\git.exe", "//server/share/git.cmd"])`;
  const policy = policyOf(text, { platform: "windows" });
  const place = { cwd: "C:\\Git\\src", home: "C:\\Git" };
  for (const program of [
    "C:/Git/bin/git.exe",
    "c:\\Git\\x\\..\\bin\\git.exe",
    "\\\\?\\C:\\Git\\bin\\git.exe",
    "..\\bin\\git.exe",
    "~\\bin\\git.exe",
    "\\Git\\bin\\git.exe",
    "C:..\\bin\\git.exe",
  ]) {
    assert.is(resolved(policy, program, place), "C:\\Git\\bin\\git.exe", program);
  }
  assert.is(resolved(policy, "\\\\?\\UNC\\server\\share\\git.cmd"), "\\\\server\\share\\git.cmd");
  for (const program of ["C:\\git\\bin\\git.exe", "D:..\\bin\\git.exe", "git.exe", "C:\\Tool.exe", "rg.exe.exe"])
    assert.is(policy.decide([program], place), undefined, program);
  assert.equal(policy.match(["RG.BAT"], place)[0].matchedPrefix, ["rg"]);
  throwsCode(() => policy.overlay(policyOf("")), "platform-mismatch");
});

test("a host is asked for in any spelling, and prompt yields to both lists", () => {
  const policy = policyOf(
    'network_rule("a.test", "https", "deny")\nnetwork_rule("a.test", "https", "prompt")\nnetwork_rule("[::1]", "http", "prompt")',
  );
  assert.equal(["A.TEST.:443", "[::1]:80", "b.test", "", "constructor"].map(policy.decideHost), [
    "forbidden",
    "prompt",
    undefined,
    undefined,
    undefined,
  ]);
});

test("a policy shares nothing with its input or its answers", () => {
  const rules = {
    ...EMPTY,
    prefixRules: [{ pattern: ["a", ["b"]], decision: "forbidden", source: { file: "f", line: 1 } }],
  };
  const policy = createPolicy(rules);
  const before = structuredClone(policy.match(["a", "b"]));
  rules.prefixRules[0].decision = "allow";
  policy.rules().prefixRules[0].pattern.pop();
  policy.match(["a", "b"])[0].source.line = 9;
  assert.equal(policy.match(["a", "b"]), before);
  assert.ok(Object.isFrozen(policy));
});

test("createPolicy refuses rules that would silently do nothing", () => {
  const rule = { pattern: ["a"], decision: "forbidden" };
  const changes = [
    ...[
      { pattern: [] },
      { pattern: [[]] },
      { pattern: [1] },
      { pattern: ["\ud800"] },
      { decision: "deny" },
      { canonical_matching: true },
    ].map((change) => ({ prefixRules: [{ ...rule, ...change }] })),
    { networkRules: [{ host: "A.test", protocol: "https", decision: "forbidden" }] },
    { hostExecutables: [{ name: "a", paths: ["a"] }] },
    { platform: "linux" },
  ];
  for (const change of changes) throwsCode(() => createPolicy({ ...EMPTY, ...change }), "invalid-rules");
  throwsCode(() => createPolicy(null), "invalid-rules");
});

test("importing rulesc leaves the strings of its host as fast as they were", () => {
  const check =
    'await import("rulesc"); await import("rulesc/judge"); console.log(%HasFastProperties(String.prototype))';
  const flags = ["--allow-natives-syntax", "--input-type=module", "-e", check];
  assert.is(execFileSync(process.execPath, flags, { cwd: ROOT, encoding: "utf8" }), "true\n");
});

test.run();
