// The commands of `find -exec`. A word that is not known may open one, close one, or take the next word as its value.

import type { Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { mayBe, mayBeOption, mustBeOption, textOf, type Word } from "../script/word.ts";
import type { Syntax } from "./options.ts";
import { doubtAbout, type Unwrapped } from "./started.ts";

const ACTIONS = ["-exec", "-execdir", "-ok", "-okdir"];

/** The word with unknown text in place of each `placeholder`. */
export function filledIn(word: Word, placeholder: string): Word {
  // Beside unknown text, any part of the placeholder may be the whole of it.
  const separator = word.value === undefined ? new RegExp(`[${placeholder.replace(/\W/g, "\\$&")}]+`) : placeholder;
  const pieces = word.pieces.flatMap((piece) => piece.split(separator));
  if (pieces.length === word.pieces.length) return word;
  return { text: textOf(word), spelled: word.spelled, value: undefined, count: word.count, pieces };
}

function withPaths(word: Word, isLastBeforePlus: boolean): Word {
  const filled = filledIn(word, "{}");
  if (!word.value?.startsWith("{}")) return filled;
  return { ...filled, isOperand: true, count: isLastBeforePlus ? "some" : "one" };
}

export function unwrapFind(words: readonly Word[], syntax: Syntax, work: Work): Unwrapped {
  const result: Unwrapped = {
    starts: [],
    movesFolder: words.some((word) => mayBe(word, "-execdir") || mayBe(word, "-okdir")),
  };
  const reached = new Map<number, string | undefined>([[1, undefined]]);
  const reach = (at: number, doubt: string | undefined): void => {
    if (!reached.has(at) || doubt === undefined) reached.set(at, doubt);
  };
  const mayEnd = (at: number): boolean =>
    mayBe(words[at]!, ";") || (mayBe(words[at]!, "+") && (words[at]!.count !== "one" || mayBe(words[at - 1]!, "{}")));
  const lastEnd = words.reduce((last, _, at) => (at > 0 && mayEnd(at) ? at : last), 0);
  const couldAdd = (word: Word): void => {
    result.problem ??= `${quoted(textOf(word))} could add an -exec to find`;
  };

  function readAction(start: number, doubt: string | undefined): void {
    let end = start;
    const add = (isPlus: boolean, why: string | undefined): void => {
      work.spend(30 * (end - start));
      const command = words
        .slice(start, end)
        .map((word, index) => withPaths(word, isPlus && index === end - start - 1));
      if (command.length > 0) result.starts.push({ words: command, doubt: why });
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
      const valueCount = syntax.options.get(word.value) === "value" ? (word.value === "-fprintf" ? 2 : 1) : 0;
      if (mayBeAction) readAction(at + 1, doubt);
      else reach(at + 1 + valueCount, doubt);
      if (mustBeOption(word) && !syntax.options.has(word.value)) reach(at + 2, doubt ?? doubtAbout(word));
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
