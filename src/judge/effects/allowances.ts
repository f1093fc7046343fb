// What a command's arguments point it at, proved apart from the rule that allows the command itself.
import { quoted } from "../../base/show.ts";
import { isLanguage, type Role, readOperands, wordsIn } from "../../catalog/schema.ts";
import type { Syntax } from "../../catalog/syntax.ts";
import type { Command } from "../../invocation/command.ts";
import { type Effect, effectsOfRedirection, type PathEffect } from "../../invocation/effects.ts";
import type { Invocation, Unlisted, Use } from "../../invocation/invocation.ts";
import { mayCarry, type Option } from "../../invocation/options.ts";
import { givesCode } from "../../invocation/unwrap.ts";
import { isOptionWord } from "../../pattern/command.ts";
import { Glob } from "../../pattern/glob.ts";
import { isAdrift, isKnownPath, showPath } from "../../script/paths.ts";
import type { Step } from "../../script/step.ts";
import { doubtAbout, textOf, type Word } from "../../script/word.ts";
import type { Cover } from "../command-rules.ts";
import type { Gap } from "../gaps.ts";
import type { Cited } from "../rules.ts";
import type { Deeds } from "./deeds.ts";
import { allowanceOfHost } from "./names.ts";
import { coverOf, type Target } from "./path-rules.ts";

/** What is left unproved, and the rules that proved the rest. */
export interface Account {
  readonly gaps: Gap[];
  readonly rules: Cited[];
}

function isAllowedAt(target: Target, { context, site }: Deeds, rules: Cited[]): boolean {
  const access = target.kind === "list" ? "read" : target.kind;
  if (access === "read" && site.isInProject(target.path)) return true;
  return context.knowledge.rulebook.paths.allowing.some((parsed) => {
    const pattern = parsed.rule.access.includes(access) ? coverOf(target, parsed, site) : undefined;
    return pattern !== undefined && rules.push({ rule: parsed.rule, pattern }) > 0;
  });
}

/** The name of the path that is not allowed, as an effect. */
function unallowed(effect: PathEffect, command: Command | undefined, deeds: Deeds, rules: Cited[]): Effect | undefined {
  // What is left of a colon names a stream of a file, or a key of the registry.
  if (deeds.site.isWindows && (effect.raw ?? effect.path).includes(":")) return effect;
  const targets = deeds.targetsOf(effect, command);
  const at = targets.findIndex((target) => !isAllowedAt(target, deeds, rules));
  return at < 0 ? undefined : at === 0 ? effect : { ...effect, path: targets[at]?.path ?? effect.path };
}

/** Under prefix rules alone, only `/dev/null` is harmless. */
export function proveRedirections(step: Step, deeds: Deeds, { gaps, rules }: Account): void {
  const { knowledge, reading } = deeds.context;
  for (const redirection of step.redirections) {
    const { target } = redirection;
    if (target.value === "/dev/null" && target.spelled === "/dev/null") continue;
    if (!knowledge.rulebook.allows || reading.crossesDescriptors) {
      gaps.push({ code: "path", redirection, folders: step.folders, span: step });
      continue;
    }
    const [left] = effectsOfRedirection(redirection, step.folders).flatMap((effect) =>
      "path" in effect ? (unallowed(effect, undefined, deeds, rules) ?? []) : effect,
    );
    if (left) gaps.push({ code: "path", effect: left, span: step });
  }
}

function spellsOption({ name, spec }: Option, { condition }: Cover, { context }: Deeds): boolean {
  const names = [name, ...(spec?.names ?? [])];
  return condition.options.some(({ name: wanted }) =>
    names.some((each) =>
      typeof wanted === "string" ? wanted === each : wanted.isFinite && wanted.covers(each, context.work),
    ),
  );
}

export function spellsWord({ value }: Word, { words }: Cover, { context }: Deeds): boolean {
  return words.some(({ pieces }) => {
    const glob = new Glob(pieces);
    return value !== undefined && glob.isFinite && glob.covers(value, context.work);
  });
}

/** In its own place: `make test ...` spells the target of `make test -f test`, and not the makefile. */
function spellsThere(word: Word, cover: Cover, deeds: Deeds): boolean {
  const optional = {
    ...cover,
    words: cover.words.filter(({ kind, pieces }) => kind === "optional" && !isOptionWord(pieces)),
  };
  return spellsWord(word, optional, deeds) || (spellsWord(word, cover, deeds) && !cover.isSilentOn(word));
}

const isQuiet = (role: Role | undefined): boolean => role === undefined || /^(?:text|name-|read$|list)/.test(role);

/**
 * Whether a word that is not known can be an option that matters. A glob can only be the name of a file that is there, so
 * for it an option that merely reads does not.
 */
function mayMatter(word: Word, syntax: Syntax, { uses }: Invocation): boolean {
  if (!syntax.entry.complete) return true;
  const isGlob = word.holes?.every((hole) => hole === "star" || hole === "letters") === true;
  // Such an option can also make a file of what was the text to search for.
  const hasPathAsText = uses.some(
    (use) => use.role === "text" && !use.option && /^[/.~]|\.\.\//.test(use.word.spelled),
  );
  const isHarmless = isGlob && !hasPathAsText;
  // In `[ "$a" = b ]`, the worst is a test of whether there is such a file.
  const matters = (role: Role): boolean =>
    isHarmless ? !isQuiet(role) : role !== "text" && (role !== "list" || hasPathAsText);
  const telling = [
    ...syntax.optionNames().flatMap((name) => {
      const spec = syntax.option(name);
      return spec?.roles.some(matters) ? spec : [];
    }),
    ...syntax
      .variants()
      .flatMap(
        ({ options, when: { idle, operands, recursive, default_operand: _, roles = {}, does = [], ...others } }) => {
          const { first, repeated } = readOperands(operands);
          const deeds = does.map((deed) => wordsIn(deed)[0] as Role);
          const onlyReads =
            isHarmless &&
            syntax.entry.nature === "reads" &&
            [...first, repeated, ...Object.values(roles), ...deeds].every(isQuiet);
          return Object.keys(others).length > 0 ||
            ((operands !== undefined || recursive || Object.keys(roles).length + does.length > 0) && !onlyReads)
            ? options
            : [];
        },
      ),
  ];
  return telling.some(({ names }) => names.some((name) => mayCarry(word, name, syntax)));
}

function problemOfUnlisted(unlisted: Unlisted, invocation: Invocation, cover: Cover, deeds: Deeds): string | undefined {
  const { word, option, syntax } = unlisted;
  if (syntax.isUnlisted && syntax.parent?.entry.options_end === "subcommand") return undefined;
  if (word.value === undefined && !option)
    return mayMatter(word, syntax, invocation) && (!syntax.isUnlisted || syntax.optionNames().length > 0)
      ? `${doubtAbout(word)}, and may be an option`
      : undefined;
  const isHarmless =
    option && (syntax.isUnlisted ? !mayBeCut(option, syntax) : !unlisted.mayMatter && syntax.inherited("any_option"));
  if (isHarmless || (option ? spellsOption(option, cover, deeds) : spellsThere(word, cover, deeds))) return undefined;
  return `the catalog does not know what ${quoted(textOf(word))} makes ${quoted(syntax.path.join(" "))} do, and the allow rule does not name it`;
}

const mayBeCut = ({ name }: Option, syntax: Syntax): boolean =>
  syntax.optionNames().some((listed) => listed.startsWith(name));

/** Code that is run, or a word whose effect is not known, is allowed by its nature or else where the pattern spells it. */
function isOnWord(effect: Effect, use: Use, { words }: Invocation, cover: Cover, deeds: Deeds): boolean {
  const { option, role, syntax, at, isNatural } = use;
  const word = words[at];
  const isDescribed = syntax.entry.operands !== undefined || syntax.entry.nature !== undefined;
  if (isNatural || (!option && (role === "code-file" || role === "shell-file" || (role === undefined && !isDescribed))))
    return true;
  // In `sed -e SCRIPT`, what the script does is no more spelled than without the option.
  const isOwnRole = option?.spec?.roles.some((each) => each !== "sed" && each !== "awk" && each !== "jq");
  if (option && isOwnRole && spellsOption(option, cover, deeds)) return true;
  return effect.kind !== "host" && word !== undefined && spellsThere(word, cover, deeds);
}

function gapOfEffect(effect: Effect, command: Command, cover: Cover, deeds: Deeds, rules: Cited[]): Gap | undefined {
  const { knowledge, work } = deeds.context;
  const { use } = effect;
  const span = command.step;
  switch (effect.kind) {
    case "read":
    case "list":
    case "write":
    case "delete": {
      const left = use?.isNatural && !isAdrift(effect.path) ? undefined : unallowed(effect, command, deeds, rules);
      return left && { code: "path", effect: left, span, command };
    }
    case "host": {
      const allowance = use?.isNatural ? undefined : allowanceOfHost(effect.name, knowledge.rulebook, work);
      if (allowance) rules.push(allowance);
      return allowance || use?.isNatural ? undefined : { code: "host", effect, span, command };
    }
    case "variable":
    case "set":
      return knowledge.publicEnv?.has(effect.name ?? "") === false
        ? { code: "variable", effect, span, command }
        : undefined;
    case "code":
    case "unknown": {
      const invocation = command.program?.invocation(work);
      if (!use || !invocation || isOnWord(effect, use, invocation, cover, deeds)) return undefined;
      const what = effect.kind === "code" ? "runs code" : "may have effects that rulesc does not know of";
      const word = invocation.words[use.option && use.option.value === undefined ? use.at - 1 : use.at] ?? use.word;
      return {
        code: "argument",
        sentence: `${quoted(textOf(word))} ${what}, and the allow rule does not name it`,
        span,
        command,
      };
    }
    // What it starts is proved in turn, and the rest is its nature.
    case "start":
    case "change":
      return undefined;
  }
}

/** It runs inside the project, or else only reads, in a folder that may be read. */
function gapOfFolder(command: Command, effects: readonly Effect[], deeds: Deeds, rules: Cited[]): Gap | undefined {
  const { site, context } = deeds;
  const onlyReads = effects.every(
    ({ kind }) => kind !== "write" && kind !== "delete" && kind !== "code" && kind !== "change" && kind !== "unknown",
  );
  for (const path of deeds.foldersOf(command)) {
    const effect: PathEffect = { kind: "list", path, isTree: false };
    const outside = deeds.targetsOf(effect, command).filter((target) => !site.isInProject(target.path));
    const left = outside.find((target) => !onlyReads || !isAllowedAt(target, deeds, rules));
    if (!left) continue;
    const where = isKnownPath(left.path)
      ? `in ${quoted(showPath(left.path, "/", context.place.home))}`
      : "in a folder that is not known";
    const sentence = `${quoted(textOf(command.words[0] as Word))} runs ${where}, ${site.project ? "outside the project" : "which is not a project folder"}`;
    return { code: "folder", sentence, span: command.step, command, effect: onlyReads ? left : undefined };
  }
  return undefined;
}

export function proveArguments(command: Command, cover: Cover, deeds: Deeds, { gaps, rules }: Account): void {
  const invocation = command.program?.invocation(deeds.context.work);
  const effects = deeds.of(command).flat();
  const span = command.step;
  const add = (gap: Gap | undefined): unknown => gap && gaps.push(gap);
  for (const effect of effects) add(gapOfEffect(effect, command, cover, deeds, rules));
  const seen = new Set<Word>();
  for (const unlisted of invocation?.unlisted ?? []) {
    if (!invocation || (!unlisted.option && seen.size === seen.add(unlisted.word).size)) continue;
    deeds.context.work.spend(unlisted.option ? 8 : 400);
    const sentence = problemOfUnlisted(unlisted, invocation, cover, deeds);
    if (sentence) add({ code: "argument", sentence, span, command });
  }
  const splitting = command.program?.syntax.inherited("any_option")
    ? undefined
    : command.words.find(({ maySplit }) => maySplit);
  if (splitting)
    add({
      code: "argument",
      sentence: `${doubtAbout(splitting)}, and Windows PowerShell may split it at a quote`,
      span,
      command,
    });
  const { unknownSubcommand, inputs = [] } = invocation ?? {};
  if (unknownSubcommand)
    add({ code: "argument", sentence: `${doubtAbout(unknownSubcommand)}, and may be any subcommand`, span, command });
  if (
    inputs.some(isLanguage) &&
    (span.input.texts.length > 0 || span.input.source === "pipe") &&
    !invocation?.uses.some(givesCode)
  )
    add({
      code: "wrapper",
      sentence: `${quoted(textOf(command.words[0] as Word))} runs code from its input`,
      span,
      command,
    });
  add(gapOfFolder(command, effects, deeds, rules));
}
