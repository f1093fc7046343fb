import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { createPolicyStore, saveAmendment } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, holds, policyOf, ROOT, rejectsCode, rulesc, scratch } from "../support/helpers.js";

const fileWith = (content) =>
  join(scratch(content === undefined ? {} : { "rules/default.rules": content }), "rules/default.rules");
const textOf = (file) => readFileSync(file, "utf8");
const LINE = 'prefix_rule(pattern=["forge", "build"], decision="allow")';
const FORGE = { prefix: ["forge", "build"] };
const network = (decision) => ({ host: "API.host.test:443", protocol: "https", decision });

test("lines are written as Codex writes them, once, each on a line of its own", async () => {
  const file = fileWith("# no line feed");
  assert.equal([await saveAmendment(file, FORGE), await saveAmendment(file, FORGE)], [true, false]);
  await saveAmendment(file, { ...network("forbidden"), justification: "why" });
  assert.is(
    textOf(file),
    `# no line feed\n${LINE}\nnetwork_rule(host="api.host.test", protocol="https", decision="deny", justification="why")\n`,
  );
  assert.is(await saveAmendment(fileWith(`${LINE}\r\n`), FORGE), false);
});

test("a host that is denied, allowed and denied again ends up denied on disk", async () => {
  const file = fileWith();
  for (const decision of ["forbidden", "allow", "forbidden", "forbidden"]) await saveAmendment(file, network(decision));
  assert.equal([policyOf(textOf(file)).decideHost("api.host.test"), textOf(file).split("\n").length], ["forbidden", 4]);
});

test("any token reads back as itself", async () => {
  const unit = fc.oneof(
    fc.constantFrom(..."\"'\\\n\r\t\0\x7f\u2028\ufeff😀{}#/u"),
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
  );
  await holds(
    fc.asyncProperty(fc.array(fc.string({ unit }), { minLength: 1 }), async (prefix) => {
      const file = fileWith();
      await saveAmendment(file, { prefix });
      assert.equal(
        policyOf(textOf(file), { strict: true })
          .rules()
          .prefixRules.map((rule) => rule.pattern),
        [prefix],
      );
    }),
    60,
  );
});

test("an invalid amendment is refused, each kind with its code, before the disk is touched", async () => {
  const file = fileWith();
  await rejectsCode(saveAmendment(file, { prefix: [] }), "empty-prefix");
  await rejectsCode(saveAmendment(file, { prefix: ["a", "\ud83d"] }), "unwritable-token");
  for (const change of [
    { host: "*.test" },
    { host: "[a:1]" },
    { protocol: "ftp" },
    { decision: "maybe" },
    { justification: " " },
  ]) {
    await rejectsCode(saveAmendment(file, { ...network("allow"), ...change }), "invalid-network-rule");
  }
  assert.not.ok(existsSync(join(file, "..")));
});

test("each failure on disk has its code, and leaves the policy in memory as it was", async () => {
  const folder = scratch({
    "folder.rules/": "",
    "wide.rules": Buffer.of(0xff, 0xfe),
    [`${"x".repeat(246)}.rules`]: "",
  });
  for (const [name, code] of [
    ["no/such/a.rules", "folder-failed"],
    ["folder.rules", "open-failed"],
    ["wide.rules", "read-failed"],
  ]) {
    const base = policyOf("");
    const store = createPolicyStore(base, join(folder, name));
    await rejectsCode(store.amend(FORGE), code);
    assert.is(store.policy, base);
  }
  // The name of this file's lock is too long for the file system.
  await rejectsCode(saveAmendment(join(folder, `${"x".repeat(246)}.rules`), FORGE), "lock-failed");
});

test("a write that runs out of room leaves no half line", () => {
  const file = fileWith(`${LINE}\n`);
  const program = `process.on("SIGXFSZ", () => {});
    import("rulesc").then((api) => api.saveAmendment(process.argv[1], { prefix: ["x".repeat(5000)] })).catch((error) => console.log(error.code))`;
  const { stdout } = spawnSync("sh", ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, "-e", program, file], {
    cwd: ROOT,
    encoding: "utf8",
  });
  assert.equal([stdout, textOf(file)], ["write-failed\n", `${LINE}\n`]);
});

test("a store swaps after each amendment, in turn, and adds no rule that is not needed", async () => {
  const file = fileWith();
  const base = policyOf('prefix_rule(["ls"])');
  const store = createPolicyStore(base, file);
  await Promise.all([FORGE, { prefix: ["ls", "-l"] }, network("forbidden"), network("allow"), FORGE].map(store.amend));
  assert.equal(
    store.policy.rules().prefixRules.map((rule) => rule.pattern),
    [["ls"], FORGE.prefix],
  );
  assert.equal([store.policy.decideHost("api.host.test"), base.decide(FORGE.prefix)], ["allow", undefined]);
  assert.is(textOf(file).trim().split("\n").length, 4);
});

test("thirty processes lose and double nothing", async () => {
  const file = fileWith();
  const words = Array.from({ length: 30 }, (_, index) => `tool${index % 20}`);
  await Promise.all(words.map((word) => promisify(execFile)(process.execPath, [CLI, "amend", file, "--", word])));
  assert.equal(
    policyOf(textOf(file))
      .rules()
      .prefixRules.map((rule) => rule.pattern[0])
      .sort(),
    [...new Set(words)].sort(),
  );
  assert.equal(readdirSync(join(file, "..")), ["default.rules"]);
});

test("a killed writer leaves no lasting lock", async () => {
  const file = fileWith("");
  const holder = spawn(
    process.execPath,
    ["-e", 'require("proper-lockfile").lockSync(process.argv[1]); process.kill(process.pid, "SIGKILL")', file],
    { cwd: ROOT },
  );
  await once(holder, "exit");
  assert.ok(existsSync(`${file}.lock`));
  await saveAmendment(file, FORGE);
  assert.equal([textOf(file), existsSync(`${file}.lock`)], [`${LINE}\n`, false]);
});

test("`rulesc amend` saves a host, and refuses what is not a rule file", () => {
  const folder = scratch();
  assert.is(
    rulesc(folder, "amend a.rules --host a.test --decision deny").stdout,
    'added to a.rules: network_rule(host="a.test", protocol="https", decision="deny")\n',
  );
  const misuses = [
    "amend p.bin -- ls",
    "amend a.rules",
    "amend a.rules --decision deny -- ls",
    "amend a.rules --host a.test -- ls",
  ];
  assert.equal(
    misuses.map((args) => rulesc(folder, args).status),
    [2, 2, 2, 2],
  );
});

test.run();
