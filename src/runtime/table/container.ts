// The container of every table. Integers are unsigned, 32 bits, little-endian.
//
//    0  magic      89 'r' 'u' 'l' 'e' 's' 'c' 0a
//    8  checksum   of everything from byte 12
//   12  format version
//   16  length of the whole table
//   20  a MessagePack array of sections, each [tag, required, bytes]
//
// A loader passes over an unknown section only if it is not required. docs/reference/table-format.md describes the sections.
import { Unpackr } from "msgpackr/unpack-no-eval";
import { RulescError } from "../../base/errors.ts";
import { type Checker, listOf, where } from "./shape.ts";

export const MAGIC: readonly number[] = [0x89, 0x72, 0x75, 0x6c, 0x65, 0x73, 0x63, 0x0a];
export const FORMAT_VERSION = 1;
export const CHECKSUM_AT = 8;
export const VERSION_AT = 12;
export const LENGTH_AT = 16;
export const SECTIONS_AT = 20;
export const MAX_TABLE_BYTES = 256 * 2 ** 20;
export const LITTLE_ENDIAN: boolean = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;
const MULTIPLIER = 0x9e3779b1 | 0;

export type TableKind = "rules" | "programs";
export type Section = [tag: string, required: boolean, bytes: Uint8Array];

const unpackr = new Unpackr({ useRecords: false, mapsAsObjects: true, structuredClone: false });

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Each step is a bijection of the state, so a change within any one word always shows. */
export function checksumOf(table: Uint8Array): number {
  const { imul } = Math;
  const count = table.length >>> 2;
  // A hook runs this before V8 has optimized it, and there an index is far faster than `getInt32`.
  const view = viewOf(table);
  const words =
    LITTLE_ENDIAN && table.byteOffset % 4 === 0
      ? new Int32Array(table.buffer, table.byteOffset, count)
      : new Int32Array(count).map((_, at) => view.getInt32(4 * at, true));
  let sum = 0;
  for (let at = VERSION_AT / 4; at < count; at++) sum = imul(((sum << 13) | (sum >>> 19)) ^ words[at]!, MULTIPLIER);
  for (let at = 4 * count; at < table.length; at++) sum = imul(sum ^ table[at]!, MULTIPLIER);
  return sum >>> 0;
}

export function isTable(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, index) => bytes[index] === byte);
}

export function damaged(why: string): never {
  throw new RulescError("invalid-table", `not a usable table: ${why}`);
}

/** msgpackr drops a string's leading U+FEFF, so the writer puts a NUL before that, and before a NUL. */
function unguard(value: unknown): unknown {
  if (typeof value === "string") return value[0] === "\0" ? value.slice(1) : value;
  if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
    const fields = value as Record<string, unknown>;
    for (const key in fields) fields[key] = unguard(fields[key]);
  }
  return value;
}

export function decode<T>(bytes: Uint8Array | undefined, check: Checker<T>): T {
  try {
    return check(unguard(unpackr.unpack(bytes!)), "section");
  } catch {
    return damaged("a section is missing or malformed");
  }
}

export const binary: Checker<Uint8Array> = where(ArrayBuffer.isView);

const sectionList = listOf(
  where<Section>((item) => Array.isArray(item) && typeof item[0] === "string" && ArrayBuffer.isView(item[2])),
);

/** The sections by tag, as views of `bytes`. A table's kind is the tag of its first section. */
export function openContainer(
  bytes: Uint8Array,
  kind: TableKind,
  knownTags: readonly string[],
): Map<string, Uint8Array> {
  if (!ArrayBuffer.isView(bytes) || !isTable(bytes)) damaged("it does not start like one");
  if (bytes.length > MAX_TABLE_BYTES) damaged("it is past the limit of 256 MiB");
  const view = viewOf(bytes);
  if (bytes.length < SECTIONS_AT || view.getUint32(LENGTH_AT, true) !== bytes.length) damaged("its length is wrong");
  if (view.getUint32(CHECKSUM_AT, true) !== checksumOf(bytes)) damaged("its checksum is wrong");
  const tooNew = (what: string): never => damaged(`its ${what} needs a newer rulesc`);
  if (view.getUint32(VERSION_AT, true) !== FORMAT_VERSION) tooNew("format version");
  const sections = decode(bytes.subarray(SECTIONS_AT), sectionList);
  const otherKind = kind === "rules" ? "programs" : "rules";
  if (sections[0]?.[0] === otherKind) {
    throw new RulescError("wrong-table-kind", `this table holds ${otherKind}, not ${kind}`);
  }
  const byTag = new Map(sections.map(([tag, , content]) => [tag, content]));
  if (byTag.size < sections.length) damaged("a section is repeated");
  for (const [tag, required] of sections)
    if (required && !knownTags.includes(tag)) tooNew(`section ${JSON.stringify(tag)}`);
  return byTag;
}
