// From the roles that hold something else to the plain roles inside them: the value of `if=FILE`, the file in a sed
// script, the host in `host:path`.
import type { Role } from "../catalog/schema.ts";
import { goesUp, normalized, type Path, rawPathOf } from "../script/paths.ts";
import { foldersOf } from "../script/shell-state.ts";
import { knownWord, piecesFit, unknownWord, type Word, withStart } from "../script/word.ts";
import type { Invocation, Use } from "./invocation.ts";
import { type Mention, readAwk, readJq, readSed } from "./readers/languages.ts";

export interface Meaning extends Use {
  /** For the value of a `keyed` word. */
  readonly key?: string;
}

const LANGUAGE_READERS = { sed: readSed, awk: readAwk, jq: readJq };
const ANYTHING = unknownWord("?", ["", ""]);

/** The role that a table with `*` in its keys gives. */
export function roleByKey(table: Record<string, Role> | undefined, key: string): Role | undefined {
  const fits = (pattern: string): boolean =>
    pattern.includes("*") ? piecesFit(pattern.split("*"), key) : pattern === key;
  return Object.entries(table ?? {}).find(([pattern]) => fits(pattern) || fits(pattern.toLowerCase()))?.[1];
}

const from = (word: Word, offset: number): Word => withStart(word, (word.pieces[0] ?? "").slice(offset));

function readKeyed(use: Use): Meaning[] {
  const { word, syntax } = use;
  const start = word.pieces[0] ?? "";
  const [whole, key] = /^\s*([^\s=]+)(?:\s*=|\s+)/.exec(start) ?? [start, word.value];
  const role = key === undefined ? undefined : roleByKey(syntax.inherited("keys"), key.toLowerCase());
  const value = { ...use, role, word: from(word, whole.length), key: key?.toLowerCase() };
  return role === "keyed" || (key === start && role !== "text") ? [{ ...value, role: undefined }] : meaningsOf(value);
}

/** `@FILE`, `name=@FILE`, `name=<FILE`, `name@FILE` and `file://FILE`. An address such as `to=a@b` names none. */
function readData(word: Word): Mention[] {
  // In curl's `--write-out`.
  if (word.spelled.includes("%output{")) return [{ role: "write", word: ANYTHING }];
  const [start] = /^(?:[^=@]*=[@<]|[^=@\s{"]*@|fileb?:\/\/)/.exec(word.pieces[0] ?? "") ?? [];
  if (start !== undefined) {
    const file = from(word, start.length);
    return [{ role: "read", word: file.value === undefined ? file : knownWord(file.value.replace(/;\w+=.*/s, "")) }];
  }
  return word.value === undefined && /^[^=@\s{"]*=?$/.test(word.pieces[0] ?? "")
    ? [{ role: "read", word: ANYTHING }]
    : [];
}

/** A URL or `host:path`; or else nothing, for a local path. */
function readRemote(word: Word): Mention[] | undefined {
  const start = word.pieces[0] ?? "";
  if (/^[a-z][\w+.-]*:\/\//i.test(start)) return [{ role: "url", word }];
  if (/^[a-z]+::/i.test(start)) return [{ role: "code", word }];
  const [, host] = /^((?:[^/:[]*@)?(?:\[[^\]]*\]|[^/:]+)):/.exec(start) ?? [];
  return host === undefined ? undefined : [{ role: "host", word: knownWord(host) }];
}

/** The file that a download is saved as, which has the last name of its URL. */
function savedFile({ value }: Word): Word {
  const name = /^(?:[a-z][\w+.-]*:\/\/)?[^/]*(?:\/(?:[^?#]*\/)?([^#]*))?/i.exec(value ?? "")?.[1];
  return value === undefined || /[%/*{[]/.test(name ?? "") ? ANYTHING : knownWord(name || "index.html");
}

function mentionsIn({ role, word }: Use): (Mention & Pick<Use, "isNatural">)[] | undefined {
  const start = word.pieces[0] ?? "";
  const mayBeRemote: Mention[] =
    word.value === undefined && !start.includes("/") ? [{ role: "host", word: ANYTHING }] : [];
  switch (role) {
    case "sed":
    case "awk":
    case "jq":
      return word.value === undefined ? [{ role: undefined, word }] : LANGUAGE_READERS[role](word.value);
    case "data":
      return readData(word);
    case "copy-from":
    case "copy-to":
      return readRemote(word) ?? [{ role: role === "copy-to" ? "destination" : "read", word }, ...mayBeRemote];
    case "download":
      return [
        { role: "url", word },
        { role: "write", word: savedFile(word) },
      ];
    case "remote":
      if (/^[./]/.test(start)) return [{ role: "read-tree", word }];
      // The repository's settings say where a name such as `origin` leads, and no argument does.
      return readRemote(word) ?? [{ role: "host", word: ANYTHING, isNatural: /^[\w.-]+$/.test(word.value ?? "") }];
    case "revision": {
      // `HEAD:.env` shows that file, and `:/text` searches messages.
      const [revision] = /^(?:[^:{]|\{[^}]*\})*:(?:[0-3]:)?(?!\/)/.exec(start) ?? [];
      if (revision !== undefined) return [{ role: "read", word: from(word, revision.length) }];
      return word.value === undefined
        ? [{ role: "read", word }]
        : /^(?:[.~]?\/|\.[\w.]|.*\.[A-Za-z]\w*$)/s.test(start) && !/\.\.(?!\/)/.test(start)
          ? [{ role: "read", word }]
          : [];
    }
    default:
      return undefined;
  }
}

export function meaningsOf(use: Meaning): Meaning[] {
  if (use.role === "keyed") return readKeyed(use);
  return mentionsIn(use)?.map((mention) => ({ ...use, ...mention })) ?? [use];
}

/** Where a path really leads, in its normal form. */
export type Physical = (raw: Path) => Path;

/** The folders in which the command does its work, after `-C` and its like. Unlike `cd`, those follow a link before a `..`. */
export function workingFolders({ uses }: Invocation, start: readonly Path[], physical?: Physical): readonly Path[] {
  let folders = start;
  for (const { role, word, doubt } of uses) {
    if (role !== "folder") continue;
    const moved = folders
      .map((folder) => rawPathOf(word, folder))
      .flatMap((raw) => (physical && goesUp(raw) ? [normalized(raw), physical(raw)] : normalized(raw)));
    folders = foldersOf(doubt === undefined ? moved : [...folders, ...moved]);
  }
  return folders;
}
