// Runs each uvu file in a process of its own and adds up the results. Arguments choose files by part of their name.
import { execFile } from "node:child_process";
import { randomInt } from "node:crypto";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";

const filters = process.argv.slice(2).filter((argument) => argument !== "--long");
if (process.argv.includes("--long")) {
  process.env.RULESC_SEED ??= String(randomInt(2 ** 31));
  process.env.RULESC_RUNS_FACTOR ??= "25";
  console.log(`to repeat this run: RULESC_SEED=${process.env.RULESC_SEED} npm run test:long`);
}
const queue = readdirSync("test").filter(
  (name) => name.endsWith(".test.js") && (filters.length === 0 || filters.some((part) => name.includes(part))),
);
const total = { passed: 0, failed: 0 };

function runFile(name) {
  const options = { env: { ...process.env, NO_COLOR: "1" }, maxBuffer: 2 ** 28 };
  return new Promise((done) => {
    execFile(process.execPath, [...process.execArgv, `test/${name}`], options, (error, stdout, stderr) => {
      const count = (label) => Number(new RegExp(`^ +${label}: +(\\d+)$`, "m").exec(stdout)?.[1] ?? 0);
      const passed = count("Passed");
      // uvu exits 0 when a file forgets `test.run()`, and does not fail a skipped test.
      const failed = count("Total") - passed + count("Skipped") || (error || passed === 0 ? 1 : 0);
      console.log(failed > 0 ? `FAIL ${name}\n${stdout}${stderr}` : `ok   ${name} (${passed})`);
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
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 || total.passed === 0 ? 1 : 0;
