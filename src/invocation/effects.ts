// What a command does, as plain data. What the catalog does not say is `unknown`, never nothing.
import { printable } from "../base/printable.ts";
import { shorten } from "../base/show.ts";
import { isLanguage, isPathRole, type Nature, type PathRole } from "../catalog/schema.ts";
import { childOf, type Path, pathOf, showPath, UNKNOWN_PATH } from "../script/paths.ts";
import type { Step } from "../script/step.ts";
import { textOf, type Word, withStart } from "../script/word.ts";
import type { Invocation } from "./invocation.ts";
import { type Meaning, meaningsOf, workingFolders } from "./meanings.ts";
import { backupsOf } from "./readers/languages.ts";
import type { Start } from "./start.ts";

export type Access = "read" | "list" | "write" | "delete";

export type Effect =
  /** `list` looks at a name and its attributes only. */
  | { kind: Access; path: Path; isTree: boolean }
  /** `undefined`: not known. */
  | { kind: "host" | "variable"; name: string | undefined; scheme?: string | undefined }
  | { kind: "start"; text: string }
  /** `code` runs code that cannot be read, and `change` changes what no path names. */
  | { kind: "code" | "change" | "unknown" };

const ACCESSES: Record<PathRole, readonly Access[]> = {
  read: ["read"],
  list: ["list"],
  write: ["write"],
  edit: ["read", "write"],
  delete: ["delete"],
  "read-tree": ["read"],
  "list-tree": ["list"],
  "write-tree": ["write"],
  "edit-tree": ["read", "write"],
  "delete-tree": ["delete"],
  move: ["read", "delete"],
  output: ["write"],
  destination: ["write"],
};

const BY_NATURE: Record<Nature | "unknown", readonly Effect[]> = {
  reads: [],
  writes: [],
  starts: [],
  folder: [],
  changes: [{ kind: "change" }],
  project: [{ kind: "code" }],
  unknown: [{ kind: "unknown" }],
};

/** To read or write these touches no file. */
const DEVICE = /^\/dev\/(?:null|zero|stdin|stdout|stderr|tty|fd\/\d+)$/;

const pathsOf = (word: Word, folders: readonly Path[]): Path[] =>
  word.count === "any" ? [UNKNOWN_PATH] : folders.map((folder) => pathOf(word, folder));

function onPaths(accesses: readonly Access[], paths: readonly Path[], isTree: boolean): Effect[] {
  return accesses.flatMap((kind) =>
    paths.flatMap((path) => (kind !== "delete" && DEVICE.test(path) ? [] : { kind, path, isTree })),
  );
}

/** As a URL parser reads it, if all of it lies in the word's known start. */
function hostIn({ value, pieces: [start = ""] }: Word): string | undefined {
  const url = /^[a-z][\w+.-]*:\/\//i.test(start) ? start.replace(/^[^:]*/, "http") : `http://${start}`;
  // Programs differ on a backslash, and curl expands braces.
  const [authority = "", end] = /^http:\/\/[^/?#]*(.)?/s.exec(url) ?? [];
  if ((value === undefined && end === undefined) || /[\\{\s]/.test(authority) || !URL.canParse(authority))
    return undefined;
  return new URL(authority).hostname.replace(/\.$/, "");
}

function pathEffects(
  { role, word, option, isRecursive, at }: Meaning & { role: PathRole },
  all: readonly Meaning[],
  folders: readonly Path[],
): Effect[] {
  if ((word.value === "-" && /^(?:read|output)/.test(role)) || word.text?.match(/^[<>]\(/)) return [];
  const paths = pathsOf(word, folders);
  if (role !== "destination")
    return onPaths(
      ACCESSES[role],
      paths,
      role === "move" || role.endsWith("-tree") || (isRecursive === true && !option),
    );
  const sources = all.filter(
    (other) => isPathRole(other.role) && other.role !== role && !other.option && other.at !== at,
  );
  const isTree =
    isRecursive ||
    sources.some((source) => source.isRecursive || source.role === "move" || source.role?.endsWith("-tree"));
  const inside = sources.flatMap((source) =>
    folders.flatMap((folder) =>
      pathsOf(word, [folder]).map((path) => childOf(path, pathsOf(source.word, [folder])[0] ?? UNKNOWN_PATH)),
    ),
  );
  return onPaths(["write"], [...paths, ...inside], isTree);
}

function effectsOfMeaning(meaning: Meaning, all: readonly Meaning[], folders: readonly Path[]): Effect[] {
  const { role, word } = meaning;
  if (isPathRole(role)) return pathEffects({ ...meaning, role }, all, folders);
  if (isLanguage(role) || role === "code" || role === "code-file" || role === "shell-file") return [{ kind: "code" }];
  if (role === "variable") return [{ kind: "variable", name: word.value }];
  if (role === "git-alias")
    return meaning.key?.startsWith("alias.") || word.value?.[0] === "!" ? [] : [{ kind: "code" }];
  if (role !== "url" && role !== "host") return role === undefined ? [{ kind: "unknown" }] : [];
  const [scheme] = /^file:(?:\/\/[^/]*)?/i.exec(word.pieces[0] ?? "") ?? [];
  if (scheme === undefined)
    return [
      {
        kind: "host",
        name: hostIn(word),
        scheme: /^[a-z][\w+.-]*(?=:\/\/)/i.exec(word.pieces[0] ?? "")?.[0].toLowerCase(),
      },
    ];
  const path = withStart(word, word.pieces[0]?.slice(scheme.length) ?? "");
  return onPaths(["read"], /%/.test(word.pieces.join("")) ? [UNKNOWN_PATH] : pathsOf(path, folders), false);
}

function effectOfStart(start: Start): Effect[] {
  if (start.kind === "alias") return [];
  if (start.kind === "command") return [{ kind: "start", text: start.words.map(textOf).join(" ") }];
  return [start.kind === "script" ? { kind: "start", text: start.script.trim() } : { kind: "code" }];
}

export function effectsOfInvocation(
  invocation: Invocation,
  starts: readonly Start[],
  start: readonly Path[],
): Effect[] {
  const { uses, syntaxes, natures, inputs, hasUnknownOption, openAt } = invocation;
  const folders = workingFolders(invocation, start);
  const backups = syntaxes.some(({ entry }) => entry.reader === "sed") ? backupsOf(uses) : [];
  const meanings = [...uses, ...backups].flatMap(meaningsOf);
  const readsCode = inputs.some(isLanguage) && starts.length === 0;
  return [
    ...meanings.flatMap((meaning) => effectsOfMeaning(meaning, meanings, folders)),
    ...starts.flatMap(effectOfStart),
    ...natures.flatMap((nature) => BY_NATURE[nature ?? "unknown"]),
    ...(hasUnknownOption || openAt !== undefined ? BY_NATURE.unknown : []),
    ...(readsCode ? BY_NATURE.project : []),
  ];
}

export const effectsOfRedirections = ({ redirections, folders }: Step): Effect[] =>
  redirections.flatMap(({ access, target }) => onPaths([access], pathsOf(target, folders), false));

/** In the notation of the catalog's examples, and safe to print. */
export function showEffect(effect: Effect, cwd: Path, home: string | undefined): string {
  if ("path" in effect)
    return `${effect.kind}${effect.isTree ? "-tree" : ""} ${printable(shorten(showPath(effect.path, cwd, home), 200))}`;
  if ("text" in effect) return `start ${printable(shorten(effect.text, 200))}`;
  return "name" in effect ? `${effect.kind} ${printable(shorten(effect.name ?? "?"))}` : effect.kind;
}
