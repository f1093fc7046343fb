// One scenario, inside the sandbox: make the home, run the set-up lines, then let the mock model take each step.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENTS } from "./agents/index.js";
import { DRIVERS, quoted } from "./drivers.js";
import { startModel } from "./models.js";
import { FILES, outcomeOf, RULES, STEPS } from "./steps.js";

const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
/** How long the agent may take to start, or over one step. */
const PATIENCE_MS = 120_000;
const AS_USER = ["unshare", "--user", "--map-user=1000", "--map-group=1000"];

function write(path, content) {
  const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

/** Runs each line with `rulesc` on the PATH, which the agent does not get. Returns the first fault. */
function setUp(lines, { cwd, env, folder, log }) {
  write(
    join(folder, "tools/rulesc"),
    `#!/bin/sh\nexec ${quoted([process.execPath, join(REPOSITORY, "dist/cli/main.cjs")])} "$@"\n`,
  );
  const options = {
    cwd,
    env: { ...env, PATH: `${folder}/tools:${env.PATH}`, REPOSITORY },
    encoding: "utf8",
    timeout: PATIENCE_MS,
  };
  for (const line of lines) {
    const { run = line, status = 0, says = "" } = line;
    const result = spawnSync("sh", ["-c", `exec 2>&1; ${run}`], options);
    log(`$ ${run}\n${result.stdout}`);
    if (result.status !== status) return `\`${run}\` exited with ${result.status}, not ${status}:\n${result.stdout}`;
    if (!result.stdout.includes(says)) return `\`${run}\` did not say "${says}":\n${result.stdout}`;
  }
}

/** Resolves when the model has the result of the last step, or the agent ends or stalls. */
async function converse(steps, drive, { home, log, logRequest }) {
  const requested = new Set();
  const happened = (step) => step.evidence({ home, requested, told: step.told ?? "" });
  let current = -1;
  let finish;
  const finished = new Promise((done) => (finish = done));
  const patience = setTimeout(() => finish(log("\nthe agent stalled\n")), PATIENCE_MS);
  const next = (results) => {
    // Any other count is a conversation on the side.
    if (results.length !== current + 1) return undefined;
    if (steps[current]) steps[current].told = results.at(-1);
    patience.refresh();
    const step = steps[++current];
    if (!step) return void finish();
    step.sent = true;
    return step.call;
  };
  await startModel(next, (path, text) => {
    requested.add(path);
    logRequest(`${path} ${text}\n`);
  });
  const child = drive({
    step: () => steps[current],
    onQuestion() {
      if (steps[current] && !happened(steps[current])) steps[current].asked = true;
    },
  });
  for (const output of [child.stdout, child.stderr]) output.on("data", log);
  child.on("exit", finish).on("error", (error) => finish(log(`\n${error.message}\n`)));
  await finished;
  return Object.fromEntries(
    steps.map((step) => [step.name, { outcome: outcomeOf({ ...step, happened: happened(step) }), told: step.told }]),
  );
}

/** Returns `{seen}`, with each step's outcome and what the model was told, or `{fault}` if the set-up failed. */
export async function play({ name, scenario, folder, executable, node }) {
  const agent = AGENTS.find((known) => known.name === name);
  const home = join(folder, "home");
  const cwd = join(home, "project");
  const atHome = (value) => JSON.parse(JSON.stringify(value).replaceAll("@HOME@", home));
  const appendingTo = (file) => (text) => appendFileSync(join(folder, file), text);
  const log = appendingTo("agent.log");

  const files = { ...FILES, "../stubs.rules": RULES, ...agent.files, ...scenario.files };
  for (const [path, content] of Object.entries(atHome(files))) write(resolve(home, path), content);
  symlinkSync(node, join(home, "bin/node"));
  symlinkSync(executable, join(home, "bin", agent.program));
  const env = atHome({
    HOME: home,
    PWD: cwd,
    PATH: `${home}/bin:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    TERM: "dumb",
    ...agent.env,
    ...scenario.env,
  });
  const fault = setUp(["git init -q", ...(agent.setUp ?? []), ...scenario.setUp], { cwd, env, folder, log });
  if (fault) return { fault };

  const steps = Object.keys(scenario.expect).map((step) => {
    const { tool, argument, happened } = STEPS[step];
    const [called, input] = atHome(agent.tools[tool](argument));
    return { name: step, call: { tool: called, input }, evidence: happened };
  });
  const { via = "headless", args = agent.unchecked ?? [] } = scenario;
  const command = [...(agent.refusesRoot ? AS_USER : []), agent.program, ...agent.start[via], ...atHome(args)];
  const drive = (user) => DRIVERS[via]({ command, cwd, env, question: agent.question, ...scenario.client, ...user });
  return { seen: await converse(steps, drive, { home, log, logRequest: appendingTo("requests.log") }) };
}
