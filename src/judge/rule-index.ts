// Most of a program's restrictions are about other subcommands or files than a command's. An index passes over them.
//
// `npm i -g` is filed under `install`, its canonical first operand, and under `i`, as it is written. A command asks for
// every text that its own first operand can be, under any reading. `cat ~/.ssh/id_rsa` is filed under the last name of its
// path, and a command asks for that of each of its words. Any other rule is always tried.
import type { Work } from "../base/limits.ts";
import type { Syntax } from "../catalog/syntax.ts";
import type { Arguments, Move, Point } from "../invocation/arguments.ts";
import type { Command } from "../invocation/command.ts";
import { roleAt } from "../invocation/operands.ts";
import { alternativesOf } from "../runtime/text.ts";
import type { PrefixRule } from "../runtime/types.ts";
import { isPlainDialect } from "../script/windows-paths.ts";
import type { Word } from "../script/word.ts";
import { type Condition, literalIn } from "./condition.ts";

const MAX_ALTERNATIVES = 64;
const MOVE_COST = 8;
const NONE: readonly never[] = [];

/** The operand that a first argument gives, if it can only be a subcommand or plain text. Then nothing need be read. */
export function operandNamed(token: string, syntax: Syntax): string | undefined {
  const key = syntax.keyOf(token);
  const { same_as, skips, operands, commands } = syntax.entry;
  const child = key === undefined ? undefined : commands?.[key];
  const isShort = (same_as ?? child?.same_as) !== undefined || (skips !== undefined && token.startsWith(skips));
  if (
    isShort ||
    token[0] === "-" ||
    syntax.style === "slash" ||
    syntax.style === "tar" ||
    (!child && operands !== undefined && roleAt(syntax.operands, 0) !== "text")
  )
    return undefined;
  const name = key ?? token;
  return name.endsWith("*") ? token : name;
}

/** `undefined` if one is not known. */
function firstOperandsIn(args: Arguments, work: Work): string[] | undefined {
  const texts: string[] = [];
  const points = new Set<Point>();
  function take({ to, operands = [] }: Move): boolean {
    work.spend(MOVE_COST);
    for (const { word, also, floats } of operands) {
      if (word.value === undefined) return false;
      texts.push(word.value);
      if (word.spelled !== word.value) texts.push(word.spelled);
      if (also) texts.push(...also);
      if (!floats) return true;
    }
    points.add(to);
    return true;
  }
  take(args.opening);
  // The loop also meets the points that it adds.
  for (const point of points) if (!args.movesFrom(point).every(take)) return undefined;
  return texts;
}

/** Every text that a command's first operand can be; `undefined` if one is not known. `syntax` is that of its program. */
export function firstOperandsOf(
  words: readonly Word[],
  syntax: Syntax,
  read: () => Arguments,
  work: Work,
): string[] | undefined {
  const first = words[1];
  const named = first?.value === undefined ? undefined : operandNamed(first.value, syntax);
  const texts = named === undefined ? firstOperandsIn(read(), work) : [named];
  // A command that starts with the very words of a pattern matches it, however they are read.
  for (const text of [first?.value, first?.spelled]) if (text !== undefined && text !== texts?.[0]) texts?.push(text);
  return texts;
}

/** `undefined` if the text does not tell, as with `..`, `~` and `a/*`. */
function lastNameOf(path: string | undefined): string | undefined {
  const name = path?.slice(path.lastIndexOf("/") + 1);
  return name === undefined || /^\.{0,2}$|^~|[*$\0-\x03]/.test(name) ? undefined : name;
}

function file(shelves: Map<string, number[]>, text: string, at: number): void {
  const known = shelves.get(text);
  if (!known) shelves.set(text, [at]);
  else if (known.at(-1) !== at) known.push(at);
}

export class RuleIndex {
  private readonly rules: readonly PrefixRule[];
  private readonly byOperand = new Map<string, number[]>();
  private readonly byLastName = new Map<string, number[]>();
  private readonly others: number[] = [];

  /** `conditionFor` gives that of the pattern with only this token after its program. */
  constructor(rules: readonly PrefixRule[], syntax: Syntax, conditionFor: (token: string) => Condition | undefined) {
    this.rules = rules;
    for (const [at, { pattern, canonicalMatching }] of rules.entries()) {
      const tokens = alternativesOf(pattern[1] ?? []);
      const isPlain = !canonicalMatching && tokens.length > 0 && tokens.length <= MAX_ALTERNATIVES;
      if (!isPlain) this.others.push(at);
      for (const token of isPlain ? tokens : []) {
        const named = operandNamed(token, syntax);
        const condition = named === undefined && token[0] !== "-" ? conditionFor(token) : undefined;
        const [operand, lastName] = [
          named ?? literalIn(condition?.operands[0]?.token),
          lastNameOf(literalIn(condition?.paths[0])),
        ];
        if (operand !== undefined) for (const text of new Set([operand, token])) file(this.byOperand, text, at);
        else if (lastName !== undefined) file(this.byLastName, lastName, at);
        else if (this.others.at(-1) !== at) this.others.push(at);
      }
    }
  }

  /** Those that the command may match, in their order. `syntax` is that of its own program. */
  rulesFor(
    { words, dialect }: Pick<Command, "words" | "dialect">,
    syntax: Syntax,
    read: () => Arguments,
    work: Work,
  ): readonly PrefixRule[] {
    const shelves = [this.others];
    const add = (shelf: number[] | undefined): void => {
      work.spend(1 + (shelf?.length ?? 0));
      if (shelf) shelves.push(shelf);
    };
    if (this.byOperand.size > 0) {
      const texts = firstOperandsOf(words, syntax, read, work);
      if (!texts) return this.rules;
      for (const text of texts) add(this.byOperand.get(text));
    }
    for (let at = 1; this.byLastName.size > 0 && at < words.length; at++) {
      // Windows has many spellings of a name.
      const name = isPlainDialect(dialect) ? lastNameOf(words[at]?.value) : undefined;
      if (name === undefined) return this.rules;
      add(this.byLastName.get(name));
    }
    const [only = NONE, second] = shelves.filter((shelf) => shelf.length > 0);
    const found = second ? [...new Set(shelves.flat())].sort((left, right) => left - right) : only;
    return found.map((at) => this.rules[at] as PrefixRule);
  }
}
