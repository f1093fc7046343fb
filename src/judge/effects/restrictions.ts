// The path, host and env restrictions that the effects of a script meet, and the effects that they leave open.
import { quoted } from "../../base/show.ts";
import type { Command } from "../../invocation/command.ts";
import { type Effect, effectsIfRead, effectsOfRedirections, type PathEffect } from "../../invocation/effects.ts";
import { isNamesake } from "../../invocation/programs.ts";
import { mayContact } from "../../invocation/screen.ts";
import type { ParsedPathRule } from "../../pattern/rules.ts";
import { isAdrift, isKnownPath, type Path } from "../../script/paths.ts";
import type { Step, VariableUse } from "../../script/step.ts";
import { pathsSpelledBy } from "../../script/windows-paths.ts";
import { doubtAbout, knownWord, outlineOf, textOf, type Word, withStart } from "../../script/word.ts";
import { Suspect } from "../command-rules.ts";
import { doubtAboutArguments, type Finding } from "../findings.ts";
import { type Answer, likeliest } from "../paths.ts";
import type { Deeds } from "./deeds.ts";
import { restrictionsOnHost, restrictionsOnVariable } from "./names.ts";
import { farthest, meetingOf } from "./path-rules.ts";
import { UNRESOLVED } from "./site.ts";

export interface Result {
  readonly findings: Finding[];
  /** No finding, but too little is known of them to allow the script. */
  readonly open: Effect[];
}

const UNKNOWN_HOST = "the host is not known until the script runs";
const ENVIRONMENT = /^\/proc\/.+\/environ$/;

/** A restriction on writing also catches a delete, and none catches a look at a name. */
const isAbout = ({ rule: { access } }: ParsedPathRule, { kind }: PathEffect): boolean =>
  kind !== "list" && (access.includes(kind) || (kind === "delete" && access.includes("write")));

export function findingsOnVariable(use: VariableUse, doubt: string | undefined, { context }: Deeds): Finding[] {
  const effect: Effect = { kind: use.access === "set" ? "set" : "variable", name: use.name };
  const own = use.name === undefined ? "that may include a restricted variable" : undefined;
  const met = restrictionsOnVariable(use, context.knowledge.rulebook, context.work);
  return met.map((cited) => ({ ...cited, effect, doubt: doubt ?? own }));
}

/** The effects of one step, which has a command unless it is a compound one's redirections. */
class Inquiry {
  readonly open: Effect[] = [];
  private readonly command: Command | undefined;
  private readonly deeds: Deeds;
  private readonly narrowed = new Map<ParsedPathRule, Answer>();
  private suspect: Suspect | undefined;

  constructor(command: Command | undefined, deeds: Deeds) {
    this.command = command;
    this.deeds = deeds;
  }

  private isBy(rule: ParsedPathRule): Answer {
    const { command } = this;
    if (!rule.by) return "yes";
    if (!command?.words[0]) return "no";
    const suspect = (this.suspect ??= new Suspect(command, command.words[0], this.deeds.context));
    const answer = this.narrowed.get(rule) ?? likeliest(suspect.among(rule.by).map((each) => suspect.meets(each)));
    this.narrowed.set(rule, answer);
    return answer;
  }

  /** `isGuess`: the word may be no path at all, so it is never left open. */
  onPath(effect: PathEffect & Effect, isGuess = false): Finding[] {
    const { command, deeds } = this;
    const { paths } = deeds.context.knowledge.rulebook;
    const rules = paths.restricting.filter((rule) => isAbout(rule, effect) && this.isBy(rule) !== "no");
    const targets =
      rules.length === 0 ? [] : deeds.targetsOf(effect, command).filter(({ path }) => !isGuess || path !== UNRESOLVED);
    const findings = rules.flatMap((parsed): Finding[] => {
      if (!targets.some((target) => deeds.outlines.mayReach(parsed, target))) return [];
      const meetings = targets.map((target) => meetingOf(target, parsed, deeds.site));
      const reach = farthest(meetings.map((meeting) => meeting.reach));
      if (reach === "open" && !isGuess) this.open.push(effect);
      if (reach === "no" || reach === "open" || (isGuess && reach !== "yes" && isAdrift(effect.path))) return [];
      const at = meetings.findIndex((meeting) => meeting.reach === reach);
      const path = targets[at]?.path ?? effect.path;
      const byDoubt = command && this.isBy(parsed) === "maybe" ? doubtAboutArguments(command) : undefined;
      const doubt = effect.use?.doubt ?? (reach === "maybe" ? doubtAboutPath(path, effect) : byDoubt);
      const met = at === 0 || path === UNRESOLVED ? effect : { ...effect, path };
      return [{ rule: parsed.rule, pattern: meetings[at]?.pattern, effect: met, doubt }];
    });
    const readsEnvironment = effect.kind === "read" && ENVIRONMENT.test(effect.path);
    return readsEnvironment
      ? [...findings, ...findingsOnVariable({ access: "read", name: undefined }, undefined, deeds)]
      : findings;
  }

  on(effect: Effect): Finding[] {
    const { knowledge, work } = this.deeds.context;
    const { rulebook } = knowledge;
    if ("path" in effect) return this.onPath(effect);
    if (effect.kind === "variable")
      return findingsOnVariable({ access: "read", name: effect.name }, effect.use?.doubt, this.deeds);
    if (effect.kind !== "host") return [];
    const { name, likely = [], use } = effect;
    if (name === undefined && !use?.isNatural && rulebook.restrictsHosts()) this.open.push(effect);
    return [name, ...likely].flatMap((host) =>
      restrictionsOnHost(host, rulebook, work).map((cited) => ({
        ...cited,
        effect: { ...effect, name: host },
        doubt: name === undefined ? UNKNOWN_HOST : use?.doubt,
      })),
    );
  }

  /** A word whose meaning the catalog does not say, if it is a path whose reading is restricted. */
  onWord(given: Word, folder: Path): Finding[] {
    const word = outlineOf(given);
    const [start = ""] = /^[^=@]*[=@]+/.exec(word.pieces[0] ?? "") ?? [];
    const value = start === "" ? [] : [withStart(word, word.pieces[0]?.slice(start.length) ?? "")];
    const { home } = this.deeds.site;
    const doubt = `rulesc does not know what ${quoted(textOf(this.command?.words[0] ?? word))} does with ${quoted(textOf(word))}`;
    return [word, ...value].flatMap((each) => {
      const text = each.pieces.join("");
      if (text === "" || text.length > 4096 || /^-|\n/.test(text)) return [];
      const path = each.value?.startsWith("~/") ? knownWord(home + each.value.slice(1)) : each;
      return (this.command ? pathsSpelledBy(path, [folder], this.command) : [path])
        .flatMap((plain) => effectsIfRead(plain, [folder]))
        .flatMap((effect) => this.onPath(effect, true))
        .map((finding) => ({ ...finding, doubt }));
    });
  }
}

/** For effects that no command has. */
export function findingsOnEffects(effects: readonly Effect[], deeds: Deeds): Finding[] {
  const inquiry = new Inquiry(undefined, deeds);
  return effects.flatMap((effect) => inquiry.on(effect));
}

function doubtAboutPath(path: Path, { use, name }: PathEffect & Effect): string {
  if (path === UNRESOLVED) return "a symbolic link in the path cannot be followed";
  if (isAdrift(path))
    return use && use.word.value === undefined ? doubtAbout(use.word) : "the path is not known until the script runs";
  return isKnownPath(path) && name === undefined
    ? "it depends on whether that path is a folder"
    : "it depends on which files exist";
}

/** A finding is certain only if it is so in each folder that the step may run in. */
function inEveryFolder(lists: readonly Finding[][], doubt: string | undefined): Finding[] {
  const best = new Map<Finding["rule"], Finding>();
  for (const finding of lists.flat())
    if (!best.has(finding.rule) || (best.get(finding.rule)?.doubt !== undefined && finding.doubt === undefined))
      best.set(finding.rule, finding);
  return [...best.values()].map((finding) => {
    const isEverywhere = lists.every((list) =>
      list.some((each) => each.rule === finding.rule && each.doubt === undefined),
    );
    return {
      ...finding,
      doubt: doubt ?? finding.doubt ?? (isEverywhere ? undefined : "it depends on the folder that the command runs in"),
    };
  });
}

function wordsWithoutMeaning(command: Command, effects: readonly Effect[], { context }: Deeds): readonly Word[] {
  if (command.needsMatch) return [];
  if (!command.program || command.isFile) return command.words.slice(1);
  const { unlisted, words, syntaxes, uses } = command.program.invocation(context.work);
  if (syntaxes.some((syntax) => syntax.isUnlisted) || command.words.slice(0, 1).some(isNamesake)) return words.slice(1);
  const file = uses.find(({ role, option }) => !option && (role === "code-file" || role === "shell-file"));
  return [
    ...(file ? words.slice(file.at + 1) : []),
    // What is no revision is a path.
    ...uses.flatMap(({ role, word }) => (role === "revision" ? word : [])),
    ...effects.flatMap(({ kind, use }) =>
      use && !use.isNatural && (kind === "unknown" || use.role === "code") ? use.word : [],
    ),
    ...unlisted.flatMap(({ word, option, mayMatter }) => (option?.value !== undefined && mayMatter ? word : [])),
  ];
}

export function restrictionsOnEffects(step: Step, command: Command | undefined, deeds: Deeds): Result | undefined {
  const { knowledge, work } = deeds.context;
  const { rulebook } = knowledge;
  const watchesPaths = rulebook.paths.restricting.length > 0;
  const watchesAll = watchesPaths || rulebook.variables.restricting.length > 0;
  if (!watchesAll && !rulebook.restrictsHosts()) return undefined;
  const hasOwn =
    command && (watchesAll || (command.program && mayContact(command.words, command.program.syntax, work)));
  if (!hasOwn && step.redirections.length === 0) return undefined;
  const inquiry = new Inquiry(command, deeds);
  const lists = step.folders.map((folder, at) => {
    const own = (hasOwn && deeds.of(command)[at]) || [];
    const effects = [...own, ...effectsOfRedirections({ ...step, folders: [folder] })];
    const words = command && watchesPaths ? wordsWithoutMeaning(command, own, deeds) : [];
    work.spend(16 * (effects.length + words.length));
    return [
      ...effects.flatMap((effect) => inquiry.on(effect)),
      ...words.flatMap((word) => inquiry.onWord(word, folder)),
    ];
  });
  return {
    findings: inEveryFolder(lists, command?.doubt ?? step.doubt),
    open: command?.needsMatch ? [] : inquiry.open,
  };
}
