// Drives the real agents against a mock model, and holds what each does to scenarios.js. See docs/contributing/testing.md.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { AGENTS } from "./agents/index.js";
import { fetchAgent, nodeFault } from "./packages.js";
import { inSandbox } from "./sandbox.js";
import { scenariosOf } from "./scenarios.js";
import { tableOf, writeTable } from "./table.js";

function quit(message) {
  console.error(message);
  process.exit(2);
}

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    cache: { type: "string", default: process.env.RULESC_LIVE_CACHE ?? join(homedir(), ".cache/rulesc-live") },
    node: { type: "string", default: process.env.RULESC_LIVE_NODE ?? process.execPath },
    only: { type: "string" },
    write: { type: "boolean" },
  },
});
const known = AGENTS.map(({ name }) => name);
if (process.platform !== "linux") quit("The sandbox needs Linux.");
if (names.some((name) => !known.includes(name))) quit(`The agents are ${known.join(", ")}.`);
if (options.write && (names.length > 0 || options.only)) quit("--write needs a whole run.");

const [cache, node] = [resolve(options.cache), realpathSync(options.node)];
const agents = AGENTS.filter(({ name }) => names.length === 0 || names.includes(name));
const tooOld = agents.flatMap((agent) => nodeFault(agent, node) ?? []);
if (tooOld.length > 0) quit(tooOld.join("\n"));

const queue = agents.flatMap((agent) => {
  const executable = fetchAgent(agent, cache, node);
  const chosen = scenariosOf(agent).filter(({ name }) => name.includes(options.only ?? ""));
  return chosen.map((scenario) => ({ agent, executable, scenario }));
});
if (queue.length === 0) quit(`No scenario has "${options.only}" in its name.`);

const [count, started] = [queue.length, Date.now()];
const secondsSince = (time) => Math.round((Date.now() - time) / 1000);
const scratch = mkdtempSync("/var/tmp/rulesc-live-");
const outcomes = new Map(agents.map((agent) => [agent, {}]));
let failed = 0;

function mismatches(expect, seen) {
  const wrong = Object.entries(seen).filter(([step, { outcome }]) => outcome !== expect[step]);
  return wrong.map(
    ([step, { outcome, told = "" }]) => `${step}: expected ${expect[step]}, saw ${outcome} ${told.slice(0, 400)}`,
  );
}

async function check({ agent, executable, scenario }) {
  const folder = join(scratch, `${agent.name}-${scenario.name.replace(/\W+/g, "-")}`);
  mkdirSync(folder);
  const began = Date.now();
  const job = { name: agent.name, scenario, folder, executable, node };
  const { seen = {}, fault } = await inSandbox(job).catch((error) => ({ fault: error.stderr || error.message }));
  const faults = fault ? [fault] : mismatches(scenario.expect, seen);
  outcomes.get(agent)[scenario.name] = Object.fromEntries(
    Object.entries(seen).map(([step, { outcome }]) => [step, outcome]),
  );
  console.log(`${faults.length > 0 ? "FAIL" : "ok  "} ${agent.name}: ${scenario.name} (${secondsSince(began)} s)`);
  for (const text of faults) console.log(text.replace(/^/gm, "       "));
  if (faults.length > 0) failed++;
  else rmSync(folder, { recursive: true, force: true });
}

async function work() {
  while (queue.length > 0) await check(queue.shift());
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
for (const { name, lacks = {} } of agents)
  for (const [what, why] of Object.entries(lacks)) console.log(`n/a  ${name}: ${what} (${why})`);
console.log(`${count - failed} passed, ${failed} failed, in ${secondsSince(started)} s`);
if (failed > 0) {
  console.log(`The homes and logs of the failures are in ${scratch}`);
  process.exitCode = 1;
} else {
  rmSync(scratch, { recursive: true });
  if (options.write) writeTable(tableOf([...outcomes]));
  else if (!options.only) console.log(`\n${tableOf([...outcomes])}`);
}
