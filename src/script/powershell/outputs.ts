// What a cmdlet hands down the pipeline, where that says something of a path or is plain text.
//
//   Get-ChildItem src -Recurse -Filter *.cs | Sort-Object Length      files under `src` with such a name
//   Get-Content a.txt | Select-Object -First 5                        lines
//   Import-Csv a.csv                                                  anything

import { names } from "../../base/words.ts";
import { BELOW, markedTextOf, UNNAMED_HOME } from "../marked-text.ts";
import { isAdrift, isKnownPath, LETTERS, lastNameOf, type Path, pathOf, STAR } from "../paths.ts";
import type { Bound, Launch } from "../step.ts";
import { pathsSpelledBy, spelledOnWindows } from "../windows-paths.ts";
import { knownWord } from "../word.ts";
import {
  ANYTHING,
  FRESH_NAME,
  isListed,
  isText,
  itemsOf,
  joinedText,
  LINES,
  listOf,
  markedValue,
  SOME_TEXT,
  textValue,
  type Value,
} from "./values.ts";

export interface Whereabouts {
  readonly folders: readonly Path[];
  readonly launch: Launch;
  /** The script may change its folder, after which a path from a folder without a name means something else. */
  readonly moves: boolean;
}

const FILTERS = names("where-object sort-object get-unique tee-object");
const PRINTERS = names("out-string convertto-json convertto-csv split-path convert-path");
export const MOST_NAMES = 32;

export const valuesFor = ({ parameters }: Bound, ...wanted: string[]): Value[] =>
  parameters.flatMap(({ name = "", values }) => (wanted.includes(name) ? values : []));
export const has = ({ parameters }: Bound, wanted: string): boolean => parameters.some(({ name }) => name === wanted);

export const mayBeNothing = ({ mayBeAbsent, value }: Value): boolean => mayBeAbsent === true || value === "";

/** A path in our notation as the script would spell it. */
export function fileAt(
  path: Path,
  { launch, moves }: Whereabouts,
  pathProperty: Value["pathProperty"],
  end = "",
): Value {
  if (isAdrift(path) || (path[0] === "." && moves)) return ANYTHING;
  const isNative = launch.dialect.isWindows && /^\/(?:[a-z](?:\/|$)|\\)/.test(path);
  return {
    ...markedValue((isNative ? spelledOnWindows(path) : path.replace(/^~/, UNNAMED_HOME)) + end),
    kind: "file",
    pathProperty,
  };
}

/** `undefined` for what is no file's path. */
function pathsOf(values: readonly Value[], { folders, launch }: Whereabouts): (Path | undefined)[] {
  return values.flatMap((value) => {
    const words = pathsSpelledBy(value, folders, launch, true);
    // PowerShell drops a `..` before it asks the disk.
    const paths = words.flatMap((word) => folders.map((folder) => pathOf(word, folder)));
    return paths.length === 0 ? undefined : paths;
  });
}

export const mayLeadOut = (bound: Bound): boolean =>
  valuesFor(bound, "-Filter").some((filter) => /[\0\\/]/.test(markedTextOf(filter)));

function namesFor(filters: readonly Value[]): string[] | undefined {
  const all = filters.map((filter) =>
    markedTextOf(filter)
      .replace(/\*+/g, STAR)
      .replace(/\?|\[.*\]/gs, LETTERS),
  );
  const isTelling = (name: string): boolean => !/[\0\x03-\x05\\/`<>"~]|^[\x01\x02.]*$/.test(name);
  return all.length > 0 && all.length <= MOST_NAMES && all.every(isTelling) ? all : undefined;
}

function listing(bound: Bound, whereabouts: Whereabouts): Value {
  const roots = valuesFor(bound, "-Path", "-LiteralPath");
  // -Include counts only where the listing goes down.
  const included = has(bound, "-Recurse") && !has(bound, "-LiteralPath") ? valuesFor(bound, "-Include") : [];
  const filtered = namesFor(valuesFor(bound, "-Filter")) ?? namesFor(included);
  // Then a folder that a wildcard fits is listed too, though one is hardly named like `*.cs`.
  const opensFolders = ["-Recurse", "-Depth", "-Include", "-Exclude"].some((name) => has(bound, name));
  const files = pathsOf(roots.every(mayBeNothing) ? [...roots, knownWord(".")] : roots, whereabouts).map(
    (path): Value => {
      if (path === undefined) return ANYTHING;
      const name = lastNameOf(path);
      const folder = isKnownPath(name) ? path : path.slice(0, -name.length - 1) || "/";
      const isNarrow = folder !== path && (opensFolders ? /^\x01\.\w+$/.test(name) : !/^[\x01\x02.]*$/.test(name));
      const own = isNarrow ? [name] : undefined;
      return isKnownPath(folder) && !isAdrift(name)
        ? { ...fileAt(folder, whereabouts, "fullname", BELOW), names: filtered ?? own }
        : ANYTHING;
    },
  );
  return withSought(someOf(listOf(files)), included.length > 0 ? undefined : namesFor(valuesFor(bound, "-Include")));
}

/** Names that are asked for, though others may come too, can still meet a restriction. */
function withSought(files: Value, names: readonly string[] | undefined): Value {
  return names
    ? listOf([files, ...itemsOf(files).flatMap((file) => (isListed(file) ? { ...file, names } : []))])
    : files;
}

/** `Where-Object Name -eq .env`, or the same in a block, as the script spells it. */
export function filteredBy(source: string, input: Value): Value {
  const tests = [...source.matchAll(/\b(name|extension)\s+-[ci]?(?:eq|like)\s+['"]?([\w.*?-]+)/gi)];
  return withSought(
    input,
    namesFor(tests.map(([, property = "", text]) => textValue(`${/^e/i.test(property) ? "*" : ""}${text}`))),
  );
}

/** For a file: its path as text. */
export function propertyOf(target: Value, name: string): Value {
  const each = (item: Value): Value => {
    if (item.kind === "match" && /^(?:path|line|filename)$/i.test(name)) return { ...SOME_TEXT, count: item.count };
    if (item.kind !== "file") return ANYTHING;
    if (item.pathProperty === name.toLowerCase().replace(/^provider/, "")) return { ...item, kind: "text" };
    return /^(?:name|basename|extension|directoryname)$/i.test(name) ? { ...SOME_TEXT, count: item.count } : ANYTHING;
  };
  return target.items ? listOf(target.items.map(each)) : each(target);
}

/** Some of them, or none. */
export const someOf = (input: Value): Value => listOf(itemsOf(input).map((item) => ({ ...item, count: "any" })));

function selection(bound: Bound, input: Value): Value {
  const [expanded] = valuesFor(bound, "-ExpandProperty");
  if (has(bound, "-Property") || has(bound, "-ExcludeProperty")) return ANYTHING;
  return someOf(expanded ? propertyOf(input, expanded.value ?? "") : input);
}

/** `input` is absent at the start of a pipeline. */
export function outputOfCmdlet(
  builtin: string,
  bound: Bound,
  input: Value | undefined,
  whereabouts: Whereabouts,
): Value {
  const { folders, launch } = whereabouts;
  if (PRINTERS.has(builtin)) return LINES;
  if (builtin === "select-string") return { ...ANYTHING, kind: "match" };
  if (builtin === "new-guid" && bound.parameters.length === 0) return FRESH_NAME;
  if (bound.parameters.some(({ name }) => name === undefined)) return ANYTHING;
  const paths = valuesFor(bound, "-Path", "-LiteralPath");
  if (builtin === "get-content") {
    // `function:name` holds a script block, and `variable:name` anything.
    const sources = [...paths, ...(input ? itemsOf(input) : [])];
    return pathsOf(sources, whereabouts).every((path) => path !== undefined && path[0] !== "\0") ? LINES : ANYTHING;
  }
  if (input) {
    if (has(bound, "-InputObject")) return ANYTHING;
    if (builtin === "select-object") return selection(bound, input);
    return FILTERS.has(builtin) ? someOf(input) : ANYTHING;
  }
  switch (builtin) {
    case "get-childitem":
      return has(bound, "-Name") ? LINES : mayLeadOut(bound) ? ANYTHING : listing(bound, whereabouts);
    case "get-item":
    case "resolve-path": {
      const files = pathsOf(paths, whereabouts).map((path) =>
        path ? fileAt(path, whereabouts, builtin === "get-item" ? "fullname" : "path") : ANYTHING,
      );
      const [only, other] = files;
      if (bound.parameters.some(({ name }) => name?.startsWith("-Relative"))) return LINES;
      // What is not there gives nothing, and `"$nothing\*"` is all of a drive.
      return only && !other && paths[0]?.value === "." && !paths[0].mayBeAbsent && bound.parameters.length === 1
        ? only
        : someOf(listOf(files));
    }
    case "get-location": {
      const [only, other] = folders;
      return only && !other && bound.parameters.length === 0 ? fileAt(only, whereabouts, "path") : ANYTHING;
    }
    case "join-path": {
      const children = valuesFor(bound, "-ChildPath", "-AdditionalChildPath");
      const isPlain = paths.length === 1 && children.length === bound.parameters.length - 1 && children.length > 0;
      const joined = joinedText([...paths, ...children], launch.dialect.isWindows ? "\\" : "/");
      return !isPlain ? LINES : [...paths, ...children].some(mayBeNothing) ? someOf(joined) : joined;
    }
    case "write-output": {
      const [only, other] = valuesFor(bound, "-InputObject");
      return only && !other && bound.parameters.length === 1 && isText(only) && !only.mayBeAbsent
        ? { ...only, isOperand: false }
        : ANYTHING;
    }
    default:
      return ANYTHING;
  }
}
