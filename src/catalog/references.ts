// The faults of an entry that its shape does not show: it names an option, a program or a subcommand that is not there.
import type { Catalog } from "./catalog.ts";
import { type Entry, wordsIn } from "./schema.ts";
import type { Syntax } from "./syntax.ts";
import type { Fault } from "./validate.ts";

/** The syntax that these words lead to, which must be canonical names. Options among them are passed over. */
function syntaxAt(command: string, catalog: Catalog): Syntax | undefined {
  const [program = "", ...rest] = wordsIn(command).filter((word) => word[0] !== "-");
  const root = catalog.program(program).syntax;
  const found = rest.reduce<Syntax | undefined>((syntax, word) => syntax?.subcommand(word), root);
  return found?.path.join(" ") === [program, ...rest].join(" ") ? found : undefined;
}

function addFaults(entry: Entry, syntax: Syntax, keys: string[], catalog: Catalog, faults: Fault[]): void {
  const fail = (message: string, ...more: string[]): number => faults.push({ keys: [...keys, ...more], message });
  const checkOptions = (names: string | undefined, ...more: string[]): void => {
    for (const name of wordsIn(names)) if (!syntax.option(name)) fail(`\`options\` does not list \`${name}\``, ...more);
  };
  for (const key of ["last_options", "looks_past", "positions", "subject", "piped"] as const)
    checkOptions(entry[key]?.replace(/\.\.\.$/, ""), key);
  for (const [key, when] of Object.entries(entry.when ?? {})) {
    checkOptions(`${key} ${when.means ?? ""} ${Object.keys(when.roles ?? {}).join(" ")}`, "when", key);
    if (when.means !== undefined && wordsIn(key).length !== 1) fail("`means` is for one option", "when", key);
  }
  if (entry.like !== undefined && !syntaxAt(entry.like, catalog)) fail(`no entry is named \`${entry.like}\``, "like");
  if (entry.same_as !== undefined) {
    const target = syntaxAt(entry.same_as, catalog);
    const above = syntax.path.slice(0, -1);
    if (!target) fail(`no entry is named \`${entry.same_as}\``, "same_as");
    else if (target.entry.same_as !== undefined) fail(`\`${entry.same_as}\` has a \`same_as\` itself`, "same_as");
    else if (above.some((name, at) => target.path[at] !== name))
      fail(`\`same_as\` must start with \`${above.join(" ")}\`; for another command, use \`acts_as\``, "same_as");
  }
  for (const [name, command] of Object.entries(entry.commands ?? {})) {
    const child = syntax.subcommand(name);
    if (child) addFaults(command, child, [...keys, "commands", name], catalog, faults);
  }
}

/** For an entry of the right shape, which `catalog` holds under `key`. */
export function faultsOfReferences(key: string, entry: Entry, catalog: Catalog): Fault[] {
  const faults: Fault[] = [];
  addFaults(entry, catalog.program(key).syntax, [key], catalog, faults);
  return faults;
}
