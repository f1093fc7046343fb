import { spawnSync } from "node:child_process";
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
    min_cpu_time: 3e7,
    min_samples: 3,
    batch_threshold: 0,
    batch_samples: 1,
    batch_unroll: 1,
  });
  return p50 / inputs.length;
}

/** Nanoseconds for one input, by contender. They take turns, so that a busy machine slows all alike. */
export async function race(title, contenders, rounds = 7) {
  const samples = Object.keys(contenders).map(() => []);
  for (let round = 1; round <= rounds; round++) {
    progress(`${title}, round ${round} of ${rounds}`);
    for (const [index, contender] of Object.values(contenders).entries())
      samples[index].push(await nanosecondsEach(contender));
  }
  return Object.fromEntries(Object.keys(contenders).map((name, index) => [name, median(samples[index])]));
}

// Extra certificates nearly triple Node's start-up, which would flatter every ratio to it.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

export function runProcess([program, ...args], input = "", expectedStatus = 0) {
  const start = process.hrtime.bigint();
  const { status, stdout, stderr } = spawnSync(program, args, { env, input, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (status !== expectedStatus) throw new Error(`${program} ${args.join(" ")} failed: ${stderr}`);
  return { nanoseconds: Number(process.hrtime.bigint() - start), stdout, stderr };
}

/** The same for whole processes, each given as `[argv, stdin, exit code]`. */
export function raceProcesses(title, contenders, rounds) {
  progress(title);
  const samples = Array.from({ length: rounds }, () =>
    Object.values(contenders).map((call) => runProcess(...call).nanoseconds),
  );
  return Object.fromEntries(
    Object.keys(contenders).map((name, index) => [name, median(samples.map((round) => round[index]))]),
  );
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
