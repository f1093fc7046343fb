// The prefixes after which a command can be anything at all, so that to allow one is to allow everything.
import type { Catalog } from "../../catalog/catalog.ts";
import { type Entry, isCommandRole, readOperands, wordsIn } from "../../catalog/schema.ts";
import { BANNED_PREFIXES } from "../../codex/approval/banned-prefixes.ts";
import { programKey } from "../../runtime/table/table.ts";
import type { Argv } from "../../runtime/types.ts";
import { addTo } from "../spellings.ts";

const BANNED = new Map<string, Argv[]>();
// A bare `rm` is banned for what it does itself.
for (const [program = "", ...args] of BANNED_PREFIXES) if (program !== "rm") addTo(BANNED, programKey(program), args);

const keyOf = (program: string): string => programKey(program).replace(/\.cmd$/, "");

export const entryOf = (program: string, catalog: Catalog): Entry => catalog.program(keyOf(program)).syntax.entry;

function wrappersIn({ operands, elsewhere, reader, commands = {} }: Entry): Argv[] {
  const isWrapper = reader === "shell" || (!elsewhere && readOperands(operands).first.some(isCommandRole));
  const below = Object.entries(commands).flatMap(([name, entry]) =>
    wrappersIn(entry).flatMap((words) => [name, ...(entry.names ?? [])].map((each) => [each, ...words])),
  );
  return isWrapper ? [[], ...below] : below;
}

const known = new WeakMap<Entry, Argv[]>();

/** The arguments with which this program can run anything. */
export function openEndedArguments(program: string, catalog: Catalog): readonly Argv[] {
  const { entry, path } = catalog.program(keyOf(program)).syntax;
  const own = known.get(entry) ?? [...wrappersIn(entry), ...(entry.open_ended ?? []).map(wordsIn)];
  known.set(entry, own);
  return [...(BANNED.get(keyOf(program)) ?? BANNED.get(path[0] ?? "") ?? []), ...own];
}
