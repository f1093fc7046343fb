// Equality, order and dict keys. Each visit is charged, since a value may share its parts exponentially often.
import { type Budget, MAX_VALUE_DEPTH, pastLimit } from "./budget.ts";
import { fail } from "./errors.ts";
import { chargeInteger } from "./numbers.ts";
import { Callable, Dict, isNumber, List, mutable, type Opaque, Range, Tuple, typeOf, type Value } from "./values.ts";

export function descend(depth: number, budget: Budget): number {
  budget.step(1);
  if (depth > MAX_VALUE_DEPTH) throw pastLimit(`${MAX_VALUE_DEPTH.toLocaleString("en")} levels in a value`);
  return depth + 1;
}

/** NaN equals itself and sorts last. */
function compareNumbers(left: bigint | number, right: bigint | number, budget: Budget): number {
  if (typeof left === "bigint") chargeInteger(left, budget);
  if (left < right) return -1;
  return left > right ? 1 : Number(Number.isNaN(left)) - Number(Number.isNaN(right));
}

/** By code point: UTF-16 order differs where a surrogate meets U+E000 to U+FFFF. */
export function compareStrings(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left.charCodeAt(index) === right.charCodeAt(index)) index++;
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}

function sameSequenceType(left: Value, right: Value): [readonly Value[], readonly Value[]] | undefined {
  const same = (left instanceof List && right instanceof List) || (left instanceof Tuple && right instanceof Tuple);
  return same ? [left.items, right.items] : undefined;
}

export function equals(left: Value, right: Value, budget: Budget, depth = 0): boolean {
  const deeper = descend(depth, budget);
  if (typeof left === "string") {
    budget.scan(left.length);
    return left === right;
  }
  if (isNumber(left)) return isNumber(right) && compareNumbers(left, right, budget) === 0;
  if (left === right) return true;
  const [ours, theirs] = sameSequenceType(left, right) ?? [];
  if (ours && theirs) {
    return ours.length === theirs.length && ours.every((item, index) => equals(item, theirs[index]!, budget, deeper));
  }
  if (left instanceof Dict && right instanceof Dict) {
    if (left.entries.size !== right.entries.size) return false;
    for (const [key, value] of left.entries.values()) {
      const other = dictGet(right, key, budget);
      if (other === undefined || !equals(value, other, budget, deeper)) return false;
    }
    return true;
  }
  if (left instanceof Range && right instanceof Range) {
    const { length, start, step } = left;
    return (
      length === right.length && (length === 0 || (start === right.start && (length === 1 || step === right.step)))
    );
  }
  if (typeOf(left) === "type" && typeOf(right) === "type") return (left as Opaque).text === (right as Opaque).text;
  return left instanceof Uint8Array && right instanceof Uint8Array && compare(left, right, budget) === 0;
}

export function compare(left: Value, right: Value, budget: Budget, depth = 0): number {
  const deeper = descend(depth, budget);
  if (isNumber(left) && isNumber(right)) return compareNumbers(left, right, budget);
  if (typeof left === "boolean" && typeof right === "boolean") return Number(left) - Number(right);
  if (typeof left === "string" && typeof right === "string") {
    budget.scan(4 * Math.min(left.length, right.length));
    return compareStrings(left, right);
  }
  if (left instanceof Uint8Array && right instanceof Uint8Array) {
    budget.scan(8 * left.length);
    const index = left.findIndex((byte, at) => byte !== right[at]);
    return index < 0 ? left.length - right.length : left[index]! - (right[index] ?? -1);
  }
  const [ours, theirs] = sameSequenceType(left, right) ?? fail(`cannot order ${typeOf(left)} and ${typeOf(right)}`);
  for (let index = 0; index < ours.length && index < theirs.length; index++) {
    const order = compare(ours[index]!, theirs[index]!, budget, deeper);
    if (order !== 0) return order;
  }
  return ours.length - theirs.length;
}

const identities = new WeakMap<Callable, string>();
let identityCount = 0;

function keyText(value: Value, budget: Budget, depth: number): string {
  const deeper = descend(depth, budget);
  let text: string;
  if (typeof value === "string") text = `s${value.length}:${value}`;
  else if (value instanceof Tuple) text = `(${value.items.map((item) => keyText(item, budget, deeper))})`;
  else if (value instanceof Callable)
    text = identities.get(value) ?? identities.set(value, `f${identityCount++}`).get(value)!;
  else if (value instanceof Uint8Array) {
    budget.step(value.length);
    text = `b[${value}]`;
  } else if (typeof value === "bigint" || Number.isInteger(value)) text = `i${BigInt(value as bigint).toString(16)}`;
  else if (typeof value !== "object" || value === null) text = String(value);
  else return fail(`a value of type ${typeOf(value)} cannot be a dict key`);
  budget.allocateText(text.length);
  return text;
}

/** V8 hashes longer strings by their length alone, so a look-up may compare with every key. */
const LONGEST_HASHED_KEY = 16_383;

/** A Map key that is the same for equal values. No Starlark string holds a lone surrogate, so none can collide. */
function keyOf(dict: Dict, value: Value, budget: Budget): unknown {
  if (typeof value === "bigint" && value >= -0x80000000n && value <= 0x7fffffffn) return Number(value);
  if (typeof value === "number" && (value | 0) === value) return value;
  const key = typeof value === "string" ? value : `\ud800${keyText(value, budget, 0)}`;
  budget.scan(key.length > LONGEST_HASHED_KEY ? key.length * (dict.entries.size + 1) : key.length);
  return key;
}

export function dictGet(dict: Dict, key: Value, budget: Budget): Value | undefined {
  return dict.entries.get(keyOf(dict, key, budget))?.[1];
}

export function dictSet(dict: Dict, key: Value, value: Value, budget: Budget): void {
  const mapKey = keyOf(dict, key, budget);
  const entry = mutable(dict).entries.get(mapKey);
  budget.step(entry ? 1 : 8);
  if (entry) entry[1] = value;
  else {
    budget.allocate(160);
    dict.entries.set(mapKey, [key, value]);
  }
}

export function dictDelete(dict: Dict, key: Value, budget: Budget): void {
  mutable(dict).entries.delete(keyOf(dict, key, budget));
}

export function createDict(entries: Iterable<readonly [Value, Value]>, budget: Budget): Dict {
  budget.allocate(256);
  const dict = new Dict();
  for (const [key, value] of entries) dictSet(dict, key, value, budget);
  return dict;
}
