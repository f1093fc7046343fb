// No imported allow is wider than its source, and an imported deny stops what its source denies.
//
// Each agent's matching is modelled here with regular expressions over text, and shares nothing with the importer.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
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
];

function checkWrites(settings, model) {
  const result = imported(settings);
  for (const file of FILES) checkLaws(result, `echo > ${file}`, model(file));
}

test("Claude Code's paths", () => {
  function matches({ pattern, decision }, file) {
    if (pattern.startsWith("~/") !== file.startsWith("../")) return false;
    const glob = pattern.replace("~/", "../");
    const isAnyDepth = !glob.includes("/") || (decision !== "allow" && /^\w+\/\*\*$/.test(glob));
    const source = glob.replace(
      /\*\*\/|\*\*|./g,
      (part) => ({ "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" })[part] ?? escaped(part),
    );
    return fits(`${isAnyDepth ? "(.*/)?" : ""}${source}(/.*)?`, file);
  }
  function law(entries) {
    const settings = listsOf(entries, "Edit");
    settings.permissions.allow.push("Bash(echo *)");
    checkWrites({ "settings.json": settings }, (file) => strictestMatch(entries, (entry) => matches(entry, file)));
  }
  holds(fc.property(listOf(oneOf(...PATHS)), law), 60);
});

test("opencode's paths", () => {
  function law(entries) {
    const settings = opencodeList(entries, "edit");
    settings.permissions.push({ action: "shell", resource: "echo *", effect: "allow" });
    const absolute = entries.map((entry) => ({ ...entry, pattern: entry.pattern.replace("~", IN_PROJECT.home) }));
    checkWrites({ "opencode.json": settings }, (file) => {
      const decision = lastMatch(absolute, file.replace("..", IN_PROJECT.home));
      return decision === "allow" && file.startsWith("../") ? "ask" : decision;
    });
  }
  holds(fc.property(listOf(oneOf(...PATHS)), law), 60);
});

test.run();
