// Validates the catalog and packs it. The library holds the records as a string, and the command line in a file, of which
// a hook reads only the programs that a script names.
import { writeFileSync } from "node:fs";
import { tsImport } from "tsx/esm/api";
import { pack, readEntries } from "./catalog-files.mjs";

export async function buildCatalog() {
  const entries = readEntries();
  const { index, records } = pack(entries);
  writeFileSync(
    "src/generated/catalog.ts",
    `export const readIndex = (): string => ${JSON.stringify(index)};
const RECORDS: string = ${JSON.stringify(records)};
export const recordAt = (start: number, length: number): string => RECORDS.slice(start, start + length);
`,
  );
  const faults = await faultsOf(entries);
  if (faults.length > 0) throw new Error(`the catalog is not valid:\n${faults.join("\n")}`);
  return { index, records };
}

export async function faultsOf(entries) {
  const load = (name) => tsImport(`../src/catalog/${name}.ts`, import.meta.url);
  const [{ Catalog }, { faultsOfEntry }, { faultsOfReferences }] = await Promise.all(
    ["catalog", "validate", "references"].map(load),
  );
  const catalog = new Catalog();
  return entries.flatMap(({ file, name, entry }) => {
    const faults = faultsOfEntry(name, entry);
    if (faults.length === 0) faults.push(...faultsOfReferences(name, entry, catalog));
    if (!entry.about || !entry.examples) faults.push({ keys: [name], message: "it needs `about` and `examples`" });
    return faults.map(({ keys, message }) => `${file}: ${keys.join(".")}: ${message}`);
  });
}

/** Stands in for src/generated/catalog.ts in the command line's bundles. */
export const readingFromFile = ({ index }) => `
  import { openSync, readSync } from "node:fs";
  let file;
  function textAt(start, length) {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync((file ??= openSync(__dirname + "/catalog.txt")), bytes, 0, length, start) < length)
      throw new Error("catalog.txt is cut short");
    return bytes.toString("latin1");
  }
  export function readIndex() {
    const text = textAt(0, ${index.length + 1});
    if (!text.endsWith("\\n{")) throw new Error("catalog.txt is damaged, or from another build");
    return text.slice(0, -1);
  }
  export const recordAt = (start, length) => textAt(${index.length} + start, length);`;
