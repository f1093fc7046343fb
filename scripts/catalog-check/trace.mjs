// Runs the invocations of one entry under strace, and holds what they do against their predicted effects.
import { Work } from "../../src/base/limits.ts";
import { effectsOf } from "../../src/invocation/command.ts";
import { Collector } from "../../src/invocation/commands.ts";
import { invocationsOf, operandsFor } from "./invocations.mjs";
import { isSlow } from "./programs.mjs";
import { PLACE, STUB, TRACE_FILE } from "./sandbox.mjs";
import { eventsIn, STRACE_OPTIONS, unpredicted } from "./strace-log.mjs";

const SECONDS = { usual: 2, slow: 15 };
const MAX_PROBES = 12;
/** With one of these, the effects predict anything. */
const VAGUE = ["unknown", "code", "change"];

const quoted = (word) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export function predictedEffects(words, catalog, { cwd, home }) {
  const knowledge = { catalog, harmlessEnv: new Set(), declaredWrappers: () => [], wrapperNames: () => [] };
  const collector = new Collector(knowledge, new Work());
  const script = words.map(quoted).join(" ");
  collector.read([{ kind: "script", script }], [cwd], { home, dialect: { shell: "bash", isWindows: false } });
  return collector.outermost.slice(0, 1).flatMap((command) => effectsOf(command, new Work()));
}

/** What would reach for a host is not run, and nor is what would start anything but the stub. */
const isWorthRunning = (effects) =>
  effects.every(({ kind, text }) =>
    kind === "start" ? text.startsWith(STUB) : kind !== "host" && !VAGUE.includes(kind),
  );

/** Gives how many invocations were traced, how many of them exited 0, and one fault for each subject. */
export async function traceEntry(syntax, rows, { catalog, run, seed }) {
  const result = { traced: 0, succeeded: 0, faults: [] };
  const seconds = isSlow(syntax) ? SECONDS.slow : SECONDS.usual;
  async function trace(words) {
    const effects = predictedEffects(words, catalog, PLACE);
    if (!isWorthRunning(effects)) return false;
    const { succeeded, text } = await run(["strace", ...STRACE_OPTIONS, "-o", TRACE_FILE, ...words], seconds);
    const events = eventsIn(text, PLACE.cwd);
    // A trace that lacks even the program's own start shows nothing.
    if (events[0]?.kind !== "start") return false;
    result.traced++;
    if (succeeded) result.succeeded++;
    for (const fault of unpredicted(events, effects, words, PLACE))
      if (!result.faults.some(({ subject }) => subject === fault.subject)) result.faults.push(fault);
    return succeeded;
  }
  const [lists, working] = [operandsFor(syntax), []];
  for (const operands of isSlow(syntax) ? new Set([lists[0], lists.at(-1)]) : lists.slice(0, MAX_PROBES)) {
    if (await trace([...syntax.path, ...operands])) working.push(operands);
    if (syntax.parent && working.length > 0) break;
  }
  // An option may be what a program lacks, as `cut` does; but a subcommand that fails lacks a project or a server.
  if (working.length === 0 && (syntax.parent || result.traced === 0)) return result;
  for (const words of invocationsOf(syntax, rows, working.length > 0 ? working : lists, seed)) await trace(words);
  return result;
}
