// No imported allow is wider than its source, and an imported deny stops what its source denies.
//
// Each agent's matching is modelled here with regular expressions over text, and shares nothing with the importer.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ANY, FOLDERS } from "../../src/base/permissions.ts";
import { Overlaps } from "../../src/review/import/overlaps.ts";
import { mayOverlap } from "../../src/review/import/precedence.ts";
import { holds, IN_PROJECT } from "../support/helpers.js";
import { geminiPolicy, imported } from "../support/imports.js";

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const fits = (source, text) => new RegExp(`^${source}$`).test(text);
const starred = (glob) => escaped(glob).replaceAll("\\*", ".*");
const oneOf = (...values) => fc.constantFrom(...values);
const listOf = (item) =>
  fc.array(fc.record({ pattern: item, decision: oneOf("allow", "allow", "ask", "deny") }), {
    minLength: 1,
    maxLength: 4,
  });

const strictestMatch = (entries, matches) =>
  ["deny", "ask", "allow"].find((wanted) => entries.some((entry) => entry.decision === wanted && matches(entry)));

const listsOf = (entries, tool) => ({
  permissions: Object.fromEntries(
    ["allow", "ask", "deny"].map((list) => [
      list,
      entries.filter(({ decision }) => decision === list).map(({ pattern }) => `${tool}(${pattern})`),
    ]),
  ),
});

const opencodeMatches = (pattern, text) =>
  fits(
    starred(pattern)
      .replaceAll("\\?", ".")
      .replace(/ \.\*$/, "( .*)?"),
    text,
  );
const lastMatch = (entries, text) => entries.findLast(({ pattern }) => opencodeMatches(pattern, text))?.decision;
const opencodeList = (entries, action) => ({
  permissions: entries.map(({ pattern, decision }) => ({ action, resource: pattern, effect: decision })),
});

/** A rule takes options in any order, so `native` may be asked about each order of the same words. */
function checkLaws({ answer, accounts, text }, script, native, nativeInAnyOrder = [native]) {
  const ours = answer(script);
  const detail = `${script}: ${native} became ${ours}\n${text}`;
  if (ours === "allow") assert.ok(nativeInAnyOrder.includes("allow"), detail);
  const isAdmitted = accounts.some(
    ({ entry, outcome, reason }) =>
      entry.decision === "forbidden" && outcome === "left out" && !/never applies/.test(reason),
  );
  if (native === "deny" && !isAdmitted && nativeInAnyOrder.every((each) => each === "deny" || each === undefined))
    assert.ok(ours === "forbidden" || ours === "prompt", detail);
}

/** To a rule, an option that stands twice is the same as once. */
const hasOneOption = (words) => words.filter((word) => /^(?:-f|--force)$/.test(word)).length < 2;

const PROGRAMS = ["git", "zork", "zorky"];
const WORDS = ["push", "pushy", "log", "main", "-f", "--force"];
const SCRIPTS = [
  ...PROGRAMS.flatMap((program) => [
    [program],
    ...WORDS.flatMap((first) => [
      [program, first],
      ...["main", "push", "-f"].map((second) => [program, first, second]),
    ]),
    [program, "push", "a", "main"],
  ]),
  ["git", "-C", "sub", "log"],
  ["git", "--bare", "push", "main"],
].filter(hasOneOption);

/** The same command with its one option in each place, and under each name that git has for it. */
function ordersOf([program, ...words]) {
  const at = words.findIndex((word) => /^(?:-f|--force)$/.test(word));
  if (at < 0) return [[program, ...words].join(" ")];
  const rest = words.toSpliced(at, 1);
  const moved = (option) => words.map((_, to) => [program, ...rest.toSpliced(to, 0, option)].join(" "));
  return program === "git" ? [...moved("-f"), ...moved("--force")] : moved(words[at]);
}

function checkCommands(files, model) {
  const result = imported(files);
  for (const words of SCRIPTS) checkLaws(result, words.join(" "), model(words.join(" ")), ordersOf(words).map(model));
}

const commandOf = (programs, words, ends) =>
  fc
    .tuple(oneOf(...programs), fc.array(oneOf(...words), { maxLength: 2 }).filter(hasOneOption), oneOf(...ends))
    .map(([program, rest, end]) => [program, ...rest].join(" ") + end);
const globs = (...ends) =>
  commandOf(
    ["git", "git", "zork", "zork", "zo*", "*"],
    ["push", "log", "main", "-f", "--force", "*", "p*h", "*ain", "ma?n"],
    ends,
  );

test("Claude Code's commands", () => {
  const matches = (pattern, text) => {
    const prefix = /^([^*]*)[ :]\*$/.exec(pattern)?.[1];
    return fits(prefix === undefined ? starred(pattern) : `${escaped(prefix)}( .*)?`, text);
  };
  const law = (entries) =>
    checkCommands({ "settings.json": listsOf(entries, "Bash") }, (text) =>
      strictestMatch(entries, ({ pattern }) => matches(pattern, text)),
    );
  holds(fc.property(listOf(globs("", " *", ":*", "*")), law), 60);
});

test("opencode's commands", () => {
  const law = (entries) =>
    checkCommands({ "opencode.json": opencodeList(entries, "shell") }, (text) => lastMatch(entries, text));
  holds(fc.property(listOf(globs("", " *", " *", "*")), law), 60);
});

test("Cursor's commands", () => {
  const matches = (pattern, text) => {
    const [[program, args = "*"], [first, ...rest]] = [pattern.split(":"), text.split(" ")];
    return fits(starred(program), first) && fits(starred(args), rest.join(" "));
  };
  const pattern = fc
    .tuple(oneOf("git", "zork", "zo*", "*"), oneOf("", ":*", ":push", ":push*", ":push *", ":*main"))
    .map((parts) => parts.join(""));
  const law = (entries) =>
    checkCommands({ "cli.json": listsOf(entries, "Shell") }, (text) =>
      strictestMatch(entries, (entry) => matches(entry.pattern, text)),
    );
  holds(fc.property(listOf(pattern), law), 40);
});

test("Gemini CLI's commands", () => {
  const prefix = commandOf(["git", "zork"], ["push", "log", "-f"], [""]).map((commandPrefix) => ({ commandPrefix }));
  const regex = commandOf(
    ["git", "zork", "(git|zork)", "zorky?", "[a-z]+", ".*"],
    ["push", "(push|log)", ".*", "\\w+", "-f", "(?!log)", "ma.n"],
    ["", '"', '( |")', "\\b", "|main", "\\s+main"],
  ).map((commandRegex) => ({ commandRegex }));
  const rule = fc.tuple(
    fc.oneof(prefix, regex),
    fc.record({ decision: oneOf("allow", "allow", "ask_user", "deny"), priority: oneOf(1, 2, 3) }),
  );
  function law(parts) {
    const rules = parts.map(([match, rest]) => ({ ...match, ...rest }));
    const expressionOf = ({ commandPrefix, commandRegex }) =>
      new RegExp(`"command":"${commandRegex ?? `${commandPrefix}[\\s"]`}`);
    checkCommands(
      { "policy.toml": geminiPolicy(...rules) },
      (command) =>
        rules
          .toSorted((left, right) => right.priority - left.priority)
          .find((each) => expressionOf(each).test(JSON.stringify({ command })))?.decision,
    );
  }
  holds(fc.property(fc.array(rule, { minLength: 1, maxLength: 4 }), law), 80);
});

const FILES = [
  "a.env",
  "a.txt",
  "src/a.env",
  "src/a.txt",
  "src/lib/a.txt",
  "lib/src/a.txt",
  "../a.env",
  "../src/a.txt",
  "../src/lib/a.txt",
  "../a.txt",
];
const PATHS = [
  "*",
  "**",
  "*.env",
  "a.txt",
  "a.???",
  "src/*",
  "src/**",
  "src/*/a.txt",
  "**/a.txt",
  "*/a.txt",
  "src",
  "~/src/**",
  "~/src/*",
  "~/*.env",
  "~/**/a.txt",
];

/** For each access: the tool in Claude Code and Cursor, that in opencode, and a script that needs nothing else. */
const ACCESSES = [
  { name: "writes", claude: "Edit", cursor: "Write", opencode: "edit", script: (file) => `echo > ${file}` },
  { name: "reads", claude: "Read", cursor: "Read", opencode: "read", script: (file) => `echo < ${file}` },
];

function checkFiles(settings, { name, script }, model) {
  const result = imported(settings);
  for (const file of FILES) {
    const native = model(file);
    // An allowed command reads in the project with no rule, so there only the denies can be held to a law.
    if (name === "writes" || file.startsWith("../") || native === "deny") checkLaws(result, script(file), native);
  }
}

const pathSource = (glob) =>
  glob.replace(
    /\*\*\/|\*\*|./g,
    (part) => ({ "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" })[part] ?? escaped(part),
  );
const isSameSide = (pattern, file) => pattern.startsWith("~/") === file.startsWith("../");

for (const access of ACCESSES) {
  test(`Claude Code's ${access.name}`, () => {
    function matches({ pattern, decision }, file) {
      const glob = pattern.replace("~/", "../");
      const isAnyDepth = !glob.includes("/") || (decision !== "allow" && /^\w+\/\*\*$/.test(glob));
      return isSameSide(pattern, file) && fits(`${isAnyDepth ? "(.*/)?" : ""}${pathSource(glob)}(/.*)?`, file);
    }
    function law(entries) {
      const settings = listsOf(entries, access.claude);
      settings.permissions.allow.push("Bash(echo *)");
      checkFiles({ "settings.json": settings }, access, (file) =>
        strictestMatch(entries, (entry) => matches(entry, file)),
      );
    }
    holds(fc.property(listOf(oneOf(...PATHS, "../src/**")), law), 60);
  });

  test(`Cursor's ${access.name}`, () => {
    const matches = ({ pattern }, file) =>
      isSameSide(pattern, file) && fits(pathSource(pattern.replace("~/", "../")), file);
    function law(entries) {
      const settings = listsOf(entries, access.cursor);
      settings.permissions.allow.push("Shell(echo)");
      checkFiles({ "cli.json": settings }, access, (file) => strictestMatch(entries, (entry) => matches(entry, file)));
    }
    holds(fc.property(listOf(oneOf(...PATHS)), law), 40);
  });

  test(`opencode's ${access.name}`, () => {
    function law(entries) {
      const settings = opencodeList(entries, access.opencode);
      settings.permissions.push({ action: "shell", resource: "echo *", effect: "allow" });
      const absolute = entries.map((entry) => ({ ...entry, pattern: entry.pattern.replace("~", IN_PROJECT.home) }));
      checkFiles({ "opencode.json": settings }, access, (file) => {
        const decision = lastMatch(absolute, file.replace("..", IN_PROJECT.home));
        return decision === "allow" && file.startsWith("../") ? "ask" : decision;
      });
    }
    holds(fc.property(listOf(oneOf(...PATHS)), law), 60);
  });
}

const HOSTS = ["a.org", "b.org", "x.a.org", "y.x.a.org", "xa.org", "a.org.b.org", "a.com"];
const DOMAINS = ["*", "a.org", "x.a.org", "*.a.org", "*.org", "*a.org", "x.*.org", "a.*"];

function checkHosts(settings, model) {
  const result = imported(settings);
  for (const host of HOSTS) checkLaws(result, `curl https://${host}/a`, model(host));
}

for (const [agent, file, label, curl] of [
  ["Claude Code", "settings.json", "domain:", "Bash(curl *)"],
  ["Cursor", "cli.json", "", "Shell(curl)"],
])
  test(`${agent}'s hosts`, () => {
    function law(entries) {
      const settings = listsOf(
        entries.map((entry) => ({ ...entry, pattern: label + entry.pattern })),
        "WebFetch",
      );
      settings.permissions.allow.push(curl);
      checkHosts({ [file]: settings }, (host) =>
        strictestMatch(entries, ({ pattern }) => fits(starred(pattern), host)),
      );
    }
    holds(fc.property(listOf(oneOf(...DOMAINS)), law), 60);
  });

test("opencode's hosts", () => {
  function law(entries) {
    const settings = opencodeList(entries, "webfetch");
    settings.permissions.push({ action: "shell", resource: "curl *", effect: "allow" });
    checkHosts({ "opencode.json": settings }, (host) => lastMatch(entries, `https://${host}/a`));
  }
  const addresses = DOMAINS.flatMap((domain) => [`https://${domain}/*`, `https://${domain}/b`, `https://${domain}*`]);
  holds(fc.property(listOf(fc.oneof(oneOf("*", "*a.org*"), oneOf(...addresses))), law), 60);
});

test("the index finds just the targets that may overlap", () => {
  const start = oneOf("", ".", "./a", "./a/b", "~/a", "/a", "a", "a b", "ab");
  const target = fc.record({
    kind: oneOf("command", "read", "host"),
    glob: fc.tuple(start, oneOf("", ANY, `${FOLDERS}/a`)).map((parts) => parts.join("")),
  });
  function law(targets, one) {
    const found = new Overlaps(targets, (each) => [each]).with(one);
    assert.equal(
      targets.map((each) => found.includes(each)),
      targets.map((each) => mayOverlap(each, one)),
    );
  }
  holds(fc.property(fc.array(target), target, law), 200);
});

test.run();
