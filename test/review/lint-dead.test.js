// What `lint` calls dead in a `.rulesc` file is taken out, and `judge` must answer as it did.
import fc from "fast-check";
import { lint } from "rulesc";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { holds, IN_PROJECT } from "../support/helpers.js";
import { allowRule, keyOf, policyWith, restriction, scripts } from "../support/rulesc-generators.js";

const pick = fc.constantFrom;
const some = (item, maxLength = 2) => fc.uniqueArray(item, { minLength: 1, maxLength });
const decision = pick("allow", "prompt", "forbidden");
const ruleOn = (key, pattern, more = {}) =>
  fc.record({ [key]: some(pattern), decision, unless: fc.oneof(pick(undefined), some(pattern, 1)), ...more });
const spaced = (...parts) => fc.tuple(...parts).map((words) => words.filter(Boolean).join(" "));

const gitPattern = spaced(
  pick("git push", "git push", "git {push,clean}", "git clean", "git", "git *"),
  pick("", "", "-f", "--force", "[-q]", "-q"),
  pick("", "", "origin", "*", "origin main", "origin ma*", "* ... main"),
  pick("", "..."),
);
const gitScript = spaced(
  pick("git push", "git push", "git clean", "git -C src push", "git status", "git --odd push", 'git "$x"'),
  pick("", "", "-f", "-qf", "-q", "--for", "--odd"),
  pick("", "origin", "origin main", "origin a:main", "origin +main", "up a main", '"$x"'),
);
const shipPattern = spaced(
  pick("ship", "ship", "{ship,zap}", "s*p"),
  pick("", "", "--k=a", "--k=*", "[--k=a]", "--k", "-ab"),
  pick("", "a", "b", "*", "{a,b}", "a*", "a b", "a [b]", "... b"),
  pick("", "..."),
);
const shipScript = spaced(
  pick("ship", "ship", "ship", "zap", '"$x"', "sudo ship"),
  pick("", "", "--k=a", "--k a", "--k", "-ab", "-a -b"),
  pick("", "a", "b", "ab", "a b", "b a b", '"$x"', "a --k=b"),
);
const pathPattern = pick(
  ..."./** ./src/** ./src ./src/* ./src/*.key ./src/x.key ./**/x.key ./{src,out}/x.key ./out/** **/x.key".split(" "),
  ..."**/*.key **/src/x.key **/src/** **/y.txt ~/** ~/.ssh/** ~/.ssh/x.key /** /tmp/**".split(" "),
);
const knownPath = pick(..."src/x.key SRC/x.key src/y.txt out/x.key src . .. ~/.ssh/x.key ~/.ssh /tmp/x.key".split(" "));
const openPath = pick("src/*", "*/x.key", "src/x*", "./*", '"$x"', '"$x"/.ssh/x.key', '"$x"/x.key', "~/.s*/*");
const onPaths = (path) =>
  spaced(pick("cat", "ls", "tee", "rm", "rm -r", "grep -r k", "grep -r --include=*.key k"), path);
const pathRule = ruleOn("paths", pathPattern, { access: fc.subarray(["read", "write", "delete"], { minLength: 1 }) });
const many = (script) => fc.array(script, { minLength: 25, maxLength: 25 });

// With it, no rule that goes is the last allow, which is what lets a redirection be proved.
const PROGRAMS = { patterns: ["{cat,ls,tee,rm,grep,curl,printenv,echo} ..."], decision: "allow", lintIgnore: ["*"] };

/** The rules without what the findings of these codes name, and how many findings that was. */
function pruned(rules, isCounted) {
  const findings = lint(policyWith(rules)).filter(({ code, line }) => isCounted(code, rules[line - 1]));
  const left = rules.flatMap((rule, at) => {
    const named = (code) =>
      findings.flatMap((each) => (each.line === at + 1 && each.code === code ? /`(.*?)`/.exec(each.message)[1] : []));
    const patterns = rule[keyOf(rule)].filter((pattern) => !named("never-decides").includes(pattern));
    if (patterns.length === 0 || named("redundant").length + named("exception-covers-rule").length > 0) return [];
    const unless = (rule.unless ?? []).filter((pattern) => !named("dead-exception").includes(pattern));
    return { ...rule, [keyOf(rule)]: patterns, unless: unless.length > 0 ? unless : undefined };
  });
  return [left, findings.length];
}

function staysTheSame(name, rule, texts, isCounted) {
  test(name, () => {
    let count = 0;
    const property = fc.property(fc.array(rule, { minLength: 2, maxLength: 4 }), texts, (given, all) => {
      const rules = [PROGRAMS, ...given].map((each, line) => ({ ...each, source: { file: "a", line: line + 1 } }));
      const [left, found] = pruned(rules, isCounted);
      count += found;
      const [before, after] = [policyWith(rules), policyWith(left)];
      for (const script of found > 0 ? all : [])
        assert.is(judge(after, script, IN_PROJECT).decision, judge(before, script, IN_PROJECT).decision, script);
    });
    holds(property, 150);
    assert.ok(count > 15, `only ${count} findings`);
  });
}

// A restriction keeps its doubts under an exception, and on paths an exception can raise one wherever it lies.
const isDead = (code, rule) =>
  code === "never-decides" ||
  code === "redundant" ||
  (code === "exception-covers-rule" && rule.decision === "allow") ||
  (code === "dead-exception" && (rule.decision === "allow" || !rule.paths));

staysTheSame(
  "what is dead can all go at once, among rules of every kind",
  fc.oneof(allowRule, restriction),
  scripts,
  isDead,
);
staysTheSame("the same, on a program that the catalog knows", ruleOn("patterns", gitPattern), many(gitScript), isDead);
staysTheSame("the same, on one that it lacks", ruleOn("patterns", shipPattern), many(shipScript), isDead);
staysTheSame(
  "the same, on trees, globs and unknown paths",
  pathRule,
  many(onPaths(fc.oneof(knownPath, openPath))),
  isDead,
);
staysTheSame(
  "an exception outside a restriction on paths changes no answer about a known path",
  pathRule,
  many(spaced(pick("cat", "tee", "rm", "rm -r", "grep -r k"), knownPath)),
  (code) => code === "dead-exception",
);
staysTheSame(
  "an exception that covers a restriction leaves it no file that is plainly named",
  pathRule,
  many(spaced(pick("cat", "tee", "rm"), pick("src/x.key", "src/y.txt", "out/x.key", "~/.ssh/x.key", "/tmp/x.key"))),
  (code) => code === "exception-covers-rule",
);

test.run();
