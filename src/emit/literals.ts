// The only way in which a user's text enters generated source.
import type { WriterFunction } from "ts-morph";
import { printableJson } from "../base/printable.ts";

/** A string literal in which nothing is invisible, ends a line or reorders the text around it. */
export const quote = (text: string): string => printableJson(text);

/** Plain data on one line. Keys are the names of our own fields, never a user's. */
export function literal(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value);
  return `{ ${Object.entries(value)
    .map(([key, field]) => `${key}: ${literal(field)}`)
    .join(", ")} }`;
}

/** A record with each item of its lists on a line of its own, numbered in the list called `numbered`. */
export function readableLiteral(record: object, numbered?: string): WriterFunction {
  return (writer) =>
    writer.inlineBlock(() => {
      for (const [key, field] of Object.entries(record)) {
        if (!Array.isArray(field) || field.length === 0) writer.writeLine(`${key}: ${literal(field)},`);
        else {
          writer.writeLine(`${key}: [`).indent(() => {
            for (const [index, item] of field.entries())
              writer.writeLine(`${key === numbered ? `/* ${index} */ ` : ""}${literal(item)},`);
          });
          writer.writeLine("],");
        }
      }
    });
}

/** Far quicker than a literal for both `tsc` and the engine, when the data is large. */
export function parsedLiteral(data: unknown): string {
  return `JSON.parse(${quote(JSON.stringify(data))})`;
}
