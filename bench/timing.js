import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { measure } from "mitata";

export const median = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];

export function progress(text) {
  process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${text}` : text && `  ... ${text}\n`);
}

async function nanosecondsEach({ inputs, prepare, run, isAsync }) {
  const bench = isAsync
    ? async (batch) => {
        for (const input of batch) await run(input);
      }
    : (batch) => {
        let answered = 0;
        for (const input of batch) if (run(input)) answered++;
        return answered;
      };
  // mitata computes parameter 0 outside the timer.
  function* subject() {
    yield { 0: () => inputs.map(prepare ?? ((input) => input)), bench };
  }
  const { p50 } = await measure(subject, {
    min_cpu_time: 2e6,
    // Without --expose-gc, mitata provokes a collection by allocating 1 GiB, which then runs beside the samples.
    gc: false,
    min_samples: 3,
    batch_threshold: 0,
    batch_samples: 1,
    batch_unroll: 1,
  });
  return p50 / inputs.length;
}

/**
 * The typical time of each contender, from rounds in which they took turns. A shared machine changes its pace from one
 * second to the next, so each time is first taken relative to the others of its round.
 */
function typicalTimes(contenders, rounds) {
  const paces = rounds.map((times) => Math.exp(times.reduce((sum, time) => sum + Math.log(time), 0) / times.length));
  const shareOf = (index) => median(rounds.map((times, round) => times[index] / paces[round]));
  return Object.fromEntries(Object.keys(contenders).map((name, index) => [name, shareOf(index) * median(paces)]));
}

/** Nanoseconds for one input, by contender. */
export async function race(title, contenders, rounds = 21) {
  progress(title);
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    samples.push([]);
    for (const contender of Object.values(contenders)) samples[round].push(await nanosecondsEach(contender));
  }
  return typicalTimes(contenders, samples);
}

// Extra certificates nearly triple Node's start-up, which would flatter every ratio to it.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

export function runProcess([program, ...args], input = "", expectedStatus = 0, variables = {}) {
  const options = { env: { ...env, ...variables }, input, encoding: "utf8", maxBuffer: 2 ** 30 };
  const start = process.hrtime.bigint();
  const { status, stdout, stderr } = spawnSync(program, args, options);
  if (status !== expectedStatus) throw new Error(`${program} ${args.join(" ")} failed: ${stderr}`);
  return { nanoseconds: Number(process.hrtime.bigint() - start), stdout, stderr };
}

/** The same for whole processes, each given as `[argv, stdin, exit code, variables]`. */
export function raceProcesses(title, contenders, rounds) {
  progress(title);
  const timer = [process.execPath, fileURLToPath(new URL("process-rounds.js", import.meta.url))];
  const { stdout } = runProcess(timer, JSON.stringify({ calls: Object.values(contenders), rounds }));
  return typicalTimes(contenders, JSON.parse(stdout));
}

/** Through a shell, because a child inherits the peak of the process that forked it. */
export function peakMegabytes(script, ...args) {
  const report = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
  return Math.round(
    /peak (\d+)/.exec(
      runProcess(["sh", "-c", '"$@"; exit $?', "sh", process.execPath, "--import", report, script, ...args]).stderr,
    )[1] / 1024,
  );
}
