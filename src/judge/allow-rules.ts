// The allow rules that cover one command: those that are a plain prefix of its known words.

import { SHELL_PREFIX, wordsIn } from "../catalog/schema.ts";
import type { Command } from "../invocation/command.ts";
import { bitOf } from "../runtime/decisions.ts";
import { AS_WRITTEN } from "../runtime/match/matcher.ts";
import { baseName, executableKey, resolveProgram, splitRoot } from "../runtime/match/paths.ts";
import { programKey } from "../runtime/table/table.ts";
import { alternativesOf, asciiLowerCase } from "../runtime/text.ts";
import type { Argv, PrefixRule } from "../runtime/types.ts";
import type { Dialect, Step } from "../script/step.ts";
import { onlyLooksLikeOption } from "../script/word.ts";
import type { Context } from "./knowledge.ts";

const SYSTEM_FOLDER = /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/[^/]+$/;
const WINDOWS_FOLDER =
  /^C:\\(?:Program Files\\PowerShell\\\d+|Windows\\System32(?:\\WindowsPowerShell\\v1\.0)?)\\[^\\]+$/i;

/** The name whose allow rules the program may use. The context has no `cwd` if the script can leave that folder. */
export function trustedName(
  program: string,
  { shell, isWindows }: Dialect,
  { knowledge, place }: Pick<Context, "knowledge" | "place">,
): string | undefined {
  const { header, matcher } = knowledge.parts;
  const platform = shell !== "bash" && (isWindows || splitRoot(program, "windows")[0]) ? "windows" : header.platform;
  if (baseName(program) === program && !/^[a-z]:/i.test(program)) {
    const name = executableKey(program, platform);
    // `Get-Content.exe` is a program.
    const isNamesake = program.includes(".") && knowledge.catalog.program(programKey(name)).syntax.style === "cmdlet";
    return isNamesake ? undefined : name;
  }
  // After a symbolic link, `..` does not lead where the text says. A `~` that is still there was quoted.
  if (/(?:^|[\\/])\.\.[\\/]|^~/.test(program) || (platform === "posix" && !program.includes("/"))) return undefined;
  const { path, name } = resolveProgram(program, platform, place) ?? {};
  if (path === undefined || name === undefined) return undefined;
  const declared = matcher.executables.get(name);
  return (declared ? declared.paths.includes(path) : SYSTEM_FOLDER.test(path) || WINDOWS_FOLDER.test(path))
    ? name
    : undefined;
}

/** That of the cmdlet or builtin which the step runs under any of its names. */
export const ownNameOf = (step: Step | undefined): string | undefined =>
  step?.builtin?.startsWith("windows:") ? undefined : step?.builtin?.replace(SHELL_PREFIX, "");

/** A single letter keeps its case, for a native program's `-d` is not its `-D`. */
function caselessRules(argv: Argv, { knowledge, work }: Context): PrefixRule[] {
  const fits = (token: string, at: number): boolean =>
    token === argv[at] ||
    ((at === 0 || /^-[A-Za-z][a-z]{2}/.test(asciiLowerCase(token))) &&
      asciiLowerCase(token) === asciiLowerCase(argv[at] ?? ""));
  return knowledge.parts.views.flatMap(({ table, mask }) => {
    const ids: number[] = [];
    if (mask & bitOf("allow")) table.searchByProgram(["allow", programKey(argv[0]!)], ids);
    work.spend(16 * ids.length);
    return ids
      .map(table.rule)
      .filter(({ pattern }) =>
        pattern.every((position, at) => alternativesOf(position).some((token) => fits(token, at))),
      );
  });
}

function rulesFor(argv: Argv, { shell }: Dialect, context: Context, path?: string): PrefixRule[] {
  const { header, matcher } = context.knowledge.parts;
  const { hits } = matcher.find(argv, AS_WRITTEN);
  context.work.spend(8 * (1 + hits.length));
  // A caseless rule can have a head whose own `host_executable` list leaves this path out.
  const accepts = (head: string): boolean =>
    path === undefined || head === argv[0] || !matcher.executables.has(executableKey(head, header.platform));
  const rules = hits.filter(({ rule, head }) => rule.decision === "allow" && accepts(head)).map(({ rule }) => rule);
  // A POSIX path is one native program, whatever the shell.
  const isCaseless = shell !== "bash" && path === undefined && argv[0]![0] !== "/";
  return rules.length === 0 && isCaseless ? caselessRules(argv, context) : rules;
}

/** The first spelling that has a rule that `suffices` decides, so that one more allow rule never takes a proof away. */
export function allowRulesFor(
  { words, dialect, step }: Pick<Command, "words" | "dialect"> & { step?: Step },
  context: Context,
  suffices: (rule: PrefixRule) => boolean = () => true,
): PrefixRule[] {
  const argv: string[] = [];
  for (const word of words) {
    if (word.value === undefined || onlyLooksLikeOption(word)) break;
    argv.push(word.value);
  }
  const program = argv[0];
  if (program === undefined) return [];
  let rules = rulesFor(argv, dialect, context).filter(suffices);
  // A relative path is read together with the working folder, however long that is.
  if (baseName(program) !== program) context.work.spend(context.place.cwd?.length ?? 0);
  const name = rules.length === 0 ? (ownNameOf(step) ?? trustedName(program, dialect, context)) : undefined;
  if (name === undefined) return rules;
  const path = baseName(program) === program || step?.builtin ? undefined : program;
  const rulesFrom = (at: number): PrefixRule[] =>
    rulesFor([name, ...argv.slice(at)], dialect, context, path).filter(suffices);
  if (name !== program) rules = rulesFrom(1);
  let skipped = 0;
  const { entry, path: named } = context.knowledge.catalog.program(name).syntax;
  while (entry.looks_past && named[0] === name && wordsIn(entry.looks_past).includes(argv[skipped + 1] ?? ""))
    skipped++;
  return rules.length === 0 && skipped > 0 ? rulesFrom(skipped + 1) : rules;
}
