import type { Budget } from "./budget.ts";
import { descend } from "./compare.ts";
import { floatText, integerText } from "./numbers.ts";
import { Dict, List, Opaque, Range, Tuple, type Value } from "./values.ts";

const NAMED_ESCAPES = new Map(Object.entries({ "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\", '"': '\\"' }));
const NEEDS_ESCAPE = /["\\\x7f-\xff]|[^ -~\p{Alphabetic}\p{N}]/gu;

const NOT_ALPHANUMERIC = /[^\p{Alphabetic}\p{N}]/u;

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0)!;
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return NAMED_ESCAPES.get(character) ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
}

// One well-formed UTF-8 sequence of two to four bytes, or else any byte that needs an escape.
const BYTE_RUN =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|["\\]|[^ -~]/g;

export function bytesAsCharacters(bytes: Uint8Array, budget: Budget): string {
  budget.step(bytes.length);
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

function decodeUtf8(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

function bytesRepr(bytes: Uint8Array, budget: Budget): string {
  budget.step(4 * bytes.length);
  const shown = bytesAsCharacters(bytes, budget).replace(BYTE_RUN, (run, at: number) =>
    run.length === 1
      ? escapeCharacter(run)
      : decodeUtf8(bytes.subarray(at, at + run.length)).replace(NOT_ALPHANUMERIC, (character) =>
          escapeCharacter(character).replace("x", "u00"),
        ),
  );
  return `b"${shown}"`;
}

function scalarRepr(value: Exclude<Value, List | Tuple | Dict>, budget: Budget): string {
  if (typeof value === "string") {
    budget.step(/[^ !#-[\]-~]/.test(value) ? 4 * value.length : Math.floor(value.length / 4));
    return `"${value.replace(NEEDS_ESCAPE, escapeCharacter)}"`;
  }
  if (typeof value === "bigint") return integerText(value, 10, budget);
  if (typeof value === "number") return floatText(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value === null) return "None";
  if (typeof value === "symbol") return "Ellipsis";
  if (value instanceof Opaque) return value.text;
  if (!(value instanceof Range)) return bytesRepr(value, budget);
  const { start, stop, step } = value;
  return `range(${step !== 1 ? `${start}, ${stop}, ${step}` : start !== 0 ? `${start}, ${stop}` : stop})`;
}

function reprWithin(value: Value, budget: Budget, open: Set<Value>): string {
  descend(open.size, budget);
  budget.step(4);
  let text: string;
  if (value instanceof List || value instanceof Tuple || value instanceof Dict) {
    const [left, right] = value instanceof List ? "[]" : value instanceof Tuple ? "()" : "{}";
    if (open.has(value)) return `${left}...${right}`;
    open.add(value);
    const show = (item: Value): string => reprWithin(item, budget, open);
    const parts =
      value instanceof Dict
        ? Array.from(value.entries.values(), ([key, item]) => `${show(key)}: ${show(item)}`)
        : value.items.map(show);
    open.delete(value);
    text = `${left}${parts.join(", ")}${value instanceof Tuple && parts.length === 1 ? "," : ""}${right}`;
  } else text = scalarRepr(value, budget);
  budget.allocateText(text.length);
  return text;
}

export function repr(value: Value, budget: Budget): string {
  return reprWithin(value, budget, new Set());
}

export function str(value: Value, budget: Budget): string {
  if (typeof value === "string") return value;
  if (!(value instanceof Uint8Array)) return repr(value, budget);
  budget.allocateText(value.length);
  return decodeUtf8(value);
}

export function joinText(parts: readonly string[], separator: string, budget: Budget): string {
  budget.allocateText(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}
