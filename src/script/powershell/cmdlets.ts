// What a cmdlet's arguments can do beyond what its entry in the catalog says: reach a provider, set a variable, run code.
import { quoted } from "../../base/show.ts";
import { names } from "../../base/words.ts";
import { markedTextOf } from "../marked-text.ts";
import { isAdrift, LETTERS, type Path, TEXT } from "../paths.ts";
import type { Bound, Span } from "../step.ts";
import { noteEnvironment } from "../windows-variables.ts";
import { textOf, type Word } from "../word.ts";
import { setsVariable } from "./changes.ts";
import type { Script } from "./evaluate.ts";
import { isPlainMember, isPlainVariable } from "./harmless.ts";
import { BLOCK_RUNNERS, REBINDERS } from "./names.ts";
import { has, MOST_NAMES, mayLeadOut, valuesFor } from "./outputs.ts";
import { ANYTHING, isText, itemsOf, joinedText, markedValue, mayBeCode, textValue, type Value } from "./values.ts";
import { namedWord } from "./words.ts";

/** A drive of more than one letter, or a provider by its name. */
const PROVIDER = /^(?!(?:[\w.]+\\)?filesystem::)(?:[\w.]+\\(?=\w+::))?(\w{2,}):+[\\/]?(.*)$/is;
const KNOWN_PROVIDER = /^(?:env|environment|function|alias|variable|registry|hklm|hkcu|cert|wsman)$/i;
/** These take no input from the pipeline, so a script block is never run for them. */
const INERT = names("-First -Last -Skip -SkipLast -Index -Pattern -Context -Encoding -Tail -Depth -ExpandProperty");
const DESTINATIONS = new Map([
  ["copy-item", ["-Destination", "."]],
  ["move-item", ["-Destination", "."]],
  ["expand-archive", ["-DestinationPath", `./${LETTERS}`]],
]);
const TAKES_BLOCK = /^-(?:Property|GroupBy|Expression|Action|\w*Script(?:Block)?)$/;
const CODE_OF_FOREACH = /^(?:-Process|-MemberName|-Begin|-End|-RemainingScripts|-Parallel|)$/;

/** The words for the paths that a pipeline supplies. A record can supply any parameter by a property of its name. */
export function pipedWordsOf({ piped, takesText }: Bound, input: Value): Word[] {
  const items = itemsOf(input).filter((item) => !takesText || !isText(item));
  const isPlaced = (item: Value): boolean => item.kind === "file" || item.kind === "text";
  const operand = (item: Value): Value => {
    const { pieces, holes, value } = isPlaced(item) ? item : ANYTHING;
    return {
      ...item,
      pieces,
      holes,
      value,
      text: "<input>",
      spelled: value ?? "<input>",
      count: "one",
      isOperand: true,
    };
  };
  const supplied = items.length === 0 ? [] : items.every(isPlaced) ? piped.slice(0, 1) : piped;
  return supplied.map((name, at) => namedWord(`${name}:`, (at === 0 ? items : [ANYTHING]).map(operand), "<input>"));
}

/** `* -Include .env` names `.env`. */
function soughtBy(bound: Bound): Value[] {
  const filters = valuesFor(bound, "-Include", "-Filter").slice(0, MOST_NAMES);
  const globs = filters.length > 0 ? valuesFor(bound, "-Path").slice(0, MOST_NAMES).map(markedTextOf) : [];
  return globs.flatMap((glob) => {
    const start = Math.max(glob.lastIndexOf("/"), glob.lastIndexOf("\\")) + 1;
    const paths = /[*?]/.test(glob.slice(start))
      ? filters.map((filter) => glob.slice(0, start) + markedTextOf(filter))
      : [];
    return paths.map((path) => ({ ...markedValue(path), isOperand: true }));
  });
}

/** The word for a path that the cmdlet takes by default, or puts together from two of its parameters. */
export function impliedWordsOf(builtin: string, bound: Bound): Word[] {
  const [parameter, place = ""] = DESTINATIONS.get(builtin) ?? [];
  const paths = [...soughtBy(bound), ...joinedBy(builtin, bound)];
  return [
    ...(parameter && !has(bound, parameter) ? [namedWord(`${parameter}:`, [markedValue(place)], "")] : []),
    ...(paths.length > 0 ? [namedWord("-Path:", paths, "")] : []),
  ];
}

function joinedBy(builtin: string, bound: Bound): Value[] {
  const [name] = valuesFor(bound, builtin === "rename-item" ? "-NewName" : "-Name");
  if (!name || !/^(?:rename-item|new-item|powershell:mkdir)$/.test(builtin)) return [];
  const paths = valuesFor(bound, "-Path", "-LiteralPath");
  // A new name holds no slash.
  const last = markedTextOf(name).replaceAll(TEXT, LETTERS);
  const joined = (path: Value): Value => {
    if (builtin !== "rename-item") return joinedText([path, name], "/");
    return path.holes?.at(-1) === "below"
      ? { ...path, names: [last] }
      : markedValue(`${markedTextOf(path)}/../${last}`);
  };
  return (paths.length > 0 ? paths : [textValue(".")]).map((path) => ({ ...joined(path), isOperand: true }));
}

function problemOfPaths(
  builtin: string,
  bound: Bound,
  folders: readonly Path[],
  { session, launch }: Script,
  span: Span,
): string | undefined {
  let problem: string | undefined;
  for (const { name, access, values } of bound.parameters) {
    for (const value of access !== undefined || name === undefined ? values : []) {
      const text = markedTextOf(value);
      const [, drive = "", item = ""] = PROVIDER.exec(text) ?? [];
      if (access ? drive !== "" : KNOWN_PROVIDER.test(drive))
        problem ??= `${quoted(textOf(value))} is a path in a PowerShell provider, not a file`;
      if (/^env/i.test(drive) && builtin !== "test-path")
        noteEnvironment(
          access === "read" ? "read" : "set",
          /^[\w()]+$/.test(item) ? item : undefined,
          session,
          launch,
          span,
        );
      const mayBeProvided = /^\w*\0/.test(text) || (!/^[\\/~]|^\w:/.test(text) && folders.some(isAdrift));
      if (mayBeProvided && (access === "write" || (access === "read" && session.publicEnv)))
        problem ??= `${quoted(textOf(value))} may be a path in a PowerShell provider, such as \`env:\` or \`function:\``;
    }
  }
  return problem;
}

/** For any command that may be a cmdlet. `bound` is present if the catalog has it. */
export function problemOfVariables(words: readonly Word[], bound?: Bound): string | undefined {
  const isBuiltin = bound !== undefined;
  let unseen = bound?.parameters.filter(({ name }) => name?.endsWith("Variable")).length ?? 0;
  for (const [at, word] of words.entries()) {
    if (isBuiltin && word.count === "any") return `the parameters in ${quoted(textOf(word))} are not known`;
    const [parameter] = word.isOperand ? [] : (/^-\w+:?/.exec(word.pieces[0] ?? "") ?? []);
    if (parameter === undefined || !setsVariable(parameter, isBuiltin)) continue;
    unseen--;
    const name = parameter.endsWith(":") ? word.value?.slice(parameter.length) : words[at + 1]?.value;
    if (name === undefined || !isPlainVariable(name.replace(/^\+/, "")))
      return `the script sets ${name === undefined ? "a variable that is not known" : quoted(`$${name}`)}`;
  }
  return unseen > 0 ? "an abbreviated parameter sets a variable" : undefined;
}

function problemOfCode(builtin: string, bound: Bound, isPiped: boolean): string | undefined {
  for (const { name = "", values } of bound.parameters) {
    for (const value of values as readonly Value[]) {
      const isMember = builtin === "foreach-object" && CODE_OF_FOREACH.test(name) && value.kind !== "block";
      if (isMember && !isPlainMember(value.value ?? ""))
        return `${quoted(textOf(value))} may name a method, which is then called`;
      const isInert = INERT.has(name) || (builtin === "where-object" && name === "-Value");
      const mayBeRun =
        (isPiped || BLOCK_RUNNERS.has(builtin) || TAKES_BLOCK.test(name)) && !isInert && value.text !== "<input>";
      if (mayBeRun && mayBeCode(value)) return `${quoted(textOf(value))} may be a script block, which is then run`;
    }
  }
  return undefined;
}

/** Why the cmdlet is not harmless, whatever rule allows it. It also tells of the variables that its paths name. */
export function problemOfCmdlet(
  builtin: string,
  bound: Bound,
  { folders, isPiped }: { folders: readonly Path[]; isPiped: boolean },
  script: Script,
  span: Span,
): string | undefined {
  const ofPaths = problemOfPaths(builtin, bound, folders, script, span);
  if (REBINDERS.has(builtin)) return `${quoted(builtin)} can change which command a name runs`;
  if (builtin.endsWith("item") && mayLeadOut(bound)) return "a `-Filter` with a slash can lead out of its folder";
  const isLink =
    /^(?:new-item|powershell:mkdir)$/.test(builtin) &&
    (has(bound, "-Value") || isPiped) &&
    valuesFor(bound, "-ItemType").some(({ value = "" }) => !/^(?:file|dir(?:ectory)?)$/i.test(value));
  return (
    ofPaths ??
    (isLink ? "the script makes a link, which rulesc does not follow" : problemOfCode(builtin, bound, isPiped))
  );
}
