// POLICY comes first and may be left out. Whatever named a policy when it was required still does.
import { existsSync, readdirSync, statSync } from "node:fs";
import { isRuleFileName } from "../compiler/source-names.ts";
import { usageError } from "./failure.ts";

type With<T> = [policy: string | undefined, rest: T];

/** No command starts with a folder of rules, or with a file that cannot be run. */
function isNoProgram(path: string): boolean {
  if (!existsSync(path)) return false;
  const stats = statSync(path);
  return stats.isDirectory() ? readdirSync(path).some(isRuleFileName) : stats.isFile() && (stats.mode & 0o111) === 0;
}

const hasPolicyName = (path: string): boolean => /^\S*(?:\.(?:rulesc?|policy|bin)|\/)$/.test(path);

export function policyAndScript(first: string | undefined, second: string | undefined): With<string> {
  if (second !== undefined) return [first, second];
  if (first === undefined || isNoProgram(first)) usageError("give a script, as one argument");
  return [undefined, first];
}

/** `needed` says what the files are, if there must be one. */
export function policyAndFiles(first: string | undefined, rest: string[], needed?: string): With<string[]> {
  const isFile = (path: string): boolean =>
    /^-$|\.(?:tests|jsonl|ndjson|messages\.json)$/.test(path) ||
    (rest.length === 0 && !hasPolicyName(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory());
  const [policy, files] = first !== undefined && isFile(first) ? [undefined, [first, ...rest]] : [first, rest];
  if (needed !== undefined && files.length === 0) usageError(`give ${needed}`);
  return [policy, files];
}

/** `argv` is the whole command line, since only that shows where `--` stood. */
export function policyAndCommand(first: string | undefined, rest: string[], argv: readonly string[]): With<string[]> {
  const isAfterDashes = argv.length - argv.indexOf("--") - 1 === rest.length + 1;
  if (first !== undefined && isAfterDashes && !hasPolicyName(first) && !isNoProgram(first))
    return [undefined, [first, ...rest]];
  if (rest.length === 0) usageError("give a command, after --");
  return [first, rest];
}
