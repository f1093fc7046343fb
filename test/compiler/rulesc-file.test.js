// What compiling a `.rulesc` file gives, and says of its mistakes.
import { compile } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readText, rulescPolicyOf } from "../support/helpers.js";

const diagnosticsOf = (text, name = "a.rulesc", options = {}) => compile([{ name, text }], options).diagnostics;

// Each case is a line, and under it a caret with the code and a part of the message or the help.
for (const [, line, indent, code, part] of readText("test/fixtures/rulesc-errors.txt").matchAll(
  /^([^#\n].*)\n( *)\^ ([\w-]+): (.*)$/gm,
)) {
  test(line, () => {
    const [{ message, help, ...first } = {}, ...others] = diagnosticsOf(`\n${line}\n`);
    const severity = code === "odd-pattern" ? "warning" : "error";
    assert.equal(
      [first, others],
      [{ severity, code, file: "a.rulesc", line: 2, column: indent.length + 1 }, []],
      message,
    );
    assert.match(`${message} / ${help}`, part);
  });
}

test("a rule keeps its patterns as they are written, under a key that is absent when there is none", () => {
  const text = `command_rule(["a ...", "b"], "prompt", "Why.", "a b", "x+", "my.id")
path_rule("~/a", "forbidden", None or "Why.", ["delete", "read"], [], "rm -r")
env_rule("A*", "forbidden")  # rulesc-ignore: redundant`;
  const source = (line) => ({ file: "0.rulesc", line });
  assert.equal(rulescPolicyOf(text).rules(), {
    platform: "posix",
    hostExecutables: [],
    prefixRules: [],
    networkRules: [],
    commandRules: [
      {
        patterns: ["a ...", "b"],
        text: "x+",
        decision: "prompt",
        justification: "Why.",
        id: "my.id",
        unless: ["a b"],
        source: source(1),
      },
    ],
    pathRules: [
      {
        paths: ["~/a"],
        access: ["read", "delete"],
        by: ["rm -r"],
        decision: "forbidden",
        justification: "Why.",
        source: source(2),
      },
    ],
    envRules: [
      { names: ["A*"], access: ["read", "set"], decision: "forbidden", source: source(3), lintIgnore: ["redundant"] },
    ],
  });
});

test("an error in a pattern that spans lines points at its own line", () => {
  const [{ line, column }] = diagnosticsOf('command_rule([\r\n  "a",\r\n  """b\r\n  c | d""",\r\n], "prompt")');
  assert.equal([line, column], [4, 5]);
});

test("a .rules file is told where such a rule belongs", () => {
  const [{ code, line, help }] = diagnosticsOf('\npath_rule("~/a", "prompt")', "a.rules");
  assert.equal([code, line], ["unknown-name", 2]);
  assert.match(help, "NAME.rulesc");
});

test("what only Codex refuses is nothing to a .rulesc file, even with strict", () => {
  assert.equal(diagnosticsOf('\ufeffcommand_rule("a",\t"prompt")\r\n', "A.RULESC", { strict: true }), []);
});

test("examples hold for each kind of rule, under the settings", () => {
  const text = `
command_rule("sed ...", "allow", match = ["sed -n 1p a", "sed -i 1d a"], not_match = ["sed -i 1d a", "sed '1e id'", "awk 1"])
command_rule("ship destroy", "forbidden", match = ["cd a && shp rm", ["ship", "destroy"], 'ship "$x"'], not_match = "ship up")
path_rule("./out/**", "allow", access = "write", match = "date > out/a", not_match = ["date > a", "cat out/a"])
path_rule("~/.ssh/**", "prompt", match = "grep -r a ~", not_match = "ls ~/.ssh")
host_rule("*.a.test", "allow", match = "curl b.a.test", not_match = "curl a.test")
env_rule("APP_*", "allow", access = "set", match = "APP_A=1 make", not_match = "echo $APP_A")`;
  const settings = { name: "rulesc.toml", text: '[programs.ship]\nnames = ["shp"]\ncommands.destroy.names = ["rm"]' };
  assert.equal(diagnosticsOf(text, "a.rulesc", { settings }), []);
  const swapped = text.replace(/(not_)?match =/g, (_, not) => (not ? "match =" : "not_match ="));
  const lines = diagnosticsOf(swapped, "a.rulesc", { settings }).map(({ line }) => line);
  assert.equal(lines, [2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 7]);
});

test("a network rule that undoes the deny of another layer is warned of", () => {
  const [deny, allow] = ["deny", "allow"].map((decision) => `network_rule("a.test", "https", "${decision}")\n`);
  const codesOf = (...texts) =>
    compile(texts.map((text, at) => ({ name: `${at}.rules`, text }))).diagnostics.map(({ code, file, line }) => [
      code,
      file,
      line,
    ]);
  assert.equal(codesOf(deny, `\n${allow}`), [["undone-deny", "1.rules", 2]]);
  assert.equal([codesOf(deny + allow), codesOf(allow, deny)], [[], []]);
});

test("least_release refuses a release that is yet to come", () => {
  const withKey = (value) =>
    diagnosticsOf("", "a.rulesc", { settings: { name: "rulesc.toml", text: `least_release = ${value}` } });
  assert.equal(withKey(2), []);
  assert.match(withKey(3)[0].message, "need release 3");
  assert.match(withKey('"2"')[0].message, "whole number");
});

test.run();
