// What to read or set a variable does outside the script: `$env:NAME` is the environment, and `${C:\a}` a file's content.
import { quoted } from "../../base/show.ts";
import { noteEnvironment } from "../windows-variables.ts";
import { TYPED } from "./changes.ts";
import type { Script } from "./evaluate.ts";
import { isItem, isPlainVariable } from "./harmless.ts";
import { isAutomatic, variableKey } from "./names.ts";
import { emit, type Point } from "./steps.ts";
import type { NodeOf } from "./tree.ts";
import { isKnown, joinedText, LINES, textValue, type Value } from "./values.ts";

type Variable = NodeOf<"Variable" | "Splat">;

function useItem({ name }: Variable, access: "read" | "write", script: Script, point: Point): void {
  script.launch.onProblem(
    { sentence: `${quoted(`$${name}`)} is an item in a PowerShell provider, not a variable` },
    point.span,
  );
  if (/^[a-z]:/i.test(name))
    emit(script, point, { redirections: [{ access, target: textValue(name), isOutput: false }] });
}

export function noteReading(variable: Variable, script: Script, point: Point): void {
  const key = variableKey(variable.name);
  if (!key.startsWith("env:")) {
    if (isItem(variable.name)) useItem(variable, "read", script, point);
  } else if (!point.state.variables?.has(key))
    noteEnvironment("read", key.slice(4), script.session, script.launch, point.span);
}

export function noteSetting(
  variable: Variable,
  values: readonly Value[] | undefined,
  script: Script,
  point: Point,
): void {
  const { session, launch } = script;
  const key = variableKey(variable.name);
  if (key.startsWith("env:")) {
    const name = key.slice(4).toUpperCase();
    noteEnvironment("set", name, session, launch, point.span);
    const texts = (values ?? [LINES]).map((value) => joinedText([value]));
    if (!texts.every(isKnown))
      launch.onProblem({ sentence: `the script sets ${quoted(name)} to a value that is not known` }, point.span);
    emit(script, point, { assignments: texts.map((value) => ({ name, value })) });
  } else if (isItem(variable.name)) useItem(variable, "write", script, point);
  else if (!isPlainVariable(variable.name))
    launch.onProblem({ sentence: `the script sets ${quoted(`$${variable.name}`)}` }, point.span);
}

/** Its key in the state, if it keeps what it is given. */
export function keyIfFollowed({ name }: Variable, { changes }: Script): string | undefined {
  const key = variableKey(name);
  const isFollowed =
    (/^env:/i.test(name) || !name.includes(":")) && !isAutomatic(key) && changes.names.get(key) !== TYPED;
  return isFollowed ? key : undefined;
}
