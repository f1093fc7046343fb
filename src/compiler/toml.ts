// Typed reading of a TOML file. The parser keeps no positions, so a fault is placed by looking for its key.
import { parse, TomlError } from "smol-toml";
import { excerpt, StarlarkError } from "../starlark/errors.ts";
import { didYouMean } from "../starlark/spelling.ts";
import type { Problem, SourceFile } from "./source-file.ts";

type Fields = Record<string, unknown>;

function isTable(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** The offsets of each bare or quoted key, in order, passing over comments and string values. */
function locateKeys(text: string): Map<string, number[]> {
  const offsets = new Map<string, number[]>();
  const tokens = /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w-]+)(?=[ \t]*([=.\]])|)/g;
  for (const { 1: word, 2: follower, index } of text.matchAll(tokens)) {
    if (!word || !follower) continue;
    const key = word.replace(/^["']|["']$/g, "");
    if (!offsets.has(key)) offsets.set(key, []);
    offsets.get(key)!.push(index);
  }
  return offsets;
}

export class TomlTable {
  readonly at: number;
  private readonly fields: Fields;
  private readonly code: string;
  private readonly offsets: Map<string, number[]>;

  constructor(fields: Fields, at: number, code: string, offsets: Map<string, number[]>) {
    this.fields = fields;
    this.at = at;
    this.code = code;
    this.offsets = offsets;
  }

  /** Every fault is reported under `code`. */
  static parse(file: SourceFile, code: string): TomlTable {
    try {
      return new TomlTable(parse(file.text, { integersAsBigInt: "asNeeded" }), 0, code, locateKeys(file.text));
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const at = file.startOfLine(error.line) + error.column - 1;
      const help = /[\u2018-\u201f]/.test(file.text.charAt(at))
        ? 'this is a curly quote; use a straight `"`'
        : undefined;
      throw new StarlarkError(code, error.message.split("\n")[0]!.replace("Invalid TOML document", "invalid TOML"), {
        at,
        help,
      });
    }
  }

  keys(): string[] {
    return Object.keys(this.fields);
  }

  positionOf(key: string): number {
    return this.offsets.get(key)?.find((offset) => offset >= this.at) ?? this.at;
  }

  /** Each key is looked for after the one before it. */
  positionOfPath(keys: readonly string[]): number {
    return keys.reduce((at, key) => this.offsets.get(key)?.find((offset) => offset >= at) ?? at, this.at);
  }

  fail(key: string, message: string, help?: string): never {
    throw new StarlarkError(this.code, message, { at: this.positionOf(key), help });
  }

  unknownKeys(known: readonly string[]): Problem[] {
    return this.keys()
      .filter((key) => !known.includes(key))
      .map((key) => ({
        code: "unknown-key",
        message: `rulesc does not know the key \`${excerpt(key)}\``,
        help: didYouMean(key, known) ?? `it reads ${known.join(", ")}`,
        at: this.positionOf(key),
      }));
  }

  read<T>(key: string, expected: string, test: (value: unknown) => boolean): T | undefined {
    const value = Object.hasOwn(this.fields, key) ? this.fields[key] : undefined;
    return value === undefined || test(value)
      ? (value as T | undefined)
      : this.fail(key, `\`${excerpt(key)}\` must be ${expected}`);
  }

  string(key: string): string | undefined {
    return this.read(key, "a string", (value) => typeof value === "string");
  }

  boolean(key: string): boolean | undefined {
    return this.read(key, "true or false", (value) => typeof value === "boolean");
  }

  strings(key: string): string[] | undefined {
    return this.read(key, "a list of strings", isStringList);
  }

  table(key: string): TomlTable | undefined {
    const fields = this.read<Fields>(key, "a table", isTable);
    return fields && new TomlTable(fields, this.positionOf(key), this.code, this.offsets);
  }

  /** Each item is placed at its `[[header]]`, or else at its `firstKey`, where those can be told apart. */
  tables(key: string, firstKey = key): TomlTable[] | undefined {
    const items = this.read<Fields[]>(key, "a list of tables", (value) => Array.isArray(value) && value.every(isTable));
    const starts = [key, firstKey]
      .map((name) => this.offsets.get(name))
      .find((found) => found && found.length === items?.length && found[0]! >= this.at);
    return items?.map((fields, index) => new TomlTable(fields, starts?.[index] ?? this.at, this.code, this.offsets));
  }
}

export function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
