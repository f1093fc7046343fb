// The methods of lists, dicts and bytes, and the look-up of any attribute.
import { Constructor } from "./annotations.ts";
import type { Budget } from "./budget.ts";
import { dictDelete, dictGet, dictSet, equals } from "./compare.ts";
import { fail } from "./errors.ts";
import { extendList } from "./operators.ts";
import { asBound, asInt32, type Method, type Methods, methodsOf } from "./signature.ts";
import { didYouMean } from "./spelling.ts";
import { STRING_METHODS } from "./string-methods.ts";
import { clampBound, missingKey } from "./subscripts.ts";
import { type Arguments, Dict, itemsOf, List, mutable, Tuple, typeOf, type Value } from "./values.ts";

/** A method that is called for its effect and returns `None`. */
function procedure<T>(parameters: string, body: (...args: Parameters<Method<T>>) => unknown): [string, Method<T>] {
  const method: Method<T> = (...args) => {
    body(...args);
    return null;
  };
  return [parameters, method];
}

function indexIn(list: List, wanted: Value, budget: Budget, start = 0, end = list.items.length): number {
  for (let index = start; index < end; index++) if (equals(list.items[index]!, wanted, budget)) return index;
  return fail("the item is not in the list");
}

function splice(list: List, index: number, removed: number, added: Value[], budget: Budget): Value[] {
  budget.scan(2 * (list.items.length - index));
  budget.allocate(24 * added.length);
  return mutable(list).items.splice(index, removed, ...added);
}

const LIST_METHODS = methodsOf<List>({
  append: procedure("item /", (self, [item], { budget }) => {
    budget.allocate(32);
    mutable(self).items.push(item!);
  }),
  clear: procedure("", (self) => mutable(self).items.splice(0)),
  extend: procedure("items /", (self, [items], { budget }) => extendList(self, items!, budget)),
  index: [
    "item start? end? /",
    (self, [item, from, to], { budget }) => {
      const { length } = self.items;
      const [start, end] = [asBound(from, "`start`") ?? 0, asBound(to, "`end`") ?? length];
      return BigInt(indexIn(self, item!, budget, clampBound(start, length), clampBound(end, length)));
    },
  ],
  insert: procedure("index item /", (self, [index, item], { budget }) =>
    splice(self, clampBound(asInt32(index, "the index"), self.items.length), 0, [item!], budget),
  ),
  pop: [
    "index? /",
    (self, [given], { budget }) => {
      const index = given === undefined ? self.items.length - 1 : asInt32(given, "the index");
      if (index < 0 || index >= self.items.length) fail("the index to pop is out of range");
      return splice(self, index, 1, [], budget)[0]!;
    },
  ],
  remove: procedure("item /", (self, [item], { budget }) => splice(self, indexIn(self, item!, budget), 1, [], budget)),
});

export function updateDict(dict: Dict, from: Value | undefined, named: Arguments["named"], budget: Budget): Dict {
  mutable(dict);
  const given =
    from === undefined
      ? []
      : from instanceof Dict
        ? [...from.entries.values()]
        : itemsOf(from, budget).map((pair) => itemsOf(pair, budget));
  for (const pair of [...given, ...named]) {
    if (pair.length !== 2) fail("each entry must be a pair of key and value");
    dictSet(dict, pair[0]!, pair[1]!, budget);
  }
  return dict;
}

function listing(pick: (entry: [Value, Value]) => Value): [string, Method<Dict>] {
  const method: Method<Dict> = (self, _, { budget }) => {
    budget.allocateItems(6 * self.entries.size);
    return new List(Array.from(self.entries.values(), pick));
  };
  return ["", method];
}

const DICT_METHODS = methodsOf<Dict>({
  clear: procedure("", (self) => mutable(self).entries.clear()),
  get: [
    "key default? /",
    (self, [key, fallback = null], { budget }) => {
      const value = dictGet(self, key!, budget);
      return value === undefined ? fallback : value;
    },
  ],
  items: listing((entry) => new Tuple([...entry])),
  keys: listing((entry) => entry[0]),
  pop: [
    "key / default?",
    (self, [key, fallback], { budget }) => {
      const value = dictGet(self, key!, budget);
      dictDelete(self, key!, budget);
      return value !== undefined ? value : fallback !== undefined ? fallback : missingKey(key!, budget);
    },
  ],
  popitem: [
    "",
    (self, _, { budget }) => {
      // A Map finds its first entry by passing over the deleted ones.
      budget.scan(self.entries.size);
      const [entry = fail("the dict is empty")] = self.entries.values();
      dictDelete(self, entry[0], budget);
      return new Tuple(entry);
    },
  ],
  setdefault: [
    "key default? /",
    (self, [key, fallback = null], { budget }) => {
      const value = dictGet(mutable(self), key!, budget);
      if (value !== undefined) return value;
      dictSet(self, key!, fallback, budget);
      return fallback;
    },
  ],
  update: procedure("pairs? / **kwargs", (self, [pairs], { budget }, { named }) =>
    updateDict(self, pairs, named, budget),
  ),
  values: listing((entry) => entry[1]),
});

const BYTES_METHODS = methodsOf<Uint8Array>({
  elems: [
    "",
    (self, _, { budget }) => {
      budget.allocate(256 * self.length);
      return new Tuple(Array.from(self, (byte) => Uint8Array.of(byte)));
    },
  ],
});

const NO_METHODS: Methods<never> = new Map();

function methodsFor(value: Value): Methods<never> {
  if (typeof value === "string") return STRING_METHODS;
  if (value instanceof List) return LIST_METHODS;
  if (value instanceof Dict) return DICT_METHODS;
  return value instanceof Uint8Array ? BYTES_METHODS : NO_METHODS;
}

export function attributeNames(value: Value): string[] {
  return value instanceof Constructor ? ["type"] : [...methodsFor(value).keys()];
}

export function findAttribute(value: Value, name: string): Value | undefined {
  return value instanceof Constructor && name === "type"
    ? value.typeName
    : methodsFor(value).get(name)?.(value as never);
}

export function getAttribute(value: Value, name: string): Value {
  return (
    findAttribute(value, name) ??
    fail(`a value of type ${typeOf(value)} has no \`${name}\``, didYouMean(name, attributeNames(value)))
  );
}
