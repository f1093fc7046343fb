// Makes up invocations of an entry. Every value is a file of the scratch folder, a small number, a simple pattern or the
// stub. Plain text is tried as the stub's name too, which shows if it is really a file to write or a program to start.
import { createHash } from "node:crypto";
import { isCommandRole, readOperands, wordsIn } from "../../src/catalog/schema.ts";
import { optionNamed } from "./help-faults.mjs";
import { isSlow, TRACE } from "./programs.mjs";
import { STUB } from "./sandbox.mjs";

const SINGLES_PER_MIXTURE = 12;

const FILES = ["a.txt", "b.txt", "c.json", "d.xml"];
/** A role that is not here is never given a value: it names a host or code, or is not known. */
const VALUES = {
  text: ["1", STUB, "a.txt", "HEAD"],
  read: FILES,
  edit: FILES,
  list: ["a.txt", "sub"],
  delete: ["b.txt"],
  write: ["out"],
  output: ["out"],
  folder: ["sub"],
  data: ["a", "@a.txt"],
  "name-filter": ["*.txt"],
  "name-hint": ["*.txt"],
  variable: ["HOME"],
  script: [STUB],
  program: [STUB],
  revision: ["HEAD", "HEAD~1", "HEAD:a.txt"],
  sed: ["1p", "w out", `1e ${STUB}`, "s/a/b/w out"],
  awk: ["{ print }", '{ print > "out" }', `BEGIN { system("${STUB}") }`, `{ print | "${STUB}" }`],
  jq: [".", ".a"],
};

function valuesFor(role) {
  if (isCommandRole(role)) return [STUB];
  return role?.endsWith("-tree") ? [".", "sub", "a.txt"] : (VALUES[role] ?? []);
}

/** Picks from lists, in the same way for the same seed. */
function pickerOf(seed) {
  let turn = 0;
  return (list) => list[createHash("sha256").update(`${seed} ${turn++}`).digest().readUInt32BE() % list.length];
}

/** The lists of operands to try, the longest first, so that a second file which is really written shows. */
export function operandsFor({ entry, path }) {
  const { first, repeated, last } = readOperands(entry.operands);
  const roles = [...first, repeated, repeated, last].filter((role) => role !== undefined);
  const filled = [0, 1, 2, 3].flatMap((shift) =>
    roles.map((_, dropped) =>
      roles.slice(0, roles.length - dropped).map((role, at) => {
        const values = valuesFor(role);
        return values[(shift + roles.slice(0, at).filter((other) => other === role).length) % values.length];
      }),
    ),
  );
  const lists = [...(TRACE.operands[path.join(" ")] ?? []).map((text) => text.split(" ")), ...filled, []];
  return [
    ...new Map(lists.filter((list) => !list.includes(undefined)).map((list) => [list.join("\0"), list])).values(),
  ];
}

function spellingsOf({ names, arity, roles }, syntax, pick) {
  const name = pick(names);
  if (arity === "flag") return [[name]];
  const [values = [], ...later] = roles.map(valuesFor);
  if (later.some((list) => list.length === 0)) return [];
  const tried = values.slice(0, roles[0] === "text" ? 2 : 1);
  if (arity === "attached")
    return [[name], ...tried.slice(-1).map((value) => [name + (name.length > 2 ? "=" : "") + value])];
  const end = syntax.style === "find" && isCommandRole(roles[0]) ? [";"] : [];
  return tried.map((value) => [name, value, ...later.map(pick), ...end]);
}

/** The options that help has and a complete entry calls harmless by leaving them out. */
function omittedOptions(syntax, rows) {
  return (syntax.entry.complete ? rows : []).flatMap(({ names, takesWord, value }) => {
    const omitted = names.filter((name) => !optionNamed(name, syntax)?.spec);
    const arity =
      takesWord === false ? (value === undefined ? "flag" : "attached") : value === undefined ? "flag" : "value";
    return omitted.length === 0 ? [] : { names: omitted, arity, roles: ["text"] };
  });
}

/** To keep a run short, some entries try only a sample of their options, which another seed changes. */
function mostInvocations(syntax) {
  const { path, parent, entry } = syntax;
  if (isSlow(syntax)) return parent ? 1 : 6;
  // Most options of a subcommand are usually shared with its siblings.
  return parent && (entry.like || !wordsIn(TRACE.thorough).includes(path[0])) ? 8 : Number.POSITIVE_INFINITY;
}

/** Options alone, then some mixtures, each with one of these lists of operands. */
export function invocationsOf(syntax, rows, operandLists, seed) {
  const pick = pickerOf(`${seed} ${syntax.path}`);
  const listed = new Set(syntax.optionNames().map((name) => syntax.option(name)));
  const all = [...listed, ...omittedOptions(syntax, rows)].flatMap((spec) => spellingsOf(spec, syntax, pick));
  const most = mostInvocations(syntax);
  const singles = new Set(all.length <= most ? all : []);
  while (singles.size < Math.min(most, all.length)) singles.add(pick(all));
  const mixtures = Array.from({ length: Math.ceil(singles.size / SINGLES_PER_MIXTURE) }, () =>
    [all, all, all].flatMap(pick),
  );
  return [...singles, ...mixtures].map((options) => {
    const operands = pick(operandLists.slice(0, 2));
    return [...syntax.path, ...(syntax.style === "find" ? [...operands, ...options] : [...options, ...operands])];
  });
}
