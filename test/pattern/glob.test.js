import fc from "fast-check";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Work } from "../../src/base/limits.ts";
import { asPatternWord, parseCommandPattern } from "../../src/pattern/command.ts";
import { ANY_NAME, ANY_TEXT, Glob, literalOf } from "../../src/pattern/glob.ts";
import { parseHostPattern, parseNamePattern } from "../../src/pattern/names.ts";
import { parsePathPattern } from "../../src/pattern/path.ts";
import { PatternError } from "../../src/pattern/scanner.ts";
import { STAR, TEXT } from "../../src/script/paths.ts";
import { holds, IN_PROJECT, rulescPolicyOf } from "../support/helpers.js";

const pick = fc.constantFrom;
const simple = pick("a", "b", "/", "ab", ANY_NAME, ANY_TEXT);
const choice = fc
  .array(fc.array(simple, { maxLength: 2 }), { minLength: 2, maxLength: 3 })
  .map((choices) => ({ choices }));
const pieces = fc.array(fc.oneof(simple, simple, choice), { maxLength: 3 });

const sourceOf = (all) =>
  all
    .map((piece) =>
      piece.choices
        ? `(?:${piece.choices.map(sourceOf).join("|")})`
        : ({ text: ".*", name: "[^/]*" }[piece.any] ?? piece),
    )
    .join("");
const textsOver = (units, length) =>
  length === 0 ? [""] : ["", ...units.flatMap((unit) => textsOver(units, length - 1).map((rest) => unit + rest))];
const FILLINGS = { [TEXT]: textsOver([..."abc/"], 6), [STAR]: textsOver([..."abc"], 6) };

test("a glob answers as a regular expression does, over all that its subject can be", () => {
  const known = fc.string({ unit: pick(..."ab/"), maxLength: 3 });
  holds(
    fc.property(pieces, known, pick("", TEXT, STAR), known, (all, start, mark, end) => {
      const [glob, expression] = [new Glob(all), new RegExp(`^${sourceOf(all)}$`)];
      const answers = (FILLINGS[mark] ?? [""]).map((filling) => expression.test(start + filling + end));
      const [covers, mayFit] = [
        glob.covers(start + mark + end, new Work()),
        glob.mayFit(start + mark + end, new Work()),
      ];
      assert.ok(mark === "" ? covers === answers[0] : !covers || answers.every(Boolean));
      // A glob can ask for more text than the fillings hold.
      assert.ok(answers.includes(true) ? mayFit : !mayFit || sourceOf(all).replace(/[^ab/]/g, "").length > 6);
    }),
    600,
  );
});

test("any text is a pattern, or an error at a place inside it", () => {
  const text = fc.string({ unit: pick(..."a-=*{},[]'\\ ./~:|$", "**", "...", "..", "C:"), maxLength: 12 });
  holds(
    fc.property(
      text,
      pick(parseCommandPattern, parsePathPattern, parseHostPattern, parseNamePattern),
      (given, parse) => {
        try {
          parse(given);
        } catch (error) {
          assert.instance(error, PatternError);
          assert.ok(error.at >= 0 && error.at <= given.length);
        }
      },
    ),
    5000,
  );
});

test("a word that is written into a pattern stays that word", () => {
  holds(
    fc.property(fc.string({ unit: pick(..."a-=*{},[]'\"\\ .+|$^(", "..."), maxLength: 6 }), (text) => {
      const { words, takesMore } = parseCommandPattern(`a ${asPatternWord(text)}`);
      assert.equal(
        [words.map((word) => [word.kind, literalOf(word.pieces)]), takesMore],
        [[["required", text]], false],
      );
    }),
    2000,
  );
});

// Multiplied out, or tried by backtracking, none of these would end.
const AS = "a".repeat(60);
const HOSTILE = [
  [`command_rule("x ${"{a,b}".repeat(60)}", "forbidden")`, `x ${AS}`, `x ${AS}a`],
  [`command_rule("${"{a,b}".repeat(60)}", "forbidden")`, AS, `${AS}a`],
  [
    `command_rule("git ${"{push,pull} {-a,-b} ".repeat(30)}", "forbidden")`,
    `git ${"push -a ".repeat(30)}`,
    "git status",
  ],
  [`command_rule("x ${"*a".repeat(40)}b", "forbidden")`, `x ${AS}b`, `x ${AS.repeat(50)}`],
  [`command_rule("x ${"[a] ".repeat(60)} b", "forbidden")`, `x ${"a ".repeat(40)} b`, `x ${"a ".repeat(61)} b`],
  [`command_rule("git ${"[a] ... ".repeat(40)} b", "forbidden")`, `git ${"a ".repeat(80)} b`, `git ${"a ".repeat(80)}`],
  [`command_rule("x", "forbidden", unless = "x ${"[a] ".repeat(60)}")`, `x ${"a ".repeat(61)}`, `x ${"a ".repeat(30)}`],
  ['command_rule("x", "forbidden", text = "^(a+)+$")', `x ${AS}`, `x ${AS}b`],
  [`path_rule("/${"**/a/".repeat(25)}b", "forbidden")`, `cat ${"/a".repeat(99)}/b`, `cat ${"/a".repeat(999)}`],
  [`path_rule("./${"{a,b}".repeat(60)}", "forbidden")`, `cat ${AS}`, `cat ${AS}a`],
  ['host_rule("*.a.test", "forbidden")', `curl b.a.test/${AS.repeat(999)}`, `curl ${"a.".repeat(99_999)}b`],
];

for (const [rule, caught, passed] of HOSTILE) {
  test(`within the budget: ${rule.slice(0, 60)}`, () => {
    const policy = rulescPolicyOf(rule);
    const [first, second] = [caught, passed].map((script) =>
      judge(policy, script, { ...IN_PROJECT, resolve: (path) => path }),
    );
    assert.ok(first.findings.length > 0 && !first.reason.includes("limit"), first.reason);
    assert.is(second.decision, undefined, second.reason);
  });
}

test.run();
