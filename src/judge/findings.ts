// Holds one command against the restrictions on its program.

import type { Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { baseName, executableKey } from "../runtime/match/paths.ts";
import { programKey } from "../runtime/table/table.ts";
import { alternativesOf } from "../runtime/text.ts";
import type { MatchOptions, PrefixRule } from "../runtime/types.ts";
import { textOf, type Word } from "../script/word.ts";
import { CMDLET_SYNTAX, UNKNOWN_SYNTAX } from "../shell/options.ts";
import { doubtAbout } from "../shell/started.ts";
import type { Knowledge } from "./knowledge.ts";
import { isProgram, keyOf, mayHaveKey } from "./program.ts";
import type { Command, Finding } from "./reading.ts";
import { type Call, matchArguments } from "./restriction.ts";

export interface Context {
  knowledge: Knowledge;
  place: MatchOptions;
  isPowerShell: boolean;
  work: Work;
}

/** A relative path is read together with the working folder, however long that is. */
export function spendOnPath({ place, work }: Context): void {
  work.spend(place.cwd?.length ?? 0);
}

function callOf(key: string, args: readonly Word[], { knowledge: { syntaxes }, isPowerShell, work }: Context): Call {
  const syntax = syntaxes.of(key);
  const isCmdlet = isPowerShell && syntax === UNKNOWN_SYNTAX && /^[a-z]+-[a-z]+$/.test(key);
  return { args, syntax: isCmdlet ? CMDLET_SYNTAX : syntax, syntaxes, isPowerShell, work };
}

/** A run of words that can be anything is no more than one of them. */
function argumentsOf(words: readonly Word[]): Word[] {
  return words.filter((word, at) => at > 0 && !(word.count === "any" && at > 1 && words[at - 1]!.count === "any"));
}

function doubtAboutArguments({ words }: Command): string {
  const unknown = words.slice(1).find((word) => word.value === undefined);
  return unknown ? doubtAbout(unknown) : `it depends on how ${quoted(textOf(words[0]!))} reads its options`;
}

function findingsOnKey(key: string, command: Command, context: Context, findings: Finding[]): void {
  const rules = context.knowledge.restrictionsOn(key);
  if (rules.length === 0) return;
  const program = command.words[0]!;
  const { platform } = context.knowledge.parts.header;
  const call = callOf(key, argumentsOf(command.words), context);
  for (const rule of rules) {
    const match = matchArguments(rule, call);
    if (match === "no" || findings.at(-1)?.rule === rule) continue;
    const heads = alternativesOf(rule.pattern[0]!).filter((head) => programKey(head) === key);
    context.work.spend(8 * alternativesOf(rule.pattern[0]!).length);
    for (const head of heads) if (baseName(head) !== head) spendOnPath(context);
    const answers = heads.map((head) => isProgram(program, head, platform, context.place));
    if (answers.every((answer) => answer === "no")) continue;
    const isSure = answers.includes("yes") && (program.count !== "any" || heads.includes(program.spelled));
    const ownDoubt = !isSure
      ? `${quoted(textOf(program))} may be ${quoted(heads[0]!)}`
      : match === "maybe"
        ? doubtAboutArguments(command)
        : undefined;
    findings.push({ rule, doubt: command.doubt ?? ownDoubt });
  }
}

/** One is enough, since none can be more than a doubt. */
function findingOnUnknownProgram({ words }: Command, context: Context): Finding | undefined {
  const program = words[0]!;
  const args =
    program.count === "one" ? argumentsOf(words) : [{ ...program, count: "any" as const }, ...argumentsOf(words)];
  const rule = context.knowledge.restrictions().find((candidate: PrefixRule) =>
    alternativesOf(candidate.pattern[0]!).some((head) => {
      context.work.spend(60 + program.spelled.length);
      const key = programKey(head);
      return (
        program.count === "any" ||
        (mayHaveKey(program, key) && matchArguments(candidate, callOf(key, args, context)) !== "no")
      );
    }),
  );
  return rule && { rule, doubt: doubtAbout(program) };
}

/** The keys under which a program's restrictions are found. On Windows `npm.cmd` is npm. */
export function keysOf(key: string, { knowledge, isPowerShell }: Context): string[] {
  const bare = isPowerShell || knowledge.parts.header.platform === "windows" ? executableKey(key, "windows") : key;
  return bare === key ? [key] : [key, bare];
}

export function findingsOf(command: Command, context: Context): Finding[] {
  const program = command.words[0]!;
  const findings: Finding[] = [];
  const key = keyOf(program);
  for (const each of keysOf(key ?? programKey(program.spelled), context))
    findingsOnKey(each, command, context, findings);
  const finding = key === undefined && findings.length === 0 ? findingOnUnknownProgram(command, context) : undefined;
  return finding ? [finding] : findings;
}
