import { Constructor } from "./annotations.ts";
import type { Budget } from "./budget.ts";
import { compare, createDict } from "./compare.ts";
import { fail, StarlarkError } from "./errors.ts";
import { attributeNames, findAttribute, getAttribute, updateDict } from "./methods.ts";
import { parseFloatText, parseInteger, truncate } from "./numbers.ts";
import { applyUnary, asByte } from "./operators.ts";
import { joinText, repr, str } from "./repr.ts";
import { asBool, asInt32, asString, type Body, builtin, wrongType } from "./signature.ts";
import { lengthOf } from "./subscripts.ts";
import {
  type Callable,
  isNumber,
  isTruthy,
  itemsOf,
  iterate,
  List,
  Range,
  sizeOf,
  type Thread,
  Tuple,
  typeOf,
  type Value,
} from "./values.ts";

function typeBuiltin(name: string, parameters: string, body: Body): Constructor {
  return new Constructor(builtin(name, parameters, body), name === "str" ? "string" : name);
}

function holdsAny(iterable: Value, truth: boolean, budget: Budget): boolean {
  let found = false;
  iterate(iterable, budget, (item) => (found = isTruthy(item) === truth));
  return found;
}

function withKeys(iterable: Value, key: Value | undefined, thread: Thread): [key: Value, item: Value][] {
  const keyed: [Value, Value][] = [];
  iterate(iterable, thread.budget, (item) => {
    thread.budget.allocateItems(2);
    keyed.push([key === undefined ? item : thread.call(key, { positional: [item], named: [] }), item]);
  });
  return keyed;
}

function extreme(name: string, sign: number): Callable {
  return builtin(name, "*args key?", ([key], thread, { positional }) => {
    const keyed = withKeys(positional.length === 1 ? positional[0]! : new Tuple(positional), key, thread);
    if (keyed.length === 0) fail(`\`${name}\` needs at least one item`);
    return keyed.reduce((best, next) => (sign * compare(next[0], best[0], thread.budget) > 0 ? next : best))[1];
  });
}

const toInt: Body = ([value = 0n, base], { budget }) => {
  if (typeof value === "string") return parseInteger(value, base === undefined ? 0 : asInt32(base, "`base`"), budget);
  if (base !== undefined) fail("`base` applies to strings only");
  if (typeof value === "number") return truncate(value);
  return typeof value === "bigint" || typeof value === "boolean"
    ? BigInt(value)
    : wrongType(value, "the argument", "a number or a string");
};

const toFloat: Body = ([value = 0], { budget }) => {
  if (typeof value !== "string")
    return isNumber(value) || typeof value === "boolean"
      ? Number(value)
      : wrongType(value, "the argument", "a number or a string");
  budget.step(value.length);
  return parseFloatText(value);
};

const toBytes: Body = ([value], { budget }) => {
  budget.allocate(256);
  if (value instanceof Uint8Array) return value;
  if (typeof value !== "string") return Uint8Array.from(itemsOf(value!, budget), asByte);
  budget.allocate(3 * value.length);
  return new TextEncoder().encode(value);
};

const toRange: Body = (bounds) => {
  const [first, second, step = 1] = bounds.map((bound) =>
    bound === undefined ? undefined : asInt32(bound, "a bound of `range`"),
  );
  if (step === 0) fail("the step of a range cannot be 0");
  return second === undefined ? new Range(0, first!, 1) : new Range(first!, second, step);
};

const zip: Body = (_, { budget }, { positional }) => {
  const most = positional.reduce<number>((least, iterable) => Math.min(least, sizeOf(iterable) ?? Infinity), Infinity);
  const columns = positional.map((iterable) => {
    const column: Value[] = [];
    iterate(iterable, budget, (item) => {
      budget.allocateItems(4);
      return column.push(item) > most;
    });
    return column;
  });
  const length = columns.reduce((least, column) => Math.min(least, column.length), columns[0]?.length ?? 0);
  return new List(Array.from({ length }, (_, row) => new Tuple(columns.map((column) => column[row]!))));
};

const FUNCTIONS: Callable[] = [
  builtin("abs", "x /", ([x], { budget }) => {
    if (typeof x === "bigint") return x < 0n ? applyUnary("-", x, budget) : x;
    return typeof x === "number" ? Math.abs(x) : wrongType(x, "the argument", "a number");
  }),
  builtin("all", "items /", ([items], { budget }) => !holdsAny(items!, false, budget)),
  builtin("any", "items /", ([items], { budget }) => holdsAny(items!, true, budget)),
  typeBuiltin("bool", "x? /", ([x = false]) => isTruthy(x)),
  typeBuiltin("bytes", "x /", toBytes),
  builtin("chr", "code /", ([given]) => {
    const code = asInt32(given, "a code point");
    return code < 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)
      ? fail(`${code} is not a character`)
      : String.fromCodePoint(code);
  }),
  typeBuiltin("dict", "pairs? / **kwargs", ([pairs], { budget }, { named }) =>
    updateDict(createDict([], budget), pairs, named, budget),
  ),
  builtin("dir", "x /", ([x], { budget }) => new List(itemsOf(new Tuple(attributeNames(x!)), budget))),
  builtin("enumerate", "items / start?", ([given, start = 0n], { budget }) => {
    const first = asInt32(start, "`start`");
    const items = itemsOf(given!, budget);
    budget.allocateItems(8 * items.length);
    return new List(items.map((item, index) => new Tuple([BigInt(first + index), item])));
  }),
  builtin("fail", "*args", (_, { budget }, { positional }) => {
    const words = positional.map((value) => str(value, budget));
    throw new StarlarkError("fail", joinText(["fail:", ...words], " ", budget).slice(0, 2000));
  }),
  typeBuiltin("float", "x? /", toFloat),
  builtin("getattr", "x name default? /", ([x, given, fallback]) => {
    const name = asString(given, "the name");
    return fallback === undefined ? getAttribute(x!, name) : (findAttribute(x!, name) ?? fallback);
  }),
  builtin(
    "hasattr",
    "x name /",
    ([x, name]) => !(x instanceof Constructor) && findAttribute(x!, asString(name, "the name")) !== undefined,
  ),
  builtin("hash", "text /", ([given], { budget }) => {
    const text = asString(given, "the argument");
    budget.scan(4 * text.length);
    let hash = 0;
    for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
    return BigInt(hash);
  }),
  typeBuiltin("int", "x? / base?", toInt),
  builtin("len", "x /", ([x], { budget }) => BigInt(lengthOf(x!, budget))),
  typeBuiltin("list", "items? /", ([items = new Tuple([])], { budget }) => new List(itemsOf(items, budget))),
  extreme("max", 1),
  extreme("min", -1),
  builtin("ord", "character /", ([given], { budget }) => {
    const code = given instanceof Uint8Array ? given[0] : asString(given, "the argument").codePointAt(0);
    return lengthOf(given!, budget) === 1 ? BigInt(code!) : fail("`ord` takes exactly one character");
  }),
  typeBuiltin("range", "first second? step? /", toRange),
  builtin("repr", "x /", ([x], { budget }) => repr(x!, budget)),
  builtin("reversed", "items /", ([items], { budget }) => new List(itemsOf(items!, budget).reverse())),
  builtin("sorted", "items / * key? reverse?", ([items, key, reverse = false], thread) => {
    const sign = asBool(reverse, "`reverse`") ? -1 : 1;
    const keyed = withKeys(items!, key, thread).sort((left, right) => sign * compare(left[0], right[0], thread.budget));
    return new List(keyed.map((entry) => entry[1]));
  }),
  typeBuiltin("str", "x /", ([x], { budget }) => str(x!, budget)),
  typeBuiltin("tuple", "items? /", ([items = new Tuple([])], { budget }) => new Tuple(itemsOf(items, budget))),
  typeBuiltin("type", "x /", ([x]) => typeOf(x!)),
  builtin("zip", "*args", zip),
];

export const STANDARD_GLOBALS: ReadonlyMap<string, Value> = new Map<string, Value>([
  ["None", null],
  ["True", true],
  ["False", false],
  ...FUNCTIONS.map((callable) => [callable.text, callable] as const),
]);
