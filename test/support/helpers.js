import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { compile, compilePrograms, toBytes } from "rulesc";
import { loadPrograms } from "rulesc/programs";
import { loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.cjs");
export const PLACE = { cwd: "/repo", home: "/home/user" };

export const IN_PROJECT = { cwd: "/home/user/project", home: "/home/user" };

export const readText = (...path) => readFileSync(join(ROOT, ...path), "utf8");
export const casesOf = (suite) =>
  readText("test/cases", `${suite}.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
/** The lines of a `.tests` file, in which `␤` is a line break. */
export const testsIn = (...path) =>
  [...readText(...path).matchAll(/^(\w+): (.*)$/gm)].map(([line, expected, script]) => ({
    line,
    expected,
    script: script.replaceAll("␤", "\n"),
  }));
export const asJson = (value) => JSON.parse(JSON.stringify(value ?? null));
export const sourcesOf = (texts, extension = "rules") =>
  [texts].flat().map((text, index) => ({ name: `${index}.${extension}`, text }));

/** The policy of these texts, reloaded from its bytes. */
export function policyOf(texts, { settings, requirements, extension, ...options } = {}) {
  const result = compile(sourcesOf(texts, extension), {
    ...options,
    settings: settings === undefined ? undefined : { name: "rulesc.toml", text: settings },
    requirements: requirements === undefined ? undefined : { name: "requirements.toml", text: requirements },
  });
  assert.ok(result.ok, result.diagnostics[0]?.message);
  return loadPolicy(toBytes(result.policy));
}

export const rulescPolicyOf = (texts, options) => policyOf(texts, { ...options, extension: "rulesc" });

export function programsOf(text) {
  const result = compilePrograms([{ name: "case.policy", text }]);
  assert.ok(result.ok, result.diagnostics[0]?.message);
  return loadPrograms(toBytes(result.programs));
}

/** `test`, if the machine has what is needed. Otherwise the runner is told, so that no test vanishes in silence. */
export const testIf = (isMet, need) => (isMet ? test : (name) => console.log(`skipped: ${name} (needs ${need})`));

export function throwsCode(work, code) {
  assert.throws(work, (error) => error.name === "RulescError" && error.code === code, `expected the error ${code}`);
}

export async function rejectsCode(promise, code) {
  assert.is(
    await promise.then(
      () => "no error",
      (error) => error.code,
    ),
    code,
  );
}

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), "rulesc-test-")));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

// So that no command finds the rules of whoever runs the tests.
process.env.RULESC_HOME = join(scratchRoot, "no-rules");

/** A new folder with these files; a name that ends in `/` is a folder. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(scratchRoot, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(name.endsWith("/") ? join(folder, name) : dirname(join(folder, name)), { recursive: true });
    if (!name.endsWith("/")) writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function rulesc(cwd, args, options = {}) {
  const argv = typeof args === "string" ? args.split(" ") : args;
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...argv], {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  assert.not.match(stderr, /^\s+at .*:\d+:\d+/m, "a stack trace was printed");
  return { status, stdout, stderr };
}

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 1500, `never came true: ${condition}`);
    await new Promise((resume) => setTimeout(resume, 20));
  }
}

/** Seeded and quick, unless `npm run test:long` asks for more. */
function seeded(runs) {
  const { RULESC_SEED = 20261225, RULESC_RUNS_FACTOR = 1 } = process.env;
  return { seed: Number(RULESC_SEED), numRuns: runs * Number(RULESC_RUNS_FACTOR) };
}

export const holds = (property, runs = 200) => fc.assert(property, seeded(runs));
/** For an oracle that takes long to start, and so gets them all at once. */
export const samplesOf = (arbitrary, count) => [...new Set(fc.sample(arbitrary, { ...seeded(count), unbiased: true }))];
