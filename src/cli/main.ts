#!/usr/bin/env node
// The stand-ins keep the argument syntax of the programs they replace, and the hook answers even a wrong command line.
// All three start without loading commander. The hook is part of this file, so that it can deny if any other is missing.
import { reportFailure } from "./failure.ts";
import { hook } from "./hook.ts";

const [command, ...args] = process.argv.slice(2);

async function dispatch(): Promise<number> {
  if (command === "hook") return hook(args);
  if (command === "check") return (await import("./check.ts")).check(args);
  if (command === "classify") return (await import("./classify.ts")).classify(args);
  return (await import("./commands.ts")).runCommand(process.argv);
}

dispatch().then(
  (exitCode) => {
    // An agent may leave the hook's pipes open.
    if (command === "hook") process.exit(exitCode);
    process.exitCode = exitCode;
  },
  (error) => {
    process.exitCode = reportFailure(error);
  },
);
