// Stands in for `codex-execpolicy-legacy`.
import { defaultPrograms, loadPrograms } from "../codex/classify/load.ts";
import type { Programs } from "../codex/classify/types.ts";
import type { Argv } from "../runtime/types.ts";
import { refuseMalformedArguments } from "./arguments.ts";
import { Failure, reportFailure, usageError } from "./failure.ts";
import { openTable } from "./open-policy.ts";
import { print, printStandInJson } from "./output.ts";

const HELP = `Usage: rulesc classify [options] check [--] <PROGRAM> [ARG...]
       rulesc classify [options] check-json '{"program": "ls", "args": ["-l"]}'

Class a command as safe, match, unverified or forbidden, by a program policy

Options:
  -p, --policy <FILE>  a .policy file or its table, in place of the default policy
  --require-safe       exit 12 for match, 13 for unverified and 14 for forbidden
  -h, --help           display help for command

Example:
  rulesc classify --require-safe check cp draft.md final.md`;

const EXIT_CODES = { safe: 0, match: 12, unverified: 13, forbidden: 14 };

interface Request {
  policy?: string;
  requireSafe?: boolean;
  command: Argv;
}

/** The keys of the outer object of valid JSON, repeats included, which `JSON.parse` hides. */
function outerKeys(json: string): string[] {
  const keys: string[] = [];
  let depth = 0;
  for (const [token, string, colon] of json.matchAll(/("(?:[^"\\]|\\.)*")\s*(:)?|[[\]{}]/g)) {
    if (!string) depth += "[{".includes(token) ? 1 : -1;
    else if (colon && depth === 1) keys.push(JSON.parse(string));
  }
  return keys;
}

function commandOfJson(json: string): Argv {
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch (error) {
    usageError(`the JSON is malformed: ${(error as Error).message}`);
  }
  const { program, args = [] } = Object(parsed);
  const known = outerKeys(json).filter((key) => key === "program" || key === "args");
  if (new Set(known).size < known.length) usageError("the JSON repeats `program` or `args`");
  const isText = (word: unknown): boolean => typeof word === "string" && !/\p{Cs}/u.test(word);
  if (!isText(program) || !Array.isArray(args) || !args.every(isText))
    usageError("the JSON needs a string `program` and may have a list of strings `args`");
  return [program, ...args];
}

function commandOf(subcommand: string | undefined, rest: string[]): Argv {
  if (subcommand !== "check" && subcommand !== "check-json")
    usageError("expected `check` or `check-json`; see `rulesc classify --help`");
  if (/^-(?!-?$)/.test(rest[0] ?? "")) usageError(`unexpected option ${rest[0]}; options go before \`${subcommand}\``);
  const words = rest[0] === "--" ? rest.slice(1) : rest;
  if (subcommand === "check") return words;
  return words.length === 1 ? commandOfJson(words[0]!) : usageError("`check-json` takes one argument");
}

/** `undefined` if help is asked for. */
function parseRequest(args: string[]): Request | undefined {
  const options: Omit<Request, "command"> = {};
  const asksForHelp = (arg: string | undefined): boolean => arg === "-h" || arg === "--help";
  let at = 0;
  for (; args[at]?.startsWith("-"); at++) {
    const arg = args[at]!;
    if (asksForHelp(arg)) return undefined;
    const policy = /^(?:--policy|-p)$|^(?:--policy=|-p=?)(.*)$/s.exec(arg);
    if (!policy && arg !== "--require-safe") usageError(`unknown option ${arg}`);
    if (policy ? options.policy !== undefined : options.requireSafe) usageError(`${arg} cannot be given twice`);
    if (policy) options.policy = (policy[1] ?? args[++at]) || usageError("--policy needs a file");
    else options.requireSafe = true;
  }
  return asksForHelp(args[at + 1]) ? undefined : { ...options, command: commandOf(args[at], args.slice(at + 1)) };
}

async function openPrograms(path: string): Promise<Programs> {
  const opened = openTable(path, loadPrograms);
  if ("table" in opened) return opened.table;
  if (!opened.bytes) throw new Failure(`${path} is a folder; name a .policy file or its table`);
  return (await import("./compile-programs.ts")).compileProgramFile(path, opened.bytes);
}

export async function classify(args: string[]): Promise<number> {
  try {
    refuseMalformedArguments(args);
    const request = parseRequest(args);
    if (!request) {
      print(HELP);
      return 0;
    }
    const programs = request.policy === undefined ? defaultPrograms() : await openPrograms(request.policy);
    if (request.command.length === 0) throw new Failure("no command provided");
    const classification = programs.classify(request.command);
    printStandInJson(classification);
    return request.requireSafe ? EXIT_CODES[classification.result] : 0;
  } catch (error) {
    return reportFailure(error);
  }
}
