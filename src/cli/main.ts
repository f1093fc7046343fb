#!/usr/bin/env node
// The stand-ins keep the argument syntax of the programs they replace, and start without loading commander.
const [command, ...args] = process.argv.slice(2);

async function dispatch(): Promise<number> {
  if (command === "check") return (await import("./check.ts")).check(args);
  if (command === "classify") return (await import("./classify.ts")).classify(args);
  return (await import("./commands.ts")).runCommand(process.argv);
}

dispatch().then((exitCode) => {
  process.exitCode = exitCode;
});
