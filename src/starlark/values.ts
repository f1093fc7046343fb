// Starlark values. None is null, an int is a bigint, a float is a number and bytes are a Uint8Array. User text is
// only ever a key of a Map, so it cannot reach a prototype.
import type { Budget } from "./budget.ts";
import { fail } from "./errors.ts";
import type { Call, Constant } from "./syntax.ts";

export type Value = null | boolean | Constant | List | Tuple | Dict | Range | Opaque;

export class List {
  items: Value[];
  /** How many loops are running over it. */
  readers = 0;

  constructor(items: Value[]) {
    this.items = items;
  }
}

export class Tuple {
  readonly items: readonly Value[];

  constructor(items: readonly Value[]) {
    this.items = items;
  }
}

export class Dict {
  /** By `keyOf` the key. */
  readonly entries = new Map<unknown, [key: Value, value: Value]>();
  readers = 0;
}

export class Range {
  readonly start: number;
  readonly stop: number;
  readonly step: number;
  readonly length: number;

  constructor(start: number, stop: number, step: number) {
    this.start = start;
    this.stop = stop;
    this.step = step;
    this.length = Math.max(0, Math.ceil((stop - start) / step));
  }
}

/** A value that the language can only pass around. Hosts extend it with their own. */
export class Opaque {
  readonly type: string;
  readonly text: string;

  constructor(type: string, text: string) {
    this.type = type;
    this.text = text;
  }
}

/** What `.elems()` and `.codepoints()` give: iterable, with no length. */
export class Elements extends Opaque {
  readonly items: readonly Value[];

  constructor(items: readonly Value[]) {
    super("iterator", "iterator");
    this.items = items;
  }
}

export interface Arguments {
  readonly positional: Value[];
  readonly named: [name: string, value: Value][];
}

/** What a running function may ask of the evaluator. */
export interface Thread {
  readonly budget: Budget;
  /** The call expression being evaluated. */
  readonly site: Call;
  call(callee: Value, args: Arguments): Value;
}

export class Callable extends Opaque {
  readonly invoke: (args: Arguments, thread: Thread) => Value;

  constructor(name: string, invoke: Callable["invoke"]) {
    super("function", name);
    this.invoke = invoke;
  }
}

export function typeOf(value: Value): string {
  if (typeof value === "string") return "string";
  if (typeof value === "bigint") return "int";
  if (typeof value === "number") return "float";
  if (typeof value === "boolean") return "bool";
  if (value === null) return "NoneType";
  if (typeof value === "symbol") return "ellipsis";
  if (value instanceof List) return "list";
  if (value instanceof Tuple) return "tuple";
  if (value instanceof Dict) return "dict";
  if (value instanceof Range) return "range";
  return value instanceof Opaque ? value.type : "bytes";
}

export function isNumber(value: Value): value is bigint | number {
  return typeof value === "bigint" || typeof value === "number";
}

export function isSequence(value: Value): value is List | Tuple {
  return value instanceof List || value instanceof Tuple;
}

/** The length of anything but a string. */
export function sizeOf(value: Value): number | undefined {
  if (isSequence(value)) return value.items.length;
  if (value instanceof Dict) return value.entries.size;
  return value instanceof Range || value instanceof Uint8Array ? value.length : undefined;
}

export function isTruthy(value: Value): boolean {
  if (typeof value === "object") return value !== null && sizeOf(value) !== 0;
  return Boolean(value) || Number.isNaN(value);
}

export function mutable<T extends List | Dict>(container: T): T {
  return container.readers > 0 ? fail(`a ${typeOf(container)} cannot be changed while a loop runs over it`) : container;
}

function* countThrough({ start, step, length }: Range): Iterable<Value> {
  for (let index = 0; index < length; index++) yield BigInt(start + index * step);
}

function* keysOf(dict: Dict): Iterable<Value> {
  for (const [key] of dict.entries.values()) yield key;
}

function iterableOf(value: Value): Iterable<Value> {
  if (isSequence(value) || value instanceof Elements) return value.items;
  if (value instanceof Range) return countThrough(value);
  if (value instanceof Dict) return keysOf(value);
  const help = typeof value === "string" ? "use `.split()` for its words or `.elems()` for its characters" : undefined;
  return fail(`a value of type ${typeOf(value)} cannot be iterated over`, help);
}

/** Visits each item until `visit` returns true, with the container locked against change. */
export function iterate(value: Value, budget: Budget, visit: (item: Value) => unknown): void {
  const locked = value instanceof List || value instanceof Dict ? value : undefined;
  if (locked) locked.readers++;
  for (const item of iterableOf(value)) {
    budget.step(1);
    if (visit(item) === true) break;
  }
  if (locked) locked.readers--;
}

/** A new array of the items. */
export function itemsOf(value: Value, budget: Budget): Value[] {
  const size = value instanceof Elements ? value.items.length : (sizeOf(value) ?? 0);
  budget.allocateItems(value instanceof Range ? 3 * size : size);
  if (!isSequence(value)) budget.step(2 * size);
  return Array.from(iterableOf(value));
}
