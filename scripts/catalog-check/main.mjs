// Holds the catalog against the real programs: their help, and what those that only read do under strace.
//
//   main.mjs [--install FOLDER] [--seed TEXT] [--verbose] [NAME...]
//
// It needs Linux, with strace, git and util-linux. `--install` also needs root, apt-get and micromamba.
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Catalog } from "../../src/catalog/catalog.ts";
import { SHELL_PREFIX, wordsIn } from "../../src/catalog/schema.ts";
import { pack, readEntries } from "../catalog-files.mjs";
import { helpOf } from "./ask-help.mjs";
import { compareWithHelp } from "./help-faults.mjs";
import { optionsInHelp } from "./help-text.mjs";
import { install } from "./install.mjs";
import { isExplained, mayBeTraced, NAMESAKES } from "./programs.mjs";
import { sandboxOn } from "./sandbox.mjs";
import { traceEntry } from "./trace.mjs";

function stop(message) {
  console.error(`catalog:check: ${message}`);
  process.exit(2);
}

const subcommandsOf = (syntax) =>
  Object.keys(syntax.entry.commands ?? {})
    .filter((name) => !name.endsWith("*"))
    .map((name) => syntax.subcommand(name));
/** An entry with `same_as` has no grammar of its own, and is not counted. */
const entriesIn = (syntax) => (syntax.entry.same_as ? [] : [syntax, ...subcommandsOf(syntax).flatMap(entriesIn)]);
/** A part of PowerShell or of cmd is no file to run. test/catalog/cmdlets.test.js checks the cmdlets. */
const isBuiltIn = ({ style, path }) => style === "cmdlet" || SHELL_PREFIX.test(path[0]);
const onlyReads = ({ entry }) => entry.nature === "reads";

function installedIn(folder) {
  try {
    return install(resolve(folder));
  } catch (error) {
    return stop(error.message);
  }
}

/** Those that the sandbox's user can run. */
async function namesOnPath(names, run) {
  const script = 'for name; do env which -- "$name" >/dev/null && echo "$name"; done; strace -o /dev/null true';
  const { succeeded, text, complaint } = await run(["sh", "-c", script, "sh", ...names], 60);
  if (!succeeded) stop(`cannot run strace in namespaces of its own: ${complaint || text.trim().split("\n").at(-1)}`);
  return wordsIn(text).filter((name) => !wordsIn(NAMESAKES).includes(name));
}

async function checkEntry(syntax, parentHelp, context) {
  const help = await helpOf(syntax, parentHelp, context.run);
  const rows = optionsInHelp(help);
  const { compared, faults: ofHelp } = compareWithHelp(syntax, rows);
  const isTraced = onlyReads(syntax) && mayBeTraced(syntax);
  const { traced = 0, succeeded = 0, faults: ofTrace = [] } = isTraced ? await traceEntry(syntax, rows, context) : {};
  const faults = [
    ...ofHelp.filter((fault) => !isExplained("help", syntax, fault)),
    ...ofTrace.filter((fault) => !isExplained("trace", syntax, fault)),
  ];
  const explained = ofHelp.length + ofTrace.length - faults.length;
  return { help, result: { syntax, compared, traced, succeeded, faults, explained } };
}

async function checkPrograms(programs, context) {
  const results = [];
  async function check(syntax, parentHelp) {
    if (syntax.entry.same_as) return;
    const start = Date.now();
    const { help, result } = await checkEntry(syntax, parentHelp, context);
    const { compared, traced, succeeded, faults } = result;
    const command = syntax.path.join(" ");
    results.push(result);
    if (context.verbose)
      console.log(`${command}: ${compared} options, ${succeeded} of ${traced} exited 0, ${Date.now() - start} ms`);
    for (const { subject, message } of faults) console.log(`FAULT ${command}: ${subject} ${message}`);
    for (const subcommand of subcommandsOf(syntax)) await check(subcommand, help);
  }
  const queue = programs.values();
  const work = async () => {
    for (const program of queue) await check(program, "");
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results;
}

function printCounts(results, entries) {
  const sum = (key) => results.reduce((total, result) => total + result[key], 0);
  const programsIn = (syntaxes) => new Set(syntaxes.map(({ path }) => path[0])).size;
  const coverage = (key, all) => {
    const covered = results.filter((result) => result[key] > 0).map(({ syntax }) => syntax);
    return `${programsIn(covered)} of ${programsIn(all)} programs, ${covered.length} of ${all.length} entries`;
  };
  console.log(`help:  ${coverage("compared", entries)}, ${sum("compared")} options compared`);
  console.log(
    `trace: ${coverage("succeeded", entries.filter(onlyReads))} that only read, ${sum("traced")} invocations traced, of which ${sum("succeeded")} exited 0`,
  );
  console.log(
    `${results.flatMap(({ faults }) => faults).length} faults, and ${sum("explained")} that exceptions.toml explains`,
  );
}

const { values, positionals } = parseArgs({
  options: { install: { type: "string" }, seed: { type: "string", default: "1" }, verbose: { type: "boolean" } },
  allowPositionals: true,
});
const { index, records } = pack(readEntries());
const catalog = new Catalog([], { index, recordAt: (start, length) => records.slice(start, start + length) });
const programs = (positionals.length > 0 ? positionals : catalog.names()).flatMap((name) => {
  const { syntax } = catalog.program(name);
  if (syntax.path.length === 0) stop(`the catalog has no program ${JSON.stringify(name)}`);
  return isBuiltIn(syntax) ? [] : syntax;
});

const run = sandboxOn([...(values.install ? installedIn(values.install) : []), process.env.PATH].join(":"));
const names = programs.map(({ path }) => path[0]);
const found = await namesOnPath(names, run);
const results = await checkPrograms(
  programs.filter(({ path }) => found.includes(path[0])),
  { ...values, catalog, run },
);
const missing = names.filter((name) => !found.includes(name));
if (missing.length > 0) console.log(`not found as programs of their own (${missing.length}): ${missing.join(" ")}`);
printCounts(results, programs.flatMap(entriesIn));
process.exitCode = results.some(({ faults }) => faults.length > 0) ? 1 : 0;
