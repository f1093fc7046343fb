// A layer's tables, kept in the user's cache with the very content that they were made from. To compare that content is
// as quick as to compare times, and no edit can slip past it.
//
// A file is a line of JSON, and then the whole table, the table of its restrictions and the content, each padded to four
// bytes. It is replaced by a rename, so any number of hooks may read and renew it at once.
import { mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { loadPolicy } from "../../runtime/table/loader.ts";
import type { Policy } from "../../runtime/types.ts";
import { errorCode } from "../files.ts";
import { fileNameOf, hasRules, type LayerFolder } from "./folder.ts";

/** A hash of the package's source. */
declare const RULESC_BUILD: string;

/** `restrictions` is a layer without whatever loosens. */
export type Part = "whole" | "restrictions";

export interface Entry {
  /** Of the last content that compiled, if any did. */
  tables: Record<Part, Uint8Array> | undefined;
  /** Why the present content does not compile. */
  fault: string | undefined;
  warnings: string[];
}

export interface CompiledLayer extends Omit<Entry, "tables"> {
  policy: Policy | undefined;
}

const WAIT_MS = 6000;

const padded = (length: number): number => (length + 3) & ~3;

export function encodeEntry(layer: LayerFolder, { tables, fault, warnings }: Entry): Buffer {
  const { folder, content } = layer;
  const parts = [tables?.whole ?? Buffer.alloc(0), tables?.restrictions ?? Buffer.alloc(0), content];
  // The tables of a folder without rules stop nothing, and must never stand in for rules that do not compile.
  const isBare = fault === undefined && !hasRules(layer);
  const heading = { build: RULESC_BUILD, folder, fault, warnings, isBare, sizes: parts.map((part) => part.length) };
  const all = [Buffer.from(`${JSON.stringify(heading)}\n`), ...parts];
  return Buffer.concat(all.flatMap((part) => [part, Buffer.alloc(padded(part.length) - part.length)]));
}

/** `undefined` if it is missing, damaged or another folder's. */
function readEntry(
  path: string,
  layer: LayerFolder,
  part: Part,
): (Entry & CompiledLayer & { isFresh: boolean }) | undefined {
  try {
    const bytes = readFileSync(path);
    let end = bytes.indexOf(10) + 1;
    const { build, folder, fault, warnings, isBare, sizes } = JSON.parse(bytes.toString("utf8", 0, end));
    if (folder !== layer.folder) return undefined;
    const next = (size: number): Buffer => bytes.subarray((end = padded(end)), (end += size));
    const [whole, restrictions, content] = [next(sizes[0]), next(sizes[1]), next(sizes[2])];
    const tables = fault !== undefined && whole.length === 0 ? undefined : { whole, restrictions };
    const isFresh = build === RULESC_BUILD && content.equals(layer.content);
    if (isBare && !isFresh) return undefined;
    return { tables, fault, warnings, isFresh, policy: tables && loadPolicy(tables[part]) };
  } catch {
    return undefined;
  }
}

/**
 * Waits while another process compiles, and gives the step that ends our own turn. No answer depends on it: twenty
 * compiles at once would only take longer than an agent waits.
 */
async function takeTurn(lock: string, isDone: () => boolean): Promise<() => void> {
  for (const end = Date.now() + WAIT_MS; Date.now() < end && !isDone(); ) {
    try {
      mkdirSync(dirname(lock), { recursive: true, mode: 0o700 });
      mkdirSync(lock);
      return () => rmSync(lock, { recursive: true, force: true });
    } catch (error) {
      const since = errorCode(error) === "EEXIST" ? statSync(dirname(lock)) : undefined;
      if (!since?.isDirectory()) break;
      const taken = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Math.abs(Date.now() - taken) > WAIT_MS) rmSync(lock, { recursive: true, force: true });
      else await new Promise((resume) => setTimeout(resume, 40));
    }
  }
  return () => {};
}

export const cacheFileOf = (layer: LayerFolder, base: string): string => `${base}${sep}cache${sep}${fileNameOf(layer)}`;

/** From a cache that is someone else's to renew. */
export function freshIn(base: string, layer: LayerFolder): CompiledLayer | undefined {
  const kept = readEntry(cacheFileOf(layer, base), layer, "whole");
  return kept?.isFresh ? kept : undefined;
}

/** `afresh`: compile even what has not changed, for its warnings, or in case it only ran out of time. */
export async function compiledLayer(
  layer: LayerFolder,
  part: Part,
  own: string,
  afresh = false,
): Promise<CompiledLayer> {
  const path = cacheFileOf(layer, own);
  let kept = readEntry(path, layer, part);
  if (kept?.isFresh && !afresh) return kept;
  const isRenewed = (): boolean => !afresh && Boolean((kept = readEntry(path, layer, part))?.isFresh);
  const endTurn = await takeTurn(`${path}.lock`, isRenewed);
  try {
    if (isRenewed() && kept) return kept;
    const { compileLayer, keep } = await import("./compile.ts");
    const compiled = compileLayer(layer);
    const entry = { ...compiled, tables: compiled.tables ?? kept?.tables };
    keep(path, encodeEntry(layer, entry));
    return { ...entry, policy: entry.tables && loadPolicy(entry.tables[part]) };
  } finally {
    endTurn();
  }
}
