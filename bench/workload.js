// Seeded policies and commands. Rules spread evenly over 20 programs, as large real policies gather on a few.
import { compile, toBytes } from "../dist/index.js";
import { loadPolicy } from "../dist/runtime.js";
import { RULESC } from "./codex.js";

export const SIZES = [100, 1000, 10_000, 100_000];

const PROGRAMS =
  "aws gcloud az kubectl helm docker terraform cargo gh vercel flyctl heroku doctl stripe bazel gradle dotnet composer pulumi vault".split(
    " ",
  );
const VERBS = "get list describe create delete update apply build test run logs status sync scale show export".split(
  " ",
);
const FLAGS = "--force --all --yes --dry-run --json --quiet".split(" ");
const SYLLABLES = "ba co de fi gu ha ke lo mi nu pa re si to vu za".split(" ");

export function randomFrom(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

/** Two to four positions; a quarter of the rules have alternatives, and a third a justification. */
export function rulesOf(count) {
  const pick = randomFrom(count);
  const nouns = Array.from({ length: Math.max(4, count / 20) }, () =>
    Array.from({ length: 4 }, () => pick(SYLLABLES)).join(""),
  );
  return Array.from({ length: count }, () => {
    const [verb, alternatives] = [pick(VERBS), [...new Set([pick(VERBS), pick(VERBS), pick(VERBS)])]];
    const tail = pick([[], [verb], [verb], [verb], [verb], [verb, pick(FLAGS)], [alternatives], [alternatives]]);
    const decision = pick([
      "allow",
      "allow",
      "allow",
      "allow",
      "allow",
      "allow",
      "allow",
      "prompt",
      "prompt",
      "forbidden",
    ]);
    return {
      pattern: [pick(PROGRAMS), pick(nouns), ...tail],
      decision,
      justification: pick([undefined, undefined, "agreed with the platform team"]),
    };
  });
}

export function sourceOf(rules) {
  const fieldsOf = (rule) =>
    Object.entries(rule).flatMap(([name, value]) => (value ? [`${name}=${JSON.stringify(value)}`] : []));
  return rules.map((rule) => `prefix_rule(${fieldsOf(rule).join(", ")})\n`).join("");
}

export const compileText = (text) => compile([{ name: "bench.rules", text }]).policy;
export const tableOf = (rules) => loadPolicy(toBytes(compileText(sourceOf(rules))));

/** Lines of words. Three in four match a rule; the others stop matching at the first or second word. */
export function commandsOf(rules, count = 1024) {
  const pick = randomFrom(7);
  return Array.from({ length: count }, (_, index) => {
    const words = pick(rules).pattern.map((position) => pick([position].flat()));
    if (index % 4 === 3) words[index % 8 === 3 ? 0 : 1] = "unknown";
    return [...words, pick(["web-1", "src/main.ts", "staging"])].join(" ");
  });
}

/** Plain scripts of one to three commands. */
export function scriptsOf(rules, count = 512) {
  const [pick, lines] = [randomFrom(11), commandsOf(rules)];
  return Array.from({ length: count }, (_, index) =>
    Array.from({ length: 1 + (index % 3) }, () => pick(lines)).join(pick([" && ", " | ", "; "])),
  );
}

/** Scripts with redirections and substitutions. */
export function richScriptsOf(rules, count = 256) {
  const [pick, lines] = [randomFrom(13), commandsOf(rules)];
  const shapes = ["A 2>&1 | B", 'A "id-$(B)" >/dev/null', "A 2>/dev/null && B > out.log", "out=$(A); B 2>&1"];
  return Array.from({ length: count }, () => pick(shapes).replace(/[AB]/g, () => pick(lines)));
}

export const hookInput = (command, cwd = "/repo", tool = "Bash") =>
  JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name: tool, tool_input: { command } });

/** Claude Code asking about a script, as `runProcess` takes it. */
export function hookCall(command, path, program = RULESC) {
  return [[process.execPath, program, "hook", "claude", path], hookInput(command)];
}

/** A copy that V8 has neither interned nor hashed, as text from a model would be. */
export const fresh = (text) => Buffer.from(text).toString();
export const freshWords = (line) => line.split(" ").map(fresh);
