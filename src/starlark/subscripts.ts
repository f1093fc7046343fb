// Indices and slices. Strings count by code point.
import type { Budget } from "./budget.ts";
import { dictGet, dictSet } from "./compare.ts";
import { excerpt, fail } from "./errors.ts";
import { repr } from "./repr.ts";
import { asBound, asInt32 } from "./signature.ts";
import { Dict, isSequence, List, mutable, Range, sizeOf, Tuple, typeOf, type Value } from "./values.ts";

/** The text itself where every unit is a code point, which is nearly always. */
export function codePointsOf(text: string, budget: Budget): string | string[] {
  budget.scan(text.length / 2);
  if (!/[\ud800-\udfff]/.test(text)) return text;
  budget.step(text.length);
  return Array.from(text);
}

export function lengthOf(value: Value, budget: Budget): number {
  if (typeof value === "string") return codePointsOf(value, budget).length;
  return within32Bits(sizeOf(value) ?? fail(`a value of type ${typeOf(value)} has no length`));
}

/** Only a range can be so large. */
function within32Bits(number: number): number {
  return (number | 0) === number ? number : fail("this range does not fit in 32 bits");
}

function positionOf(index: Value, length: number): number {
  const given = asInt32(index, "an index");
  const position = given < 0 ? given + length : given;
  return position >= 0 && position < length
    ? position
    : fail(`the index ${given} is out of range for a length of ${length}`);
}

/** A bound counted from the end if negative, and kept within `lowest` and `highest`. */
export function clampBound(bound: number, length: number, lowest = 0, highest = length): number {
  return Math.min(Math.max(bound < 0 ? bound + length : bound, lowest), highest);
}

export function missingKey(key: Value, budget: Budget): never {
  return fail(`the dict has no key ${excerpt(repr(key, budget))}`);
}

export function getItem(object: Value, index: Value, budget: Budget): Value {
  if (object instanceof Dict) {
    const value = dictGet(object, index, budget);
    return value === undefined ? missingKey(index, budget) : value;
  }
  if (object instanceof Range) return BigInt(object.start + object.step * positionOf(index, lengthOf(object, budget)));
  if (object instanceof Uint8Array) return BigInt(object[positionOf(index, object.length)]!);
  const items =
    typeof object === "string" ? codePointsOf(object, budget) : isSequence(object) ? object.items : undefined;
  return items === undefined
    ? fail(`a value of type ${typeOf(object)} cannot be indexed`)
    : items[positionOf(index, items.length)]!;
}

export function setItem(object: Value, index: Value, value: Value, budget: Budget): void {
  if (object instanceof Dict) dictSet(object, index, value, budget);
  else if (object instanceof List) mutable(object).items[positionOf(index, object.items.length)] = value;
  else fail(`the items of a ${typeOf(object)} cannot be assigned`);
}

export function getSlice(object: Value, bounds: Value[], budget: Budget): Value {
  const sliceable = typeof object === "string" || (sizeOf(object) !== undefined && !(object instanceof Dict));
  if (!sliceable) fail(`a value of type ${typeOf(object)} cannot be sliced`);
  const [from, to, step = 1] = bounds.map((bound) => asBound(bound, "a slice bound"));
  if (step === 0) fail("the step of a slice cannot be 0");
  const length = lengthOf(object, budget);
  const [lowest, highest] = step > 0 ? [0, length] : [-1, length - 1];
  const start = from === undefined ? (step > 0 ? lowest : highest) : clampBound(from, length, lowest, highest);
  const stop = to === undefined ? (step > 0 ? highest : lowest) : clampBound(to, length, lowest, highest);
  if (object instanceof Range) {
    const boundAt = (index: number): number => within32Bits(object.start + within32Bits(index * object.step));
    return new Range(boundAt(start), boundAt(stop), within32Bits(step * object.step));
  }
  const count = new Range(start, stop, step).length;
  function pick<T>(items: ArrayLike<T>): T[] {
    budget.allocateItems(count);
    const picked: T[] = [];
    for (let index = 0; index < count; index++) picked.push(items[start + index * step]!);
    return picked;
  }
  if (typeof object === "string") {
    const points = codePointsOf(object, budget);
    return typeof points === "string" && step === 1 ? points.slice(start, stop) : pick(points).join("");
  }
  if (object instanceof Uint8Array) return Uint8Array.from(pick(object));
  return object instanceof List ? new List(pick(object.items)) : new Tuple(pick((object as Tuple).items));
}
