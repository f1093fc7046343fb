#!/usr/bin/env node
// The stand-ins keep the argument syntax of the programs they replace, and the hook answers even a wrong command line.
// All three start without loading commander.
const [command, ...args] = process.argv.slice(2);

async function dispatch(): Promise<number> {
  if (command === "hook") return (await import("./hook.ts")).hook(args);
  if (command === "check") return (await import("./check.ts")).check(args);
  if (command === "classify") return (await import("./classify.ts")).classify(args);
  return (await import("./commands.ts")).runCommand(process.argv);
}

dispatch().then((exitCode) => {
  process.exitCode = exitCode;
});
