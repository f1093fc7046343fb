// From an invocation to the commands, scripts and code that it starts.
import type { Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { joinWords, splitWords } from "../base/words.ts";
import { isCommandRole, isLanguage, isScriptRole, type Language, type Role, wordsIn } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import { commandLineOf } from "../script/command-line.ts";
import { type Assignment, type Input, NO_INPUT, type Shell } from "../script/step.ts";
import { anyWords, knownWord, knownWords, textOf, valuesOf, type Word } from "../script/word.ts";
import type { Invocation, Use } from "./invocation.ts";
import { type Meaning, meaningsOf, roleByKey } from "./meanings.ts";
import type { KnownProgram } from "./programs.ts";
import { awkCommands } from "./readers/languages.ts";
import { startedByParallel, startedBySplitting, startedByXargs, unsetBy, withPaths } from "./readers/wrappers.ts";
import {
  inShell,
  isStream,
  type Start,
  scriptOf,
  scriptsOnInput,
  type Unwrapped,
  unreadable,
  unreadableInput,
  unreadableStream,
} from "./start.ts";

const nameOf = ({ path }: Syntax): string => path[0] ?? "";
const shellOf = (role: Role): Shell => (role === "cmd-script" ? "cmd" : "powershell");
const languageOf = ({ entry: { input } }: Syntax): Language => (isLanguage(input) ? input : "other-code");

/** `!text` is a script, and anything else more of git's own words. Either gets the words after the alias's name. */
function startedByAlias({ word, key = "", at }: Meaning, words: readonly Word[]): Start[] {
  const isAlias = key.startsWith("alias.");
  const used = words.findIndex(({ value }, index) => index > at && `alias.${value?.toLowerCase()}` === key);
  const args = used < 0 ? [] : words.slice(used + 1);
  if (word.value === undefined) return /^[^!]/.test(word.pieces[0] ?? "") && !isAlias ? [] : [unreadable([word])];
  if (word.value[0] === "!") {
    const values = valuesOf(args);
    return [
      {
        kind: "script",
        script: `${word.value.slice(1)} ${values ? joinWords(values) : '"$@"'}`,
        isSh: true,
        isMoved: true,
        isOpen: !isAlias,
      },
    ];
  }
  const own = knownWords(splitWords(word.value) ?? []);
  return isAlias ? [{ kind: "command", words: [...words.slice(0, 1), ...own, ...args] }] : [];
}

function startedByRest({ role, word, at, syntax }: Use, invocation: Invocation): Start[] {
  const after = invocation.words.slice(at + 1);
  const rest = [word, ...after];
  const { reader, elsewhere } = syntax.entry;
  if (reader === "xargs") return startedByXargs(invocation, rest);
  if (reader === "parallel") return startedByParallel(invocation, rest);
  if (reader === "trap") return after.length > 0 ? scriptOf([word]).map((start) => ({ ...start, isMoved: true })) : [];
  // It hands its command line to the shell with the quotes that Windows put there.
  if (role === "joined" && reader === "wsl" && valuesOf(rest)) return scriptOf([knownWord(commandLineOf(rest))], false);
  if (role === "joined") return scriptOf(rest, true);
  if (role === "template") {
    const end = rest.findIndex(({ value }) => value === ";");
    const more: Start[] =
      end < 0 ? [] : [{ kind: "command", words: [...invocation.words.slice(0, 1), ...rest.slice(end + 1)] }];
    return [
      { kind: "command", words: withPaths(end < 0 ? rest : rest.slice(0, end)) },
      ...(end < rest.length - 1 ? more : []),
    ];
  }
  // A container's entry point gets the words as its arguments.
  const entryPoint =
    elsewhere && invocation.uses.findLast((use) => use.role === "program" && use.word.value !== "")?.word;
  if (entryPoint) return [{ kind: "command", words: [entryPoint, ...rest] }];
  const pattern =
    role === "package" ? /^(?:npm:)?(.[^@=]*)(?:@|==)/s : role === "module" ? /^(.+)\.__main__$/s : undefined;
  const bare = pattern?.exec(word.pieces[0] ?? "")?.[1];
  const program = bare === undefined ? word : knownWord(bare);
  const starts: Start[] = [{ kind: "command", words: [program, ...after] }];
  // Some package runners keep a `--` for themselves, and some take a script where others take a program.
  const isRunner = syntax.parent !== undefined || syntax.entry.commands !== undefined;
  const dashes = isRunner && !elsewhere ? after.findIndex(({ value }) => value === "--") : -1;
  if (dashes === 0 || (dashes > 0 && syntax.style === "npm"))
    starts.push({ kind: "command", words: [program, ...after.toSpliced(dashes, 1)] });
  if (isRunner && /[\s;|&]/.test(word.value ?? ""))
    starts.push({
      kind: "code",
      code: rest.map(({ value, spelled }) => value ?? spelled).join(" "),
      language: undefined,
    });
  return starts;
}

function startedByFile({ role, word, at, option, syntax }: Use, { words }: Invocation, input: Input): Start[] {
  const language = role === "shell-file" ? undefined : languageOf(syntax);
  if (word.value === "-" || word.value?.endsWith("/stdin")) return startedByInput(language ?? "script", syntax, input);
  if (isStream(word)) return language === "other-code" ? [] : unreadableStream(nameOf(syntax), word);
  return [{ kind: "file", words: [word, ...(option ? [] : words.slice(at + 1))], language }];
}

function startedByInput(role: Role, syntax: Syntax, input: Input): Start[] {
  if (role === "script") {
    // Without input, `ssh host` only logs in.
    const isIdle = syntax.entry.elsewhere && input.texts.length === 0 && !input.source;
    return isIdle ? [] : scriptsOnInput(nameOf(syntax), input, false);
  }
  if (isScriptRole(role)) return inShell(shellOf(role), scriptsOnInput(nameOf(syntax), input, false));
  if (!isLanguage(role)) return [];
  const texts: Start[] = input.texts.map((text) => ({
    kind: "code",
    code: text.value ?? text.spelled,
    language: role,
  }));
  return input.source === "pipe" && role !== "other-code" ? [...texts, unreadableInput(nameOf(syntax), input)] : texts;
}

function startedBy(meaning: Meaning, invocation: Invocation, input: Input): Start[] {
  const { role, word, syntax } = meaning;
  if (isCommandRole(role)) return startedByRest(meaning, invocation);
  if (isLanguage(role)) return [{ kind: "code", code: word.value ?? word.spelled, language: role }];
  if (role === "script" || role === "open-script")
    return word.value === "" ? [] : scriptOf([word], true, role === "open-script");
  if (isScriptRole(role)) return inShell(shellOf(role), scriptOf([word]));
  if (role === "git-alias") return startedByAlias(meaning, invocation.words);
  if (role === "code-file" || role === "shell-file") return startedByFile(meaning, invocation, input);
  if (role !== "program" || word.value === "") return [];
  if (!syntax.entry.elsewhere) return [{ kind: "command", words: [word, anyWords("<arguments>")], isCutOff: true }];
  return invocation.uses.some((use) => isCommandRole(use.role)) ? [] : [{ kind: "command", words: [word] }];
}

/** What a subcommand or one above it acts as, with the words after it and after its plain operands. */
function aliasesOf({ syntaxes, words, uses, isIdle }: Invocation): Start[] {
  if (isIdle) return [];
  return syntaxes.flatMap((end) => {
    let syntax: Syntax | undefined = end;
    while (syntax && syntax.entry.acts_as === undefined) syntax = syntax.parent;
    if (!syntax) return [];
    const { parent } = syntax;
    const own = parent ? words.findIndex(({ value = "" }, at) => at > 0 && parent.subcommand(value) === syntax) : 0;
    const at = uses.find((use) => use.syntax === syntax && isCommandRole(use.role))?.at ?? own + 1;
    return own < 0 ? [] : { kind: "alias", words: [...knownWords(wordsIn(syntax.entry.acts_as)), ...words.slice(at)] };
  });
}

function problemOf({ options, doubt, syntaxes, isIdle }: Invocation): string | undefined {
  const [syntax] = syntaxes;
  const allowed = syntax?.entry.transparent ?? syntax?.entry.shaping;
  if (!syntax || allowed === undefined || isIdle) return undefined;
  const harmful = options.find(
    ({ name, spec }) => !wordsIn(allowed).some((each) => (spec?.names ?? [name]).includes(each)),
  );
  return (
    doubt ??
    (harmful &&
      `${nameOf(syntax)} has ${harmful.name ? `the option ${quoted(harmful.name)}` : "an option that is not known"}`)
  );
}

export const givesCode = ({ role }: Use): boolean =>
  isCommandRole(role) || isLanguage(role) || role === "code-file" || role === "shell-file";

export function unwrap(invocation: Invocation, input: Input, work: Work): Unwrapped {
  const { words, uses, openAt, inputs, syntaxes, assignments } = invocation;
  const [syntax] = syntaxes;
  const reader = syntax?.entry.reader;
  const starts = aliasesOf(invocation);
  const split = reader === "env" ? startedBySplitting(invocation) : undefined;
  // A use can come twice, with a doubt and then without.
  const seen = new Map<string, Start[]>();
  for (const use of split ? [] : uses) {
    if (use.role === "text" || use.role === undefined) continue;
    const found: Start[] = [];
    for (const meaning of meaningsOf(use)) found.push(...startedBy(meaning, invocation, input));
    if (use.role === "awk")
      for (const script of awkCommands(use.word.value ?? use.word.spelled))
        found.push({ kind: "code", code: script, language: undefined });
    if (found.length === 0) continue;
    work.spend(4 * (words.length - use.at));
    const key = `${use.at} ${use.role}`;
    if (!seen.has(key) || use.doubt === undefined)
      seen.set(
        key,
        found.map((start) => (use.doubt === undefined ? start : { ...start, doubt: use.doubt })),
      );
  }
  for (const found of split ? [split] : seen.values()) for (const start of found) starts.push(start);
  const [first, ...others] = openAt === undefined ? [] : words.slice(openAt);
  if (first) starts.push({ kind: "command", words: [anyWords(textOf(first), first.spelled), ...others] });
  else if (
    syntax &&
    !split &&
    !uses.some(
      (use) => givesCode(use) || (isScriptRole(use.role) && use.role !== "open-script" && !syntax.entry.elsewhere),
    )
  ) {
    if (reader === "xargs" && !invocation.isIdle) starts.push(...startedByXargs(invocation, []));
    if (reader === "parallel" && !invocation.isIdle) starts.push(...startedByParallel(invocation, []));
    for (const role of inputs) starts.push(...startedByInput(role, syntax, input));
  }
  return {
    starts,
    problem: problemOf(invocation),
    variables: [...assignments, ...(reader === "env" ? unsetBy(invocation) : [])],
  };
}

/** The settings that git takes from pairs of variables, or from one that lists them, as words like those of `-c`. */
function settingsIn({ name, value }: Assignment, assignments: readonly Assignment[]): Word[] {
  if (!name.includes("VALUE")) return knownWords(splitWords(value.value ?? "") ?? []);
  const [start = "", ...rest] = value.pieces;
  return assignments
    .filter((other) => other.name === name.replace("VALUE", "KEY") && other.value.value !== undefined)
    .map(({ value: key }) =>
      rest.length === 0 ? knownWord(`${key.value}=${start}`) : { ...value, pieces: [`${key.value}=${start}`, ...rest] },
    );
}

/** What the program starts because these variables are set. */
export function startedByEnvironment(program: KnownProgram, assignments: readonly Assignment[], work: Work): Start[] {
  const { syntax } = program;
  return assignments.flatMap((assignment) => {
    work.spend(100);
    const role = roleByKey(syntax.inherited("environment"), assignment.name);
    if (role === "keyed") work.spend(assignments.length);
    const words = role === "keyed" ? settingsIn(assignment, assignments) : role ? [assignment.value] : [];
    return words
      .flatMap((word) => meaningsOf({ role, word, at: 0, syntax, doubt: undefined }))
      .flatMap((meaning) => startedBy(meaning, program.invocation(work), NO_INPUT));
  });
}
