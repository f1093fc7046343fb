// Two sieves spare a hook most patterns of a policy. Neither may pass over anything that the patterns would find.
import { posix } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Work } from "../../src/base/limits.ts";
import { assess } from "../../src/judge/assess.ts";
import { Suspect } from "../../src/judge/command-rules.ts";
import { Outlines } from "../../src/judge/effects/outlines.ts";
import { meetingOf } from "../../src/judge/effects/path-rules.ts";
import { Site } from "../../src/judge/effects/site.ts";
import { knowledgeOf } from "../../src/judge/knowledge.ts";
import { likeliest } from "../../src/judge/paths.ts";
import { ParsedPathRule, parseCommandRule } from "../../src/pattern/rules.ts";
import { LETTERS, STAR, TEXT } from "../../src/script/paths.ts";
import { holds, IN_PROJECT, rulescPolicyOf } from "../support/helpers.js";

const pick = (text) => fc.noBias(fc.constantFrom(...text.split(" ")));
const few = (item, maxLength = 3) => fc.array(item, { maxLength });

const FAMILIES = [
  [
    "git {git,hg} {,./}git */git ./{git,a}",
    "git ./git GIT",
    "push branch {push,log} {branch,a} * ... -C . -D --delete",
  ],
  ["npm {npm,pnpm} {npx,npm}", "npm npx", "i install {i,pub} {publish,exec} pub x --json false -g a"],
  [
    "docker docker-compose {docker,podman}",
    "docker docker-compose",
    "container rm {rm,ps} compose {down,compose} -f a",
  ],
  ["kubectl {kubectl,oc}", "kubectl oc", "delete {delete,get} ns {ns,pod} ns/a a -n"],
  ["cat {cat,tool} {gsed,sed} python", "cat tool sed python3.12", "a {a,b} b ./a -n --odd -m"],
];

test("a command pattern that is narrowed to a command answers as the whole one does", () => {
  const policy = rulescPolicyOf('command_rule("a", "prompt")');
  const cases = FAMILIES.map(([heads, programs, words]) => {
    const plain = words.replace(/ (?:\{\S+|\*|\.\.\.)/g, "");
    const pattern = fc.tuple(pick(heads), few(pick(words))).map((parts) => parts.flat().join(" "));
    const script = fc.tuple(pick(programs), few(pick(`${plain} "$x" a*`))).map((parts) => parts.flat().join(" "));
    return fc.tuple(fc.array(pattern, { minLength: 6, maxLength: 6 }), script);
  });
  const counts = { passedOver: 0, met: 0 };
  const property = fc.property(fc.oneof(...cases), ([texts, script]) => {
    const { commands, reading } = assess(policy, script, IN_PROJECT);
    const [{ command }] = commands;
    const context = { knowledge: knowledgeOf(policy), place: IN_PROJECT, start: IN_PROJECT.cwd, reading };
    const suspect = new Suspect(command, command.words[0], { ...context, work: new Work() });
    const answersTo = (patterns) => [
      likeliest(patterns.map((each) => suspect.meets(each))),
      patterns.some((each) => suspect.accountedForBy(each)),
    ];
    for (const text of texts) {
      const { patterns } = parseCommandRule({ patterns: [text], decision: "prompt" });
      const [narrowed, expected] = [suspect.among(patterns), answersTo(patterns.all())];
      assert.equal(answersTo(narrowed), expected, `${text} against ${script}`);
      counts.passedOver += Number(narrowed.length === 0);
      counts.met += Number(expected[0] !== "no");
    }
  });
  holds(property, 1500);
  assert.ok(counts.passedOver > 1000 && counts.met > 1000, JSON.stringify(counts));
});

test("a path rule does not reach what its outline leaves out, whichever folders are links", () => {
  const pattern = fc
    .tuple(pick("/ ~/ ./ ../ **/"), few(pick("a b A .a a* *b * ** {a,b} {a,b/**} {a/b,.a}{,b} \u00e9")))
    .map(([anchor, names]) => anchor + (names.join("/") || "a"));
  const path = fc
    .tuple(
      pick("/ /home/user/ /home/user/project/ /vault/"),
      few(pick(`a b ab .a A a. e\u0301 ${STAR} a${STAR} ${LETTERS}b`)),
    )
    .map(([start, names]) => posix.resolve(start, ...names));
  const target = fc.record({
    kind: pick("read delete"),
    path: fc.oneof({ arbitrary: path, weight: 20 }, fc.constant(`${TEXT}/a`)),
    isTree: fc.boolean(),
    name: fc.constantFrom(undefined, undefined, undefined, "a", `${STAR}b`),
  });
  const links = fc.dictionary(
    pick("/a /a/b /home /home/user/a /home/user/a/b /home/user/project/b"),
    pick("/vault /vault/a /b"),
  );
  const counts = { passedOver: 0, met: 0 };
  const property = fc.property(pattern, links, fc.array(target, { minLength: 10, maxLength: 10 }), (text, to, all) => {
    const resolve = (given) =>
      given.split("/").reduce((real, name) => to[posix.join(real, name)] ?? posix.join(real, name), "/");
    const site = new Site({ ...IN_PROJECT, resolve }, false, new Work());
    const rule = new ParsedPathRule({ paths: [text], access: ["read"], decision: "prompt" });
    for (const each of all) {
      const isMet = meetingOf(each, rule, site).reach !== "no";
      const isKept = new Outlines(site).mayReach(rule, each);
      assert.ok(isKept || !isMet, JSON.stringify([text, each]));
      counts.passedOver += Number(!isKept);
      counts.met += Number(isMet);
    }
  });
  holds(property, 2000);
  assert.ok(counts.passedOver > 3000 && counts.met > 3000, JSON.stringify(counts));
});

test.run();
