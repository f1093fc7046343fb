// Runs each uvu file in a process of its own and adds up the results. Arguments choose files by part of their path.
// With --no-skips, a test that this machine cannot run counts as failed.
import { execFile } from "node:child_process";
import { randomInt } from "node:crypto";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";

const filters = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
if (process.argv.includes("--long")) {
  process.env.RULESC_SEED ??= String(randomInt(2 ** 31));
  process.env.RULESC_RUNS_FACTOR ??= "25";
  console.log(`to repeat this run: RULESC_SEED=${process.env.RULESC_SEED} npm run test:long`);
}
const queue = readdirSync("test", { recursive: true }).filter(
  (name) => name.endsWith(".test.js") && (filters.length === 0 || filters.some((part) => name.includes(part))),
);
const total = { passed: 0, failed: 0 };
const skipped = [];

function runFile(name) {
  const options = { env: { ...process.env, NO_COLOR: "1" }, maxBuffer: 2 ** 28 };
  return new Promise((done) => {
    execFile(process.execPath, [...process.execArgv, `test/${name}`], options, (error, stdout, stderr) => {
      const count = (label) => Number(new RegExp(`^ +${label}: +(\\d+)$`, "m").exec(stdout)?.[1] ?? 0);
      const passed = count("Passed");
      // uvu exits 0 when a file forgets `test.run()`, and does not fail a skipped test.
      const failed = count("Total") - passed + count("Skipped") || (error || passed === 0 ? 1 : 0);
      console.log(failed > 0 ? `FAIL ${name}\n${stdout}${stderr}` : `ok   ${name} (${passed})`);
      for (const [, what] of stdout.matchAll(/^skipped: (.*)$/gm)) skipped.push(`SKIP ${name}: ${what}`);
      total.passed += passed;
      total.failed += failed;
      done();
    });
  });
}

async function work() {
  while (queue.length > 0) await runFile(queue.shift());
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
if (skipped.length > 0) console.log(`${skipped.join("\n")}\n${skipped.length} skipped`);
if (process.argv.includes("--no-skips")) total.failed += skipped.length;
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 || total.passed === 0 ? 1 : 0;
