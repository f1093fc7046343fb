import { isType, unionOf } from "./annotations.ts";
import type { Budget } from "./budget.ts";
import { compare, createDict, dictGet, dictSet, equals } from "./compare.ts";
import { fail } from "./errors.ts";
import { percentFormat } from "./format.ts";
import { arithmetic, chargeInteger } from "./numbers.ts";
import { bytesAsCharacters } from "./repr.ts";
import { asInt32, asString } from "./signature.ts";
import {
  Dict,
  isNumber,
  isSequence,
  isTruthy,
  itemsOf,
  List,
  mutable,
  Range,
  Tuple,
  typeOf,
  type Value,
} from "./values.ts";

/** Pays for the worst case of a substring search. */
export function chargeSearch(text: string, needle: string, budget: Budget): void {
  budget.scan(text.length * (2 + needle.length / 2));
}

function contains(container: Value, item: Value, budget: Budget): boolean {
  if (isSequence(container)) return container.items.some((other) => equals(other, item, budget));
  if (container instanceof Dict) return dictGet(container, item, budget) !== undefined;
  if (container instanceof Range) {
    const index = isNumber(item) ? (Number(item) - container.start) / container.step : -1;
    return Number.isInteger(index) && index >= 0 && index < container.length;
  }
  if (typeof container === "string") {
    chargeSearch(container, asString(item, "the left side of `in`"), budget);
    return container.includes(item as string);
  }
  if (!(container instanceof Uint8Array)) return fail(`\`in\` does not apply to a value of type ${typeOf(container)}`);
  const needle = item instanceof Uint8Array ? item : Uint8Array.of(asByte(item));
  return contains(bytesAsCharacters(container, budget), bytesAsCharacters(needle, budget), budget);
}

export function asByte(value: Value): number {
  const byte = asInt32(value, "a byte");
  return byte >= 0 && byte <= 255 ? byte : fail("a byte must be from 0 to 255");
}

function sequenceLike(model: List | Tuple, items: Value[]): Value {
  return model instanceof List ? new List(items) : new Tuple(items);
}

function concatenate(left: Value, right: Value, budget: Budget): Value | undefined {
  if (typeof left === "string" && typeof right === "string") {
    budget.allocateText(left.length + right.length);
    return left + right;
  }
  if (isSequence(left) && isSequence(right) && typeOf(left) === typeOf(right)) {
    budget.allocateItems(left.items.length + right.items.length);
    return sequenceLike(left, left.items.concat(right.items));
  }
  if (!(left instanceof Uint8Array && right instanceof Uint8Array)) return undefined;
  budget.allocate(256 + left.length + right.length);
  const bytes = new Uint8Array(left.length + right.length);
  bytes.set(left);
  bytes.set(right, left.length);
  return bytes;
}

function repeat(value: Value, count: Value, budget: Budget): Value | undefined {
  if (typeof count !== "bigint" || !(typeof value === "string" || isSequence(value) || value instanceof Uint8Array))
    return undefined;
  const times = Math.max(0, asInt32(count, "a repeat count"));
  if (typeof value === "string") {
    budget.allocateText(value.length * times);
    return value.repeat(times);
  }
  const length = (isSequence(value) ? value.items : value).length;
  budget.allocateItems(length * times);
  if (value instanceof Uint8Array) return new Uint8Array(length * times).map((_, index) => value[index % length]!);
  const items: Value[] = [];
  for (let index = 0; index < length * times; index++) items.push(value.items[index % length]!);
  return sequenceLike(value, items);
}

function applyToOthers(operator: string, left: Value, right: Value, budget: Budget): Value | undefined {
  if (operator === "+") return concatenate(left, right, budget);
  if (operator === "*") return repeat(left, right, budget) ?? repeat(right, left, budget);
  if (operator === "%" && typeof left === "string") return percentFormat(left, right, budget);
  if (operator !== "|") return undefined;
  if (left instanceof Dict && right instanceof Dict)
    return createDict([...left.entries.values(), ...right.entries.values()], budget);
  budget.allocate(512);
  return isType(left) && isType(right) ? unionOf(left, right) : undefined;
}

export function applyBinary(operator: string, left: Value, right: Value, budget: Budget): Value {
  switch (operator) {
    case "==":
      return equals(left, right, budget);
    case "!=":
      return !equals(left, right, budget);
    case "<":
      return compare(left, right, budget) < 0;
    case "<=":
      return compare(left, right, budget) <= 0;
    case ">":
      return compare(left, right, budget) > 0;
    case ">=":
      return compare(left, right, budget) >= 0;
    case "in":
      return contains(right, left, budget);
    case "not in":
      return !contains(right, left, budget);
  }
  const result =
    isNumber(left) && isNumber(right)
      ? arithmetic(operator, left, right, budget)
      : applyToOthers(operator, left, right, budget);
  return result ?? fail(`\`${operator}\` does not apply to ${typeOf(left)} and ${typeOf(right)}`);
}

export function extendList(list: List, iterable: Value, budget: Budget): void {
  const { items } = mutable(list);
  for (const item of itemsOf(iterable, budget)) items.push(item);
}

/** `+=` on a list and `|=` on a dict change it in place. */
export function applyAugmented(operator: string, left: Value, right: Value, budget: Budget): Value {
  if (operator === "+" && left instanceof List) extendList(left, right, budget);
  else if (operator === "|" && left instanceof Dict && right instanceof Dict) {
    mutable(left);
    for (const [key, value] of right.entries.values()) dictSet(left, key, value, budget);
  } else return applyBinary(operator, left, right, budget);
  return left;
}

export function applyUnary(operator: string, operand: Value, budget: Budget): Value {
  if (operator === "not") return !isTruthy(operand);
  if (typeof operand === "bigint") chargeInteger(operand, budget);
  if (operator === "~" && typeof operand === "bigint") return ~operand;
  if (operator !== "~" && isNumber(operand)) return operator === "-" ? -operand : operand;
  return fail(`\`${operator}\` does not apply to ${typeOf(operand)}`);
}
