// Checkers for data from outside. Each returns a fresh copy, with keys in a fixed order, or throws `invalid-rules`.
import { RulescError } from "../../base/errors.ts";

export type Checker<T> = (value: unknown, name: string) => T;

export function refuse(name: string): never {
  throw new RulescError("invalid-rules", `\`${name}\` is not valid`);
}

export function where<T>(test: (value: unknown) => boolean): Checker<T> {
  return (value, name) => (test(value) ? (value as T) : refuse(name));
}

export function refine<T>(check: Checker<T>, test: (value: T) => boolean): Checker<T> {
  return (value, name) => {
    const checked = check(value, name);
    return test(checked) ? checked : refuse(name);
  };
}

/** A lone surrogate could not be written to a table or a rule file. */
export const text = where<string>((value) => typeof value === "string" && !/[\ud800-\udfff]/u.test(value));
export const bool = where<boolean>((value) => typeof value === "boolean");
export const count = where<number>((value) => Number.isSafeInteger(value) && (value as number) >= 0);

export function oneOf<T>(values: readonly T[]): Checker<T> {
  return where((value) => values.includes(value as T));
}

export function optional<T>(check: Checker<T>): Checker<T | undefined> {
  return (value, name) => (value === undefined ? undefined : check(value, name));
}

export function listOf<T>(check: Checker<T>, least = 0): Checker<T[]> {
  return (value, name) => {
    if (!Array.isArray(value) || value.length < least) refuse(name);
    const items: T[] = [];
    for (const item of value) items.push(check(item, name));
    return items;
  };
}

/** Refuses unknown keys: a misspelt one could have been meant to restrict. */
export function recordOf<T>(fields: { [K in keyof T]-?: Checker<T[K]> }): Checker<T> {
  return (value, name) => {
    if (typeof value !== "object" || value === null) refuse(name);
    for (const key in value) if (!Object.hasOwn(fields, key)) refuse(key);
    const record = {} as T;
    for (const key in fields) {
      const field = fields[key]((value as T)[key], key);
      if (field !== undefined) record[key] = field;
    }
    return record;
  };
}
