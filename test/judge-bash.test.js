// The two promises of the deep reading, held against real shells whose PATH has only stubs and a few wrappers.
import fc from "fast-check";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { holds, policyOf } from "./support/helpers.js";
import { ENV, FILES, REAL, STUBS, scrambledScript, structuredScript } from "./support/scripts.js";
import { createStubShell, pathOf } from "./support/stub-shell.js";

const ALLOWS = `prefix_rule([["look", "echo", "find", "xargs"]])\nprefix_rule(["git", ["status", "log"]])\n`;
const RESTRICTIONS = [["git", "clean"], ["git", "push", ["--force", "-f"]], ["rm", "-rf"], ["wipe"]];
const restricting = policyOf(
  ALLOWS + RESTRICTIONS.map((pattern) => `prefix_rule(${JSON.stringify(pattern)}, "forbidden")\n`).join(""),
);
// With no restriction to raise a doubt, every wrong proof shows.
const allowing = policyOf(ALLOWS);

function isRestricted([program, ...args]) {
  const rest = program === "git" && args[0] === "-C" ? args.slice(2) : args;
  const options = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  const has = (letter) => options.some((word) => /^-[rfu]+$/.test(word) && word.includes(letter));
  if (program === "git")
    return rest[0] === "clean" || (rest[0] === "push" && (has("f") || options.includes("--force")));
  return program === "wipe" || (program === "rm" && has("r") && has("f"));
}

const isAllowed = ([program, verb]) => program === "look" || (program === "git" && ["status", "log"].includes(verb));

for (const shell of ["bash", "zsh", "dash"].filter((name) => name === "bash" || pathOf(name))) {
  const { run, cwd } = createStubShell(STUBS, { real: REAL, files: FILES, shell });
  const answer = (policy, script) =>
    judge(policy, shell === "dash" ? ["sh", "-c", script] : script, { cwd, home: cwd }).decision;
  const runs = shell === "bash" ? 250 : 75;

  for (const [kind, scripts] of Object.entries({ structured: structuredScript, scrambled: scrambledScript })) {
    test(`a restriction survives respelling: ${shell}, ${kind} scripts`, () => {
      const passing = scripts.filter((script) => !["prompt", "forbidden"].includes(answer(restricting, script)));
      const property = fc.property(passing, fc.nat(1), (script, status) => {
        assert.equal(run(script, { status, env: ENV }).started.filter(isRestricted), []);
      });
      holds(property, runs);
    });

    test(`allow is proved: ${shell}, ${kind} scripts`, () => {
      let startedCount = 0;
      const allowed = scripts.filter((script) => answer(allowing, script) === "allow");
      const property = fc.property(allowed, fc.nat(1), (script, status) => {
        const { started, written } = run(script, { status, env: ENV });
        startedCount += started.length;
        assert.equal({ started: started.filter((argv) => !isAllowed(argv)), written }, { started: [], written: [] });
      });
      holds(property, runs);
      assert.ok(startedCount > runs / 2, "the stubs were hardly reached");
    });
  }
}

test("known words have the values that bash gives them", () => {
  const { run } = createStubShell(["look"]);
  const fragments = fc.constantFrom(
    "a",
    "b",
    "{",
    "{",
    "}",
    "}",
    ",",
    ",",
    "..",
    "1",
    "03",
    "-",
    "''",
    "','",
    '"}"',
    "\\{",
    "\\\n",
    "$'\\x41'",
    " ",
    "{a,b}",
    "{1..3}",
  );
  const property = fc.property(fc.array(fragments, { maxLength: 10 }), (parts) => {
    const script = `look ${parts.join("")} end`;
    const [argv] = run(script).started;
    const [exact, longer] = [argv, [...argv, "end"]].map((pattern) =>
      judge(policyOf(`prefix_rule(${JSON.stringify(pattern)})`), script),
    );
    assert.is.not(longer.decision, "allow");
    if (exact.unproved.some((why) => /shells differ|unpaired/.test(why))) return;
    // zsh keeps the empty choices that bash drops, which makes a second command for the rules to cover.
    const [inBash, inZsh] = exact.commands;
    assert.is(inBash.matches.length, 1);
    if (inZsh) assert.match(inZsh.text, " ''");
    assert.is(exact.decision, inZsh ? undefined : "allow");
  });
  holds(property, 150);
});

test.run();
