// A cmdlet's arguments, bound to its parameters as PowerShell binds them, and then spelled in one way.
//
// A value without a name goes to the first of the entry's `positions` that no name has taken. The values of its `subject`
// become operands, and all others follow their parameter's name, one at a time. So these are the same command:
//
//   Copy-Item -Dest out -LiteralPath a,b -Force:$true        Copy-Item a,b out -Force
//   Copy-Item -Destination out a b -Force
//
// A rule's pattern goes through here as a command does.
import type { Work } from "../base/limits.ts";
import { isPathRole, type OptionSpec, type Role, wordsIn } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import type { Bound } from "../script/step.ts";
import { knownWord, mayBeOption, unknownWord, type Word, withStart } from "../script/word.ts";

export interface Binding {
  /** Absent for a value that no parameter takes, for a name that the entry lacks, and for a splat that is not known. */
  spec: OptionSpec | undefined;
  /** The word that names the parameter. */
  readonly name: Word | undefined;
  readonly values: readonly Word[];
}

const PARAMETER = /^(-[A-Za-z_?][^:=]*)([:=]?)/;
const PARAMETER_COST = 60;

const valuesIn = (word: Word): readonly Word[] => word.items ?? [word];
const asLiteral = (word: Word): Word => (/[*?[`]/.test(word.pieces.join("")) ? { ...word, isLiteral: true } : word);
const isParameter = (word: Word): boolean => !word.isOperand && mayBeOption(word) && !/^-\d/.test(word.value ?? "");

export function bindingsOf(words: readonly Word[], syntax: Syntax, work: Work): Binding[] {
  const bindings: Binding[] = [];
  for (let at = 1, word = words[at]; word; word = words[++at]) {
    if (!isParameter(word)) {
      bindings.push({ spec: undefined, name: undefined, values: valuesIn(word) });
      continue;
    }
    work.spend(PARAMETER_COST);
    const start = word.pieces[0] ?? "";
    const [whole = "", written = "", mark] = PARAMETER.exec(start) ?? [];
    const spec = syntax.parameter(written);
    const next = words[at + 1];
    // A word that only looks like a parameter is a value, if one is awaited.
    const isValue = next && (!isParameter(next) || !syntax.parameter(PARAMETER.exec(next.value ?? "")?.[1] ?? ""));
    const takesNext =
      !mark && isValue && (spec ? spec.arity === "value" : (next.items?.length ?? 0) > 1 && !isParameter(next));
    const values = mark
      ? (word.items ?? [withStart(word, start.slice(whole.length))])
      : takesNext
        ? valuesIn(next)
        : [];
    if (takesNext) at++;
    bindings.push({ spec, name: word, values: spec?.names[0] === "-LiteralPath" ? values.map(asLiteral) : values });
  }
  const { positions = "", subject } = syntax.entry;
  const named = new Set(bindings.map(({ spec, name }) => (name?.text === "" ? undefined : spec)));
  const subjects = wordsIn(subject).map((name) => syntax.option(name));
  const isTaken = (spec: OptionSpec | undefined): boolean =>
    subjects.includes(spec) ? subjects.some((each) => named.has(each)) : named.has(spec);
  const places = wordsIn(positions.replace(/\.\.\.$/, "")).map((name) => syntax.option(name));
  const free = places.filter((spec) => !isTaken(spec));
  for (const binding of bindings)
    if (!binding.name) binding.spec = free.shift() ?? (positions.endsWith("...") ? places.at(-1) : undefined);
  return bindings;
}

/** `-Force:$false` is `-Force=false`, as any other program's switch is turned off. */
function switchOf(name: string, { value, spelled }: Word): Word {
  if (/^(?:\$?true|1)$/i.test(value ?? "")) return knownWord(name);
  if (/^(?:\$?false|0)$/i.test(value ?? "")) return knownWord(`${name}=false`);
  return unknownWord(`${name}:${spelled}`, [`${name}=`, ""]);
}

export function asBound(words: readonly Word[], syntax: Syntax, work: Work): readonly Word[] {
  const subjects = wordsIn(syntax.entry.subject);
  const asValue = (word: Word): Word => (mayBeOption(word) ? { ...word, isOperand: true } : word);
  const bound = bindingsOf(words, syntax, work).flatMap(({ spec, name, values }): readonly Word[] => {
    const [canonical] = spec?.names ?? [];
    const [only, other] = values;
    // A name that the entry lacks may take each member of the list after it.
    if (canonical === undefined && name)
      return other && !name.items ? values.flatMap((value) => [name, asValue(value)]) : [name];
    if (canonical === undefined) return values.map(asValue);
    if (subjects.includes(canonical)) return values.map(asValue);
    if (!only) return [name ?? knownWord(canonical)];
    if (spec?.arity === "flag") return [switchOf(canonical, only)];
    // A pattern's words are known by their identity.
    if (name && !other && !name.items) return /[:=]/.test(name.pieces[0] ?? "") ? [name] : [name, only];
    return values.flatMap((value) => [knownWord(canonical), value]);
  });
  return [...words.slice(0, 1), ...bound];
}

function accessOf(role: Role | undefined): Bound["parameters"][number]["access"] {
  if (!isPathRole(role)) return undefined;
  return /^(?:read|list)/.test(role) ? "read" : role.startsWith("delete") ? "delete" : "write";
}

/** For the reader of a script, which knows no catalog. */
export function boundBy(words: readonly Word[], syntax: Syntax, work: Work): Bound {
  work.spend(PARAMETER_COST * words.length);
  const subjects = wordsIn(syntax.entry.subject);
  const parameters = bindingsOf(words, syntax, work).map(({ spec, values }) => {
    const [name] = spec?.names ?? [];
    return {
      name,
      access: accessOf(subjects.includes(name ?? "") ? syntax.operands.repeated : spec?.roles[0]),
      values,
    };
  });
  const isGiven = (wanted: string): boolean =>
    parameters.some(({ name = "" }) => name === wanted || (subjects.includes(wanted) && subjects.includes(name)));
  return {
    parameters,
    piped: wordsIn(syntax.entry.piped).filter((name) => !isGiven(name)),
    // A line from `Get-Content` carries its file's path, which a cmdlet that writes takes for its own.
    takesText:
      !!syntax.option("-InputObject") && !isGiven("-InputObject") && accessOf(syntax.operands.repeated) !== "write",
  };
}
