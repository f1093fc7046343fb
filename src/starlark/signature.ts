// One binder words every arity, type and spelling error, for builtins and user functions alike.
import { fail, StarlarkError } from "./errors.ts";
import { didYouMean } from "./spelling.ts";
import { type Arguments, Callable, List, type Thread, typeOf, type Value } from "./values.ts";

export interface Signature {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly required: boolean }[];
  /** How many of the parameters, from the first, can be given by position. */
  readonly positionalCount: number;
  /** The position of each parameter that can be given by name. */
  readonly byName: ReadonlyMap<string, number>;
  readonly takesSparePositional: boolean;
  readonly takesSpareNamed: boolean;
}

/** One entry for each parameter; `undefined` where an optional one was not given. */
export type Bound = (Value | undefined)[];

/** Reads a Python-like list: `"a b? / c? *args key? **kwargs"`. Before `/` is by position only, after `*` by name only. */
export function signatureOf(name: string, text: string): Signature {
  const words = text.split(" ").filter(Boolean);
  const parameters: { name: string; required: boolean }[] = [];
  const byName = new Map<string, number>();
  let positionalCount: number | undefined;
  for (const word of words) {
    if (word === "/") byName.clear();
    else if (word[0] === "*") positionalCount ??= parameters.length;
    else {
      byName.set(word.replace("?", ""), parameters.length);
      parameters.push({ name: word.replace("?", ""), required: !word.endsWith("?") });
    }
  }
  return {
    name,
    parameters,
    positionalCount: positionalCount ?? parameters.length,
    byName,
    takesSparePositional: words.some((word) => /^\*\w/.test(word)),
    takesSpareNamed: words.some((word) => word.startsWith("**")),
  };
}

function badCall(message: string, help?: string): never {
  throw new StarlarkError("arguments", message, { help });
}

export function bind(signature: Signature, { positional, named }: Arguments): [bound: Bound, spare: Arguments] {
  const { name, parameters, positionalCount, byName } = signature;
  if (positional.length > positionalCount && !signature.takesSparePositional) {
    badCall(`\`${name}\` takes at most ${positionalCount} positional arguments, not ${positional.length}`);
  }
  const bound: Bound = new Array(parameters.length);
  for (let index = 0; index < positional.length && index < positionalCount; index++) bound[index] = positional[index];
  const spare: Arguments = { positional: positional.slice(positionalCount), named: [] };
  for (let at = 0; at < named.length; at++) {
    const entry = named[at]!;
    const index = byName.get(entry[0]);
    if (index !== undefined) {
      if (bound[index] !== undefined) badCall(`the argument \`${entry[0]}\` of \`${name}\` is given twice`);
      bound[index] = entry[1];
    } else if (signature.takesSpareNamed) spare.named.push(entry);
    else {
      const known =
        byName.size > 0
          ? `it takes ${[...byName.keys()].map((key) => `\`${key}\``).join(", ")}`
          : "pass it by position";
      badCall(`\`${name}\` has no parameter named \`${entry[0]}\``, didYouMean(entry[0], byName.keys()) ?? known);
    }
  }
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index]!;
    if (parameter.required && bound[index] === undefined)
      badCall(`\`${name}\` needs the argument \`${parameter.name}\``);
  }
  return [bound, spare];
}

/** `args` is typed for required parameters; an optional one that was left out is `undefined`. */
export type Body = (args: Value[], thread: Thread, spare: Arguments) => Value;

export function builtin(name: string, parameters: string, body: Body): Callable {
  const signature = signatureOf(name, parameters);
  return new Callable(name, (args, thread) => {
    const { 0: bound, 1: spare } = bind(signature, args);
    return body(bound as Value[], thread, spare);
  });
}

export type Method<T> = (self: T, args: Value[], thread: Thread, spare: Arguments) => Value;
export type Methods<T> = ReadonlyMap<string, (self: T) => Callable>;

export function methodsOf<T>(table: Record<string, [parameters: string, body: Method<T>]>): Methods<T> {
  return new Map(
    Object.entries(table).map(([name, [parameters, body]]) => {
      const signature = signatureOf(name, parameters);
      const boundTo = (self: T): Callable =>
        new Callable(name, (args, thread) => {
          const [bound, spare] = bind(signature, args);
          return body(self, bound as Value[], thread, spare);
        });
      return [name, boundTo];
    }),
  );
}

export function wrongType(value: Value | undefined, what: string, expected: string, help?: string): never {
  const hint = value === null ? "leave an optional argument out instead of passing `None`" : undefined;
  throw new StarlarkError("type", `${what} must be ${expected}, not ${value === null ? "None" : typeOf(value!)}`, {
    help: help ?? hint,
  });
}

export function asString(value: Value | undefined, what: string): string {
  return typeof value === "string" ? value : wrongType(value, what, "a string");
}

export function asBool(value: Value | undefined, what: string): boolean {
  return typeof value === "boolean" ? value : wrongType(value, what, "`True` or `False`");
}

export function asList(value: Value | undefined, what: string): readonly Value[] {
  return value instanceof List
    ? value.items
    : wrongType(value, what, "a list", value === null ? undefined : "write it in square brackets");
}

export function asInt32(value: Value | undefined, what: string): number {
  if (typeof value !== "bigint") return wrongType(value, what, "an int");
  return BigInt.asIntN(32, value) === value ? Number(value) : fail(`${what} must fit in 32 bits`);
}

/** For an optional int that may also be `None`. */
export function asBound(value: Value | undefined, what: string): number | undefined {
  return value === undefined || value === null ? undefined : asInt32(value, what);
}
