// From a command pattern to conditions, for one program.
//
// The catalog's reader needs literal words, so a word with a wildcard or a choice is handed in as a placeholder, and comes
// back as a glob. That is enough for an operand or a value. It is not where the word decides how the rest is read: in
// `docker {ps,logs} -n *`, each subcommand has its own canonical name, and its own `-n`. There the pattern branches, into
// `docker ps -n *` and `docker logs -n *`. Branches are paid from a small budget, and past it the glob stays as it is.
import { Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { isCommandRole } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import { type Point, roleOfOperand, takesSubcommand } from "../invocation/arguments.ts";
import { type CommandPattern, isOptionWord, type PatternWord } from "../pattern/command.ts";
import { choicesIn, Glob, joinedPieces, literalOf, type Pieces, startOf } from "../pattern/glob.ts";
import { knownWord, type Word } from "../script/word.ts";
import { type Condition, conditionsIn, type Style } from "./condition.ts";

/** The pattern matches if one branch does, and a branch for certain if all its conditions do. */
export type Branches = readonly (readonly Condition[])[];

/** `isSettled`: it has been branched on already. */
type Item = PatternWord & { readonly isSettled?: boolean };

const MOST_BRANCHES = 128;
const PLACEHOLDER = /\0(\d+)/;

const spelledAs = (item: Item, all: readonly Pieces[]): Item[][] => all.map((pieces) => [{ ...item, pieces }]);

/** Before and after the first such character that stands outside braces. */
function splitAt(character: string, pieces: Pieces): [before: Pieces, after?: Pieces] {
  const at = pieces.findIndex((piece) => typeof piece === "string" && piece.includes(character));
  const piece = pieces[at];
  if (typeof piece !== "string") return [pieces];
  const cut = piece.indexOf(character);
  return [
    joinedPieces([...pieces.slice(0, at), piece.slice(0, cut)]),
    joinedPieces([piece.slice(cut + 1), ...pieces.slice(at + 1)]),
  ];
}

function subcommandsFor(item: Item, isLast: boolean, syntax: Syntax, work: Work): Item[][] | undefined {
  const glob = new Glob(item.pieces);
  // A glob is held against all the names of a subcommand anyway.
  const isTelling = (key: string): boolean =>
    syntax.entry.commands?.[key]?.same_as !== undefined || (glob.isFinite && !isLast);
  const names = [...syntax.subcommandNames()].flatMap(([name, key]) =>
    !name.endsWith("*") && isTelling(key) && glob.covers(name, work) ? name : [],
  );
  if (names.length === 0) return undefined;
  const isAll = glob.isFinite && choicesIn(item.pieces, names.length) !== undefined;
  return [
    ...spelledAs(
      item,
      names.map((name) => [name]),
    ),
    ...(isAll ? [] : [[{ ...item, isSettled: true }]]),
  ];
}

/** What can stand in place of the item, if that matters to how the pattern is read. */
function branchesOn(item: Item, isLast: boolean, point: Point, work: Work): Item[][] | undefined {
  const { pieces, kind, isSettled } = item;
  if (isSettled || point.awaited) return undefined;
  const spelledOut = (): Item[][] | undefined => {
    const all = choicesIn(pieces, MOST_BRANCHES) ?? [];
    return all.length > 1 ? spelledAs(item, all) : undefined;
  };
  if (point.syntax.style === "slash" && literalOf(pieces) === undefined) {
    // `/log:*` is read as `-log=*`, since only a word with a dash can be an option with a wildcard in it.
    const [first, ...rest] = pieces;
    const [start, name = ""] = (typeof first === "string" && /^(\/[^/:]+):/.exec(first)) || [];
    if (start && point.syntax.option(name.toLowerCase()))
      return spelledAs(item, [joinedPieces([`-${name.slice(1)}=${`${first}`.slice(start.length)}`, ...rest])]);
    const all = choicesIn(pieces, MOST_BRANCHES) ?? [];
    if (all.length > 1 && all.some((choice) => startOf(choice)[0] === "/")) return spelledAs(item, all);
  }
  if (isOptionWord(pieces)) {
    const hasChoice = splitAt("=", pieces)[0].some((piece) => typeof piece !== "string" && "choices" in piece);
    const all = hasChoice ? spelledOut() : undefined;
    // Optional ones need no branches: each of them is optional.
    return all && kind === "optional" ? [all.flat()] : all;
  }
  const role = roleOfOperand(point);
  const isDeciding = takesSubcommand(point) || isCommandRole(role);
  if (isDeciding && kind !== "required")
    return [[], [kind === "gap" ? { ...item, isSettled: true } : { ...item, kind: "required" }]];
  if (literalOf(pieces) !== undefined) return undefined;
  if (role === "resource" && startOf(pieces).includes("/"))
    return [spelledAs(item, splitAt("/", pieces) as Pieces[]).flat()];
  if (takesSubcommand(point)) return subcommandsFor(item, isLast, point.syntax, work);
  return isDeciding || role === "refspec" ? spelledOut() : undefined;
}

function wordsOf(items: readonly Item[], globs: Glob[]): Word[] {
  const held = (pieces: Pieces, start = ""): string =>
    literalOf(pieces) ?? `${start}\0${globs.push(new Glob(pieces)) - 1}`;
  return items.map(({ pieces }) => {
    if (!isOptionWord(pieces)) return knownWord(held(pieces));
    const [name, value] = splitAt("=", pieces);
    return knownWord(held(name, "--") + (value ? `=${held(value)}` : ""));
  });
}

function lower(pattern: CommandPattern, key: string, catalog: Catalog, isClosed: boolean): Branches {
  const work = new Work();
  const branches: Condition[][] = [];
  const pending: (readonly Item[])[] = [pattern.words];
  // The loop also meets the branches that it adds.
  for (const items of pending) {
    const globs: Glob[] = [];
    const words = wordsOf(items, globs);
    const globIn = (text: string): Glob | undefined => globs[Number(PLACEHOLDER.exec(text)?.[1])];
    const kindOf: Style["kindOf"] = (word) => (word && items[words.indexOf(word)]?.kind) ?? "required";
    let isReplaced = false;
    const style: Style = {
      isClosed,
      tokenOf: (text) => globIn(text) ?? new Glob([text]),
      nameOf: (text) => globIn(text) ?? text,
      kindOf,
      takesValue({ name, value }, word, { syntax }) {
        const mayTakeNext = syntax.path.length > 0 && kindOf(word) === "required" && !globIn(name);
        const next = word && items[words.indexOf(word) + 1];
        return value !== undefined || (mayTakeNext && next?.kind === "required" ? undefined : false);
      },
      visit(point, word) {
        const at = words.indexOf(word);
        const item = items[at];
        const others = item && !isReplaced ? branchesOn(item, at === items.length - 1, point, work) : undefined;
        if (!others || pending.length + others.length > MOST_BRANCHES) return;
        for (const other of others) pending.push(items.toSpliced(at, 1, ...other));
        isReplaced = true;
      },
    };
    const conditions = conditionsIn([knownWord(key), ...words], catalog.program(key).syntax, catalog, work, style);
    if (!isReplaced) branches.push(conditions);
  }
  return branches;
}

const lowered = new WeakMap<CommandPattern, { catalog: Catalog; id: string; branches: Branches }[]>();
const MOST_REMEMBERED = 256;

/** `key` is a program that the pattern names. The cost is the same whether or not they are remembered. Throws `PastLimit`. */
export function branchesOf(
  pattern: CommandPattern,
  key: string,
  catalog: Catalog,
  isClosed: boolean,
  work: Work,
): Branches {
  const id = `${isClosed} ${key}`;
  const known = lowered.get(pattern) ?? [];
  let branches = known.find((each) => each.id === id && each.catalog === catalog)?.branches;
  if (!branches) {
    branches = lower(pattern, key, catalog, isClosed);
    if (known.length < MOST_REMEMBERED) known.push({ catalog, id, branches });
    lowered.set(pattern, known);
  }
  work.spend(8 * branches.length * (1 + pattern.words.length));
  return branches;
}
