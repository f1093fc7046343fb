import { test } from "uvu";
import * as assert from "uvu/assert";
import { readPolicyTests } from "../../src/review/test.ts";
import { machineWith } from "../support/machine.js";

const RULES = `command_rule(["cat ...", "Get-ChildItem ..."], "allow")
path_rule("./web/secret", "forbidden")
`;
const run = (text, options = "") =>
  machineWith({ "project/a.rulesc": RULES, "project/t": text }).run(`test a.rulesc t ${options}`.trim());

function read(text) {
  const diagnostics = [];
  const tests = readPolicyTests({ name: "t", text }, diagnostics);
  return { tests, faults: diagnostics.map(({ line, message }) => `${line}: ${message}`) };
}

test("a script of several lines is what is indented below a bare answer", () => {
  const { tests } = read("allow:\r\n  cat <<E\n   # a: b\n\n  E\n\nNo  opinion: a\n  none: b: c\n");
  assert.equal(
    tests.map(({ line, expected, script }) => [line, expected, script]),
    [
      [1, "allow", "cat <<E\n # a: b\n\nE"],
      [7, undefined, "a"],
      [8, undefined, "b: c"],
    ],
  );
});

test("a setting holds for the cases below it, and one in brackets for its case alone", () => {
  const { tests } = read("allow: a\ncwd: web\nallow (shell = PowerShell, cwd = C:\\a (b), c): f(x): y\nallow: b");
  assert.equal(
    tests.map(({ shell, cwd, script }) => [shell, cwd, script]),
    [
      [undefined, undefined, "a"],
      ["powershell", "C:\\a (b), c", "f(x): y"],
      [undefined, "web", "b"],
    ],
  );
});

test("a bad setting is reported with its line", () => {
  assert.equal(read("shell: fish\ncwd:\nallow (dir = a): ls\nallow (cwd = a: ls").faults, [
    "1: `fish` is not a shell",
    "2: `cwd` has no value",
    "3: `dir` is not one of shell, cwd, project",
    "4: this line does not start with an answer",
  ]);
});

test("a case is judged in its shell, folder and project", () => {
  const cases = [
    "allow: cat secret",
    "forbidden (cwd = web): cat secret",
    "no opinion (cwd = ~): cat a",
    "allow (shell = powershell): gci",
    "project: C:\\repo",
    "forbidden (cwd = web, shell = powershell): Get-Content .\\secret",
  ];
  assert.is(run(cases.join("\n")).stdout, "5 passed, 0 failed\n");
});

test("the options give the defaults", () => {
  const statuses = ["--cwd web", "--cwd web --project web", ""].map(
    (each) => run("forbidden: cat secret", each).status,
  );
  assert.equal(statuses, [0, 1, 1]);
  assert.is(run("allow: gci\nno opinion (shell = bash): gci", "--shell powershell").status, 0);
});

test("no opinion is spelled out for a person, and is null in JSON", () => {
  assert.match(run("allow: make").stdout, "expected allow, got no opinion");
  assert.is(JSON.parse(run("allow: make", "--json").stdout).failures[0].actual, null);
});

test("the help says that the project is the git root only with --cwd", () => {
  const help = machineWith().run("test --help").stdout.replace(/\s+/g, " ");
  assert.match(help, "the working folder; with --cwd, the git root");
});

test.run();
