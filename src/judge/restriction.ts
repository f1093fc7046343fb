// Holds one command against the restrictions on its program, over the alternatives of each.
import { type Syntax, UNKNOWN_PROGRAM } from "../catalog/syntax.ts";
import { Arguments } from "../invocation/arguments.ts";
import type { Command } from "../invocation/command.ts";
import { workingFolders } from "../invocation/meanings.ts";
import type { Guesses } from "../invocation/options.ts";
import { alternativesOf, foldToken } from "../runtime/text.ts";
import type { PrefixRule } from "../runtime/types.ts";
import { type Word, withoutRuns } from "../script/word.ts";
import type { Context } from "./knowledge.ts";
import { type Comparison, matchCondition } from "./match.ts";
import { type Answer, agreed, isPath, type Whereabouts } from "./paths.ts";

const isEqual = (value: string, token: string): boolean => value === token;
const isEqualFolded = (value: string, token: string): boolean => foldToken(value) === foldToken(token);
const isEqualOption = (value: string, token: string): boolean =>
  value === token || (token[0] === "-" && isEqualFolded(value, token));

const isCmdlet = (key: string, syntax: Syntax): boolean => syntax === UNKNOWN_PROGRAM && /^[a-z]+-[a-z]+$/.test(key);
const isParameter = (token: string): boolean => /^-[A-Z][a-z]{2}/.test(token);

/** One command, taken for the program of this key. What its rules share is worked out once. */
export class Subject {
  private readonly command: Command;
  private readonly key: string;
  private readonly words: readonly Word[];
  private readonly context: Context;
  private readonly graphs = new Map<string, Arguments>();
  private readonly answers = new Map<string, Answer>();
  private whereabouts: Whereabouts | undefined;

  constructor(command: Command, key: string, context: Context, words = command.words) {
    this.command = command;
    this.key = key;
    this.words = withoutRuns(words);
    this.context = context;
  }

  private graph(guesses: Guesses, asCmdlet: boolean): Arguments {
    const { knowledge, work } = this.context;
    const id = `${asCmdlet} ${guesses.takesValue ? JSON.stringify(guesses) : ""}`;
    let graph = this.graphs.get(id);
    if (!graph) {
      const syntax = asCmdlet ? knowledge.cmdlet : knowledge.catalog.program(this.key).syntax;
      graph = new Arguments(this.words, syntax, knowledge.catalog, work, { ...guesses, cutsAnyName: asCmdlet });
      this.graphs.set(id, graph);
    }
    return graph;
  }

  private readonly isPath: Comparison["isPath"] = (operand, token) => {
    const { invocation, step, home } = this.command;
    const { start, work } = this.context;
    this.whereabouts ??= { folders: invocation ? workingFolders(invocation, step.folders) : step.folders, start, home };
    for (const folder of this.whereabouts.folders)
      work.spend(40 + folder.length + start.length + operand.word.spelled.length);
    return isPath(operand, token, this.whereabouts);
  };

  private compareAs(asCmdlet: boolean, tokens: readonly string[], comparison: Comparison): Answer {
    const conditions = this.context.knowledge.conditionsOf(tokens, asCmdlet, comparison.work);
    return agreed(
      conditions.map((condition) => matchCondition(this.graph(condition.guesses, asCmdlet), condition, comparison)),
    );
  }

  /** `tokens` start with the key of the rule's head. */
  private compare(tokens: readonly string[], same: Comparison["same"], isPartial: boolean): Answer {
    const { knowledge, isPowerShell, work } = this.context;
    const id = `${isPartial} ${same === isEqualFolded} ${tokens.join("\0")}`;
    work.spend(4 + id.length / 16);
    let answer = this.answers.get(id);
    if (answer !== undefined) return answer;
    const comparison = { work, same, isPath: this.isPath, isPartial };
    const asCmdlet = isPowerShell && isCmdlet(this.key, knowledge.catalog.program(this.key).syntax);
    answer = this.compareAs(asCmdlet, tokens, comparison);
    // In PowerShell, `ls` and `rm` may stand for cmdlets.
    if (isPowerShell && !asCmdlet && answer !== "yes" && tokens.some(isParameter))
      answer = this.compareAs(true, tokens, comparison) === "no" ? answer : "maybe";
    this.answers.set(id, answer);
    return answer;
  }

  /** For the rule's heads of this key, which may be another name of the program. */
  match({ pattern, canonicalMatching }: PrefixRule, head: string): Answer {
    const { work, isPowerShell } = this.context;
    const same = canonicalMatching ? isEqualFolded : isPowerShell ? isEqualOption : isEqual;
    const spells = (word: Word | undefined, token: string): boolean =>
      word !== undefined && (same(word.spelled, token) || (word.value !== undefined && same(word.value, token)));
    work.spend(pattern.length);
    const isPrefix = pattern.every(
      (position, at) => at === 0 || alternativesOf(position).some((token) => spells(this.words[at], token)),
    );
    if (isPrefix && head === this.key) return "yes";
    if (pattern.length === 1) return this.compare([head], same, false);

    // A command that matches a pattern matches each of its beginnings, so most choices end at their first token.
    let best: Answer = "no";
    const choose = (tokens: readonly string[]): boolean => {
      for (const token of alternativesOf(pattern[tokens.length] ?? [])) {
        const chosen = [...tokens, token];
        const isComplete = chosen.length === pattern.length;
        const isOnlyChoice =
          tokens.length > 1 && typeof pattern[tokens.length] === "string" && typeof pattern[chosen.length] === "string";
        const answer = isOnlyChoice ? "yes" : this.compare(chosen, same, !isComplete);
        if (isComplete && answer !== "no") best = answer;
        if (isComplete ? answer === "yes" : (best === "no" ? answer !== "no" : answer === "yes") && choose(chosen))
          return true;
      }
      return false;
    };
    choose([head]);
    return best;
  }
}
