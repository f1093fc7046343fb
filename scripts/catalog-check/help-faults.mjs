// Compares the options of an entry with the rows of its help.
import { lengthened, readOptions } from "../../src/invocation/options.ts";

const NAMES_A_THING =
  /(?:^|[^a-z])(?:\w*(?:file(?:name)?|path|dir(?:ectory)?)|folder|command|cmd|prog(?:ram)?|ur[li])s?(?:$|[^a-z])/i;

/** As rulesc reads this name, or `undefined` if it takes it for a bundle. */
export function optionNamed(name, syntax) {
  const [option, ...others] = readOptions(name, syntax, {});
  return others.length === 0 && option.value === undefined ? option : undefined;
}

const mentions = (row, other) => other.names.some((name) => row.about.split(/[^\w-]+/).includes(name));
/** Help often gives an alias a row of its own: "same as -r". */
const areAliases = (row, other) => row.about === other.about || mentions(row, other) || mentions(other, row);

function faultOfListed({ spec, arity }, name, row, rows, syntax) {
  // An option may have a row for each of its forms.
  const forms = rows.filter(({ names }) => names.includes(name));
  if (forms.every(({ takesWord }) => takesWord === (arity !== "value")))
    return row.takesWord
      ? `takes the next word (${row.value}) in help, but not in the catalog`
      : "takes the next word in the catalog, but not in help";
  const isGrouped = (other) => other.names.some((each) => optionNamed(each, syntax)?.spec === spec);
  const isApart = (other) => !other.names.some((each) => row.names.includes(each)) && !areAliases(row, other);
  const apart = rows.slice(0, rows.indexOf(row)).find((other) => isGrouped(other) && isApart(other));
  return apart && `is one option with ${apart.names[0]} in the catalog, but another in help`;
}

function faultOfUnlisted(option, row, syntax) {
  const longer = lengthened(option, syntax);
  if (longer) return row.names.includes(longer.name) ? undefined : `is not listed, and so is read as ${longer.name}`;
  const matters =
    syntax.entry.complete && !option.cancels && NAMES_A_THING.test(row.value ?? "") && !row.value.includes("|");
  return matters ? `takes ${row.value}, but the complete entry does not list it` : undefined;
}

/** `compared` counts the listed options whose arity help states. Each fault is `{ subject, message }`. */
export function compareWithHelp(syntax, rows) {
  const compared = new Set();
  const faults = new Map();
  for (const row of rows) {
    for (const name of row.names) {
      const option = optionNamed(name, syntax);
      if (!option) continue;
      if (option.spec && row.takesWord !== undefined) compared.add(option.spec);
      const message = option.spec
        ? faultOfListed(option, name, row, rows, syntax)
        : faultOfUnlisted(option, row, syntax);
      if (message) faults.set(name, { subject: name, message });
    }
  }
  return { compared: compared.size, faults: [...faults.values()] };
}
