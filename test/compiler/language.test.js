import fc from "fast-check";
import { compile } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { casesOf, holds, policyOf, readText, sourcesOf, throwsCode } from "../support/helpers.js";

const PRELUDE = 'same = lambda left, right: repr(left) == repr(right) or fail(repr(left), "is not", repr(right))\n';
const diagnosticsOf = (texts, options) => compile(sourcesOf(texts), options).diagnostics;
const summaryOf = (texts, options) =>
  diagnosticsOf(texts, options).map(({ severity, code, file, line }) => `${severity} ${code} ${file}:${line}`);

for (const chunk of readText("test/fixtures/language.star").split("\n---\n")) {
  const lines = (PRELUDE + chunk).split("\n");
  test(`fixture: ${lines.slice(1).find((line) => !line.startsWith("#"))}`, () => {
    const [first] = diagnosticsOf(lines.join("\n"));
    const index = lines.findIndex((line) => / ### \d/.test(line));
    if (index < 0) return assert.is(first?.message, undefined);
    const [, column, text] = / ### (\d+) (.*)/.exec(lines[index]);
    assert.equal([first.line, first.column], [index + 1, Number(column)]);
    assert.match(`${first.message} ${first.help}`, text);
  });
}

test("one run reports every failing example and the first error of every file", () => {
  const texts = ['prefix_rule(["a"], match=[\n"b",\n"c"])', "x = 1\nfail(1)\nfail(2)", "(("];
  assert.equal(summaryOf(texts), [
    "error example 0.rules:2",
    "error example 0.rules:3",
    "error fail 1.rules:2",
    "error syntax 2.rules:1",
  ]);
});

const CLEAN =
  'for name in ["a", "b"]:\n    if name:\n        prefix_rule(\n            [name],\n            justification = """x\ny""",\n        )\n';

test("CRLF compiles to the same rules, with no warning", () => {
  const text = CLEAN.replaceAll("\n", "\r\n");
  assert.equal(policyOf(text, { strict: true }).rules(), policyOf(CLEAN).rules());
  assert.equal(diagnosticsOf(text), []);
});

for (const [code, text, line] of [
  ["byte-order-mark", `\ufeff${CLEAN}`, 1],
  ["tab", CLEAN.replaceAll("    ", "\t"), 2],
]) {
  test(`a ${code} compiles to the same rules with a warning, and is refused when strict`, () => {
    assert.equal(policyOf(text).rules(), policyOf(CLEAN).rules());
    assert.equal(summaryOf(text), [`warning ${code} 0.rules:${line}`]);
    assert.equal(summaryOf(text, { strict: true }), [`error ${code} 0.rules:${line}`]);
  });
}

test("strict takes a tab on an empty line between statements, but not between brackets", () => {
  assert.equal(summaryOf("a = 1\n\t\n\t# note\n", { strict: true }), []);
  assert.equal(summaryOf("a = [\n\t# note\n]", { strict: true }), ["error tab 0.rules:2"]);
});

test("indentation whose meaning depends on the width of a tab is refused", () => {
  assert.match(diagnosticsOf("if 1:\n\ta = 1\n        b = 2\n").at(-1).help, "tabs and spaces are mixed");
});

test("CR line endings do not turn a file into one silent comment", () => {
  const text = '# rules\rprefix_rule(["a"], "forbidden")\r';
  assert.equal(summaryOf(text), ["error carriage-return 0.rules:1"]);
  assert.equal(summaryOf(text, { strict: true }), ["warning carriage-return 0.rules:1"]);
});

test("a lone surrogate in the text, and sources of the wrong shape, are refused", () => {
  assert.equal(summaryOf('\nprefix_rule(["\ud800"])'), ["error encoding 0.rules:2"]);
  throwsCode(() => compile(["text"]), "invalid-request");
});

test("any mutation of a program gives a policy or a diagnostic with a line", () => {
  const texts = casesOf("rules").map((entry) => entry.files[0]);
  const piece = fc.constantFrom(
    ..."()[]{}\"'\\,:=*.#\n\r\t f1-",
    "def ",
    "lambda",
    " for ",
    " if ",
    "not ",
    '"""',
    "é",
    "",
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), piece), { minLength: 1, maxLength: 4 });
  holds(
    fc.property(fc.constantFrom(...texts), edits, (original, changes) => {
      const text = changes.reduce(
        (before, [at, cut, added]) =>
          before.slice(0, at % (before.length + 1)) + added + before.slice((at % (before.length + 1)) + cut),
        original,
      );
      const { ok, diagnostics } = compile(sourcesOf(text));
      assert.is(ok, !diagnostics.some((diagnostic) => diagnostic.severity === "error"));
      for (const { line } of diagnostics) assert.ok(line >= 1 && line <= text.split("\n").length);
    }),
    3000,
  );
});

test("a plain call means what it would if it were parsed, and so do its errors", () => {
  const strings = ['"a"', '"b c"', '"é😀"', '"prompt"', '""', '"x, pattern="', '"]"', "'a'", '"\\n"', '"a\tb"'];
  const lists = ['["a"]', '["a",["b", "c"]]', '["a",]', "[]", '[[["a"]]]', '["a" "b"]', "1"];
  const argument = fc.tuple(
    fc.constantFrom("", "", "pattern=", "decision = ", "justification=", "match=", "name=", "if="),
    fc.constantFrom(...strings, ...lists, ...lists.slice(0, 2)),
  );
  const call = fc
    .tuple(
      fc.constantFrom("", "", "", "if True:\n  ", "if True:\n", " ", "x = \\\n", "prefix_rule = len\n"),
      fc.constantFrom('prefix_rule(["a"], ', "prefix_rule(", "network_rule(", "host_executable("),
      fc.array(argument, { maxLength: 3 }),
      fc.constantFrom(")", ")", ",)", ").x"),
    )
    .map(([before, start, args, end]) => before + start + args.map((each) => each.join("")).join(", ") + end);
  const resultOf = (text) => {
    const { policy, diagnostics } = compile(sourcesOf(text));
    return [policy?.rules(), diagnostics];
  };
  let compiled = 0;
  const property = fc.property(call, fc.constantFrom("", "\n", "\r\n"), (text, end) => {
    const result = resultOf(text + end);
    if (result[0]) compiled++;
    // A space at the end of the line takes the long way.
    assert.equal(result, resultOf(`${text} ${end}`));
  });
  holds(property, 3000);
  assert.ok(compiled > 30);
});

test.run();
