// Where the layers are, and what their folders hold. A project's folder is a stranger's: it is read without waiting,
// within a small limit, and never through a link that leaves the project.
import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { isRuleFileName, kindOfName } from "../../compiler/source-names.ts";
import { MAX_TABLE_BYTES } from "../../runtime/table/container.ts";
import { causeOf, errorCode, readBytes } from "../files.ts";
import { type Places, shortPath } from "../machine.ts";
import { isWithin, upwardsFrom } from "../resolve-path.ts";

export type LayerKind = "managed" | "user" | "project";

export interface LayerFolder {
  kind: LayerKind;
  folder: string;
  files: { name: string; bytes: Buffer }[];
  /** The names of the entries that do not count. */
  others: string[];
  /** Why it could not be read whole. */
  fault: string | undefined;
  /** The folder's path, and each file's name and bytes. Whatever is kept about a layer holds while this is the same. */
  content: Buffer;
}

export const TABLE_FILE = "policy.bin";
const MAX_PROJECT_BYTES = 2 ** 20;
const MAX_PROJECT_FILES = 200;

export const rulesIn = (folder: string): string => `${folder}${sep}rules`;

/** The nearest at or above the project, other than the user's. */
export function projectLayerOf(project: string, { home, own }: Places): string | undefined {
  const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
  const users = [rulesIn(own), rulesIn(`${home}${sep}.rulesc`)];
  const isUsers = (folder: string): boolean =>
    users.includes(folder) || [...new Set(users)].map(real).includes(real(folder));
  return upwardsFrom(real(project))
    .map((folder) => rulesIn(`${folder}${folder.endsWith(sep) ? "" : sep}.rulesc`))
    .find((folder) => existsSync(folder) && !isUsers(folder));
}

function readFiles(layer: Omit<LayerFolder, "content">, names: string[]): void {
  const { kind, folder, files } = layer;
  let room = kind === "project" ? MAX_PROJECT_BYTES : MAX_TABLE_BYTES;
  for (const name of names) {
    const path = folder + sep + name;
    try {
      if (kind === "project" && !isWithin(realpathSync.native(path), dirname(dirname(folder))))
        throw new Error("a link leads out of the project");
      const stats = statSync(path);
      if (!stats.isFile()) continue;
      if (stats.size > room || (kind === "project" && files.length === MAX_PROJECT_FILES))
        throw new Error(`the layer is past its limit${kind === "project" ? " of 1 MiB in 200 files" : ""}`);
      const bytes = readBytes(path, room);
      room -= bytes.length;
      files.push({ name, bytes });
    } catch (error) {
      layer.fault = `${shortPath(path)}: cannot read this: ${causeOf(error)}`;
      return;
    }
  }
}

export const hasRules = ({ files }: LayerFolder): boolean => files.some(({ name }) => kindOfName(name) !== "settings");

/** A link to nowhere is there, as when a share is not mounted. An exception is slow, and most machines have no managed layer. */
function isThere(folder: string): boolean {
  const quietly = { throwIfNoEntry: false };
  const parent = lstatSync(dirname(folder), quietly);
  return parent !== undefined && (lstatSync(folder, quietly) !== undefined || !statSync(dirname(folder), quietly));
}

/** `undefined` if there is no such folder, or it is empty. */
export function readLayerFolder(kind: LayerKind, folder: string): LayerFolder | undefined {
  const layer: Omit<LayerFolder, "content"> = { kind, folder, files: [], others: [], fault: undefined };
  const names: string[] = [];
  try {
    if (!isThere(folder)) return undefined;
    for (const name of readdirSync(folder).sort()) {
      const counts = name === TABLE_FILE || isRuleFileName(name) || kindOfName(name) === "settings";
      // An editor's lock file, such as `.#a.rules`, is a link to nowhere.
      (counts && !name.startsWith(".#") ? names : layer.others).push(name);
    }
  } catch (error) {
    if (errorCode(error) === "ENOTDIR" && kind === "project") return undefined;
    layer.fault = `${shortPath(folder)}: cannot read this: ${causeOf(error)}`;
  }
  readFiles(layer, names);
  if (layer.files.length + layer.others.length === 0 && layer.fault === undefined) return undefined;
  return withContent(layer);
}

export function withContent(layer: Omit<LayerFolder, "content">): LayerFolder {
  const sizes = layer.files.map(({ name, bytes }) => [name, bytes.length]);
  const heading = Buffer.from(`${JSON.stringify([layer.folder, sizes, layer.fault])}\n`);
  return Object.assign(layer, { content: Buffer.concat([heading, ...layer.files.map(({ bytes }) => bytes)]) });
}

/** For a file that is kept about the layer. Two projects may share a name, so that file also holds the content. */
export function fileNameOf({ kind, folder }: Pick<LayerFolder, "kind" | "folder">): string {
  if (kind !== "project") return kind;
  let hash = 0;
  for (let at = 0; at < folder.length; at++) hash = Math.imul(hash ^ folder.charCodeAt(at), 0x01000193);
  const name = basename(dirname(dirname(folder))).replace(/\W+/g, "-");
  return `${name.slice(0, 40)}-${(hash >>> 0).toString(16)}`;
}
