// From a path as Windows, PowerShell or Git Bash reads it, to the one notation of paths.ts.
//
//   C:\a   c:/a   \\?\C:\a   /c/a   FileSystem::C:\a        /c/a
//   \a                                                      /c/a, in a folder on C:
//   \\server\share\a                                        /\\server/share/a, which no other name can spell
//   HKLM:\a                                                 /HKLM:/a
//
// A spelling that can mean several things gives them all, since a restriction needs one and an allow must cover each.
import { asMarkedText, markedTextOf, UNNAMED_HOME, wordOfMarked } from "./marked-text.ts";
import { LETTERS, normalized, type Path, pathOf, STAR, TEXT } from "./paths.ts";
import type { Dialect, Step } from "./step.ts";
import { anyWords, textOf, type Word } from "./word.ts";

export interface Speller {
  readonly dialect: Dialect;
  readonly home: string | undefined;
}

const SHARE = "/\\\\";
const DRIVE = /^([a-z]):(\/?)/i;
/** Their items are no files. */
const SESSION_DRIVE = /^(?:[\w.]+\/)?(?:env|environment|alias|function|variable):/i;
const HIVES: Record<string, string> = {
  LOCAL_MACHINE: "HKLM",
  CURRENT_USER: "HKCU",
  CLASSES_ROOT: "HKCR",
  USERS: "HKU",
};
const REGISTRY = /^(?:(?:[\w.]+\/)?registry::)?(?:(HK(?:LM|CU|CR|U))|HKEY_(\w+))(?::|(?=\/|$))\/?/i;

export const isWindowsPath = (path: string | undefined): boolean => /^(?:[a-z]:[\\/]|\\\\)/i.test(path ?? "");
/** Paths are written as this module takes them, or may be. */
export const isPlainDialect = ({ shell, isWindows }: Dialect): boolean => shell === "bash" && !isWindows;
/** The machine that a path in our notation lies on. */
export const serverOf = (path: string): string | undefined => /^\/\\\\([^/]+)/.exec(path)?.[1];

const rootOf = (folder: Path): Path => /^\/(?:[a-z](?=\/|$)|\\\\[^/]+\/[^/]+)/i.exec(folder)?.[0] ?? "";

function onServer(path: string): string[] {
  const [, drive, rest] = /^[^/]+\/([a-z])\$((?:\/.*)?)$/is.exec(path) ?? [];
  // `\\localhost\c$` is this machine's drive, and any other name may be this machine's too.
  return drive ? [SHARE + path, `/${drive.toLowerCase()}${rest}`] : [SHARE + path];
}

/** `path` has forward slashes. */
function fromRoots(path: string, folders: readonly Path[]): string[] {
  const [device] = /^\/(?:\/[?.]|\?\?)\//.exec(path) ?? [];
  if (device) {
    const rest = path.slice(device.length);
    if (/^unc\//i.test(rest)) return onServer(rest.slice(4));
    if (/^[a-z]:$/i.test(rest)) return [`/dev/HarddiskVolume${LETTERS}`, `/${rest.charAt(0).toLowerCase()}`];
    if (DRIVE.test(rest)) return fromRoots(rest.replace(DRIVE, "$1:/"), folders);
    return /^(?:volume\{|global)/i.test(rest) ? [rest.replace(/^[^/]*/, TEXT)] : [`/dev/${rest}`];
  }
  if (/^\/\/[^/]/.test(path)) return onServer(path.slice(2));
  if (path.startsWith(UNNAMED_HOME)) return [path];
  if (path[0] === "/") return folders.map((folder) => rootOf(folder) + path);
  const [start, letter = "", slash] = DRIVE.exec(path) ?? [];
  if (start === undefined) return [path];
  const [root, rest] = [`/${letter.toLowerCase()}`, path.slice(start.length)];
  if (slash) return [`${root}/${rest}`];
  // `D:a` starts from wherever that drive was last left.
  return folders.flatMap((folder) =>
    rootOf(folder) === root ? `./${rest}` : [`${root}/${rest}`, `${root}/${TEXT}/${rest}`],
  );
}

/** A folder that the caller names, if it is written as on Windows. */
export const folderOnWindows = (folder: string): string =>
  isWindowsPath(folder) ? (fromRoots(folder.replaceAll("\\", "/"), [])[0] ?? folder) : folder;

/** The other way round. */
export const spelledOnWindows = (path: Path): string =>
  path
    .replace(/^\/([a-z])(?:\/|$)/, (_, drive: string) => `${drive.toUpperCase()}:/`)
    .replace(SHARE, "//")
    .replaceAll("/", "\\");

/** As marked text, and as the script would spell it. */
export const homeOf = ({ dialect, home }: Speller): string =>
  home ? asMarkedText(dialect.isWindows ? spelledOnWindows(home) : home) : UNNAMED_HOME;

function withWildcards(path: string, isCmdlet: boolean): string[] {
  const marked = path
    .replace(/(?<=^|[/:])\*\.\*$/, "*")
    .replace(/\*+/g, STAR)
    .replace(/(?<!^\/[/?]?)\?|[<>"]/g, LETTERS);
  const all = isCmdlet ? [marked, marked.replace(/\[[^[/]*\]|`/g, LETTERS)] : [marked];
  // Unlike bash's, a `*` also fits a leading dot.
  const [, folder, name] = /^(.*\/|)\x01([^./\x01][^/]*)$/s.exec(marked) ?? [];
  return name === undefined ? all : [...all, `${folder}.${name.replaceAll(STAR, "")}`];
}

/** `PROGRA~1` may be any name, `.. ` may be `..`, and `a:b` is a stream of the file `a`. */
function withOddNames(path: string): string[] {
  const names = path.split("/").map((name) => {
    if (/^[^.~]{1,6}~\d{1,6}(?:\.[^.]{0,3})?$/.test(name)) return LETTERS;
    return /^[. ]+$/.test(name) && name.includes(" ") ? TEXT : name;
  });
  const [file] = /^[^:]+(?=:)/.exec(names.at(-1) ?? "") ?? [];
  return file === undefined ? [names.join("/")] : [names.join("/"), names.with(-1, file).join("/")];
}

function ofProvider(path: string): string[] | undefined {
  if (!/^[^/:]{2,}:|^[\w.]+\/\w+::/.test(path)) return undefined;
  if (SESSION_DRIVE.test(path)) return [];
  const [start, short, long = ""] = REGISTRY.exec(path) ?? [];
  if (start) return [`/${short?.toUpperCase() ?? HIVES[long.toUpperCase()] ?? "HKLM"}:/${path.slice(start.length)}`];
  // Any other may be a drive that the session has made of some folder.
  return [path.replace(/^[^:]*:+\/?/, `${TEXT}/`), ...withOddNames(path).slice(1)];
}

function readingsOf(
  given: string,
  folders: readonly Path[],
  speller: Speller,
  isCmdlet: boolean,
  isLiteral = false,
): string[] {
  const { shell, isWindows } = speller.dialect;
  const fromHome = shell === "powershell" && /^~(?:[\\/]|$)/.test(given);
  const text = fromHome ? homeOf(speller) + given.slice(1) : given;
  const slashed = text.replaceAll("\\", "/");
  const path = isCmdlet ? slashed.replace(/^(?:[\w.]+\/)?filesystem::/i, "") : slashed;
  const provided = isCmdlet ? ofProvider(path) : undefined;
  if (provided) return provided;
  if (isWindows && shell !== "bash" && /^nul$/i.test(path)) return ["/dev/null"];
  // Git Bash reads it so, and so do the programs that come with it. WSL has the drives under /mnt.
  const asOnUnix = /^\/(?!\/)/.test(text) ? [path, path.replace(/^\/(?:mnt|cygdrive)(?=\/[a-z](?:\/|$))/i, "")] : [];
  if (asOnUnix.length > 0 && shell === "bash") return asOnUnix.flatMap(withOddNames);
  const globs = isLiteral || shell === "bash" || (!isWindows && !isCmdlet) ? [path] : withWildcards(path, isCmdlet);
  const onWindows = [...globs.flatMap((each) => fromRoots(each, isWindows ? folders : [""])), ...asOnUnix].flatMap(
    withOddNames,
  );
  return isWindows ? onWindows : [...onWindows, ...(isCmdlet ? globs : [text])];
}

/** The words that `rawPathOf` takes for a word that a command uses as a path. None, if it names no file. */
export function pathsSpelledBy(word: Word, folders: readonly Path[], speller: Speller, isCmdlet = false): Word[] {
  if (isPlainDialect(speller.dialect) || (word.count === "any" && word.pieces.join("") === "")) return [word];
  const text = markedTextOf(word);
  const readings = new Map<string, string>();
  for (const each of readingsOf(text, folders, speller, isCmdlet, word.isLiteral))
    readings.set(normalized(`./${each}`) + each[0], each);
  return [...readings.values()].map((each) =>
    each === text ? word : { ...wordOfMarked(each, word), count: word.count, names: word.names },
  );
}

export const pathsFrom = (word: Word, folder: Path, speller: Speller, isCmdlet = false): Path[] =>
  pathsSpelledBy(word, [folder], speller, isCmdlet).map((each) => pathOf(each, folder));

/** With the files of its redirections in the one notation. */
export function withPlainTargets(step: Step, speller: Speller): Step {
  if (step.redirections.length === 0 || isPlainDialect(speller.dialect)) return step;
  const redirections = step.redirections.flatMap((redirection) => {
    const { target } = redirection;
    const targets = pathsSpelledBy(target, step.folders, speller, speller.dialect.shell === "powershell");
    // `> variable:x` is no file, and no more harmless for that.
    return (targets.length > 0 ? targets : [anyWords(textOf(target))]).map((each) => ({
      ...redirection,
      target: each,
    }));
  });
  return { ...step, redirections };
}
