// The restrictions that one command meets, under any name of its program.
import { quoted } from "../base/show.ts";
import type { Command } from "../invocation/command.ts";
import type { Effect } from "../invocation/effects.ts";
import { mayHaveKey } from "../invocation/programs.ts";
import { baseName, executableKey, resolveProgram, splitRoot } from "../runtime/match/paths.ts";
import { programKey } from "../runtime/table/table.ts";
import { alternativesOf, foldToken } from "../runtime/text.ts";
import type { MatchOptions, Platform } from "../runtime/types.ts";
import { isKnownPath } from "../script/paths.ts";
import { isPlainDialect } from "../script/windows-paths.ts";
import { doubtAbout, textOf, type Word } from "../script/word.ts";
import type { Context } from "./knowledge.ts";
import { type Answer, agreed } from "./paths.ts";
import { Subject } from "./restriction.ts";
import type { Rule } from "./rules.ts";

/** A restriction that is met. Without a rule, the command may be anything, so no one rule is the cause. */
export interface Finding {
  readonly rule: Rule | undefined;
  readonly pattern?: string | undefined;
  readonly doubt: string | undefined;
  /** What meets a rule about paths, hosts or variables. */
  readonly effect?: Effect | undefined;
}

/** For a head of the same key. A head that is a path names one file, which a word without a root may or may not be. */
function isProgram(word: Word, head: string, platform: Platform, start: MatchOptions, here: MatchOptions): Answer {
  if (baseName(head) === head || foldToken(word.spelled) === foldToken(head)) return "yes";
  if (word.value === undefined || baseName(word.value) === word.value) return "maybe";
  const folderOf = (path: string, place: MatchOptions): string => {
    const whole = resolveProgram(path, platform, place)?.path ?? path;
    return foldToken(whole.slice(0, -baseName(whole).length));
  };
  const ours = folderOf(word.value, here);
  if (ours === folderOf(head, start) || ours === folderOf(head, here)) return "yes";
  return splitRoot(word.value, platform)[0] && splitRoot(head, platform)[0] && !word.value.includes("..")
    ? "no"
    : "maybe";
}

export function isHead(
  { words: [program], step, home }: Command,
  head: string,
  { knowledge, place, start, work }: Context,
): Answer {
  if (!program || baseName(head) === head) return "yes";
  return agreed(
    step.folders.map((folder) => {
      // A relative path is read together with the working folder, however long that is.
      work.spend((place.cwd?.length ?? 0) + folder.length);
      const cwd = folder === start ? place.cwd : folder[0] === "/" && isKnownPath(folder) ? folder : undefined;
      return isProgram(program, head, knowledge.parts.header.platform, place, { cwd, home: home && place.home });
    }),
  );
}

export function doubtAboutArguments({ words: [program, ...args], step }: Command): string {
  const unknown = args.find((word) => word.value === undefined);
  if (unknown) return doubtAbout(unknown);
  const isPlaced = step.folders.length === 1 && step.folders.every(isKnownPath);
  const name = program ? quoted(textOf(program)) : "it";
  return `it depends on ${isPlaced ? "" : "the folder, or on "}how ${name} reads its options`;
}

function addFindings(key: string, command: Command, program: Word, context: Context, findings: Finding[]): void {
  const { knowledge, work } = context;
  let subject: Subject | undefined;
  for (const name of command.isFile ? [key] : knowledge.catalog.program(key).family) {
    if (knowledge.restrictionsOn(name).length === 0) continue;
    subject ??= new Subject(command, key, context);
    for (const rule of subject.candidates(name)) {
      const match = subject.match(rule, name);
      if (match === "no") continue;
      const all = alternativesOf(rule.pattern[0] ?? []);
      work.spend(8 * all.length + findings.length);
      // A path names one file, and not the program's other names.
      const heads = all.filter((head) => programKey(head) === name && (name === key || baseName(head) === head));
      const answers = heads.map((head) => isHead(command, head, context));
      if (answers.every((answer) => answer === "no")) continue;
      const isSure = answers.includes("yes") && (program.count !== "any" || heads.includes(program.spelled));
      const ownDoubt = !isSure
        ? `${quoted(textOf(program))} may be ${quoted(heads[0] ?? name)}`
        : match === "maybe"
          ? doubtAboutArguments(command)
          : undefined;
      const earlier = findings.findIndex((finding) => finding.rule === rule);
      if (earlier < 0) findings.push({ rule, doubt: command.doubt ?? ownDoubt });
      else if (ownDoubt === undefined) findings[earlier] = { rule, doubt: command.doubt };
    }
  }
}

/** A glob in the place of the program may give arguments too. */
export const argumentsAfter = (program: Word, { words }: Command): readonly Word[] =>
  program.count === "one" ? words : [program, { ...program, count: "any" as const }, ...words.slice(1)];

/** A word that can be any name at all fits whichever rule comes first. */
export const isAnyName = (program: Word): boolean => program.pieces.at(-1) === "" && !program.admits;

/** One is enough, since none can be more than a doubt. */
function findingOnUnknownProgram(command: Command, program: Word, context: Context): Finding | undefined {
  const { knowledge, work } = context;
  const doubt = doubtAbout(program);
  if (program.count === "any") {
    const restricts = knowledge.rulebook.restricts || knowledge.restrictions().length > 0;
    return restricts ? { rule: undefined, doubt: command.unreadable ?? doubt } : undefined;
  }
  const words = argumentsAfter(program, command);
  const rule = knowledge.restrictions().find((candidate) =>
    alternativesOf(candidate.pattern[0] ?? []).some((head) => {
      const name = programKey(head);
      return knowledge.catalog.program(name).family.some((key) => {
        work.spend(60 + program.spelled.length);
        return mayHaveKey(program, key) && new Subject(command, key, context, words).match(candidate, name) !== "no";
      });
    }),
  );
  return rule && (isAnyName(program) && rule.pattern.length === 1 ? { rule: undefined, doubt } : { rule, doubt });
}

/** The keys under which a program's restrictions are found. On Windows `npm.cmd` is npm. */
export function keysOf(key: string, { dialect }: Command): string[] {
  const bare = isPlainDialect(dialect) ? key : executableKey(key, "windows");
  return bare === key ? [key] : [key, bare];
}

export function findingsOf(command: Command, context: Context): Finding[] {
  const [program] = command.words;
  const findings: Finding[] = [];
  if (!program) return findings;
  const { key } = command;
  for (const each of keysOf(key ?? programKey(program.spelled), command))
    addFindings(each, command, program, context, findings);
  const isOpen = key === undefined && findings.length === 0 && !command.needsMatch;
  const finding = isOpen ? findingOnUnknownProgram(command, program, context) : undefined;
  return finding ? [finding] : findings;
}
