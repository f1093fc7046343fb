// Holds rulesc to the real `codex execpolicy check`. Usage: npm run differential -- [SEED] [RUNS]
import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { compile, toBytes } from "../../dist/index.js";
import { loadPolicy } from "../../dist/runtime.js";
import { CODEX, RULESC } from "../codex.js";
import { expression } from "./expressions.js";
import { command, files } from "./policies.js";

const seed = Number(process.argv[2] ?? Date.now() % 1e9);
const numRuns = Number(process.argv[3] ?? 2000);
const cwd = realpathSync(mkdtempSync(join(tmpdir(), "rulesc-differential-")));
let differences = 0;

function runCheck(launcher, texts, argv, resolve) {
  for (const [index, text] of texts.entries()) writeFileSync(join(cwd, `${index}.rules`), text);
  const flags = [
    ...texts.flatMap((_, index) => ["-r", `${index}.rules`]),
    ...(resolve ? ["--resolve-host-executables"] : []),
  ];
  const { status, stdout } = spawnSync(launcher[0], [...launcher.slice(1), "check", ...flags, "--", ...argv], {
    cwd,
    encoding: "utf8",
  });
  return status === 0 ? stdout : `exit ${status}`;
}

function runLibrary(texts, argv, resolveHostExecutables) {
  const result = compile(
    texts.map((text, index) => ({ name: `${index}.rules`, text })),
    { strict: true },
  );
  if (!result.ok) return "exit 1";
  const policy = loadPolicy(toBytes(result.policy));
  const options = { cwd, home: homedir(), resolveHostExecutables };
  const matchedRules = policy
    .match(argv, options)
    .map(({ matchedPrefix, decision, resolvedProgram, justification }) => ({
      prefixRuleMatch: { matchedPrefix, decision, resolvedProgram, justification },
    }));
  return `${JSON.stringify({ matchedRules, decision: policy.decide(argv, options) })}\n`;
}

function compare(title, cases, ours) {
  const tally = { matched: 0, unmatched: 0, refused: 0, different: 0 };
  for (const input of cases) {
    const [expected, actual] = [runCheck([CODEX, "execpolicy"], ...input), ours(...input)];
    tally[
      expected !== actual
        ? "different"
        : expected.startsWith("exit")
          ? "refused"
          : expected.includes("decision")
            ? "matched"
            : "unmatched"
    ]++;
    if (expected !== actual)
      console.log(
        `${input[0].join("\n---\n")}\n  command ${JSON.stringify(input[1])}\n  codex   ${expected.trim()}\n  rulesc  ${actual.trim()}`,
      );
  }
  differences += tally.different;
  console.log(
    `${title}: ${Object.entries(tally)
      .map(([name, count]) => `${count} ${name}`)
      .join(", ")}`,
  );
}

console.log(`seed ${seed}`);
const policies = fc.sample(fc.tuple(files, command, fc.boolean()), { seed, numRuns });
compare("policies, through a table", policies, runLibrary);
compare("policies, through `rulesc check`", policies.slice(0, numRuns / 20), (...input) =>
  runCheck([process.execPath, RULESC], ...input),
);
const programs = fc
  .sample(expression, { seed, numRuns })
  .map((text) => [[`prefix_rule(["t"], justification=repr(${text}))`], ["t"], false]);
compare("expressions", programs, runLibrary);
rmSync(cwd, { recursive: true });
process.exitCode = differences > 0 ? 1 : 0;
