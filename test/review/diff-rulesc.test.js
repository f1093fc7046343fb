// `deepDiff` over the rules of `.rulesc` files, against every script of a small universe.
import fc from "fast-check";
import { compile, deepDiff, diff } from "rulesc";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { holds, rulescPolicyOf } from "../support/helpers.js";

const pick = fc.constantFrom;
const ANSWERS = ["allow", undefined, "prompt", "prompt-user", "forbidden"];
const PLACE = { cwd: "/home/user/project", home: "/home/user" };
const isLooser = ({ before, after }) => ANSWERS.indexOf(after) < ANSWERS.indexOf(before);

const words = (text) => text.split(" ");
const some = (values, maxLength = 2) => fc.uniqueArray(values, { minLength: 1, maxLength });
const sequences = (items, length) =>
  length === 0 ? [[]] : [[], ...items.flatMap((item) => sequences(items, length - 1).map((rest) => [item, ...rest]))];
const product = (lefts, rights) => lefts.flatMap((left) => rights.map((right) => `${left} ${right}`));

function commandsOn(starts, patternWords, scriptWords) {
  const pattern = fc
    .tuple(pick(...starts), fc.array(pick(...words(patternWords)), { maxLength: 2 }), pick("", " ..."))
    .map(([start, rest, end]) => [start, ...rest].join(" ") + end);
  const [program] = words(starts[0]);
  return {
    builtin: "command_rule",
    pattern,
    extras: () => fc.constant({}),
    narrowing: fc.record({ text: pick("a", "a|b") }),
    scripts: sequences(words(scriptWords), 3).map((rest) => [program, ...rest].join(" ")),
  };
}

const PATHS = words(
  "./** ./a ./a/** ./a/* ./a/b ./{a,b}/** ./**/b ./.e ./.e/b **/.e **/.e* **/b **/.e/b **/.e/** **/a/b ~/** ~/.e/** ~/.e/b ~/*/b ~/**/b /t/** /t/a /t/a/** /t/*.c /t/**/*.c /**",
);
const PLACES = words(
  '. a b a/b a/c a/* * .e .e/b .e/* .ex ~ ~/.e ~/.e/b ~/.*/b "$x" "$x"/.e/b /t /t/a /t/a/b /t/b.c /t/*',
);
const USES = [
  "cat",
  "grep -r x",
  "grep -r --include=*.c x",
  "rm",
  "rm -r",
  "true >",
  "true <",
  "ls",
  "zork",
  "chmod -R 7",
];
const HOSTS = words("* a.test *.a.test b.a.test *.b.a.test c.test");
const NAMES = words("* A A* *B AB A*B C");

const UNIVERSES = [
  commandsOn(
    ["git", "git push", "git {push,status}", "git status", "{git,zork}"],
    "-f --force [-f] a {a,b} * ... a* [a] -c",
    'push status -f -c a b --u "$x"',
  ),
  commandsOn(["zork", "z*", "zork a"], "a b {a,b} * ... [a] --m --m=a --m=* [--m=a] -xy", 'a b --m --m=a -xy -x "$x"'),
  commandsOn(["make", "make a"], "a {a,b} * A=1 -f -j [a] -k", 'a b A=1 -f -j -k "$x"'),
  commandsOn(["rm", "rm -r"], "-f -rf a /t/* /t/a * ... ../a", '-r -rf a /t/a ../a "$x" --u'),
  commandsOn(
    ["npm", "npm run", "npm {i,test}", "npm publish"],
    "a a* * --dry-run --dry-run=false -g",
    "run i install publish a --dry-run --dry-run=false",
  ),
  commandsOn(["sed", "sed -n"], "p e * -e -i a [-n]", 'p e -e -n -i a "$x"'),
  {
    builtin: "path_rule",
    pattern: pick(...PATHS),
    extras: () => fc.record({ access: some(pick("read", "write", "delete")) }),
    narrowing: fc.record({ by: some(pick("rm", "rm -r", "{rm,cat}", "chmod -R")) }),
    base: 'command_rule("{cat,grep,rm,ls,zork,cd} ...", "allow")',
    scripts: [...product(USES, PLACES), "cd ~/.e && zork b", "cd a && zork b"],
  },
  {
    builtin: "host_rule",
    pattern: pick(...HOSTS),
    extras: () => fc.constant({}),
    base: 'command_rule("curl ...", "allow")',
    scripts: product(["curl"], words('a.test b.a.test x.a.test x.b.a.test c.test x.test "$x"')),
  },
  {
    builtin: "env_rule",
    pattern: pick(...NAMES),
    extras: () => fc.record({ access: some(pick("read", "set")) }),
    scripts: [
      "env",
      ...words("A B C AB AXB XB AX").flatMap((name) => [`${name}=1 true`, `env -u ${name} true`, `true "$${name}"`]),
    ],
  },
];

function rulesIn({ pattern, extras, narrowing }, decisions) {
  const unless = fc.option(some(pattern), { nil: undefined, freq: 2 });
  const narrowed = fc.oneof({ weight: 3, arbitrary: fc.constant({}) }, narrowing ?? fc.constant({}));
  return fc
    .tuple(some(pattern), pick(...decisions), unless, extras(), narrowed)
    .map(([patterns, decision, exceptions, more, narrow]) => ({
      patterns,
      decision,
      unless: exceptions,
      ...more,
      ...(decision !== "allow" && narrow),
    }));
}

/** `undefined` if a generated pattern is refused. */
function policyIn({ builtin, base = "" }, rules) {
  const lineOf = ({ patterns, decision, ...rest }) => {
    const named = Object.entries(rest).flatMap(([name, value]) => (value ? `${name} = ${JSON.stringify(value)}` : []));
    return `${builtin}(${[JSON.stringify(patterns), `"${decision}"`, ...named].join(", ")})`;
  };
  return compile([{ name: "a.rulesc", text: [base, ...rules.map(lineOf)].join("\n") }]).policy;
}

/** One small edit of the first rule, so that the two policies are often comparable. */
function editsIn(universe) {
  const rule = rulesIn(universe, ["allow", "allow", "prompt", "forbidden"]);
  const edit = ([first, ...rest], other) =>
    pick(
      [{ ...first, patterns: other.patterns }, ...rest],
      [{ ...first, patterns: other.patterns.slice(0, 1) }, ...rest],
      [{ ...first, patterns: [...first.patterns, ...other.patterns] }, ...rest],
      [{ ...first, unless: other.unless }, ...rest],
      [{ ...other, patterns: first.patterns }, ...rest],
      [...first.patterns.map((pattern) => ({ ...first, patterns: [pattern] })), ...rest],
      [first, other, ...rest],
    );
  return fc
    .tuple(fc.array(rule, { minLength: 1, maxLength: 2 }), rule)
    .chain(([rules, other]) => edit(rules, other).chain((edited) => pick([rules, edited], [edited, rules])));
}

const RUNS = 150;

test("where nothing may loosen, no script is looser; and each change is what judge answers", () => {
  let passed = 0;
  const cases = pick(...UNIVERSES.keys()).chain((at) => editsIn(UNIVERSES[at]).map((pair) => [at, pair]));
  const property = fc.property(cases, ([at, pair]) => {
    const [old, current] = pair.map((rules) => policyIn(UNIVERSES[at], rules));
    fc.pre(old && current);
    const trialOf = (script) => ({
      script,
      before: judge(old, script, PLACE).decision,
      after: judge(current, script, PLACE).decision,
    });
    const { changes, mayLoosen, complete } = deepDiff(old, current);
    assert.ok(complete);
    assert.equal(
      changes,
      changes.map(({ script }) => trialOf(script)),
    );
    if (mayLoosen) return;
    passed++;
    assert.equal(UNIVERSES[at].scripts.map(trialOf).filter(isLooser).slice(0, 1), []);
  });
  holds(property, RUNS);
  assert.ok(passed > RUNS / 4, "too few changes passed the gate to test it");
});

test("adding a restriction, in any order, never may loosen", () => {
  const cases = pick(...UNIVERSES.keys()).chain((at) => {
    const rules = fc.array(rulesIn(UNIVERSES[at], ["allow", "prompt", "forbidden"]), { maxLength: 3 });
    return fc.tuple(fc.constant(at), rules, rulesIn(UNIVERSES[at], ["prompt", "forbidden"]));
  });
  const property = fc.property(cases, ([at, rules, added]) => {
    const [old, current] = [rules, [added, ...rules.toReversed()]].map((each) => policyIn(UNIVERSES[at], each));
    fc.pre(old && current);
    assert.not.ok(deepDiff(old, current).mayLoosen);
  });
  holds(property, 200);
});

const between = (old, current) => deepDiff(rulescPolicyOf(old), rulescPolicyOf(current));
const shown = ({ script, before = "no opinion", after = "no opinion" }) => `${before} -> ${after}  ${script}`;
const command = (patterns, decision, more = "") =>
  `command_rule(${JSON.stringify(patterns)}, "${decision}"${more && `, ${more}`})`;
const path = (...args) => command(...args).replace("command", "path");
const host = (...args) => `${command("curl ...", "allow")}\n${command(...args).replace("command", "host")}`;
const variable = (...args) => `${command("ls", "allow")}\n${command(...args).replace("command", "env")}`;

/** The stricter policy, the looser one, and the script that shows it. */
const LOOSENINGS = [
  [command("git push", "forbidden"), command("git push --force", "forbidden"), "forbidden -> no opinion  git push"],
  [command("git push", "forbidden"), command("git push", "prompt"), "forbidden -> prompt  git push"],
  [command("git {push,pull}", "prompt"), command("git push", "prompt"), "prompt -> no opinion  git pull"],
  [command("{git,hg} push", "prompt"), command("git push", "prompt"), "prompt -> no opinion  hg push"],
  [
    command("git push ... main", "prompt"),
    command("git push origin main", "prompt"),
    "prompt -> no opinion  git push main",
  ],
  [command("rm -r", "prompt"), command("rm -rf", "prompt"), "prompt -> no opinion  rm -r"],
  [
    command("docker", "prompt"),
    command("docker", "prompt", 'unless = "docker ps ..."'),
    "prompt -> no opinion  docker ps",
  ],
  [
    command("docker", "prompt", 'unless = "docker ps"'),
    command("docker", "prompt", 'unless = "docker ps ..."'),
    "prompt -> no opinion  docker ps a",
  ],
  [command("psql", "prompt"), command("psql", "prompt", 'text = "drop"'), "prompt -> no opinion  psql"],
  [
    command("psql", "prompt", 'text = r"(?i)\\b(drop|truncate)\\s+table"'),
    "",
    "prompt -> no opinion  psql 'drop table'",
  ],
  [command("git status", "allow"), command("git status ...", "allow"), "no opinion -> allow  git status a"],
  [command("git status ...", "allow"), command("git {status,log} ...", "allow"), "no opinion -> allow  git log"],
  [command("git status ...", "allow"), command("git ...", "allow"), "no opinion -> allow  git"],
  [command("git log --oneline ...", "allow"), command("git log ...", "allow"), "no opinion -> allow  git log"],
  [command("npm run test", "allow"), command("npm run *", "allow"), "no opinion -> allow  npm run a"],
  [
    command("npm run test:unit ...", "allow"),
    command("npm run test:* ...", "allow"),
    "no opinion -> allow  npm run test:a",
  ],
  [command("ls -la", "allow"), command("ls ...", "allow"), "no opinion -> allow  ls"],
  [command("make test ...", "allow"), command("make ...", "allow"), "no opinion -> allow  make"],
  [command("zork ...", "allow", 'unless = "zork a"'), command("zork ...", "allow"), "no opinion -> allow  zork a"],
  [path("~/.ssh/**", "forbidden"), path("~/.ssh/id_rsa", "forbidden"), "forbidden -> no opinion  cat ~/.ssh/a"],
  [path("**/.env*", "prompt"), path("**/.env", "prompt"), "prompt -> no opinion  cat .enva"],
  [path("**/.env", "prompt"), path("**/.env", "prompt", 'access = "read"'), "prompt -> no opinion  true > .env"],
  [path("./a/**", "prompt"), path("./a/**", "prompt", 'unless = "./a/b"'), "prompt -> no opinion  cat a/b"],
  [path("/a", "prompt"), path("/a", "prompt", 'by = "rm"'), "prompt -> no opinion  cat /a"],
  [
    path("/t/a/**", "allow", 'access = "write"'),
    path("/t/**", "allow", 'access = "write"'),
    "no opinion -> allow  true > /t",
  ],
  [host("b.a.test", "allow"), host("*.a.test", "allow"), "no opinion -> allow  curl a.a.test"],
  [host("*", "prompt"), host("*", "prompt", 'unless = "a.test"'), "prompt -> no opinion  curl a.test"],
  [variable("*_TOKEN", "prompt"), variable("GH_TOKEN", "prompt"), 'prompt -> allow  true "$A_TOKEN"'],
  [
    variable("APP", "allow", 'access = "set"'),
    variable("APP*", "allow", 'access = "set"'),
    "no opinion -> allow  APPA=a true",
  ],
];

test("a loosening of each kind has its script, and the way back is shown not to loosen", () => {
  const results = LOOSENINGS.map(([stricter, looser]) => {
    const [forth, back] = [between(stricter, looser), between(looser, stricter)];
    return [forth.changes.slice(0, 1).map(shown).join(), forth.mayLoosen, back.mayLoosen];
  });
  assert.equal(
    results.map(String),
    LOOSENINGS.map(([, , line]) => String([line, true, false])),
  );
});

test("a rule that seems stricter can be looser", () => {
  for (const [old, current, line] of [
    [path("./.env", "forbidden"), path("**/.env", "forbidden"), "forbidden -> no opinion  grep -r a ."],
    [path("~/.ssh/**", "prompt"), path("~/**", "prompt"), 'prompt -> no opinion  cat "$a"/.ssh/a'],
    [command("make ...", "allow"), command("make CC=x ...", "allow"), "no opinion -> allow  make CC=x"],
    [
      command("git status ...", "allow"),
      `${command("git status ...", "allow")}\nhost_executable("git", ["/tmp/git"])`,
      "no opinion -> allow  /tmp/git status",
    ],
    [
      variable("APP", "prompt"),
      `${variable("APP", "prompt")}\nenv_rule("APP", "allow", access = "set")`,
      "no opinion -> allow  env -u APP true",
    ],
    ["", command("ls", "allow").replace("command", "host"), "no opinion -> allow  true < a"],
  ]) {
    const { changes, mayLoosen } = between(old, current);
    assert.ok(mayLoosen, current);
    assert.is(shown(changes[0]), line);
  }
});

test("the same rules in other words are no change", () => {
  for (const [old, current] of [
    [
      command("git {push,pull}", "forbidden"),
      `${command("git pull", "forbidden")}\n${command("git push", "forbidden")}`,
    ],
    [command("git {status,log} ...", "allow"), command(["git log ...", "git status ..."], "allow")],
    [command("git push -f", "forbidden"), command("git push --force", "forbidden", 'justification = "No."')],
    [command("git status -s", "allow"), command("git status --short", "allow")],
    [command("git", "prompt"), `${command("git", "prompt")}\n${command("git push", "prompt")}`],
    [host("*", "prompt"), `${host("*", "prompt")}\n${host("a.test", "allow")}`],
    [path("~/.{ssh,aws}/**", "prompt"), path(["~/.aws/**", "~/.ssh/**"], "prompt")],
    ['use("recommended")', 'use("recommended")\nuse("git")'],
  ])
    for (const pair of [
      [old, current],
      [current, old],
    ])
      assert.equal(between(...pair), { changes: [], mayLoosen: false, complete: true }, pair.join("\n"));
});

test("two regular expressions are not compared, so either way may loosen", () => {
  const [narrow, wide] = ["drop", "drop|truncate"].map((text) => command("psql", "prompt", `text = "${text}"`));
  for (const result of [between(narrow, wide), between(wide, narrow)])
    assert.equal([result.changes, result.mayLoosen], [[], true]);
});

test("a loosening that only an unknown word or a cmdlet shows is not passed", () => {
  for (const [old, current, script, shell = "bash"] of [
    ["rm -r", "rm --recursive", "Remove-Item -Recurse a", "powershell"],
    ["rm a", "rm a a", 'rm "$x"'],
    ["sed -n p", "sed * p", 'sed -n "$x"'],
  ]) {
    const pair = [old, current].map((pattern) => rulescPolicyOf(command(pattern, "prompt")));
    assert.equal(
      pair.map((policy) => judge(policy, script, { shell }).decision),
      ["prompt", undefined],
    );
    assert.ok(deepDiff(...pair).mayLoosen, current);
  }
});

test("a subcommand's option that may also stand before it is not taken to be allowed already", () => {
  const pair = ["uv ...", "uv run -q --with ..."].map((pattern) => rulescPolicyOf(command(pattern, "allow")));
  assert.equal(
    pair.map((policy) => judge(policy, "uv --with -q run").decision),
    [undefined, "allow"],
  );
  assert.ok(deepDiff(...pair).mayLoosen);
});

test("packs are compared by their rules", () => {
  assert.not.ok(between('use("git")', 'use("git")\nuse("secrets")').mayLoosen);
  assert.ok(between('use("recommended")', 'use("develop")').changes.some(({ after }) => after === "allow"));
  const { changes } = between('use("git")', 'use("git", skip = ["git.stashes"])');
  assert.equal(changes.slice(0, 1).map(shown), ["prompt -> no opinion  git stash drop"]);
});

test("`diff` still lists these rules as they are written", () => {
  const { settings } = diff(rulescPolicyOf(command("git push", "prompt")), rulescPolicyOf(command("git", "prompt")));
  assert.equal(
    settings.map(({ setting, change }) => `${setting} ${change}`),
    ["command_rule removed", "command_rule added"],
  );
});

test.run();
