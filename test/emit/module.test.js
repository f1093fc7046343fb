import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import * as re2js from "re2js";
import { toModule } from "rulesc";
import { defaultPrograms } from "rulesc/programs";
import { createPolicy, evaluate } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { EMPTY } from "../support/generators.js";
import { casesOf, policyOf, programsOf, ROOT, readText, rulesc, scratch } from "../support/helpers.js";
import { loadModule } from "../support/modules.js";

const small = policyOf(readText("test/compat/v1/policy.rules").replace(/^\[prefix_rule\(\["x"\].*/m, ""));
const large = policyOf('for n in range(201):\n  prefix_rule(["tool", str(n)], "prompt")');
const withPatterns = programsOf(readText("test/compat/v1/programs.policy"));

test("a small policy is readable code, and a large or tangled one embeds its table", async () => {
  assert.match(await toModule(small), /case "--force":\s+case "-f":\s+found \|= hit\(ids, 1, "forbidden"\);/);
  for (const policy of [large, policyOf(`prefix_rule(["a"] * 500)`)])
    assert.not.match(await toModule(policy), "switch (argv");
});

test("every kind of module passes strict tsc without Node's types", async () => {
  const kinds = {
    small,
    large,
    empty: policyOf(""),
    caseless: policyOf('prefix_rule(["a"], canonical_matching=True)'),
    defaults: defaultPrograms(),
    withPatterns,
  };
  const flags = {
    strict: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
    noUncheckedIndexedAccess: true,
    exactOptionalPropertyTypes: true,
    noImplicitReturns: true,
  };
  const compilerOptions = {
    ...flags,
    declaration: true,
    noEmit: true,
    types: [],
    lib: ["es2020"],
    target: "es2020",
    module: "esnext",
    moduleResolution: "bundler",
    skipLibCheck: true,
  };
  const folder = scratch({ "tsconfig.json": JSON.stringify({ compilerOptions }), "node_modules/": "" });
  symlinkSync(join(ROOT, "node_modules/re2js"), join(folder, "node_modules/re2js"));
  for (const [name, compiled] of Object.entries(kinds))
    writeFileSync(join(folder, `${name}.ts`), await toModule(compiled));
  const { status, stdout } = spawnSync(
    process.execPath,
    [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", folder],
    { encoding: "utf8" },
  );
  assert.equal([stdout, status], ["", 0]);
});

test("a module runs in an empty folder, with the documented exports", async () => {
  const argv = ["bash", "-lc", "git push -f; tool 7"];
  for (const policy of [small, large]) {
    const folder = scratch({ "policy.mjs": transformSync(await toModule(policy), { loader: "ts" }).code });
    const use = `import("./policy.mjs").then((m) => console.log(JSON.stringify([Object.keys(m), m.evaluate(${JSON.stringify(argv)}, { unmatched: "allow" }), m.rules])))`;
    const [names, evaluation, rules] = JSON.parse(execFileSync(process.execPath, ["-e", use], { cwd: folder }));
    assert.equal(names, ["decide", "decideHost", "domains", "evaluate", "match", "rules"]);
    assert.equal(
      [evaluation, createPolicy(rules).rules()],
      [evaluate(policy, argv, { unmatched: "allow" }), policy.rules()],
    );
  }
});

test("a user's text stays text", async () => {
  const texts = [
    '"; throw 1; "',
    "*/ throw 1 /*",
    "`${x}`",
    "\\",
    "\n  x\r\n",
    "\u2028\u202e",
    "__proto__",
    "\0",
    "'",
    "// x",
  ];
  const prefixRules = texts.map((text) => ({
    pattern: [text],
    decision: "forbidden",
    justification: text,
    source: { file: text, line: 1 },
  }));
  for (const filler of [[], large.rules().prefixRules]) {
    const rules = { ...EMPTY, prefixRules: [...prefixRules, ...filler] };
    const source = await toModule(createPolicy(rules));
    assert.not.match(source, /[\0\r\u2028\u202e]/);
    const module = loadModule(source);
    assert.equal(module.rules, rules);
    for (const text of texts) assert.is(module.match([text])[0].justification, text);
  }
});

test("a module of programs answers as its table does, and imports re2js only for patterns", async () => {
  const module = loadModule(await toModule(defaultPrograms()));
  for (const { command, expect } of casesOf("programs").filter((entry) => entry.policy === null))
    assert.equal(module.classify(command), expect);
  assert.not.match(await toModule(defaultPrograms()), /^import /m);
  const { classify } = loadModule(await toModule(withPatterns), { re2js });
  for (const { argv, answer } of JSON.parse(readText("test/compat/v1/programs.json")))
    assert.equal(classify(argv), answer);
});

test("compiled/ is current", () => {
  const folder = scratch();
  rulesc(ROOT, [
    "compile",
    "rules",
    "--strict",
    "--platform",
    "posix",
    "-o",
    join(folder, "policy.bin"),
    "-o",
    join(folder, "policy.ts"),
  ]);
  rulesc(ROOT, ["compile", "src/codex/classify/default.policy", "-o", join(folder, "default-programs.bin")]);
  for (const name of ["policy.bin", "policy.ts", "default-programs.bin"]) {
    assert.ok(
      readFileSync(join(folder, name)).equals(readFileSync(join(ROOT, "compiled", name))),
      `compiled/${name} is stale; run npm run compiled`,
    );
  }
});

test.run();
