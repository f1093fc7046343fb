// Two shortcuts spare most commands the full reading. Neither may pass over anything that the full reading finds.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Work } from "../../src/base/limits.ts";
import { Catalog } from "../../src/catalog/catalog.ts";
import { invoke } from "../../src/invocation/programs.ts";
import { mayPrint, mayStart } from "../../src/invocation/screen.ts";
import { unwrap } from "../../src/invocation/unwrap.ts";
import { assess } from "../../src/judge/assess.ts";
import { knowledgeOf } from "../../src/judge/knowledge.ts";
import { Subject } from "../../src/judge/restriction.ts";
import { PIPE } from "../../src/script/step.ts";
import { anyWords, knownWord, unknownWord } from "../../src/script/word.ts";
import { holds, PLACE, policyOf } from "../support/helpers.js";

const catalog = new Catalog();
const UNKNOWN = [anyWords("$x"), unknownWord('"$x"', ["", ""]), unknownWord('"-$x"', ["-", ""])];
const OPERANDS = ["a", "a=b", "+a", "--", "-", "alias.a=!b", "./a"];

/** Each number chooses a word that suits the subcommand so far. */
function wordsFrom(name, choices) {
  let { syntax } = catalog.program(name);
  const words = [knownWord(name)];
  for (const [kind, number] of choices) {
    const pick = (items) => items[number % items.length];
    const option = pick(syntax.optionNames()) ?? "-x";
    const subcommand = pick([...syntax.subcommandNames().keys()]) ?? "a";
    const spellings = [option, `${option}=a`, option.slice(0, -1), `-v${option.slice(1)}`, option.slice(1)];
    const text = [subcommand, subcommand, subcommand.slice(0, 3), pick(OPERANDS), option, ...spellings][kind];
    words.push(text === undefined ? pick(UNKNOWN) : knownWord(text));
    if (kind < 2) syntax = syntax.subcommand(subcommand) ?? syntax;
  }
  return words;
}

test("a command that is screened out starts nothing, and prints nothing known", () => {
  const choices = fc.array(fc.tuple(fc.nat(10), fc.noBias(fc.nat(10_000))), { maxLength: 5 });
  let screened = 0;
  const property = fc.property(fc.noBias(fc.constantFrom(...catalog.names())), choices, (name, chosen) => {
    const [words, { syntax }] = [wordsFrom(name, chosen), catalog.program(name)];
    const invocation = invoke(words, syntax, catalog, new Work());
    const command = words.map(({ spelled }) => spelled).join(" ");
    if (!mayPrint(words, syntax, new Work())) assert.is(invocation.prints, undefined, command);
    if (mayStart(words, syntax, new Work())) return;
    screened++;
    assert.equal(unwrap(invocation, PIPE, new Work()).starts, [], command);
  });
  holds(property, 20_000);
  assert.ok(screened > 5000);
});

const WORDS = {
  git: "push branch -C . -D --delete +main main a:main -- -f",
  npm: "i install pub publish --json false -g --tag a",
  docker: "container rm remove compose down --context -f a",
  kubectl: "delete ns namespace ns/a a -n",
  cat: "a ./a b/../a b/ . .. ~ /repo/a /repo -n",
  tool: "a b --odd -ab --",
};

test("a rule that the index passes over does not match", () => {
  const cases = Object.entries(WORDS).map(([program, text]) => {
    const tokens = text.split(" ");
    const words = (more) => fc.array(fc.constantFrom(...tokens, ...more), { minLength: 1, maxLength: 3 });
    return fc.tuple(fc.constant(program), fc.array(words([]), { minLength: 4 }), words(['"$x"', "a*", '"b/$x"']));
  });
  let passedOver = 0;
  const property = fc.property(fc.oneof(...cases), ([program, patterns, words]) => {
    const policy = policyOf(patterns.map((each) => `prefix_rule(${JSON.stringify([program, ...each])}, "prompt")`));
    const knowledge = knowledgeOf(policy);
    const [{ command }] = assess(policy, [program, ...words].join(" "), PLACE).commands;
    const subject = new Subject(command, program, { knowledge, place: PLACE, start: PLACE.cwd, work: new Work() });
    const candidates = subject.candidates(program);
    for (const rule of knowledge.restrictionsOn(program).filter((each) => !candidates.includes(each))) {
      passedOver++;
      assert.is(subject.match(rule, program), "no", JSON.stringify(rule.pattern));
    }
  });
  holds(property, 1500);
  assert.ok(passedOver > 500);
});

test.run();
