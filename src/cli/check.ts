// Stands in for `codex execpolicy check`, down to the way it tells options from the command.

import { printable } from "../base/printable.ts";
import { thisPlace } from "../node/machine.ts";
import { strictestOf } from "../runtime/decisions.ts";
import { refuseMalformedArguments } from "./arguments.ts";
import { isFailure, reportFailure, usageError } from "./failure.ts";
import { codexPartOf, openPolicy } from "./open-policy.ts";
import type { LoadFailure } from "./opening.ts";
import { print, printError, printStandInJson } from "./output.ts";

const HELP = `Usage: rulesc check [options] --rules <POLICY> <COMMAND>...

Match one command against rules, as \`codex execpolicy check\` does

Options:
  -r, --rules <POLICY>        a .rules file, a folder of them or a table; repeat for layers
  --resolve-host-executables  let /usr/bin/git match the rules for git
  --pretty                    indent the JSON
  -h, --help                  display help for command

Codex's -c, --config, --enable and --disable are accepted and change nothing.

Example:
  rulesc check -r rules/ git push --force`;

const SHORT_NAMES = new Map(Object.entries({ r: "rules", c: "config", h: "help" }));

interface Request {
  rules: string[];
  switches: Set<string>;
  command: string[];
}

function optionOf(arg: string): [name: string, value: string | undefined] | undefined {
  if (/^-[rch]+$/.test(arg)) return [SHORT_NAMES.get(arg[1]!)!, arg.slice(2) || undefined];
  const [, name, value] =
    /^--(rules|config|enable|disable|pretty|resolve-host-executables|help)(?:=(.*))?$/s.exec(arg) ?? [];
  return name === undefined ? undefined : [name, value];
}

/** `undefined` if help is asked for. */
function parseRequest(args: string[]): Request | undefined {
  const request: Request = { rules: [], switches: new Set(), command: [] };
  let at = 0;
  for (let option = optionOf(args[0] ?? ""); option; option = optionOf(args[++at] ?? "")) {
    let [name, value] = option;
    if (name === "help") return undefined;
    if (name === "pretty" || name === "resolve-host-executables") {
      if (value !== undefined) usageError(`--${name} takes no value`);
      if (request.switches.has(name)) usageError(`--${name} cannot be given twice`);
      request.switches.add(name);
      continue;
    }
    if (value === undefined) {
      value = args[++at];
      if (value === undefined || value === "--" || optionOf(value)) usageError(`--${name} needs a value`);
    }
    if (name === "rules") request.rules.push(value || usageError("--rules needs a value"));
  }
  request.command = args.slice(args[at] === "--" ? at + 1 : at);
  if (request.rules.length === 0) usageError("--rules <POLICY> is required; see `rulesc check --help`");
  return request.command.length > 0 ? request : usageError("a command to check is required; see `rulesc check --help`");
}

export async function check(args: string[]): Promise<number> {
  try {
    refuseMalformedArguments(args);
    const request = parseRequest(args);
    if (!request) print(HELP);
    else {
      const { rules, switches, command } = request;
      const policy = codexPartOf(await openPolicy(rules, { strict: true }));
      const matches = policy.match(command, {
        ...thisPlace(),
        resolveHostExecutables: switches.has("resolve-host-executables"),
      });
      const matchedRules = matches.map(({ matchedPrefix, decision, resolvedProgram, justification }) => ({
        prefixRuleMatch: { matchedPrefix, decision, resolvedProgram, justification },
      }));
      printStandInJson({ matchedRules, decision: strictestOf(matches) }, switches.has("pretty") ? 2 : 0);
    }
    return 0;
  } catch (error) {
    if (!isFailure(error) || !("stage" in error)) return reportFailure(error);
    const { stage, path, detail, message } = error as LoadFailure;
    const cause = (detail.trimEnd() || printable(message)).replace(/^(?=.)/gm, "    ");
    printError(`Error: failed to ${stage} policy at ${printable(path)}`, "", "Caused by:", cause);
    return 1;
  }
}
