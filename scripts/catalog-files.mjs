// Reads the catalog's files, and packs their entries as src/catalog/catalog.ts describes.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "smol-toml";

const FOLDER = fileURLToPath(new URL("../catalog/", import.meta.url));

const WORTH_A_RECORD = 60;

export const catalogFiles = () =>
  readdirSync(FOLDER)
    .filter((name) => name.endsWith(".toml"))
    .sort()
    .map((name) => FOLDER + name);

/** Each is `{ file, name, entry }`. */
export function readEntries(files = catalogFiles()) {
  return files.flatMap((file) => {
    const { programs, ...others } = parse(readFileSync(file, "utf8"));
    if (Object.keys(others).length > 0) throw new Error(`${file}: every table must be under [programs]`);
    return Object.entries(programs).map(([name, entry]) => ({ file, name, entry }));
  });
}

const isWrapper = ({ reader, operands = "", commands = {} }) =>
  reader === "shell" ||
  reader === "find" ||
  /\b(?:command|package|joined|script)\b/.test(operands) ||
  Object.values(commands).some(isWrapper);

/** In ASCII, so that an offset counts bytes and characters alike. */
function recordOf({ examples: _, ...entry }) {
  const tidy = (key, value) =>
    key === "options" && typeof value === "string" ? value.trim().replace(/\s+/g, " ") : value;
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(entry, tidy).replace(/[^ -~]/g, escaped);
}

export function pack(entries) {
  const namesOf = ({ name, entry }) => [name, ...(entry.names ?? [])];
  const targetOf = ({ name, entry }) => entry.same_as?.split(" ")[0] ?? name;
  const owners = new Map();
  let [lines, records] = ["", ""];
  function packCommands({ commands, ...entry }) {
    const packCommand = ([name, command]) => {
      const { names, same_as, operands, ...rest } = packCommands(command);
      const record = recordOf(rest);
      if (record.length < WORTH_A_RECORD) return [name, { names, same_as, operands, ...rest }];
      records += record;
      return [name, { names, same_as, operands, packed: [[records.length - record.length, record.length]] }];
    };
    return commands ? { ...entry, commands: Object.fromEntries(Object.entries(commands).map(packCommand)) } : entry;
  }
  for (const each of entries) {
    const { file, name, entry } = each;
    const record = recordOf(packCommands(entry));
    const family = entries.filter((other) => targetOf(other) === targetOf(each)).flatMap(namesOf);
    const versioned = entry.versioned ? namesOf(each).filter((key) => !/\d$/.test(key)) : [];
    for (const key of [...namesOf(each), ...versioned.map((plain) => `${plain}#`)]) {
      if (owners.has(key)) throw new Error(`${file}: \`${key}\` is also in ${owners.get(key)}`);
      if (key !== key.toLowerCase()) throw new Error(`${file}: \`${key}\` must be in lower case`);
      owners.set(key, file);
      lines += `${key} ${name} ${records.length} ${record.length} ${family.join(",")}\n`;
    }
    records += record;
  }
  const wrappers = entries.filter(({ entry }) => isWrapper(entry)).flatMap(namesOf);
  return { index: `${wrappers.join(",")}\n${lines}`, records };
}
