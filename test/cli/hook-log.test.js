// The log that the hook keeps when it is given no POLICY, and --audit.
import * as fs from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { masked } from "../../src/base/credentials.ts";
import { machineWith } from "../support/machine.js";

const LOG = ".rulesc/log/claude.jsonl";
const machineOf = () =>
  machineWith({ ".rulesc/rules/a.rules": 'prefix_rule(["wipe"], "forbidden")\nprefix_rule(["look"])' });
const entriesOf = (machine) => machine.read(LOG).trim().split("\n").map(JSON.parse);
const KEY = "Zq81".repeat(9);

test("what looks like a credential is masked, and all else stays", () => {
  const forms = [
    ...[
      "GH_TOKEN=@ make",
      "DB_PASS=@ make",
      "SECRET_KEY_BASE=@ make",
      "tool --api-key @ -v",
      "tool --password='@ @' -v",
    ],
    ...[
      'curl -H "Authorization: Bearer @" a.test',
      "curl -u me:@ a.test",
      "git clone https://me:@@a.test/x",
      "mysql -u me -p@ db",
    ],
    ...[`echo '{"password": "@"}' > a`, "echo ghp_@ | gh auth login", "sshpass -p @ ssh a"],
    ...[
      'curl -d "{\\"password\\":\\"@\\"}" b',
      'curl -H "X-Api-Key:@" b',
      'curl -H "Authorization: @" b',
      'curl -H "Cookie: s=@" b',
    ],
    ...[
      "curl -uadmin:@ b",
      "aws configure set aws_secret_access_key @ -v",
      "docker login -p @ b",
      "redis-cli -a @ ping",
    ],
    ...[
      "MYSQL_PWD=@ make",
      "git clone https://@@a.test/x",
      "tool --password  @ -v",
      "echo password = @ > a",
      "curl https://u:p@a.test@@a.test/x",
    ],
    "echo '-----BEGIN RSA PRIVATE KEY-----\n@\n@\n-----END RSA PRIVATE KEY-----' > a",
  ];
  for (const form of forms) {
    const text = masked(form.replace(/@(?!a\.test)/g, KEY));
    assert.not.match(text, "Zq81", form);
    assert.ok(text.includes("REDACTED") && text.endsWith(form.slice(-2)), text);
  }
  for (const text of [
    "GH_TOKEN=$TOKEN make",
    'tool --token "$(cat f)"',
    "grep -r password src",
    "curl https://a.test:8080/x",
    "git log --sort-key x",
  ])
    assert.is(masked(text), text);
});

test("it is the owner's alone, and holds no credential", () => {
  const machine = machineOf();
  assert.match(machine.hook(`wipe --token=${KEY}`), KEY);
  const [{ agent, script, decision, answer, cwd }] = entriesOf(machine);
  assert.equal(
    [agent, script, decision, answer, cwd],
    ["claude", "wipe --token=REDACTED", "forbidden", "deny", machine.project],
  );
  assert.not.match(machine.read(LOG), "Zq81");
  assert.equal(
    [LOG, ".rulesc/log"].map((name) => fs.statSync(machine.path(name)).mode & 0o777),
    [0o600, 0o700],
  );
});

test("replay reads it, with the calls of file tools", () => {
  const machine = machineOf();
  machine.write(".rulesc/rules/b.rulesc", 'path_rule("**/.env", "forbidden")');
  for (const file_path of [".env", "a.ts"])
    machine.run("hook claude", {
      input: JSON.stringify({ tool_name: "Read", tool_input: { file_path }, cwd: machine.project }),
    });
  machine.hook("look");
  const { answers, skipped, unusedRulescRules } = JSON.parse(machine.succeed("replay --json"));
  assert.equal([answers.allow, answers.none, answers.forbidden, skipped, unusedRulescRules], [1, 1, 1, 0, []]);
});

test("its size is capped", () => {
  const machine = machineOf();
  machine.hook(`look ${"a".repeat(100_000)}`);
  const [{ script, cut }] = entriesOf(machine);
  assert.equal([script.length, cut], [32_768, true]);
  for (const _ of ["first", "second"]) {
    fs.appendFileSync(machine.path(LOG), "\n".repeat(4 * 2 ** 20));
    machine.hook("look");
    machine.hook("wipe");
    assert.equal(fs.readdirSync(machine.path(".rulesc/log")).sort(), ["claude.1.jsonl", "claude.jsonl"]);
    assert.is(entriesOf(machine).length, 1);
  }
});

test("a log that cannot be written is shown, and stops no work", () => {
  const machine = machineOf();
  machine.write(".rulesc/log", "");
  assert.match(machine.hook("look"), /^allow .*cannot write the log/);
});

test("a hook with a POLICY logs only where it is told to", () => {
  const machine = machineOf();
  assert.match(machine.hook("wipe", { args: "../.rulesc/rules" }), /^deny/);
  assert.not(machine.has(".rulesc/log"));
});

test("an audit logs what it would have answered, and is silent even about a fault", () => {
  const machine = machineOf();
  for (const script of ["wipe", "look", 7]) assert.is(machine.hook(script, { args: "--audit" }), "-");
  assert.equal(
    entriesOf(machine).map(({ answer, audit }) => `${answer} ${audit}`),
    ["deny true", "allow true", "deny true"],
  );
});

test("--no-allow leaves the restrictions", () => {
  const machine = machineOf();
  assert.is(machine.hook("look", { args: "--no-allow" }), "-");
  assert.match(machine.hook("wipe", { args: "--no-allow" }), /^deny/);
});

test.run();
