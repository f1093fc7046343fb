// The commands of `find -exec`. A word that is not known may open one, close one, or take the next word as its value.

import type { Work } from "../../base/limits.ts";
import { quoted } from "../../base/show.ts";
import type { Syntax } from "../../catalog/syntax.ts";
import { doubtAbout, mayBe, mayBeOption, mustBeOption, textOf, type Word } from "../../script/word.ts";
import { type Names, namesAtAll, namesInFind } from "../name-filters.ts";
import type { Unwrapped } from "../start.ts";
import { filledIn } from "./wrappers.ts";

const ACTIONS = ["-exec", "-execdir", "-ok", "-okdir"];

/** The one folder under which all that is found lies, if the words say so. After a link, it may lie anywhere. */
function rootOf(words: readonly Word[]): string | undefined {
  const [, first, second] = words;
  const startsExpression = (word: Word | undefined): boolean => /^(?:-[a-z]{2}|[!(]$)/.test(word?.value ?? "");
  const isAlone = startsExpression(second) && /^[^-!(]/.test(first?.value ?? "");
  const mayLeave = words.some((word) => mayBe(word, "-follow") || mayBe(word, "-files0-from"));
  return mayLeave ? undefined : isAlone ? first?.value : startsExpression(first) ? "." : undefined;
}

function withPaths(word: Word, isLastBeforePlus: boolean, root: string | undefined, names: Names): Word {
  const filled = filledIn(word, "{}");
  if (!word.value?.startsWith("{}")) return filled;
  const placed = word.value === "{}" && root !== undefined && { pieces: [root, ""], holes: ["below" as const], names };
  return { ...filled, ...placed, isOperand: true, count: isLastBeforePlus ? "some" : "one" };
}

function valueCountOf({ value = "" }: Word, syntax: Syntax): number {
  const option = syntax.option(value);
  return option?.arity === "value" ? option.roles.length : 0;
}

function narrowedNames(words: readonly Word[], syntax: Syntax): Map<number, Names> {
  return namesInFind(words, syntax, (at) => {
    const word = words[at] as Word;
    if (!ACTIONS.includes(word.value ?? "")) return 1 + valueCountOf(word, syntax);
    let end = at + 1;
    // A word that is not known may end the action, so the reading of the expression ends at it.
    const isEnd = ({ value }: Word): boolean => value === ";" || (value === "+" && words[end - 1]?.value === "{}");
    while (words[end]?.value !== undefined && !isEnd(words[end] as Word)) end++;
    return end - at + Number(words[end]?.value !== undefined);
  });
}

export function namesDeletedBy(words: readonly Word[], syntax: Syntax): Names {
  const deletes = words.flatMap((word, at) => (mayBe(word, "-delete") ? at : []));
  return deletes.length === 0 ? undefined : namesAtAll(deletes, narrowedNames(words, syntax));
}

/** find's own words: without its operators, and without the commands that are spelled out. */
export function withoutActions(words: readonly Word[], syntax: Syntax): Word[] {
  const own: Word[] = [];
  let [isInAction, values] = [false, 0];
  for (const [at, word] of words.entries()) {
    if (isInAction) isInAction = word.value !== ";" && !(word.value === "+" && words[at - 1]?.value === "{}");
    else if (values-- > 0) own.push(word);
    else {
      isInAction = ACTIONS.includes(word.value ?? "");
      values = valueCountOf(word, syntax);
      if (!/^[!(),]$/.test(word.value ?? "")) own.push(word);
    }
  }
  return own;
}

export function unwrapFind(words: readonly Word[], syntax: Syntax, work: Work): Unwrapped {
  const result: Unwrapped = { starts: [] };
  const reached = new Map<number, string | undefined>([[1, undefined]]);
  const reach = (at: number, doubt: string | undefined): void => {
    if (!reached.has(at) || doubt === undefined) reached.set(at, doubt);
  };
  const mayEnd = (at: number): boolean =>
    mayBe(words[at]!, ";") || (mayBe(words[at]!, "+") && (words[at]!.count !== "one" || mayBe(words[at - 1]!, "{}")));
  const lastEnd = words.reduce((last, _, at) => (at > 0 && mayEnd(at) ? at : last), 0);
  const root = rootOf(words);
  let narrowed: Map<number, Names> | undefined;
  const couldAdd = (word: Word): void => {
    result.problem ??= `${quoted(textOf(word))} could add an -exec to find`;
  };

  function readAction(start: number, doubt: string | undefined): void {
    let end = start;
    const isMoved = words[start - 1]?.value !== "-exec" && words[start - 1]?.value !== "-ok";
    const add = (isPlus: boolean, why: string | undefined): void => {
      work.spend(30 * (end - start));
      const names = (narrowed ??= narrowedNames(words, syntax)).get(start - 1);
      const command = words
        .slice(start, end)
        .map((word, index) => withPaths(word, isPlus && index === end - start - 1, isMoved ? undefined : root, names));
      if (command.length > 0) result.starts.push({ kind: "command", words: command, doubt: why, isMoved });
      reach(end + 1, why);
    };
    for (; end < words.length; end++) {
      const word = words[end]!;
      work.spend(4);
      if (word.value === ";" || (word.value === "+" && words[end - 1]!.value === "{}")) break;
      if (!mayEnd(end)) continue;
      if (word.count !== "one") couldAdd(word);
      // What the shorter command matches, the longer one matches too; but the words after it may be find's again.
      reach(end + 1, doubt ?? doubtAbout(word));
    }
    add(words[end]?.value === "+", doubt);
  }

  for (let at = 1; at < words.length; at++) {
    const word = words[at]!;
    work.spend(word.value === undefined ? 60 : 10);
    const mayBeAction = ACTIONS.some((action) => mayBe(word, action));
    const isMany = word.count !== "one";
    if (mayBeAction && isMany && lastEnd >= at) couldAdd(word);
    if (!reached.has(at) && !isMany) continue;
    const doubt = reached.get(at);
    if (word.value !== undefined) {
      const valueCount = valueCountOf(word, syntax);
      if (mayBeAction) readAction(at + 1, doubt);
      else reach(at + 1 + valueCount, doubt);
      if (mustBeOption(word) && !syntax.option(word.value)) reach(at + 2, doubt ?? doubtAbout(word));
      continue;
    }
    if (reached.has(at)) reach(at + 1, doubt);
    if (isMany) reach(at + 1, doubtAbout(word));
    if (mayBeOption(word)) for (const skipped of [1, 2]) reach(at + 1 + skipped, doubtAbout(word));
    const next = words[at + 1];
    // No program's name starts with `-`, or is one of find's operators.
    if (!mayBeAction || !next || lastEnd < at + 2 || /^(?:-[^/]*|[!(),])$/.test(next.value ?? "")) continue;
    couldAdd(word);
    if (next.value !== undefined) readAction(at + 1, doubtAbout(word));
  }
  return result;
}
