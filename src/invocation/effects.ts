// What a command does, as plain data. What the catalog does not say is `unknown`, never nothing.
import { printable } from "../base/printable.ts";
import { shorten } from "../base/show.ts";
import { isLanguage, isPathRole, type Nature, type PathRole } from "../catalog/schema.ts";
import {
  childOf,
  normalized,
  type Path,
  pathOf,
  rawPathOf,
  showPath,
  subjectOf,
  UNKNOWN_PATH,
} from "../script/paths.ts";
import type { Redirection, Step } from "../script/step.ts";
import { type Speller, serverOf } from "../script/windows-paths.ts";
import { knownWord, outlineOf, textOf, type Word, withStart } from "../script/word.ts";
import { hostIn, likelyHostsIn } from "./hosts.ts";
import type { Invocation, Use } from "./invocation.ts";
import { type Meaning, meaningsOf, strayUrlsIn, withPlainPaths } from "./meanings.ts";
import { type Names, namesInOptions } from "./name-filters.ts";
import { namesDeletedBy } from "./readers/find.ts";
import { backupsOf } from "./readers/languages.ts";
import type { Start } from "./start.ts";

export type Access = "read" | "list" | "write" | "delete";

export interface PathEffect {
  /** `list` looks at a name and its attributes only. */
  kind: Access;
  path: Path;
  isTree: boolean;
  /** It is about what has such a name at any depth under `path`, and with `isTree` about all under that. */
  name?: Path | undefined;
  /** The path as it is spelled, if that is not its normal form. */
  raw?: Path | undefined;
  /** The same path from the root of the repository, if it may start there. */
  fromTop?: Path | undefined;
  /** What is written there is a link to this, or else a copy of it, with the links that it holds. */
  source?: { path: Path; isLink: boolean } | undefined;
}

export type Effect = (
  | PathEffect
  /** `undefined`: not known. */
  | { kind: "host"; name: string | undefined; scheme?: string | undefined; likely?: readonly string[] | undefined }
  /** `variable` reads one. */
  | { kind: "variable" | "set"; name: string | undefined }
  | { kind: "start"; text: string }
  /** `code` runs code that rulesc cannot read, and `change` changes something other than a named file. */
  | { kind: "code" | "change" | "unknown" }
) & {
  /** The argument that causes it. Absent for a redirection, and for what the entry's nature is. */
  use?: Use | undefined;
};

/** What the meanings of one invocation share. */
interface Setting {
  readonly meanings: readonly Meaning[];
  readonly folders: readonly Path[];
  readonly only: Names;
  readonly sought: readonly Path[];
  readonly deleted: Names;
}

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
  link: ["read"],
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

/** To use these touches no file. */
const DEVICES: Record<Access, RegExp> = {
  read: /^\/dev\/(?:null|zero|tty|stdin|fd\/0)$/,
  list: /^\/dev\/(?:null|zero|tty|std(?:in|out|err)|fd\/\d+)$/,
  write: /^\/dev\/(?:null|zero|tty|stdout|stderr|fd\/[12])$/,
  delete: /^$/,
};
/** Any other use of one opens again whatever file the descriptor has, and in another way. */
const DESCRIPTOR = /^\/(?:dev\/std(?:in|out|err)|(?:dev|proc\/[^/]+)\/fd\/\d+)$/;

/** zsh makes a program's path of `=name`. */
function rawPathsOf(word: Word, folders: readonly Path[]): Path[] {
  if (/^=./.test(word.text ?? "")) return [UNKNOWN_PATH];
  const paths = folders.map((folder) => rawPathOf(outlineOf(word), folder));
  return word.count === "any" ? [...new Set([...paths, UNKNOWN_PATH])] : paths;
}

/** `src/**` and a name: zsh looks for the name at any depth, and bash in the folders one deep. */
function atAnyDepth(word: Word): { root: Word; name: Path; inBash: Word } | undefined {
  const { pieces, holes = [], count, spelled } = word;
  const [root = "", start = "", ...rest] = pieces;
  const isForm =
    count === "some" &&
    holes.lastIndexOf("text") === 0 &&
    /(?:^|\/)$/.test(root) &&
    /^\/[^/]*$/.test(start + rest.join(""));
  if (!isForm || !spelled.includes("**/") || pieces.join("").includes("*")) return undefined;
  const name = subjectOf({ ...word, pieces: [start.slice(1), ...rest], holes: holes.slice(1) });
  return name === ""
    ? undefined
    : { root: knownWord(root || "."), name, inBash: { ...word, holes: ["star", ...holes.slice(1)] } };
}

function onPaths(accesses: readonly Access[], rawPaths: readonly Path[], isTree: boolean, names?: Names): PathEffect[] {
  return accesses.flatMap((kind) =>
    rawPaths.flatMap((raw): PathEffect[] => {
      const path = normalized(raw);
      if (DEVICES[kind].test(path)) return [];
      if (kind !== "delete" && DESCRIPTOR.test(path)) return [{ kind, path: UNKNOWN_PATH, isTree }];
      return (names ?? [undefined]).map((name) => ({ kind, path, isTree, name, raw: raw === path ? undefined : raw }));
    }),
  );
}

const isTreeRole = ({ role, isRecursive, option }: Meaning): boolean =>
  role === "move" || role === "link" || role?.endsWith("-tree") === true || (isRecursive === true && !option);

/** A destination is written itself, or is a folder that gets the names of the other operands. */
function effectsOfDestination(
  { word, option, isRecursive, at, syntax }: Meaning,
  { meanings, folders }: Setting,
): PathEffect[] {
  const sources = meanings.filter(
    (other) => isPathRole(other.role) && other.role !== "destination" && !other.option && other.at !== at,
  );
  const isTree = isRecursive === true || sources.some((source) => source.role !== "link" && isTreeRole(source));
  // `a/.` and rsync's `a/` stand for what `a` holds.
  const isOnlyFolder =
    ((option !== undefined && syntax.style !== "cmdlet") || /(?:^|\/)\.\.?\/?$|^~\/?$/.test(word.spelled)) &&
    sources.length > 0 &&
    sources.every((source) => !/(?:^|\/)\.{0,2}$/.test(source.word.spelled));
  return folders.flatMap((folder) => {
    const [raw = UNKNOWN_PATH] = rawPathsOf(word, [folder]);
    const made = (target: Path, isWhole: boolean, from?: Meaning): PathEffect[] => {
      const effects = onPaths(["write"], [target], isWhole);
      if (!from) return effects;
      const isLink = from.role === "link";
      // A symbolic link is read from its own folder.
      const paths = new Set(rawPathsOf(from.word, isLink ? [folder, normalized(`${target}/..`)] : [folder]));
      return effects.flatMap((effect) => [...paths].map((path) => ({ ...effect, source: { path, isLink } })));
    };
    const [only, other] = sources;
    return [
      ...(isOnlyFolder ? made(raw, false) : made(raw, isTree, other ? undefined : only)),
      ...sources.flatMap((source) => {
        const from = source.word.count === "any" ? UNKNOWN_PATH : pathOf(source.word, folder);
        return made(raw + childOf("/", from), isTree, source);
      }),
    ];
  });
}

function pathEffects(meaning: Meaning, role: PathRole, setting: Setting): PathEffect[] {
  const { word, option } = meaning;
  const { folders, only, sought, deleted } = setting;
  if ((word.value === "-" && /^(?:read|output)/.test(role)) || word.text?.match(/^[<>]\(/)) return [];
  if (role === "destination") return effectsOfDestination(meaning, setting);
  const [accesses, isTree] = [ACCESSES[role], isTreeRole(meaning)];
  if (word.holes?.[0] === "below")
    return onPaths(accesses, rawPathsOf(knownWord(word.pieces[0] ?? ""), folders), isTree || !word.names, word.names);
  const deep = atAnyDepth(word);
  if (deep)
    return [
      ...onPaths(accesses, rawPathsOf(deep.root, folders), isTree, [deep.name]),
      ...onPaths(accesses, rawPathsOf(deep.inBash, folders), isTree),
    ];
  // curl puts a part of the URL in place of `#1`.
  const paths = role === "output" && /#\d/.test(word.spelled) ? [UNKNOWN_PATH] : rawPathsOf(word, folders);
  if (meaning.isFromTop)
    return onPaths(accesses, paths, isTree).map((effect) => ({ ...effect, fromTop: pathOf(word, ".") }));
  const names = !isTree || option ? undefined : role === "delete-tree" ? deleted : only;
  if (names) return onPaths(accesses, paths, false, names);
  return [...onPaths(accesses, paths, isTree), ...(isTree && !option ? onPaths(accesses, paths, false, sought) : [])];
}

function effectsOfAddress(word: Word, folders: readonly Path[]): Effect[] {
  const start = word.pieces[0] ?? "";
  const [file] = /^file:(?:\/\/[^/]*)?/i.exec(start) ?? [];
  if (file === undefined) {
    const name = hostIn(word);
    const scheme = /^[a-z][\w+.-]*(?=:\/\/)/i.exec(start)?.[0].toLowerCase();
    return [{ kind: "host", name, scheme, likely: name === undefined ? likelyHostsIn(outlineOf(word)) : undefined }];
  }
  const path = withStart(
    word,
    start.slice(file.length).replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
  );
  const paths = rawPathsOf(path.value === undefined ? path : knownWord(path.value.replace(/[?#].*/s, "")), folders);
  return onPaths(["read"], /[%{[]/.test(word.pieces.join("")) ? [...paths, UNKNOWN_PATH] : paths, false);
}

function effectsOfMeaning(meaning: Meaning, setting: Setting): Effect[] {
  const { role, word } = meaning;
  if (isPathRole(role)) return pathEffects(meaning, role, setting);
  if (role === "code-file" || role === "shell-file")
    return [{ kind: "code" }, ...pathEffects({ ...meaning, role: "read", isRecursive: false }, "read", setting)];
  if (isLanguage(role) || role === "code") return [{ kind: "code" }];
  if (role === "variable") return [{ kind: "variable", name: word.value }];
  if (role === "git-alias")
    return meaning.key?.startsWith("alias.") || word.value?.[0] === "!" ? [] : [{ kind: "code" }];
  if (role === "url" || role === "host") return effectsOfAddress(word, setting.folders);
  return role === undefined ? [{ kind: "unknown" }] : [];
}

function effectOfStart(start: Start): Effect[] {
  if (start.kind === "alias") return [];
  if (start.kind === "command") return [{ kind: "start", text: start.words.map(textOf).join(" ") }];
  return [start.kind === "script" ? { kind: "start", text: start.script.trim() } : { kind: "code" }];
}

/** `words` are the command's own, `more` the uses of its environment, and `folders` those in which it works. */
export function effectsOfInvocation(
  invocation: Invocation,
  command: Speller & { words: readonly Word[]; starts: readonly Start[] },
  more: readonly Use[],
  folders: readonly Path[],
): Effect[] {
  const { uses, syntaxes, natures, inputs, hasUnknownOption, openAt } = invocation;
  const { words, starts } = command;
  const backups = syntaxes.some(({ entry }) => entry.reader === "sed") ? backupsOf(uses) : [];
  const spelled = [...uses, ...strayUrlsIn(uses), ...backups, ...more].flatMap(meaningsOf);
  const meanings = withPlainPaths(spelled, folders, command);
  const find = syntaxes.find(({ entry }) => entry.reader === "find");
  const setting = { meanings, folders, deleted: find && namesDeletedBy(words, find), ...namesInOptions(uses) };
  const readsCode = inputs.some(isLanguage) && starts.length === 0;
  return [
    ...meanings.flatMap((use) => effectsOfMeaning(use, setting).map((effect) => Object.assign(effect, { use }))),
    ...starts.flatMap(effectOfStart),
    ...natures.flatMap((nature) => BY_NATURE[nature ?? "unknown"]),
    ...(hasUnknownOption || openAt !== undefined ? BY_NATURE.unknown : []),
    ...(readsCode ? BY_NATURE.project : []),
  ];
}

export function effectsOfRedirection({ access, target }: Redirection, folders: readonly Path[]): Effect[] {
  // bash opens a socket for these.
  const [socket] = /^\/dev\/(?:tcp|udp)\//.exec(target.pieces[0] ?? "") ?? [];
  if (socket) return effectsOfAddress(withStart(target, target.pieces[0]?.slice(socket.length) ?? ""), folders);
  const server = serverOf(target.pieces[0] ?? "");
  const onFile = onPaths([access], rawPathsOf(target, folders), false);
  return server === undefined ? onFile : [...onFile, ...effectsOfAddress(knownWord(server), folders)];
}

export const effectsOfRedirections = ({ redirections, folders }: Step): Effect[] =>
  redirections.flatMap((redirection) => effectsOfRedirection(redirection, folders));

/** A word taken for a path that is read. */
export const effectsIfRead = (word: Word, folders: readonly Path[]): PathEffect[] =>
  onPaths(["read"], rawPathsOf(word, folders), false);

/** Not safe to print. */
export function showPathOf({ path, name }: PathEffect, cwd: Path, home: string | undefined): string {
  return showPath(name === undefined ? path : `${path === "/" ? "" : path}/**/${name}`, cwd, home);
}

/** In the notation of the catalog's examples, and safe to print. */
export function showEffect(effect: Effect, cwd: Path, home: string | undefined): string {
  if ("path" in effect)
    return `${effect.kind}${effect.isTree ? "-tree" : ""} ${printable(shorten(showPathOf(effect, cwd, home), 200))}`;
  if ("text" in effect) return `start ${printable(shorten(effect.text, 200))}`;
  return "name" in effect ? `${effect.kind} ${printable(shorten(effect.name ?? "?"))}` : effect.kind;
}
