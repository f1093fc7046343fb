// PowerShell, cmd and the paths of Windows, through `judge`.
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import fc from "fast-check";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assess } from "../../src/judge/assess.ts";
import { casesOf, holds, policyOf, readText, rulesc, rulescPolicyOf, scratch, testsIn } from "../support/helpers.js";
import { tokenSoup } from "../support/powershell-scripts.js";

const ON_WINDOWS = { cwd: "C:\\Users\\user\\project", home: "C:\\Users\\user" };
const IN_POWERSHELL = { ...ON_WINDOWS, shell: "powershell" };
const platform = "windows";

const [SYNTAX, PACKS] = ["powershell-syntax.rules", "powershell-packs.rulesc"];
const policies = Object.fromEntries(
  [SYNTAX, PACKS].map((name) => [
    name,
    policyOf(readText("test/cases/policies", name), { platform, extension: extname(name).slice(1) }),
  ]),
);
const answersOf = (policy, scripts, options = IN_POWERSHELL) =>
  Object.fromEntries(scripts.map((script) => [script, judge(policy, script, options).decision ?? "none"]));
const answers = (policy, expected, options) =>
  assert.equal(answersOf(policy, Object.keys(expected), options), expected);

for (const { name, policy, shell, script, expect } of casesOf("powershell")) {
  test(name, () => {
    const { decision = null } = judge(policies[policy], script, { ...ON_WINDOWS, shell });
    assert.ok(expect.includes(decision), `${JSON.stringify(script)} got ${decision}`);
  });
}

for (const [file, policy] of Object.entries({ "powershell.tests": SYNTAX, "windows-paths.tests": PACKS })) {
  for (const { line, expected, script } of testsIn("test/fixtures", file)) {
    test(`${file}: ${line}`, () => {
      const inBash = /^bash> (.*)/.exec(script)?.[1];
      const { decision = "none", reason } = judge(
        policies[policy],
        inBash ?? script,
        inBash ? ON_WINDOWS : IN_POWERSHELL,
      );
      assert.is(decision, expected, reason);
    });
  }
}

test("a script that does not parse gets prompt, with the place, under a policy without restrictions too", () => {
  const reasons = ["look\n  if (a { b }", "look 'a\nb", "look )", "look |", 'cmd /c "(look"'].map((script) => {
    const { decision, reason } = judge(policyOf(""), script, IN_POWERSHELL);
    return `${decision} ${reason.replace(/^.*? at /, "")}`;
  });
  assert.equal(reasons, [
    "prompt line 2, column 14: the script ends too soon",
    "prompt line 2, column 2: this quote is never closed",
    "prompt line 1, column 6: `)` is not expected",
    "prompt line 1, column 7: the script ends too soon",
    "prompt column 6: `)` is missing",
  ]);
});

test("the limits are those of bash, and what was found before one still counts", () => {
  const nested = (open, close, depth) => `${open.repeat(depth)}zap boom${close.repeat(depth)}`;
  const judged = (script) => judge(policies[SYNTAX], script, IN_POWERSHELL);
  for (const [open, close] of [
    ["(", ")"],
    ["& {", "}"],
    ['"$(', ')"'],
    ["@{a=", "}"],
    ["if (1) {", "}"],
  ]) {
    assert.is(judged(nested(open, close, 40)).decision, "forbidden", open);
    assert.match(judged(nested(open, close, 101)).reason, "100 levels of nesting");
  }
  assert.match(judged(`cmd /c '${nested("(", ")", 101)}'`).reason, "100 levels of nesting");
  assert.match(judged(`look ${"a".repeat(2 ** 20)}`).reason, "1 MiB");
  assert.match(judged("look a;".repeat(100_000)).reason, "past the limit of work");
  assert.is(judged(`zap boom; ${"look;".repeat(20_000)}`).decision, "forbidden");
});

test("no text makes it throw, in PowerShell or behind cmd", () => {
  const ofCmd = fc.array(
    fc.constantFrom(
      ...'rd /s a \\ " ^ & | > ( ) % %i ! if for in do else call start cd set = , 2'.split(" "),
      " ",
      " ",
      " ",
    ),
  );
  const scripts = fc.oneof(
    tokenSoup,
    ofCmd.map((tokens) => `cmd /c '${tokens.join("")}'`),
  );
  const property = fc.property(scripts, (script) => {
    const { findings, effects, gaps } = judge(policies[PACKS], script, IN_POWERSHELL);
    return [...findings, ...effects, ...gaps].every(
      ({ start, end }) => start >= 0 && start <= end && end <= script.length,
    );
  });
  holds(property, 2000);
});

test("an allow for a cmdlet covers its aliases where they are aliases, and a restriction holds under every name", () => {
  const rules =
    'prefix_rule([["Get-Content", "Invoke-WebRequest"]])\nprefix_rule(["rm", "-Recurse"], "forbidden")\nprefix_rule(["Invoke-Pester", "-Tag", "slow"], "prompt")';
  const always = {
    "gc a": "allow",
    "type a": "allow",
    "iwr a": "allow",
    "cat.exe a": "none",
    "ri a -r": "forbidden",
    "rm a -Rec": "forbidden",
  };
  // `curl` is an alias in one version only.
  answers(policyOf(rules, { platform }), {
    ...always,
    "cat a": "allow",
    "curl a": "none",
    "invoke-pester x -tag a,slow": "prompt",
  });
  answers(policyOf(rules), { ...always, "cat a": "none" }, { cwd: "/repo", shell: "powershell" });
  // A table from another system is used on Windows.
  answers(policyOf(rules), { "cat a": "allow" });
});

test("a rule's path holds for every spelling, in a prefix rule and in a path rule", () => {
  const spellings = [
    "D:\\keys\\a",
    "d:/KEYS/a",
    "\\\\?\\D:\\keys\\a",
    "D:\\x\\..\\keys\\a",
    "\\\\localhost\\d$\\keys\\a",
    "/d/keys/a",
  ];
  const scripts = [
    ...spellings.flatMap((path) => [`gc ${path}`, `cat -LiteralPath b, '${path}'`]),
    "cd D:\\keys && gc .\\a",
  ];
  const expected = { ...Object.fromEntries(scripts.map((script) => [script, "forbidden"])), "gc C:\\keys\\a": "none" };
  answers(policyOf('prefix_rule(["Get-Content", r"D:\\keys\\a"], "forbidden")', { platform }), expected);
  answers(rulescPolicyOf('path_rule(r"D:\\keys\\**", "forbidden")', { platform }), expected);
});

test("a share needs a rule for its path and one for its host", () => {
  const forPath =
    'command_rule("Get-Content ...", "allow")\npath_rule(r"\\\\files\\docs\\**", "allow", access = "read")';
  const [share, same] = ["gc \\\\files\\docs\\a", "gc \\\\?\\UNC\\FILES\\docs\\a"];
  answers(rulescPolicyOf(forPath, { platform }), { [share]: "none" });
  answers(rulescPolicyOf(`${forPath}\nhost_rule(["files", "c"], "allow")`, { platform }), {
    [share]: "allow",
    [same]: "allow",
    "gc \\\\files\\other\\a": "none",
    "gc \\\\c\\Users\\user\\project\\a": "none",
  });
  answers(rulescPolicyOf('host_rule("files", "forbidden")', { platform }), {
    [share]: "forbidden",
    "look > \\\\files\\a\\b": "forbidden",
  });
});

test("a pattern may have a choice or a wildcard in a /x option", () => {
  const policy = rulescPolicyOf('command_rule(["taskkill {/t,/fi}", "robocopy /log:*.txt"], "forbidden")', {
    platform,
  });
  answers(policy, {
    "taskkill /PID 1 /T": "forbidden",
    "taskkill /PID 1": "none",
    "robocopy a b /LOG:c/D.TXT": "forbidden",
    "robocopy a b /log:c.log": "none",
  });
});

test("a batch file's arguments are read by cmd, and cmd takes a program from the working folder", () => {
  const policy = policyOf('prefix_rule(["npm", "test"])\nprefix_rule([["git", "rg"]])', { platform });
  answers(policy, {
    "npm test 'a b|c'": "allow",
    "npm test 'a&calc'": "none",
    "npm test $x": "none",
    "rg 'a&calc'": "allow",
  });
  const list = (folder) => (folder === ON_WINDOWS.cwd ? [{ name: "Git.BAT" }, { name: "rg.txt" }] : []);
  const decisions = ["cmd /c git log", "cmd /c rg a", "git log"].map(
    (script) => assess(policy, script, { ...IN_POWERSHELL, list }).decision,
  );
  assert.equal(decisions, [undefined, "allow", "allow"]);
});

test("effects and findings have their place in the script", () => {
  const script = "$d = 'out'; gci $d -Filter *.log | Remove-Item; zap boom";
  const { effects, findings } = judge(policies[SYNTAX], script, IN_POWERSHELL);
  const textOf = ({ start, end }) => script.slice(start, end);
  assert.equal(
    effects.filter(({ kind }) => kind === "delete").map((effect) => [effect.path, textOf(effect)]),
    [["/c/Users/user/project/out/**/*.log", "Remove-Item"]],
  );
  assert.equal(findings.map(textOf), ["zap boom"]);
});

test("the hook loads the grammar only for PowerShell", () => {
  const spy = `const fs = require("fs"), read = fs.readFileSync;
    fs.readFileSync = (path, ...rest) => (/windows\\.cjs$/.test(path) && fs.writeFileSync("loaded", "yes"), read(path, ...rest));`;
  const loads = ["Bash", "PowerShell"].map((tool_name) => {
    const cwd = scratch({ "spy.cjs": spy, loaded: "no", "a.rules": 'prefix_rule(["look"])' });
    rulesc(cwd, ["compile", "a.rules", "-o", "a.bin"]);
    const input = JSON.stringify({ hook_event_name: "PreToolUse", tool_name, tool_input: { command: "look 2>&1" } });
    const { stdout } = rulesc(cwd, ["hook", "claude", "a.bin"], {
      input,
      env: { NODE_OPTIONS: "--require ./spy.cjs" },
    });
    assert.match(stdout, '"allow"');
    return readFileSync(`${cwd}/loaded`, "utf8");
  });
  assert.equal(loads, ["no", "yes"]);
});

test.run();
