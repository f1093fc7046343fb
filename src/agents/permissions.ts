// What the readers of the agents' own permissions share.
import type { Node } from "jsonc-parser";
import type { Source } from "../base/diagnostics.ts";
import { RulescError } from "../base/errors.ts";
import {
  ANY,
  FOLDERS,
  type Meaning,
  NAME,
  noRuleBecause,
  ONE,
  type Permission,
  type Verdict,
} from "../base/permissions.ts";
import { quoted } from "../base/show.ts";
import { treeOf } from "./settings-text.ts";
import type { Machine } from "./setup.ts";

export interface PermissionFormat {
  /** The user's files and then the project's, whether or not they are there. */
  files(machine: Machine): string[];
  recognizes(file: PermissionFile): boolean;
  /** A later file is nearer to the project. */
  read(files: readonly PermissionFile[], machine: Machine): Permission[];
}

export const OTHER_TOOL: Meaning = noRuleBecause("it is about no command, file or host");

/** Every fault is an `invalid-settings` error that names the file and the line. */
export class PermissionFile {
  readonly name: string;
  /** Absolute, with forward slashes. */
  readonly path: string;
  readonly text: string;
  /** `undefined` for TOML, and for an empty file. */
  readonly root: Node | undefined;
  private readonly lineEnds: number[];

  constructor({ name, text }: Source, path: string) {
    this.name = name;
    this.path = path;
    this.text = text;
    this.lineEnds = [...text.matchAll(/\n/g)].map(({ index }) => index);
    this.root = this.isToml ? undefined : this.parsedBy((json) => treeOf(json, { allowTrailingComma: true }));
  }

  get isToml(): boolean {
    return /\.toml$/i.test(this.path);
  }

  parsedBy<T>(parse: (text: string) => T): T {
    try {
      return parse(this.text);
    } catch (error) {
      const problem = error instanceof RangeError ? "it is nested too deeply" : (error as Error).message;
      throw new RulescError("invalid-settings", `${this.name}: ${problem}`);
    }
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.lineEnds.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.lineEnds[middle] ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  }

  refuse(offset: number, problem: string): never {
    throw new RulescError("invalid-settings", `${this.name}: line ${this.lineAt(offset)}: ${problem}`);
  }

  membersOf(node: Node | undefined, what: string): [key: string, value: Node][] {
    if (node && node.type !== "object") this.refuse(node.offset, `${what} must be an object`);
    return (node?.children ?? []).flatMap(({ children: [key, value] = [] }) => (value ? [[key?.value, value]] : []));
  }

  /** A key that stands twice is refused, since the entries under one of the two would be lost. */
  member(node: Node | undefined, key: string): Node | undefined {
    const members = this.membersOf(node, `what holds ${quoted(key)}`);
    const [first, second] = members.flatMap(([name, value]) => (name === key ? value : []));
    if (second) this.refuse(second.offset, `${quoted(key)} stands twice`);
    return first?.type === "null" ? undefined : first;
  }

  /** Whether these keys lead to a list. It refuses nothing, since the file may be another agent's. */
  hasListAt(...keys: string[]): boolean {
    const below = (nodes: Node[], key: string): Node[] =>
      nodes
        .flatMap((node) => (node.type === "object" ? this.membersOf(node, key) : []))
        .flatMap(([name, value]) => (name === key ? value : []));
    return keys.reduce(below, this.root ? [this.root] : []).some(({ type }) => type === "array");
  }

  /** The strings of the list that these keys lead to. */
  listAt(...keys: string[]): Pick<Permission, "text" | "file" | "line">[] {
    return this.stringsAt(this.nodeAt(keys.slice(0, -1)), keys.at(-1) ?? "");
  }

  /** A list that restricts as a whole, as one entry under the name of its setting; none if there is no such list. */
  restrictionAt(keys: string[], meaning: Meaning): Permission[] {
    const list = this.hasListAt(...keys) ? this.nodeAt(keys) : undefined;
    if (!list) return [];
    const place = { text: keys.join("."), file: this.name, line: this.lineAt(list.offset) };
    return [{ ...place, decision: "forbidden", rank: Infinity, ...meaning }];
  }

  private nodeAt(keys: readonly string[]): Node | undefined {
    return keys.reduce((node, key) => this.member(node, key), this.root);
  }

  stringsAt(node: Node | undefined, key: string): Pick<Permission, "text" | "file" | "line">[] {
    const list = this.member(node, key);
    const odd = list?.type === "array" ? list.children?.find(({ type }) => type !== "string") : list;
    if (odd) this.refuse(odd.offset, `${quoted(key)} must be a list of strings`);
    return (list?.children ?? []).map(({ value, offset }) => ({
      text: value,
      file: this.name,
      line: this.lineAt(offset),
    }));
  }
}

const LISTS: readonly [key: string, decision: Verdict][] = [
  ["allow", "allow"],
  ["ask", "prompt"],
  ["deny", "forbidden"],
];

/** `Tool` or `Tool(specifier)`. */
export function toolAndSpecifier(text: string): [tool: string | undefined, specifier: string | undefined] {
  const [, tool, specifier] = /^([^\s()]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  return [tool, specifier];
}

/** The lists under `permissions`, as Claude Code and Cursor have them. A deny beats an ask, which beats an allow. */
export function readLists(
  file: PermissionFile,
  meaningOf: (tool: string, specifier: string | undefined, decision: Verdict) => Meaning,
): Permission[] {
  const permissions = file.member(file.root, "permissions");
  for (const [key, { offset }] of file.membersOf(permissions, "`permissions`"))
    if (/^\s*(?:allow|ask|den[iy])(?:ed)?\s*$/i.test(key) && !LISTS.some(([known]) => known === key))
      file.refuse(offset, `${quoted(key)} is no list of permissions; those are \`allow\`, \`ask\` and \`deny\``);
  return LISTS.flatMap(([key, decision], rank) =>
    file.stringsAt(permissions, key).map((entry) => {
      const [tool, specifier] = toolAndSpecifier(entry.text);
      const meaning = tool
        ? meaningOf(tool, specifier, decision)
        : noRuleBecause("it does not have the form `Tool` or `Tool(...)`");
      return { ...entry, decision, rank, ...meaning };
    }),
  );
}

/** A path in which `*` stays within a name. A class such as `[ab]` is taken as any one character. */
export function pathGlobOf(path: string): string {
  return path.replace(/\\(.)|\/\*\*(?=\/|$)|\*+|\?|\[[^\]/]+\]/gs, (found, escaped?: string) => {
    return escaped ?? (found[0] === "/" ? FOLDERS : found[0] === "*" ? NAME : ONE);
  });
}

/** Whether a tool's name, in which `*` is any text and `?` one character, can stand for `name`. */
export function namesTool(glob: string, name: string): boolean {
  let ends = [0];
  for (const mark of glob) {
    const [first = Infinity] = ends;
    ends =
      mark === "*"
        ? [...Array(name.length + 1).keys()].filter((end) => end >= first)
        : ends.filter((end) => end < name.length && (mark === "?" || mark === name[end])).map((end) => end + 1);
  }
  return ends.includes(name.length);
}

export const withStars = (text: string): string => text.replace(/\*+/g, ANY);
