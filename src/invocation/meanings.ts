// From the roles that hold something else to the plain roles inside them: the value of `if=FILE`, the file in a sed
// script, the host in `host:path`.
import { isPathRole, type Role } from "../catalog/schema.ts";
import { goesUp, normalized, type Path, rawPathOf } from "../script/paths.ts";
import { foldersOf } from "../script/shell-state.ts";
import { isPlainDialect, pathsSpelledBy, type Speller, serverOf } from "../script/windows-paths.ts";
import { knownWord, piecesFit, textOf, unknownWord, type Word } from "../script/word.ts";
import { hostIn } from "./hosts.ts";
import type { Invocation, Use } from "./invocation.ts";
import { type Mention, readAwk, readJq, readSed } from "./readers/languages.ts";
import {
  ANYTHING,
  from,
  readData,
  readMount,
  readPathspec,
  readRemote,
  readRequirement,
  readUpload,
  savedFile,
} from "./readers/values.ts";

export interface Meaning extends Use {
  /** For the value of a `keyed` word. */
  readonly key?: string;
  /** The path may start at the root of the repository. */
  readonly isFromTop?: boolean;
}

const LANGUAGE_READERS = { sed: readSed, awk: readAwk, jq: readJq };

/** The role that a table with `*` in its keys gives. */
export function roleByKey(table: Record<string, Role> | undefined, key: string): Role | undefined {
  const fits = (pattern: string): boolean =>
    pattern.includes("*") ? piecesFit(pattern.split("*"), key) : pattern === key;
  return Object.entries(table ?? {}).find(([pattern]) => fits(pattern) || fits(pattern.toLowerCase()))?.[1];
}

function readKeyed(use: Use): Meaning[] {
  const { word, syntax } = use;
  const start = word.pieces[0] ?? "";
  const [whole, key] = /^\s*([^\s=]+)(?:\s*=|\s+)/.exec(start) ?? [start, word.value];
  const role = key === undefined ? undefined : roleByKey(syntax.inherited("keys"), key.toLowerCase());
  const value = { ...use, role, word: from(word, whole.length), key: key?.toLowerCase() };
  return role === "keyed" || (key === start && role !== "text") ? [{ ...value, role: undefined }] : meaningsOf(value);
}

function mentionsIn({
  role,
  word,
}: Pick<Use, "role" | "word">): (Mention & Partial<Pick<Meaning, "isNatural" | "isFromTop" | "doubt">>)[] | undefined {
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
    case "upload":
      return readUpload(word);
    case "credential":
      return [{ role: "read", word, doubt: "the program shows only a part of that file" }];
    case "mount":
      return readMount(word);
    case "requirement":
      return readRequirement(word);
    case "target":
      // make runs what `A!=text` and `A:=$(shell text)` hold, and any variable can name a program.
      return [{ role: word.value?.includes("=") === false ? "text" : "code", word }];
    case "copy-from":
    case "copy-to":
      return readRemote(word) ?? [{ role: role === "copy-to" ? "destination" : "read", word }, ...mayBeRemote];
    case "mirror": {
      const contents: Word = { ...unknownWord(textOf(word), [`${word.value}/`, ""]), holes: ["star"] };
      const deleted = word.value === undefined || readRemote(word) ? ANYTHING : contents;
      return [...(mentionsIn({ role: "copy-to", word }) ?? []), { role: "delete-tree", word: deleted }];
    }
    case "endpoint":
      return start.includes(":/") || mayBeRemote.length > 0 ? [{ role: "url", word }] : [];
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
      if (revision !== undefined) return [{ role: "read", word: from(word, revision.length), isFromTop: true }];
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

function asItsProgramReads(meaning: Meaning): Meaning[] {
  const { role, word, option, syntax } = meaning;
  if (!isPathRole(role)) return [meaning];
  // tar's archive may lie on another host, whatever it does with it.
  if (syntax.style === "tar" && option)
    return [meaning, ...(readRemote(word) ?? []).map((host) => ({ ...meaning, ...host }))];
  if (option || !syntax.inherited("pathspecs")) return [meaning];
  const spec = readPathspec(word);
  // To leave something out reads no more than to name nothing.
  if (spec.excludes && /^(?:read|list)/.test(role)) return [];
  return [{ ...meaning, word: spec.word, isFromTop: meaning.isFromTop || spec.isFromTop }];
}

export function meaningsOf(use: Meaning): Meaning[] {
  if (use.role === "keyed") return readKeyed(use);
  return (mentionsIn(use)?.map((mention) => ({ ...use, ...mention })) ?? [use]).flatMap(asItsProgramReads);
}

/** With its paths in the one notation, however its shell spells them. A share is also a host. */
export function withPlainPaths(meanings: Meaning[], folders: readonly Path[], speller: Speller): Meaning[] {
  if (isPlainDialect(speller.dialect)) return meanings;
  return meanings.flatMap((meaning) => {
    const { role, word, syntax } = meaning;
    if (!isPathRole(role) && role !== "code-file" && role !== "shell-file") return meaning;
    // What the entry itself supplies is in that notation already.
    if (meaning.isNatural) return meaning;
    return pathsSpelledBy(word, folders, speller, syntax.style === "cmdlet").flatMap((path): Meaning[] => {
      const [start = ""] = path.pieces;
      const server = serverOf(start);
      if (server === undefined) return [{ ...meaning, word: path }];
      const host = start.endsWith(server) && path.value === undefined ? ANYTHING : knownWord(server);
      return [
        { ...meaning, word: path },
        { ...meaning, role: "host", word: host },
      ];
    });
  });
}

const WEB = /^(?:git\+)?https?:\/\//i;
const SERVICE = /^(?:s?ftps?|ssh|git|wss?|tcp|oci|rtmps?|rtsp|postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?):\/\//i;

/**
 * Many programs take a URL in place of a file or a name: `docker build URL`, `psql URL`. So one counts as a host wherever a path
 * stands, and in the text of a program that contacts some host anyway. A link in an option's text, such as a comment, does not.
 */
export function strayUrlsIn(uses: readonly Use[]): Use[] {
  const urls = uses.filter(
    ({
      word: {
        pieces: [start = ""],
      },
    }) => WEB.test(start) || SERVICE.test(start),
  );
  if (urls.length === 0) return urls;
  const ownHosts = uses.flatMap(({ role, isNatural, word }) => (role === "host" && isNatural ? [word.value] : []));
  const isOwn = ({ word }: Use): boolean => ownHosts.some((host) => host !== undefined && host === hostIn(word));
  return urls
    .filter((use) => {
      const { role, option, word } = use;
      if (isPathRole(role) || role === "code-file") return true;
      return role === "text" && ownHosts.length > 0 && !isOwn(use) && !(option && WEB.test(word.pieces[0] ?? ""));
    })
    .map((use) => ({ ...use, role: "url" }));
}

/** Where a path really leads, in its normal form. */
export type Physical = (raw: Path) => Path;

/** The folders in which the command does its work, after `-C` and its like. Unlike `cd`, those follow a link before a `..`. */
export function workingFolders(
  { uses }: Invocation,
  start: readonly Path[],
  speller: Speller,
  physical?: Physical,
): readonly Path[] {
  let folders = start;
  for (const { role, word, doubt, syntax } of uses) {
    if (role !== "folder") continue;
    const moved = folders
      .flatMap((folder) =>
        pathsSpelledBy(word, [folder], speller, syntax.style === "cmdlet").map((each) => rawPathOf(each, folder)),
      )
      .flatMap((raw) => (physical && goesUp(raw) ? [normalized(raw), physical(raw)] : normalized(raw)));
    folders = foldersOf(doubt === undefined ? moved : [...folders, ...moved]);
  }
  return folders;
}
