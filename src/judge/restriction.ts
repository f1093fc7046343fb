// Holds one command against the rules on its program: over the alternatives of a prefix rule, or the branches of a pattern.
import { SHELL_PREFIX } from "../catalog/schema.ts";
import { UNKNOWN_PROGRAM } from "../catalog/syntax.ts";
import { Arguments } from "../invocation/arguments.ts";
import type { Command } from "../invocation/command.ts";
import { workingFolders } from "../invocation/meanings.ts";
import type { Operand } from "../invocation/operands.ts";
import type { Guesses } from "../invocation/options.ts";
import { alternativesIn, type CommandPattern } from "../pattern/command.ts";
import { alternativesOf, foldToken } from "../runtime/text.ts";
import type { PrefixRule } from "../runtime/types.ts";
import { isPlainDialect, pathsSpelledBy } from "../script/windows-paths.ts";
import { onlyLooksLikeOption, type Word, withoutRuns } from "../script/word.ts";
import { meetsClosed } from "./closed-match.ts";
import { type Condition, literalIn, type Token } from "./condition.ts";
import type { Context } from "./knowledge.ts";
import { branchesOf } from "./lowering.ts";
import { type Comparison, matchCondition } from "./match.ts";
import { type Answer, agreed, fitsPath, isPath, isPathOnWindows, likeliest, type Whereabouts } from "./paths.ts";
import { firstOperandsOf, operandNamed } from "./rule-index.ts";

/** So many alternatives are tried without first asking whether what stands before them fits. */
const FEW = 3;

const isEqual = (value: string, token: string): boolean => value === token;
const isEqualFolded = (value: string, token: string): boolean => foldToken(value) === foldToken(token);
const isEqualOption = (value: string, token: string): boolean =>
  value === token || (/^[-/]/.test(token) && isEqualFolded(value, token));
/** A known program's `-d` is not its `-D`. */
const isEqualLongOption = (value: string, token: string): boolean =>
  value === token || (token.length > 2 && isEqualOption(value, token));

const spells = ({ spelled, value }: Word, token: string, same: Comparison["same"]): boolean =>
  same(spelled, token) || (value !== undefined && same(value, token));

/** `rd /s` is about cmd's builtin, though `rd` is also an alias of `Remove-Item`. */
const isSwitchOfCmd = (token: string): boolean => /^\/[a-z]$/i.test(token);
const isParameter = (token: string): boolean => /^-[A-Z][a-z]{2}/.test(token);

/** One command, taken for the program of this key. What its rules share is worked out once. */
export class Subject {
  private readonly command: Command;
  private readonly key: string;
  private readonly words: readonly Word[];
  private readonly context: Context;
  /** It is a cmdlet, or a builtin of cmd's. A pattern for any of its names is read as it reads its own words. */
  private readonly isBuiltin: boolean;
  /** It looks like a cmdlet that the catalog lacks. */
  private readonly isOtherCmdlet: boolean;
  private readonly same: Comparison["same"];
  private graphs: Map<string, Arguments> | undefined;
  private answers: Map<string, Answer> | undefined;
  private whereabouts: Whereabouts | undefined;
  private first: { readonly texts: ReadonlySet<string> | undefined } | undefined;

  constructor(command: Command, key: string, context: Context, words = command.words) {
    this.command = command;
    this.key = key;
    this.words = withoutRuns(words);
    this.context = context;
    const { syntax } = context.knowledge.catalog.program(key);
    const { shell } = command.dialect;
    this.isBuiltin = command.step.builtin !== undefined || syntax.style === "cmdlet";
    this.isOtherCmdlet = shell === "powershell" && syntax === UNKNOWN_PROGRAM && /^[a-z]+-[a-z]+$/.test(key);
    const isNative = syntax !== UNKNOWN_PROGRAM;
    const ignoresCase = this.isBuiltin || this.isOtherCmdlet || syntax.style === "slash";
    this.same = ignoresCase ? isEqualFolded : shell === "bash" ? isEqual : isNative ? isEqualLongOption : isEqualOption;
  }

  private graph(guesses: Guesses, asCmdlet: boolean): Arguments {
    const { knowledge, work } = this.context;
    const id = guesses.takesValue || guesses.isBsd || asCmdlet ? `${asCmdlet} ${JSON.stringify(guesses)}` : "";
    let graph = this.graphs?.get(id);
    if (!graph) {
      const syntax = asCmdlet ? knowledge.cmdlet : knowledge.catalog.program(this.key).syntax;
      graph = new Arguments(this.words, syntax, knowledge.catalog, work, guesses);
      (this.graphs ??= new Map()).set(id, graph);
    }
    return graph;
  }

  private isPath(operand: Operand, token: Token): Answer {
    const { program, step, home } = this.command;
    const { start, work } = this.context;
    const invocation = program?.invocation(work);
    this.whereabouts ??= {
      folders: invocation ? workingFolders(invocation, step.folders, this.command) : step.folders,
      start,
      home,
    };
    for (const folder of this.whereabouts.folders)
      work.spend(40 + folder.length + start.length + operand.word.spelled.length);
    const { whereabouts, command } = this;
    const literal = literalIn(token);
    const answerFor = (word: Word): Answer => {
      if (literal !== undefined)
        return (isPlainDialect(command.dialect) ? isPath : isPathOnWindows)({ ...operand, word }, literal, whereabouts);
      return typeof token === "string" ? "no" : fitsPath({ ...operand, word }, token, whereabouts, work);
    };
    return likeliest(
      pathsSpelledBy(operand.word, whereabouts.folders, command, this.isBuiltin && command.dialect.shell !== "cmd").map(
        answerFor,
      ),
    );
  }

  private comparisonBy(same: Comparison["same"], isPartial: boolean): Comparison {
    const isPath: Comparison["isPath"] = (operand, token) => this.isPath(operand, token);
    return { work: this.context.work, same, isCaseless: same === isEqualFolded, isPath, isPartial };
  }

  private compareAs(asCmdlet: boolean, tokens: readonly string[], comparison: Comparison): Answer {
    const conditions = this.context.knowledge.conditionsOf(tokens, asCmdlet, comparison.work);
    return agreed(
      conditions.map((condition) => matchCondition(this.graph(condition.guesses, asCmdlet), condition, comparison)),
    );
  }

  /** `tokens` start with the key of the rule's head. */
  private compare(tokens: readonly string[], same: Comparison["same"], isPartial: boolean): Answer {
    const { work } = this.context;
    // Many rules share a beginning, and few the whole pattern.
    const id = isPartial ? `${same === isEqualFolded} ${tokens.join("\0")}` : "";
    work.spend(4 + id.length / 16);
    let answer = isPartial ? this.answers?.get(id) : undefined;
    if (answer !== undefined) return answer;
    const comparison = this.comparisonBy(same, isPartial);
    answer = this.compareAs(this.isOtherCmdlet, tokens, comparison);
    // In PowerShell, a script or a function reads its parameters as a cmdlet does.
    const mayBeScript = this.command.dialect.shell === "powershell" && !this.isBuiltin && !this.isOtherCmdlet;
    if (mayBeScript && answer !== "yes" && tokens.some(isParameter))
      answer = this.compareAs(true, tokens, comparison) === "no" ? answer : "maybe";
    if (isPartial) (this.answers ??= new Map()).set(id, answer);
    return answer;
  }

  /** The key of the program by whose syntax a pattern with this head is read. */
  private readerOf(head: string): string {
    return this.isBuiltin ? this.key : head;
  }

  private isAliasedBy(head: string): boolean {
    return this.isBuiltin && head !== this.key && !SHELL_PREFIX.test(this.key);
  }

  private startsWith({ pattern }: PrefixRule, same: Comparison["same"]): boolean {
    for (let at = 1; at < pattern.length; at++) {
      const word = this.words[at];
      const position = pattern[at] ?? [];
      if (!word || onlyLooksLikeOption(word)) return false;
      const isSpelled =
        typeof position === "string"
          ? spells(word, position, same)
          : position.some((token) => spells(word, token, same));
      if (!isSpelled) return false;
    }
    return true;
  }

  /** A guess about an option that the pattern's subcommand did not list counts for nothing where the command's does. */
  private worthAsking(conditions: readonly Condition[]): readonly Condition[] {
    const options = conditions.length > 1 ? this.command.program?.invocation(this.context.work).options : undefined;
    const isWrong = ({ guesses: { takesValue } }: Condition): boolean =>
      options?.some(({ name, spec }) => spec && takesValue?.[name] === (spec.arity !== "value")) === true;
    return conditions.every(isWrong) ? conditions : conditions.filter((condition) => !isWrong(condition));
  }

  /** `false` only if no pattern matches that names the program by the key `head`, and has this word after it. */
  mayStartWith(word: string, head: string): boolean {
    const { knowledge, work } = this.context;
    const operand = operandNamed(word, knowledge.catalog.program(head).syntax);
    if (operand === undefined) return true;
    if (!this.first) {
      const { syntax } = knowledge.catalog.program(this.key);
      const texts = firstOperandsOf(this.words, syntax, () => this.graph({}, false), work);
      this.first = { texts: texts && new Set(texts) };
    }
    const { texts } = this.first;
    return !texts || texts.has(operand) || texts.has(word);
  }

  /** For a pattern that tightens, and that names the program by this key. */
  meets(pattern: CommandPattern, head: string): Answer {
    const answer = this.meetsAsWhole(pattern, head);
    const { program } = this.command;
    if (answer !== "yes" || (program && program.invocation(this.context.work).doubt === undefined)) return answer;
    // Braces mean the same as a list of patterns, so it is no certainty that each reading meets another alternative.
    const isCertain = (each: CommandPattern): boolean => each === pattern || this.meetsAsWhole(each, head) === "yes";
    return alternativesIn(pattern).some(isCertain) ? "yes" : "maybe";
  }

  private meetsAsWhole(pattern: CommandPattern, head: string): Answer {
    const { knowledge, work } = this.context;
    const { same, isOtherCmdlet: asCmdlet } = this;
    if (this.isAliasedBy(head) && pattern.text.split(" ").some(isSwitchOfCmd)) return "no";
    const comparison = this.comparisonBy(same, false);
    const answerTo = (condition: Condition): Answer =>
      matchCondition(this.graph(condition.guesses, asCmdlet), condition, comparison);
    return likeliest(
      branchesOf(pattern, this.readerOf(head), knowledge.catalog, false, work).map((conditions) => {
        // A cmdlet does not bundle.
        const possible = asCmdlet ? conditions.filter(({ guesses }) => !guesses.bundles) : conditions;
        return agreed(this.worthAsking(possible).map(answerTo));
      }),
    );
  }

  /** For a pattern that loosens: the condition under which it accounts for every word, if there is one. */
  accountedForBy(pattern: CommandPattern, head: string): Condition | undefined {
    const { knowledge, work } = this.context;
    const terms = { takesMore: pattern.takesMore, home: this.command.home, work };
    const mayBeBsd = knowledge.catalog.program(this.key).syntax.entry.options_end === "operand-on-bsd";
    const isMet = (condition: Condition): boolean =>
      meetsClosed(this.graph(condition.guesses, false), condition, terms) &&
      (!mayBeBsd || meetsClosed(this.graph({ ...condition.guesses, isBsd: true }, false), condition, terms));
    return branchesOf(pattern, this.readerOf(head), knowledge.catalog, true, work).find((conditions) =>
      this.worthAsking(conditions).every(isMet),
    )?.[0];
  }

  /** Those with a head of this key that it may match. */
  candidates(head: string): readonly PrefixRule[] {
    const { knowledge, work } = this.context;
    if (this.same === isEqualFolded || this.same === isEqualOption) return knowledge.restrictionsOn(head);
    const { syntax } = knowledge.catalog.program(this.key);
    return knowledge
      .indexOn(head)
      .rulesFor({ words: this.words, dialect: this.command.dialect }, syntax, () => this.graph({}, false), work);
  }

  /** For the rule's heads of this key, which may be another name of the program. */
  match(rule: PrefixRule, head: string): Answer {
    const { pattern } = rule;
    const same = rule.canonicalMatching ? isEqualFolded : this.same;
    this.context.work.spend(pattern.length);
    const isAsWritten = head === this.key || (this.isBuiltin && head === this.words[0]?.value?.toLowerCase());
    if (isAsWritten && this.startsWith(rule, same)) return "yes";
    if (this.isAliasedBy(head) && pattern.flat().some(isSwitchOfCmd)) return "no";
    if (pattern.length === 1) return this.compare([this.readerOf(head)], same, false);

    // A command that matches a pattern matches each of its beginnings, so most choices end at their first token.
    let best: Answer = "no";
    const choose = (tokens: readonly string[]): boolean => {
      for (const token of alternativesOf(pattern[tokens.length] ?? [])) {
        const chosen = [...tokens, token];
        const isComplete = chosen.length === pattern.length;
        const isOnlyChoice =
          !isComplete &&
          typeof pattern[tokens.length] === "string" &&
          alternativesOf(pattern[chosen.length] ?? []).length <= FEW;
        const answer = isOnlyChoice ? "yes" : this.compare(chosen, same, !isComplete);
        if (isComplete && answer !== "no") best = answer;
        if (isComplete ? answer === "yes" : (best === "no" ? answer !== "no" : answer === "yes") && choose(chosen))
          return true;
      }
      return false;
    };
    choose([this.readerOf(head)]);
    return best;
  }
}
