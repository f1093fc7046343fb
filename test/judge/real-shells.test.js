// The two promises of the deep reading, held against real shells whose PATH has only stubs and a few wrappers.
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { holds, policyOf, testIf } from "../support/helpers.js";
import {
  ENV,
  FILES,
  heredocScript,
  REAL,
  STUBS,
  scrambledScript,
  structuredScript,
  wordScript,
} from "../support/scripts.js";
import { createStubShell, pathOf } from "../support/stub-shell.js";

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

const KINDS = { structured: structuredScript, scrambled: scrambledScript, heredoc: heredocScript, word: wordScript };

for (const shell of ["bash", "zsh", "dash"]) {
  const test = testIf(pathOf(shell), shell);
  const { run, cwd } = createStubShell(STUBS, { real: REAL, files: FILES, shell });
  const answer = (policy, script) =>
    judge(policy, shell === "dash" ? ["sh", "-c", script] : script, { cwd, home: cwd }).decision;

  for (const [kind, scripts] of Object.entries(KINDS)) {
    const runs = shell === "bash" && ["structured", "scrambled"].includes(kind) ? 250 : 75;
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

const listedBy = (shell, script) =>
  execFileSync(shell, ["-fc", script], { env: { PATH: process.env.PATH }, stdio: ["ignore", "pipe", "pipe"] })
    .toString()
    .trim()
    .split("\n");

// Two lists on the way to `allow` can only name what is special, so they are held against the shells' own.
for (const [shell, script] of Object.entries({ bash: "compgen -b", zsh: "print -rl -- ${(k)builtins}" })) {
  testIf(pathOf(shell), shell)(`a prefix proves no builtin of ${shell} but the harmless ones`, () => {
    const harmless = "cd pwd echo kill type whence where which true false : builtin command eval exec noglob trap";
    const proved = listedBy(shell, script).filter(
      (name) => judge(policyOf(`prefix_rule(["${name}"])`), [name, "-v", "x"]).decision === "allow",
    );
    assert.ok(proved.includes("echo"));
    assert.equal(
      proved.filter((name) => !harmless.split(" ").includes(name)),
      [],
    );
  });
}

testIf(pathOf("zsh"), "zsh")("a variable that zsh lets a script set, and gives a meaning, is not harmless", () => {
  const settable =
    "zmodload zsh/mapfile; : $watch; for K in ${(k)parameters}; [[ ${(tP)K} = *readonly* ]] || print -r $K";
  const names = listedBy("zsh", settable).filter((name) => /^[a-z]/.test(name));
  assert.ok(names.includes("histchars"));
  // These three only hold data.
  assert.equal(names.filter((name) => judge(allowing, `${name}=x; look`).decision === "allow").sort(), [
    "argv",
    "pipestatus",
    "signals",
  ]);
});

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
    if (exact.unproved.some((why) => /shells disagree|unpaired/.test(why))) return;
    // zsh keeps the empty choices that bash drops, which makes a second command for the rules to cover.
    const [inBash, inZsh] = exact.commands;
    assert.is(inBash.matches.length, 1);
    if (inZsh) assert.match(inZsh.text, " ''");
    assert.is(exact.decision, inZsh ? undefined : "allow");
  });
  holds(property, 150);
});

test.run();
