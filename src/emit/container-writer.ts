// The layout is in src/runtime/container.ts.
import { Packr } from "msgpackr/index-no-eval";
import { RulescError } from "../base/errors.ts";
import {
  CHECKSUM_AT,
  checksumOf,
  FORMAT_VERSION,
  LENGTH_AT,
  MAGIC,
  MAX_TABLE_BYTES,
  SECTIONS_AT,
  type Section,
  VERSION_AT,
  viewOf,
} from "../runtime/table/container.ts";

const packr = new Packr({ useRecords: false, variableMapSize: true });

/** msgpackr drops a string's leading U+FEFF when it reads; the loader removes one leading NUL. */
function guard(value: unknown): unknown {
  if (typeof value === "string") return value[0] === "\ufeff" || value[0] === "\0" ? `\0${value}` : value;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) if (guard(value[at]) !== value[at]) return value.map(guard);
    return value;
  }
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) => (field === undefined ? [] : [[key, guard(field)]])),
  );
}

export function encode(value: unknown): Uint8Array {
  return packr.pack(guard(value));
}

export function checkTableSize(length: number): void {
  if (length > MAX_TABLE_BYTES) throw new RulescError("limit", "the table would be past the limit of 256 MiB");
}

export function writeContainer(sections: Section[]): Uint8Array {
  checkTableSize(sections.reduce((length, section) => length + section[2].length + 64, 0));
  const body = encode(sections);
  const table = new Uint8Array(SECTIONS_AT + body.length);
  const view = viewOf(table);
  table.set(MAGIC);
  table.set(body, SECTIONS_AT);
  view.setUint32(VERSION_AT, FORMAT_VERSION, true);
  view.setUint32(LENGTH_AT, table.length, true);
  view.setUint32(CHECKSUM_AT, checksumOf(table), true);
  return table;
}
