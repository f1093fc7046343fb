// The values that hold a path or a host in a notation of their own: curl's `@FILE`, a mount, git's pathspecs.
import type { Role } from "../../catalog/schema.ts";
import { asText, STAR } from "../../script/paths.ts";
import { knownWord, textOf, unknownWord, type Word, withStart } from "../../script/word.ts";
import type { Mention } from "./languages.ts";

export const ANYTHING = unknownWord("?", ["", ""]);
const MOST_FILES = 32;

/** The word without so much of its known start. */
export const from = (word: Word, offset: number): Word => withStart(word, (word.pieces[0] ?? "").slice(offset));

const reading = (names: readonly string[]): Mention[] =>
  [...new Set(names)]
    .slice(0, MOST_FILES)
    .flatMap((name) => (name === "" ? [] : { role: "read", word: knownWord(name) }));
const READS_ANYTHING: Mention = { role: "read", word: ANYTHING };

/** `@FILE`, `name=@FILE`, `name=<FILE`, `name@FILE` and `file://FILE`. An address such as `to=a@b` names none. */
export function readData(word: Word): Mention[] {
  // In curl's `--write-out`.
  if (word.spelled.includes("%output{")) return [{ role: "write", word: ANYTHING }];
  const [start] = /^(?:[^=@]*=[@<]|[^=@\s{"]*@|fileb?:\/\/)/.exec(word.pieces[0] ?? "") ?? [];
  const file = start === undefined ? undefined : from(word, start.length);
  // A field of curl's forms can quote its file, list several, and take its headers from another.
  const [, headers] = /;\s*headers=[@<]"?([^;"]*)/i.exec(word.spelled) ?? [];
  const further = headers === undefined ? [] : [...reading([headers]), READS_ANYTHING];
  if (file?.value === undefined) {
    const mayNameFile = word.value === undefined && /^[^=@\s{"]*=?$/.test(word.pieces[0] ?? "");
    return [...(file ? [{ role: "read" as const, word: file }] : mayNameFile ? [READS_ANYTHING] : []), ...further];
  }
  const name = file.value.replace(/;\w+=.*/s, "");
  const parts = file.value.split(/[",]/).map((part) => part.replace(/;.*/s, ""));
  return [
    { role: "read", word: knownWord(name) },
    ...(parts.length > 1 ? [...reading(parts), READS_ANYTHING] : []),
    ...further,
  ];
}

/** curl expands braces and ranges in the name of a file to upload. */
export function readUpload(word: Word): Mention[] {
  if (!/[{[]/.test(word.pieces.join(""))) return [{ role: "read", word }];
  const [, start, choices = "", end] = /^([^{}]*)\{([^{}]*)\}([^{}]*)$/.exec(word.value ?? "") ?? [];
  return [
    ...reading(start === undefined ? [] : choices.split(",").map((choice) => start + choice + end)),
    READS_ANYTHING,
  ];
}

/** A URL or `host:path`; or else nothing, for a local path. */
export function readRemote(word: Word): Mention[] | undefined {
  const start = word.pieces[0] ?? "";
  if (/^[a-z][\w+.-]*:\/\//i.test(start)) return [{ role: "url", word }];
  if (/^[a-z]+::/i.test(start)) return [{ role: "code", word }];
  const [, host] = /^((?:[^/:[]*@)?(?:\[[^\]]*\]|[^/:]+)):/.exec(start) ?? [];
  return host === undefined ? undefined : [{ role: "host", word: knownWord(host) }];
}

/** The file that a download is saved as, which has the last name of its URL. */
export function savedFile({ value }: Word): Word {
  const name = /^(?:[a-z][\w+.-]*:\/\/)?[^/]*(?:\/(?:[^?#]*\/)?([^#]*))?/i.exec(value ?? "")?.[1];
  return value === undefined || /[%/*{[]/.test(name ?? "") ? ANYTHING : knownWord(name || "index.html");
}

/** `SOURCE:TARGET[:ro]`, or a list with `src=SOURCE`. A source that is no path is the name of a volume. */
export function readMount(word: Word): Mention[] {
  const start = word.pieces[0] ?? "";
  const role: Role = /[:,](?:ro|readonly)(?:=true|=1)?(?:,|$)|^id=/.test(word.spelled) ? "read-tree" : "edit-tree";
  const [listed] = /^(?:[^,]*,)*?(?:src|source)=/.exec(start) ?? [];
  const rest = from(word, listed?.length ?? 0);
  const end = (rest.pieces[0] ?? "").indexOf(listed ? "," : ":");
  if (end < 0 && rest.value === undefined) return [{ role, word: ANYTHING }];
  const source = (rest.pieces[0] ?? "").slice(0, end < 0 ? undefined : end);
  const isPath = listed ? !/type=(?:volume|tmpfs|cache)/.test(start) : end > 0 && /^[/.]/.test(source);
  return isPath ? [{ role, word: knownWord(source) }] : [];
}

/** The name of a package, or where one lies: `git+https://host/a`, `name@https://host/a.tgz`, `../a`. */
export function readRequirement(word: Word): Mention[] {
  const start = word.pieces[0] ?? "";
  const [name] = /^(?:@?[\w./[\],-]+\s*@\s*)?(?:git\+)?(?=[a-z][\w+.-]*:\/\/)/i.exec(start) ?? [];
  if (name !== undefined) return [{ role: "url", word: from(word, name.length) }];
  if (start.startsWith("git@")) return readRemote(word) ?? [];
  return /^(?:\/|\.\.\/)/.test(start) ? [{ role: "read", word }] : [];
}

/** git's own wildcards cross folders, so `src/*.ts` is like what `find src -name '*.ts'` finds. */
function withWildcards(word: Word): Word {
  const pieces = word.value?.split(/\*+|\?|\[[^\]]{1,64}\]/) ?? [];
  const [first = "", ...rest] = pieces;
  if (rest.length === 0) return word;
  if (rest.some((piece) => piece.includes("/"))) return unknownWord(textOf(word), pieces);
  const cut = first.lastIndexOf("/") + 1;
  const name = [first.slice(cut), ...rest].map(asText).join(STAR);
  return {
    ...unknownWord(textOf(word), [first.slice(0, cut) || ".", ""], word.spelled, ["below"]),
    names: name === STAR ? undefined : [name],
  };
}

/** `:/a` and `:(top)a` start at the repository's root. One that excludes, as `:!a` does, stands for all the rest. */
export function readPathspec(word: Word): { word: Word; isFromTop: boolean; excludes: boolean } {
  const [magic = ""] = /^:(?:\([^)]*\)|[/!^]*:?)/.exec(word.pieces[0] ?? "") ?? [];
  const excludes = /[!^]|exclude/.test(magic);
  const bare = magic === "" ? word : from(word, magic.length);
  return {
    word: excludes || bare.value === "" ? knownWord(".") : withWildcards(bare),
    isFromTop: /\/|top/.test(magic),
    excludes,
  };
}
