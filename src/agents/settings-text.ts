// Adds our entries to a settings file, and takes them out, by splicing its text: no other byte changes.
//
// jsonc-parser gives the offsets. Its own `modify` would lay the neighbouring lines out anew, so that an edit could not be
// undone. Here `append` and `remove` are exact inverses, but for what an empty container looked like, and whether it was
// there at all. `Found` records that, for the installer to keep:
//
//   {"hooks": { }}   ->   {"hooks": {"PreToolUse":[{…}]}}   and Found is { "hooks": "{ }" }
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { parse } from "smol-toml";
import { RulescError } from "../base/errors.ts";
import { FAILED } from "./hook-line.ts";
import type { Entries, SettingsForm } from "./setup.ts";

/** By path, the text of each container that was empty before we filled it, and `null` for a key that we added. */
export type Found = Record<string, string | null>;

/** Where a file has its events, and what else it must have. */
export interface Shape {
  isFlat: boolean;
  required: Record<string, unknown>;
}

export const shapeOf = ({ isFlat, required = {} }: SettingsForm, file: string): Shape => ({
  isFlat: isFlat?.(file) ?? false,
  required,
});

const eventsAt = ({ isFlat }: Shape): string[] => (isFlat ? [] : ["hooks"]);

export interface Hook {
  event: string;
  command: string;
  /** The event's item that holds it, its index in that list, and the hook's own in the item. */
  item: Record<string, unknown>;
  position: [item: number, hook: number];
  isOurs: boolean;
}

/** In `Found`: all of a file that held no value, and that a file had hooks before ours. */
const [WHOLE_FILE, HAD_HOOKS] = ["(file)", "(other hooks)"];
const MOST_HOOKS = 20;
const BOM = "\ufeff";
const endOf = (node: Node): number => node.offset + node.length;
const spliced = (text: string, from: number, to: number, by = ""): string => text.slice(0, from) + by + text.slice(to);

function refuse(text: string, offset: number, problem: string): never {
  throw new RulescError("invalid-settings", `line ${text.slice(0, offset).split("\n").length}: ${problem}`);
}

/** `undefined` for a file with nothing in it but space and comments. */
export function treeOf(text: string, { allowTrailingComma = false } = {}): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\ufeff/, " "), errors, { allowEmptyContent: true, allowTrailingComma });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    const isAfterComma =
      /,\s*$/.test(text.slice(Math.max(0, error.offset - 200), error.offset)) && /[\]}]/.test(text[error.offset] ?? "");
    refuse(
      text,
      error.offset,
      `this is not JSON: ${isAfterComma ? "a comma stands before the closing bracket" : cause.toLowerCase()}`,
    );
  }
  if (tree && tree.type !== "object") refuse(text, tree.offset, "this is not a JSON object");
  return tree;
}

export function valueOfSettings(text: string): unknown {
  const tree = treeOf(text);
  return tree && getNodeValue(tree);
}

export function valueOfToml(text: string): unknown {
  try {
    return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" });
  } catch (error) {
    const { line = 1, message } = error as { line?: number; message: string };
    throw new RulescError("invalid-settings", `line ${line}: ${message.split("\n")[0]}`);
  }
}

export function quirksOf(text: string): ("comments" | "a byte-order mark")[] {
  const errors: ParseError[] = [];
  parseTree(text.replace(/^\ufeff/, ""), errors, { allowEmptyContent: true, disallowComments: true });
  return [
    ...(errors.length > 0 ? ["comments" as const] : []),
    ...(text[0] === BOM ? ["a byte-order mark" as const] : []),
  ];
}

/** Of a key that stands twice, one reader takes the first and another the last. */
function childOf(text: string, parent: Node, key: string, type: Node["type"]): Node | undefined {
  const [child, twin] = (parent.children ?? []).flatMap(
    ({ children = [] }) => (children[0]?.value === key && children[1]) || [],
  );
  if (twin) refuse(text, twin.offset, `the key "${key}" stands twice`);
  if (child && child.type !== type)
    refuse(text, child.offset, `"${key}" is not ${type === "array" ? "a list" : "an object"}`);
  return child;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset))?.[0] ?? "";
}

function layoutOf(text: string): { eol: string; step: string } {
  return {
    eol: text.includes("\r\n") ? "\r\n" : "\n",
    step: /^\ufeff?\{[^\n]*\n(?:\s*\n)?([ \t]+)["/]/m.exec(text)?.[1] ?? "  ",
  };
}

/** As the file lays its values out: indented from `indent`, or on one line if that is `undefined`. */
function rendered(text: string, value: unknown, indent: string | undefined): string {
  const { eol, step } = layoutOf(text);
  return indent === undefined
    ? JSON.stringify(value)
    : JSON.stringify(value, null, step).replaceAll("\n", eol + indent);
}

const isSpread = (text: string, node: Node): boolean => text.slice(node.offset, endOf(node)).includes("\n");
const isBlank = (text: string, node: Node): boolean => text.slice(node.offset + 1, endOf(node) - 1).trim() === "";

function append(text: string, container: Node, key: string | undefined, value: unknown): string {
  const { eol, step } = layoutOf(text);
  const last = container.children?.at(-1);
  const outer = indentAt(text, container.offset);
  const isInline = last ? !isSpread(text, container) : container.parent && !text.trim().includes("\n");
  const indent = isInline ? undefined : (last && indentAt(text, last.offset)) || outer + step;
  const label = key === undefined ? "" : `${JSON.stringify(key)}:${isInline ? "" : " "}`;
  const item = `${indent === undefined ? "" : eol + indent}${label}${rendered(text, value, indent)}`;
  const close = endOf(container) - 1;
  if (isBlank(text, container)) return spliced(text, container.offset + 1, close, item + (isInline ? "" : eol + outer));
  // After any comment, which so stays with the line that it is about.
  const start = last ? endOf(last) : container.offset + 1;
  const gap = text.slice(start, close);
  const at = isInline ? start : start + gap.replace(/\r?\n\s*$/, "").length;
  return spliced(text, start, at, `${last ? "," : ""}${text.slice(start, at)}${item}`);
}

function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

/** `node` is a list's item or an object's property. */
function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const at = siblings.indexOf(node);
  const [before, isLast] = [siblings[at - 1], at === siblings.length - 1];
  const lead = /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, node.offset - 200), node.offset))?.[0] ?? "";
  // The line break may end a comment.
  const isOwnLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(endOf(node), endOf(node) + 200));
  const from =
    node.offset -
    (isOwnLine || !text.slice(before ? endOf(before) : node.parent?.offset, node.offset).includes("//")
      ? lead.length
      : 0);
  if (!isLast) {
    const comma = commaAfter(text, node);
    return spliced(spliced(text, comma, comma + 1), from, endOf(node));
  }
  const rest = spliced(text, from, endOf(node));
  const comma = before && commaAfter(text, before);
  return comma === undefined ? rest : spliced(rest, comma, comma + 1);
}

function hookNodes(text: string, shape: Shape): (Hook & { node: Node; itemNode: Node })[] {
  const tree = treeOf(text);
  const events = tree && (shape.isFlat ? tree : childOf(text, tree, "hooks", "object"));
  const hooks = (events?.children ?? []).flatMap(({ children: [name, list] = [] }) =>
    (list?.type === "array" ? (list.children ?? []) : []).flatMap((itemNode, at) => {
      const item = getNodeValue(itemNode);
      return (findNodeAtLocation(itemNode, ["hooks"])?.children ?? [itemNode]).flatMap((node, inner) => {
        const command = findNodeAtLocation(node, ["command"])?.value;
        if (typeof command !== "string") return [];
        const position: Hook["position"] = [at, inner];
        return { event: name?.value, command, item, position, isOurs: command.includes(FAILED), node, itemNode };
      });
    }),
  );
  const named = hooks.filter(({ command }) => command.includes("rulesc"));
  if (named[MOST_HOOKS]) refuse(text, named[MOST_HOOKS].node.offset, `more than ${MOST_HOOKS} hooks name rulesc`);
  for (const { event } of named) childOf(text, events as Node, event, "array");
  return hooks;
}

export const hooksIn = (text: string, shape: Shape): Hook[] => hookNodes(text, shape);

/** Someone may have put a hook of their own into our item. */
const isAlone = ({ node, itemNode }: { node: Node; itemNode: Node }): boolean =>
  node === itemNode || node.parent?.children?.length === 1;

/** An empty container goes if we made it, and otherwise gets back its old look. */
function tidy(text: string, path: string[], found: Found): string {
  const tree = treeOf(text);
  const node = tree && findNodeAtLocation(tree, path);
  const old = found[path.join(".")];
  if (node?.children?.length !== 0 || !isBlank(text, node)) return text;
  if (typeof old === "string") return spliced(text, node.offset, endOf(node), old);
  return node.parent ? remove(text, node.parent) : text;
}

type Choice = (hook: Hook, at: number, ours: Hook[]) => boolean;

function without(text: string, isUnwanted: Choice, shape: Shape, found: Found): string {
  const hook = hookNodes(text, shape)
    .filter(({ isOurs }) => isOurs)
    .find(isUnwanted);
  if (!hook) return text;
  const rest = remove(text, isAlone(hook) ? hook.itemNode : hook.node);
  return without(tidy(rest, [...eventsAt(shape), hook.event], found), isUnwanted, shape, found);
}

/** An entry of ours is replaced where it stands, since Codex trusts hooks by their position. It adds to `found`. */
export function withEntries(given: string, entries: Entries, shape: Shape, found: Found): string {
  let text = given;
  if (!treeOf(text)) {
    const { eol } = layoutOf(text);
    found[WHOLE_FILE] = text;
    text += `${/[^\n\ufeff]$/.test(text) ? eol : ""}{}${eol}`;
  }
  const root = (): Node => treeOf(text) as Node;
  function add(path: string[], key: string | undefined, value: unknown): void {
    const [container, name] = [findNodeAtLocation(root(), path) as Node, path.join(".")];
    if (isBlank(text, container) && found[name] !== null)
      found[name] ??= text.slice(container.offset, endOf(container));
    if (key !== undefined) found[[...path, key].join(".")] = null;
    text = append(text, container, key, value);
  }
  for (const [key, value] of Object.entries(shape.required))
    if (!findNodeAtLocation(root(), [key])) add([], key, value);
  if (hooksIn(given, shape).length > 0 && !given.includes(FAILED)) found[HAD_HOOKS] = "";
  if (!shape.isFlat && !childOf(text, root(), "hooks", "object")) add([], "hooks", {});
  const isSpare: Choice = (hook, at, ours) =>
    !Object.hasOwn(entries, hook.event) || ours.findIndex(({ event }) => event === hook.event) < at;
  text = without(text, isSpare, shape, found);
  const events = eventsAt(shape);
  for (const [event, item] of Object.entries(entries)) {
    const hasList = childOf(text, findNodeAtLocation(root(), events) as Node, event, "array");
    const old = hookNodes(text, shape).find((hook) => hook.isOurs && hook.event === event);
    if (old && isAlone(old)) {
      const { itemNode } = old;
      const indent = isSpread(text, itemNode) ? indentAt(text, itemNode.offset) : undefined;
      if (!isSameJson(old.item, item))
        text = spliced(text, itemNode.offset, endOf(itemNode), rendered(text, item, indent));
      continue;
    }
    if (old) text = remove(text, old.node);
    if (hasList) add([...events, event], undefined, item);
    else add(events, event, [item]);
  }
  return text;
}

export function withoutEntries(given: string, shape: Shape, found: Found): string {
  let text = without(given, () => true, shape, found);
  if (text === given) return given;
  text = tidy(text, eventsAt(shape), found);
  for (const key of Object.keys(shape.required)) {
    const tree = treeOf(text) as Node;
    const added = found[key] === null ? findNodeAtLocation(tree, [key])?.parent : undefined;
    // Hooks that have come since need it too.
    if (added && (HAD_HOOKS in found || hookNodes(text, shape).length === 0)) text = remove(text, added);
  }
  text = tidy(text, [], found);
  const old = found[WHOLE_FILE];
  return typeof old === "string" && text.startsWith(old) && text.slice(old.length).trim() === "{}" ? old : text;
}

/** With the keys of every object in order, as Codex hashes a hook. */
export function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_, each) =>
    typeof each === "object" && each && !Array.isArray(each)
      ? Object.fromEntries(Object.entries(each).sort(([left], [right]) => (left < right ? -1 : 1)))
      : each,
  );
}

export const isSameJson = (left: unknown, right: unknown): boolean => sortedJson(left) === sortedJson(right);
