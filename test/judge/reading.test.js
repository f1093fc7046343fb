// Values, folders, other names and further wrappers, as restrictions meet them.
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { casesOf, policyOf, readText } from "../support/helpers.js";

const policy = policyOf(readText("test/cases/reading-names.rules"));
const judged = (script) => judge(policy, script, { cwd: "/home/user/project", home: "/home/user" });

for (const { name, script, expect } of casesOf("reading")) {
  test(name, () => {
    const { decision = null } = judged(script);
    assert.ok(expect.includes(decision), `${JSON.stringify(script)} got ${decision}`);
  });
}

for (const [, expected, script] of readText("test/fixtures/reading.tests").matchAll(/^(\w+): (.*)$/gm)) {
  test(`${expected}: ${script}`, () => assert.is(judged(script).decision ?? "none", expected));
}

test("a doubt that fits any restriction says what cannot be read, and cites no rule", () => {
  const { reason, commands } = judged("look | sh");
  assert.is(reason, "`sh` runs text from a pipe, so it may start something that is restricted");
  assert.equal(commands.at(-1), {
    text: "<script on standard input>",
    depth: 1,
    matches: [],
    doubt: "`sh` runs text from a pipe",
  });
});

test("an allow rule keeps its literal meaning", () => {
  const allowing = policyOf('prefix_rule(["npm", "install"])\nprefix_rule(["pip", "list"])\nprefix_rule(["cat", "a"])');
  const scripts = ["npm install", "npm i", "pip3 list", "python -m pip list", "cat ./a"];
  assert.equal(
    scripts.filter((script) => judge(allowing, script).decision === "allow"),
    ["npm install"],
  );
});

const BRANCHING = {
  "variables that double": `v=a; ${'v="$v$v"; '.repeat(200)} rm -- "x/$v"`,
  "variables that branch": `v=a; ${'look && v="$v$v" || v="b$v"; '.repeat(50)} rm -- "x/$v"`,
  "many variables in one command": `${[..."abcdefghijkl"].map((name) => `look && ${name}=1 || ${name}=2; `).join("")} look $a$b$c$d$e$f$g$h$i$j$k$l`,
  "folders that branch": `${Array.from({ length: 200 }, (_, at) => `cd d${at}; `).join("")} rm x`,
  "nested runners": `${"pnpm exec uv run sudo ".repeat(10)} look`,
  "options that are not known": `docker run ${"--odd x ".repeat(200)}`,
  "globs that may be options": `find . ${"-name *.rb -or ".repeat(40)} -print`,
};

for (const [name, script] of Object.entries(BRANCHING)) {
  test(`within the budget: ${name}`, () => {
    assert.not.match(judged(script).reason ?? "", "past the limit");
    assert.is(judged(`${script}; zap boom`).decision, "forbidden");
  });
}

test("a value or a folder that is one too many is unknown, and not dropped", () => {
  const words = Array.from({ length: 40 }, (_, at) => `w${at}`).join(" ");
  assert.is(judged(`for w in ${words} boom; do zap "$w"; done`).decision, "prompt");
  const moves = Array.from({ length: 12 }, (_, at) => `look && cd /d${at}; `).join("");
  assert.is(judged(`${moves} look && cd ~/.ssh; cat id_rsa`).decision, "prompt");
});

test.run();
