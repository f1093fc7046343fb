// Holds a command's arguments against one restriction: over its alternatives, and over what the tables leave open.

import type { Work } from "../base/limits.ts";
import { alternativesOf, foldToken } from "../runtime/text.ts";
import type { PrefixRule } from "../runtime/types.ts";
import { knownWord, type Word } from "../script/word.ts";
import type { Arity, Syntax, Syntaxes } from "../shell/options.ts";
import { readPattern } from "./pattern.ts";
import { type Comparison, compareReadings, type Outcome } from "./readings.ts";

export interface Call {
  /** The words after the program. */
  args: readonly Word[];
  syntax: Syntax;
  syntaxes: Syntaxes;
  isPowerShell: boolean;
  work: Work;
}

const PATTERN_COST = 40;
const BUNDLES = "bundles";

const isEqual = (value: string, token: string): boolean => value === token;
const isEqualFolded = (value: string, token: string): boolean => foldToken(value) === foldToken(token);
const isEqualOption = (value: string, token: string): boolean =>
  value === token || (token[0] === "-" && isEqualFolded(value, token));

/**
 * Whether a program bundles, and whether an option of the pattern takes a value, must be answered alike for the pattern
 * and the command. A question is first answered with no, and leaves the other answer to be tried later.
 */
function compareTokens(tokens: readonly string[], call: Call, same: Comparison["same"]): Outcome {
  const { syntax, syntaxes, work } = call;
  const args = call.args.map((word) =>
    word.value !== word.spelled && tokens.includes(word.spelled) ? knownWord(word.spelled) : word,
  );
  const outcome = { may: false, must: true };
  const untried = [new Map<string, boolean>()];
  for (const answers of untried) {
    work.spend(PATTERN_COST * tokens.length + args.length);
    const ask = (question: string): boolean => {
      if (!answers.has(question)) {
        untried.push(new Map(answers).set(question, true));
        answers.set(question, false);
      }
      return answers.get(question)!;
    };
    const arityOf = (name: string): Arity | undefined =>
      answers.has(name) ? (answers.get(name) ? "value" : "flag") : undefined;
    const guesses = { bundles: () => ask(BUNDLES), takesValue: ask, arityOf };
    const { may, must } = compareReadings(args, readPattern(tokens, syntax, syntaxes, guesses), syntax, {
      syntaxes,
      guesses,
      work,
      same,
    });
    outcome.may ||= may;
    outcome.must &&= must;
    if (outcome.may && !outcome.must) break;
  }
  return outcome;
}

export function matchArguments({ pattern, canonicalMatching }: PrefixRule, call: Call): "yes" | "maybe" | "no" {
  const { args, work } = call;
  const same = canonicalMatching ? isEqualFolded : call.isPowerShell ? isEqualOption : isEqual;
  const spells = (word: Word | undefined, token: string): boolean =>
    word !== undefined && (same(word.spelled, token) || (word.value !== undefined && same(word.value, token)));
  work.spend(pattern.length);
  if (
    pattern.every((position, at) => at === 0 || alternativesOf(position).some((token) => spells(args[at - 1], token)))
  )
    return "yes";

  // A command that matches a pattern matches each of its beginnings, so most choices end at their first token.
  let answer: "maybe" | "no" = "no";
  function choose(tokens: readonly string[]): boolean {
    for (const token of alternativesOf(pattern[tokens.length + 1]!)) {
      work.spend(2 + args.length / 2);
      const isWholeWord = token[0] !== "-" && tokens.at(-1)?.[0] !== "-";
      if (isWholeWord && !args.some((word) => word.value === undefined || spells(word, token))) continue;
      const chosen = [...tokens, token];
      const isComplete = chosen.length === pattern.length - 1;
      const isOnlyChoice = typeof pattern[chosen.length] === "string" && typeof pattern[chosen.length + 1] === "string";
      const { may, must } = isOnlyChoice ? { may: true, must: true } : compareTokens(chosen, call, same);
      if (isComplete && must) return true;
      if (isComplete && may) answer = "maybe";
      if (!isComplete && (answer === "no" ? may : must) && choose(chosen)) return true;
    }
    return false;
  }
  return choose([]) ? "yes" : answer;
}
