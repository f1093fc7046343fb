import fc from "fast-check";
import { judge } from "rulesc/judge";
import { createPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { command, ruleSet } from "../support/generators.js";
import { casesOf, holds, PLACE, policyOf, readText, throwsCode } from "../support/helpers.js";
import { rankOf } from "../support/oracle.js";
import { scrambledScript } from "../support/scripts.js";

const RULES = readText("test/cases/judge.rules");
const policy = policyOf(RULES);
const answer = (rules, script, options) => judge(policyOf(rules, options), script, PLACE).decision ?? "none";

function answers(rules, expected, options) {
  const actual = Object.keys(expected).map((script) => [script, answer(rules, script, options)]);
  assert.equal(Object.fromEntries(actual), expected);
}

for (const { name, rules = RULES, settings, command, expect } of casesOf("judge")) {
  test(name, () => {
    const { decision = null } = judge(policyOf(rules, { settings }), command, PLACE);
    assert.ok(expect.includes(decision), `${JSON.stringify(command)} got ${decision}`);
  });
}

for (const [, expected, script] of readText("test/fixtures/judge.tests").matchAll(/^(\w+): (.*)$/gm)) {
  test(`${expected}: ${script}`, () => assert.is(judge(policy, script, PLACE).decision ?? "none", expected));
}

test("a judgement lists each command with its matches, and what is unproved", () => {
  const rules = 'prefix_rule(["ls"])\nprefix_rule(["git", ["clean", "gc"]], "forbidden", justification="Ask\\nfirst")';
  const restriction = {
    pattern: ["git", ["clean", "gc"]],
    decision: "forbidden",
    justification: "Ask\nfirst",
    source: { file: "0.rules", line: 2 },
  };
  const { decision, reason, commands, unproved } = judge(policyOf(rules), "ls > out; env git $v; git 'gc'; make");
  assert.equal(
    { decision, reason, commands, unproved },
    {
      decision: "forbidden",
      reason: "Ask\\nfirst. `git 'gc'` is forbidden by the rule `git {clean,gc}` (0.rules:2)",
      commands: [
        {
          text: "ls",
          depth: 0,
          matches: [{ pattern: ["ls"], decision: "allow", source: { file: "0.rules", line: 1 } }],
        },
        { text: "env git $v", depth: 0, matches: [] },
        { text: "git $v", depth: 1, matches: [{ ...restriction, doubt: "`$v` is not known until the script runs" }] },
        { text: "git 'gc'", depth: 0, matches: [restriction] },
        { text: "make", depth: 0, matches: [] },
      ],
      unproved: ["no allow rule covers `make`", "the script writes `out`"],
    },
  );
});

test("a result shares nothing with the policy", () => {
  judge(policy, "git push -f").commands[0].matches[0].pattern[2].length = 0;
  assert.is(judge(policy, "git push x -f").decision, "forbidden");
});

test("a builtin needs a rule for all of its words", () => {
  answers('prefix_rule([["printf", "[", "export", "ls"]])\nprefix_rule(["export", "A=1"])', {
    "export A=1": "allow",
    "export A=1 PATH=x": "none",
    "command export PATH=x": "none",
    "printf '%s%%\\n' $x": "allow",
    "printf '\\u0025d' PATH=5; ls": "none",
    '[ "$a" = b ] && [ "$n" -gt 1 ]': "allow",
    '[ "$a" "$b" ]': "none",
    "[ -t 1 ]": "none",
  });
});

test("an allowed wrapper proves what it starts, but find and xargs do not", () => {
  answers('prefix_rule(["uv", "run"])\nprefix_rule([["xargs", "find", "wc"]])\nprefix_rule(["wipe"], "prompt")', {
    "uv run make": "allow",
    "uv run wipe": "prompt",
    "uv run make $(date)": "none",
    "xargs wc": "allow",
    "xargs make": "none",
    xargs: "none",
    "xargs --process-slot-var=PATH wc": "none",
    'find "$a" make \\;': "none",
    "find . -exec wc {} $x \\;": "none",
    'find "$dir" -name x -exec wc {} +': "allow",
  });
});

test("a path is trusted only where it is known to lead", () => {
  answers('prefix_rule([["lint", "cd"]])\nhost_executable("lint", ["/repo/bin/lint"])', {
    "bin/lint": "allow",
    "cd /tmp && bin/lint": "none",
    "/repo/link/../bin/lint": "none",
    "/usr/bin/lint": "none",
  });
});

test("a restriction on a path holds for that file, however it is reached", () => {
  answers('prefix_rule(["/repo/bin/deploy"], "forbidden")', {
    "./bin//deploy": "forbidden",
    deploy: "prompt",
    "/opt/deploy": "none",
  });
});

test("the pattern is read as the program reads its arguments", () => {
  const patterns = [
    ["git", "checkout", "--"],
    ["git", "--no-verify"],
    ["git", "commit", "-C"],
    ["sudo", "rm", "-rf"],
    ["python", "-m", "pip", "install"],
    ["cargo", "publish"],
    ["tool", "--env", "prod"],
    ["tool", "-f"],
  ];
  answers(
    patterns.map((pattern) => `prefix_rule(${JSON.stringify(pattern)}, "forbidden")`),
    {
      "git checkout HEAD -- x": "forbidden",
      "git push --no-verify": "forbidden",
      "git -C x commit": "none",
      "sudo -n rm x -fr": "forbidden",
      "python -I -m pip -q=1 install x": "forbidden",
      "cargo +nightly publish": "forbidden",
      "tool --dry=1 --env prod": "forbidden",
      "tool --env=prod": "prompt",
      "tool prod --env": "prompt",
      "tool -xf": "prompt",
      "tool --env test": "none",
    },
  );
});

test("requirements keep their decision and their caseless matching", () => {
  const requirements =
    '[rules]\nprefix_rules = [{ pattern = [{ token = "git" }, { token = "push" }], decision = "prompt-user", canonical_matching = true }]';
  answers("", { "git -C x PUSH 2>&1": "prompt-user", "git $x": "prompt" }, { requirements });
});

test("the views of a policy are judged as they decide", () => {
  assert.is(judge(policy.withoutAllowRules(), "ls").decision, undefined);
  assert.is(judge(policy.overlay(policyOf('prefix_rule(["ls", "-R"], "prompt")')), "ls . -R").decision, "prompt");
});

test("PowerShell is judged caselessly, but an allowed letter keeps its case", () => {
  const own = policyOf(
    'prefix_rule(["Get-Item", "-Path"])\nprefix_rule(["git", "branch", "-d"])\nprefix_rule(["Remove-Item", "-Recurse"], "forbidden")\nprefix_rule(["npm", "publish"], "forbidden")',
  );
  const expected = {
    "get-item -path a": "allow",
    "git branch -D x": undefined,
    "REMOVE-ITEM x -recurse": "forbidden",
    "Remove-Item x -Rec": "forbidden",
    "Remove-Item x -Force -Verbose -Exclude y": undefined,
    "npm.cmd publish": "forbidden",
    "& Remove`-Item @x": "prompt",
  };
  for (const [script, decision] of Object.entries(expected))
    assert.is(judge(own, script, { shell: "powershell" }).decision, decision, script);
  assert.is(judge(own, ["pwsh", "-c", "Get-Item -Path a", "; npm publish"]).decision, "forbidden");
  assert.is(judge(own, ["./pwsh", "-c", "Get-Item -Path a"]).decision, undefined);
});

test("past a limit the answer is prompt, names the limit, and keeps what was found", () => {
  const limits = [
    [`echo ${"a".repeat(2 ** 20)}`, "1 MiB"],
    [`${"echo $(".repeat(101)}ls${")".repeat(101)}`, "100 levels"],
    [`${"env ".repeat(101)}ls`, "100 levels"],
    ["$(".repeat(100_000), "work"],
    [`echo ${"{a,b}".repeat(40)}`, "10000 words"],
    ["ls\0", "NUL"],
  ];
  for (const [script, limit] of limits) {
    const { decision, reason } = judge(policy, script);
    assert.is(decision, "prompt");
    assert.match(reason, limit);
  }
  const paths = Array.from({ length: 5000 }, (_, index) => `./ls ${index}`).join(";");
  assert.match(judge(policy, paths, { cwd: "/a".repeat(2000) }).reason, "limit of work");
  assert.is(judge(policy, paths, PLACE).decision, undefined);
  assert.is(judge(policy, `git clean; ${"env ".repeat(101)}ls`).decision, "forbidden");
  assert.is(judge(policy, `${"echo $(".repeat(99)}ls${")".repeat(99)}`).decision, "allow");
  assert.is(judge(policy, `${"ls src 2>&1\n".repeat(80_000)}git clean`).decision, "forbidden");
});

test("wide alternatives and runs of unknown words stay within the budget", () => {
  const wide = `prefix_rule(["tool"] + [["w%d-%d" % (i, j) for j in range(10)] for i in range(20)], "forbidden")`;
  assert.match(judge(policyOf(wide), "tool $x").reason, "is not known");
  assert.match(judge(policy, `git push ${"$a ".repeat(20_000)}`).reason, "is not known");
});

test("bad arguments are typed errors", () => {
  for (const bad of [[], [1], undefined]) throwsCode(() => judge(policy, bad), "invalid-command");
  throwsCode(() => judge(policy, "ls", { shell: "fish" }), "invalid-request");
  throwsCode(() => judge({}, "ls"), "invalid-policy");
});

test("no text throws, and a reason is one printable line", () => {
  const property = fc.property(
    fc.oneof(scrambledScript, fc.string({ unit: "binary" })),
    fc.constantFrom("bash", "powershell"),
    (script, shell) => {
      const { decision, reason = "", unproved } = judge(policy, script, { shell });
      assert.is(reason === "", decision === "allow");
      assert.not.match(reason + unproved.join(""), /[\x00-\x1f\x7f-\x9f]/);
    },
  );
  holds(property, 3000);
});

test("the deep reading is never looser than a restriction that Codex finds, and allows only what Codex allows", () => {
  const property = fc.property(ruleSet, command, (rules, argv) => {
    const own = createPolicy(rules);
    const [deep, plain] = [judge(own, argv, PLACE).decision, own.decide(argv, PLACE)];
    if (plain !== undefined && plain !== "allow") assert.ok(rankOf(deep) >= rankOf(plain));
    if (deep === "allow") assert.is(plain, "allow");
  });
  holds(property, 1500);
});

test("only a plain heredoc delimiter is trusted", () => {
  const answerFor = (delimiter) => answer('prefix_rule(["ok"])', `ok <<-${delimiter}\ntext\nE.1\n`);
  for (const delimiter of ["E.1", "'E.1'", '"E.1"', "\\E.1"]) assert.is(answerFor(delimiter), "allow", delimiter);
  for (const delimiter of ["'\tE'", "'E\nF'", "'E F'", "''", "E''", "'$E'", "E\r", "é", "E\\\nF"])
    assert.is(answerFor(delimiter), "prompt", delimiter);
  assert.is(answer('prefix_rule(["ok"])', "ok <<-'\tE'\n\tE\nother\nE"), "prompt");
});

test("what zsh reads in another way is not allowed", () => {
  answers('prefix_rule([["git", "ls", "xargs"]])\nprefix_rule(["git", "clean"], "forbidden")', {
    "histchars='!^%'; ls $(ls # ; other\n)": "none",
    "git $'c\\lean'": "prompt",
    "git clean$'\\0'x": "prompt",
    'git $é"clean"': "prompt",
    "git $'\\x63le\\141n'": "forbidden",
    'ls $\'a\\tb\\u00e9\' "^a$" "a$|b$" $# $?': "allow",
    "ls <<'END'\n$a[0] $(git clean)\nEND": "allow",
    "xargs -0 -n1 ls": "allow",
    "xargs --open-tty ls": "none",
  });
});

test("a declared wrapper that starts with a shell does not make its script transparent", () => {
  const settings = '[shell]\nwrappers = [["bash", "run.sh"]]';
  answers(
    'prefix_rule(["ls"])\nprefix_rule(["wipe"], "forbidden")',
    { "bash run.sh ls": "none", "bash run.sh wipe": "forbidden", "bash -c ls": "allow" },
    { settings },
  );
});

test("with public_env, an allowed script reads no other environment variable", () => {
  const listing = (...names) => ({ settings: `[shell]\npublic_env = ${JSON.stringify(names)}` });
  answers(
    'prefix_rule(["ls"])',
    {
      'for f in "$HOME"/*; do ls "${f%.c}" $? $1; done': "allow",
      "ls $HOME_TOKEN": "none",
      "ls $HOME\\\n_TOKEN": "none",
      "ls $f\\\n_TOKEN": "none",
      'ls "a${TOKEN:-x}"': "none",
      "ls {a,$TOKEN}": "none",
      "ls [$TOKEN]": "none",
      "ls <<END\n$TOKEN\nEND": "none",
      "x=$npm_token; ls $x": "none",
      "bash -xc ': $TOKEN'": "none",
      'timeout "1$TOKEN" true': "none",
    },
    listing("HOME"),
  );
  const layered = policyOf('prefix_rule(["ls"])', listing("A", "B"))
    .overlay(policyOf("", listing("B", "C")))
    .overlay(policyOf(""));
  assert.equal(
    ["A", "B", "C"].map((name) => judge(layered, `ls $${name}`).decision),
    [undefined, "allow", undefined],
  );
});

test.run();
