// A command against `command_rule`s. A pattern that tightens is open, and one that loosens is closed.
import { RE2JS } from "re2js";
import { RulescError } from "../base/errors.ts";
import { quoted } from "../base/show.ts";
import { wordsIn } from "../catalog/schema.ts";
import type { Command } from "../invocation/command.ts";
import { mayHaveKey } from "../invocation/programs.ts";
import type { CommandPattern } from "../pattern/command.ts";
import type { CommandList, Concern } from "../pattern/command-list.ts";
import { foldedPieces, Glob } from "../pattern/glob.ts";
import { headsOf, mayBePath } from "../pattern/program-index.ts";
import type { ParsedCommandRule } from "../pattern/rules.ts";
import { baseName } from "../runtime/match/paths.ts";
import { programKey } from "../runtime/table/table.ts";
import type { CommandRule } from "../runtime/types.ts";
import { doubtAbout, knownWord, textOf, type Word } from "../script/word.ts";
import { ownNameOf, trustedName } from "./allow-rules.ts";
import { coversWord } from "./closed-match.ts";
import type { Condition } from "./condition.ts";
import { argumentsAfter, doubtAboutArguments, type Finding, isAnyName, isHead, keysOf } from "./findings.ts";
import type { Context } from "./knowledge.ts";
import { type Answer, fitsPath, likeliest } from "./paths.ts";
import { Subject } from "./restriction.ts";

interface Head {
  readonly glob: Glob;
  readonly folded: Glob;
  readonly isPath: boolean;
  /** If it is literal. */
  readonly key: string | undefined;
}

/** An allow rule that covers a command. */
export interface Cover {
  readonly rule: CommandRule;
  readonly pattern: string;
  readonly words: CommandPattern["words"];
  readonly condition: Condition;
  /** Whether it would still cover the command with some other text in the place of this word. */
  isSilentOn(word: Word): boolean;
}

const OTHER_WORD = knownWord("\uffff");

const knownHeads = new WeakMap<CommandPattern, Head[]>();
const expressions = new WeakMap<CommandRule, RE2JS>();

function headsIn(pattern: CommandPattern): Head[] {
  const heads =
    knownHeads.get(pattern) ??
    headsOf(pattern).map((pieces) => {
      const glob = new Glob(pieces);
      const key = glob.literal === undefined ? undefined : programKey(glob.literal);
      return { glob, folded: new Glob(foldedPieces(pieces)), isPath: mayBePath(pieces), key };
    });
  knownHeads.set(pattern, heads);
  return heads;
}

function expressionOf(rule: CommandRule, text: string): RE2JS {
  try {
    const expression = expressions.get(rule) ?? RE2JS.compile(text);
    expressions.set(rule, expression);
    return expression;
  } catch (error) {
    if (!(error instanceof Error && error.name.startsWith("RE2JS"))) throw error;
    throw new RulescError("invalid-rules", `a rule's \`text\` is not valid: ${error.message}`);
  }
}

/** One command, with what the patterns that are held against it share. */
export class Suspect {
  private readonly command: Command;
  private readonly program: Word;
  private readonly context: Context;
  private readonly keys: readonly string[];
  private readonly subjects = new Map<string, Subject>();
  private concern: Concern | undefined;

  constructor(command: Command, program: Word, context: Context) {
    this.command = command;
    this.program = program;
    this.context = context;
    this.keys = keysOf(command.key ?? programKey(program.spelled), command);
  }

  private subject(key: string): Subject {
    const subject =
      this.subjects.get(key) ??
      new Subject(this.command, key, this.context, argumentsAfter(this.program, this.command));
    this.subjects.set(key, subject);
    return subject;
  }

  private familyOf(key: string): readonly string[] {
    return this.command.isFile ? [key] : this.context.knowledge.catalog.program(key).family;
  }

  /** The rules that may name it, under any name. */
  candidates(side: "allowing" | "restricting"): ParsedCommandRule[] {
    const { rulebook } = this.context.knowledge;
    const all = this.keys.flatMap((key) => this.familyOf(key).flatMap((name) => rulebook.commandsOn(name)[side]));
    this.context.work.spend(4 * all.length);
    return all.length < 2 ? all : [...new Set(all)];
  }

  private concernOf(): Concern {
    const { command, keys } = this;
    const names = new Set(keys.flatMap((key) => this.familyOf(key)));
    const isExact =
      keys.length === 1 && command.step.builtin === undefined && command.program?.syntax.style !== "slash";
    return {
      hasProgram: (key) => names.has(key),
      hasFirstWord: (key, word) => !isExact || this.subject(command.key ?? key).mayStartWith(word, key),
    };
  }

  /** The patterns that may be about it, each without the programs and subcommands that are not. */
  among(list: CommandList): CommandPattern[] {
    this.context.work.spend(list.size);
    return this.command.key === undefined || this.program.value === undefined
      ? list.all()
      : list.concerning((this.concern ??= this.concernOf()));
  }

  /** Whether the head names the program of this key, by this other name of it. */
  private isNamedBy({ glob, folded, isPath, key: own }: Head, key: string, name: string): Answer {
    const { command, program, context } = this;
    if (!isPath) return own === name || (own === undefined && folded.covers(name, context.work)) ? "yes" : "no";
    // A path names one file, and not the program's other names.
    if (name !== key) return "no";
    if (glob.literal !== undefined) return own === key ? isHead(command, glob.literal, context) : "no";
    // Such a word has a finding already, which blames no rule.
    if (program.count === "any") return "no";
    const whereabouts = { folders: command.step.folders, start: context.start, home: command.home };
    const isBare = program.value !== undefined && baseName(program.value) === program.value;
    return isBare ? "no" : fitsPath({ word: program, role: undefined, floats: false }, glob, whereabouts, context.work);
  }

  /** For a pattern that tightens. */
  meets(pattern: CommandPattern): Answer {
    const answers: Answer[] = [];
    for (const key of this.keys) {
      const isRead = new Set<unknown>();
      for (const name of this.familyOf(key)) {
        const heads = headsIn(pattern);
        this.context.work.spend(heads.length);
        const named = likeliest(heads.map((head) => this.isNamedBy(head, key, name)));
        const { syntax } = this.context.knowledge.catalog.program(name);
        if (named === "no" || isRead.size === isRead.add(syntax).size) continue;
        const answer = this.subject(key).meets(pattern, name);
        answers.push(answer === "yes" && (named === "maybe" || this.program.count === "any") ? "maybe" : answer);
      }
    }
    return likeliest(answers);
  }

  /** The same, for a program that is not known. */
  mayMeet(pattern: CommandPattern): boolean {
    const { program, context } = this;
    return headsIn(pattern).some(({ key }) => {
      context.work.spend(60 + program.spelled.length);
      if (key === undefined) return true;
      return this.familyOf(key).some(
        (each) => mayHaveKey(program, each) && this.subject(each).meets(pattern, key) !== "no",
      );
    });
  }

  /** Its own name and, where the catalog has it, the program's aliases. */
  private ownNames(): string[] {
    const { catalog } = this.context.knowledge;
    const { step, dialect, isFile, key = "" } = this.command;
    const name =
      this.program.value === undefined || isFile ? undefined : trustedName(this.program.value, dialect, this.context);
    const own = ownNameOf(step);
    // A pattern for `curl` or `cat` was written for that program, and not for all that a cmdlet with this alias can do.
    if (own !== undefined) return [own, ...catalog.program(key).family.filter((each) => each === name?.toLowerCase())];
    if (name === undefined) return [];
    const { syntax, family } = catalog.program(name);
    const isAlias = (other: string): boolean => {
      const theirs = catalog.program(other).syntax;
      return theirs === syntax || theirs.path[0] === wordsIn(syntax.entry.same_as)[0];
    };
    return [...new Set([name, ...(dialect.shell === "bash" ? [] : [programKey(name)]), ...family.filter(isAlias)])];
  }

  /** For a pattern that loosens. */
  accountedForBy(pattern: CommandPattern): Condition | undefined {
    const { command, program, context } = this;
    const key = this.keys.at(-1) ?? "";
    const heads = headsIn(pattern);
    const terms = { home: command.home, work: context.work };
    const fitsName = (name: string): boolean =>
      heads.some(
        ({ glob, folded, isPath }) =>
          !isPath && (command.dialect.shell === "bash" ? glob : folded).covers(name, context.work),
      );
    const isSpelled =
      program.value !== undefined && heads.some(({ glob, isPath }) => isPath && coversWord(glob, program, terms));
    for (const name of isSpelled ? [key] : this.ownNames().filter(fitsName)) {
      const condition = this.subject(key).accountedForBy(pattern, programKey(name));
      if (condition) return condition;
    }
    return undefined;
  }

  /** `undefined` if the text is found for certain, and otherwise why it may be; `false` if it is not there. */
  doubtAboutText(rule: CommandRule): string | undefined | false {
    if (rule.text === undefined) return undefined;
    const { command, context } = this;
    const expression = expressionOf(rule, rule.text);
    const isIn = (text: string): boolean => {
      context.work.spend(40 + text.length * (1 + expression.programSize() / 16));
      return expression.matcher(text).find();
    };
    const args = command.words.slice(1);
    // In `-cdrop`, the value is an argument of its own.
    const values = command.program
      ?.invocation(context.work)
      .uses.flatMap(({ option, word }) => (option?.value === undefined ? [] : word));
    const fed = context.reading.textsFedTo(command);
    if (
      [...args, ...(values ?? [])].some((word) => word.pieces.some(isIn)) ||
      fed.some(({ text, isSure }) => isSure && isIn(text))
    )
      return undefined;
    const unknown = args.find((word) => word.value === undefined);
    if (unknown) return doubtAbout(unknown);
    const mayBeFed = fed.some(({ text, isSure, isLiteral }) => (isSure ? !isLiteral : isIn(text)));
    return mayBeFed && `it depends on the text that ${quoted(textOf(this.program))} is given`;
  }
}

function findingBy(parsed: ParsedCommandRule, suspect: Suspect, command: Command): Finding[] {
  const { rule, unless } = parsed;
  const patterns = suspect.among(parsed.patterns);
  const answers = patterns.map((pattern) => suspect.meets(pattern));
  const answer = likeliest(answers);
  if (answer === "no" || suspect.among(unless).some((pattern) => suspect.accountedForBy(pattern))) return [];
  const doubt = suspect.doubtAboutText(rule);
  if (doubt === false) return [];
  const pattern = patterns[answers.indexOf(answer)]?.text;
  return [{ rule, pattern, doubt: command.doubt ?? (answer === "maybe" ? doubtAboutArguments(command) : doubt) }];
}

export function commandFindingsOf(command: Command, context: Context): Finding[] {
  const [program] = command.words;
  if (!program) return [];
  const suspect = new Suspect(command, program, context);
  const findings = suspect.candidates("restricting").flatMap((rule) => findingBy(rule, suspect, command));
  if (findings.length > 0 || command.key !== undefined || command.needsMatch || program.count === "any")
    return findings;
  // One is enough, since none can be more than a doubt.
  for (const { rule, patterns } of context.knowledge.rulebook.commands().restricting) {
    const pattern = patterns.all().find((each) => suspect.mayMeet(each));
    if (!pattern || suspect.doubtAboutText(rule) === false) continue;
    const doubt = doubtAbout(program);
    return [isAnyName(program) ? { rule: undefined, doubt } : { rule, pattern: pattern.text, doubt }];
  }
  return [];
}

/** An exception that may match voids its allow. */
export function coversOf(command: Command, context: Context): Cover[] {
  const [program] = command.words;
  if (program?.value === undefined) return [];
  const suspect = new Suspect(command, program, context);
  return suspect.candidates("allowing").flatMap(({ rule, patterns, unless }) => {
    const covers = suspect.among(patterns).flatMap((pattern) => {
      const condition = suspect.accountedForBy(pattern);
      const isSilentOn = (word: Word): boolean => {
        const words = command.words.map((each) => (each === word ? OTHER_WORD : each));
        const other = new Suspect({ ...command, words }, program, context);
        return words.includes(OTHER_WORD) && other.accountedForBy(pattern) !== undefined;
      };
      return condition ? { rule, pattern: pattern.text, words: pattern.words, condition, isSilentOn } : [];
    });
    return covers.length > 0 && suspect.among(unless).every((pattern) => suspect.meets(pattern) === "no") ? covers : [];
  });
}
