// `use`: which rules it adds, and how far a `skip` or an `unless` reaches.
import { compile } from "rulesc";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { IN_PROJECT, rulesc, rulescPolicyOf, scratch } from "../support/helpers.js";

const answers = (policy, ...scripts) => scripts.map((script) => judge(policy, script, IN_PROJECT).decision);
const idsIn = (policy) => policy.rules().commandRules.map(({ id }) => id);

test("a pack's rule keeps its id and its place in the pack", () => {
  const { reason } = judge(rulescPolicyOf('use("git")'), "git push", IN_PROJECT);
  assert.match(reason, /\(git\.push, packs\/git\.rulesc:\d+\)$/);
});

test("skip takes out only the rule that it names, also one of a pack that is used in turn", () => {
  const policy = rulescPolicyOf('use("develop", skip = ["git.push", "secrets.env-files"])');
  assert.equal(answers(policy, "git push", "cat .env", "git push -f"), [undefined, "allow", "forbidden"]);
});

test("unless adds to the rule's own exceptions, of its own kind, and weakens no other rule", () => {
  const policy = rulescPolicyOf(`use("recommended", unless = {
    "git.push": "git push origin bot/* ...",
    "secrets.env-files": ["**/.env.test"],
    "secrets.variables": ["CSRF_TOKEN"],
    "read-only.github": ["gh api"],
  })`);
  assert.equal(
    answers(policy, "git push origin bot/a", "git push --dry-run", "git push origin main", "git push -f origin bot/a"),
    [undefined, undefined, "prompt", "forbidden"],
  );
  assert.equal(answers(policy, "cat .env.test", "cat .env", "echo $CSRF_TOKEN", "gh api user", "gh pr list"), [
    "allow",
    "prompt",
    "allow",
    undefined,
    "allow",
  ]);
});

test("tailoring a pack does not change it for the next policy", () => {
  rulescPolicyOf('use("git", unless = {"git.push": ["git push ..."]})');
  assert.equal(answers(rulescPolicyOf('use("git")'), "git push"), ["prompt"]);
});

test("a rule is added once, and the order of calls does not matter", () => {
  const calls = ['use("recommended")', 'use("git", skip = ["git.push"])', 'use("git")'];
  const [first, second] = [calls, calls.toReversed()].map((each) => idsIn(rulescPolicyOf(each.join("\n"))).sort());
  assert.equal([first, first.includes("git.push")], [[...new Set(second)], false]);
  assert.equal(idsIn(rulescPolicyOf(['use("git")', 'use("git")'])), idsIn(rulescPolicyOf('use("git")')));
});

test("a skip holds for all the files of its folder, and for no other layer", () => {
  const [whole, tailored] = ['use("git")', 'use("git", skip = ["git.push"])'];
  const root = scratch({ "org/a.rulesc": whole, "team/a.rulesc": whole, "team/b.rulesc": tailored });
  const answerUnder = (layers) => {
    assert.is(rulesc(root, `compile ${layers} -o policy.bin`).status, 0);
    return rulesc(root, ["explain", "policy.bin", "git push"]).stdout.split(":")[0];
  };
  assert.equal(["team", "org team", "team org"].map(answerUnder), ["no opinion", "prompt", "prompt"]);
  for (const texts of [
    [whole, tailored],
    [tailored, whole],
    [whole, 'use("git", unless = {"git.push": ["git push ..."]})'],
  ])
    assert.equal(answers(rulescPolicyOf(texts), "git push"), ["prompt"]);
});

test("in a .rules file it is an error that says where it belongs", () => {
  const [{ message, help }] = compile([{ name: "a.rules", text: 'use("recommended")' }]).diagnostics;
  assert.match(`${message} / ${help}`, ".rulesc");
});

test.run();
