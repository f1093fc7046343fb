import { test } from "uvu";
import * as assert from "uvu/assert";
import { rulesc, scratch } from "../support/helpers.js";

const TOKEN = `ghp_${"aB3".repeat(12)}`;
const FILES = {
  "old.rulesc": 'command_rule("git push", "forbidden")\ncommand_rule("ls", "allow")',
  "new.rulesc": 'command_rule("ls", "allow")\ncommand_rule("git push", "prompt")\ncommand_rule("zork", "prompt")',
  "log.jsonl": [`git push https://${TOKEN}@a.test`, "git push", "git push", "zork", "ls"]
    .map((script) => `${JSON.stringify({ script })}\n`)
    .join(""),
};
const diff = (flags, files = FILES) => rulesc(scratch(files), `diff old.rulesc new.rulesc ${flags}`.trim());

test("--format github marks each change on its line, and ends with the counts", () => {
  const { status, stdout } = diff("--format github --log log.jsonl --fail-on looser");
  assert.is(status, 1);
  assert.fixture(
    stdout,
    `::warning file=new.rulesc,line=2,title=rulesc looser::forbidden -> prompt  git push%0Awas: command_rule(git push)  old.rulesc:1; now: command_rule(git push)  new.rulesc:2
::notice file=new.rulesc,line=3,title=rulesc stricter::no opinion -> prompt  zork%0Anow: command_rule(zork)  new.rulesc:3
::notice title=rulesc diff::2 changes: 1 looser, 1 stricter; 4 of 5 past calls would get another answer: 3 looser, 1 stricter%0Aforbidden -> prompt: 3 calls; no opinion -> prompt: 1 call
`,
  );
});

test("--format markdown is a comment for a pull request, which quotes no past call", () => {
  assert.fixture(
    diff("--format markdown --log log.jsonl").stdout.replaceAll("`", "'"),
    `## rulesc diff

2 changes: 1 looser, 1 stricter

### Looser

- **forbidden -> prompt** 'git push'
  - was: 'command_rule(git push)  old.rulesc:1'
  - now: 'command_rule(git push)  new.rulesc:2'

### Stricter

- **no opinion -> prompt** 'zork'
  - now: 'command_rule(zork)  new.rulesc:3'

### Past calls

4 of 5 past calls would get another answer: 3 looser, 1 stricter

- forbidden -> prompt: 3 calls
- no opinion -> prompt: 1 call
`,
  );
});

test("past calls are counted by their change, with a credential masked", () => {
  const { history } = JSON.parse(diff("--json --log log.jsonl").stdout);
  assert.equal(
    [
      history.total,
      history.changes.map(({ before, after, calls, examples }) => [before, after, calls, examples.length]),
    ],
    [
      5,
      [
        ["forbidden", "prompt", 3, 2],
        [null, "prompt", 1, 1],
      ],
    ],
  );
  for (const format of ["text", "json"]) assert.not.match(diff(`--format ${format} --log log.jsonl`).stdout, TOKEN);
  assert.match(diff("--log missing.jsonl").stderr, "cannot read missing.jsonl");
});

test("a rule's text stays text", () => {
  const files = { "old.rulesc": "", "new.rulesc": `prefix_rule(["a", "\`\`@team %0A\\n::error::x"], "prompt")` };
  const [summary, annotations] = ["markdown", "github"].map((format) => diff(`--format ${format}`, files).stdout);
  for (const line of summary.split("\n").filter((each) => each.includes("@team")))
    assert.match(line, /``` .*@team.* ```$/);
  assert.match(summary, "@team");
  assert.match(annotations, "%250A");
  assert.not.match(annotations, /^::error/m);
});

test("a long list is cut to fit a comment, and very many new restrictions pass the gate", () => {
  const many = Array.from({ length: 3000 }, (_, at) => `path_rule("./a${at}", "prompt")`).join("\n");
  const { status, stdout } = diff("--format markdown --fail-on looser", { "old.rulesc": "", "new.rulesc": many });
  assert.is(status, 0);
  assert.match(stdout, "incomplete");
  const allows = Array.from({ length: 1000 }, (_, at) => `command_rule("a${at}", "allow")`).join("\n");
  const comment = diff("--format markdown", { "old.rulesc": "", "new.rulesc": allows }).stdout;
  assert.ok(comment.length < 65_536);
  assert.match(comment, /^- and \d+ more$/m);
});

test("a host rule that no allowed command uses is shown for the fetch tool", () => {
  const allowing = (hosts) => `host_rule(${JSON.stringify(hosts)}, "allow")`;
  const { stdout } = diff("", { "old.rulesc": allowing(["a.test"]), "new.rulesc": allowing(["a.test", "b.test"]) });
  assert.match(stdout, "  no opinion -> allow  host b.test\n      for an agent's fetch tool\n");
});

test("a setting has its script, unless a rule makes up for it", () => {
  const changed = (toml, added = "") => {
    const rules = 'command_rule("zork a", "forbidden")\ncommand_rule("ls", "allow")\n';
    const files = { "old/a.rulesc": rules, "old/rulesc.toml": toml, "new/a.rulesc": rules + added };
    return rulesc(scratch(files), "diff old new").stdout.split("\n")[added ? 0 : 1].trim();
  };
  assert.is(changed('[shell]\nwrappers = [["via", "x"]]'), "forbidden -> no opinion  via x zork a");
  assert.is(changed("[shell]\npublic_env = []"), 'no opinion -> allow  true "$ZQ"');
  assert.is(changed('[programs.zork]\nvalue_options = ["-m"]'), "forbidden -> prompt  zork -m zq a");
  assert.match(changed('[shell]\nharmless_env = ["APP"]', 'env_rule("APP", "allow", access = "set")'), "no change");
});

test.run();
