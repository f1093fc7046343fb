// The launchers of Windows: `pwsh` and `powershell`, `cmd`, `Start-Process`, and the batch file behind a name such as `npm`.
import type { Work } from "../../base/limits.ts";
import { quoted } from "../../base/show.ts";
import type { Syntax } from "../../catalog/syntax.ts";
import { argumentsIn, commandLineOf } from "../../script/command-line.ts";
import { markedTextOf } from "../../script/marked-text.ts";
import type { Dialect, Input } from "../../script/step.ts";
import { textOf, valuesOf, type Word } from "../../script/word.ts";
import { bindingsOf } from "../parameters.ts";
import { inShell, type Start, scriptOf, scriptsOnInput, type Unwrapped, unreadable } from "../start.ts";

/** PowerShell's own options: the name, how much of it is needed, and its short forms. The first that fits counts. */
const OPTIONS: readonly [
  name: string,
  least: number,
  kind: "command" | "encoded" | "file" | "flag" | "value" | "idle",
  short?: string,
][] = [
  ["command", 1, "command"],
  ["commandwithargs", 15, "command", "cwa"],
  ["file", 1, "file"],
  ["encodedcommand", 1, "encoded", "ec"],
  ["encodedarguments", 8, "value", "ea"],
  ["executionpolicy", 2, "value", "ep"],
  ["noprofile", 3, "flag"],
  ["nologo", 3, "flag"],
  ["noninteractive", 4, "flag"],
  ["noexit", 3, "flag"],
  ["noprofileloadtime", 17, "flag"],
  ["sta", 2, "flag"],
  ["mta", 1, "flag"],
  ["login", 1, "flag"],
  ["inputformat", 3, "value", "if"],
  ["interactive", 3, "flag"],
  ["outputformat", 1, "value", "of"],
  ["windowstyle", 1, "value"],
  ["workingdirectory", 2, "value", "wd"],
  ["configurationname", 6, "value"],
  ["configurationfile", 14, "value"],
  ["custompipename", 3, "value"],
  ["settingsfile", 8, "value"],
  ["psconsolefile", 1, "value"],
  ["version", 1, "value"],
  ["help", 1, "idle", "?"],
];
const PLAIN_OPTION =
  /^(?:noprofile|nologo|noninteractive|executionpolicy|sta|mta|outputformat|encodedcommand|command)$/;

function decoded(word: Word | undefined): Start[] {
  if (!word || word.value === undefined) return word ? [unreadable([word])] : [];
  try {
    const bytes = Uint8Array.from(atob(word.value), (character) => character.charCodeAt(0));
    return [{ kind: "script", script: new TextDecoder("utf-16le").decode(bytes) }];
  } catch {
    return [unreadable([word])];
  }
}

/** From another system, the folder and the home folder are not what they seem. */
const problemOfCrossing = (name: string, { isWindows }: Dialect): string | undefined =>
  isWindows ? undefined : `${name} runs on Windows, and the script does not`;

export function unwrapPowerShell(name: string, words: readonly Word[], input: Input, dialect: Dialect): Unwrapped {
  const isWindows = name === "powershell" || /\.exe$/i.test(words[0]?.value ?? "");
  let problem = isWindows ? problemOfCrossing(name, dialect) : undefined;
  let [isMoved, encoded]: [boolean, Start[]] = [false, []];
  const result = (starts: Start[]): Unwrapped => ({
    starts: inShell("powershell", [...encoded, ...starts], isWindows).map((start) => ({ ...start, isMoved })),
    problem,
  });
  const fromInput = (): Unwrapped => {
    problem ??= `${name} reads its script from standard input`;
    return result(scriptsOnInput(name, input, false));
  };
  for (let at = 1, word = words[at]; word; word = words[++at]) {
    if (word.value === undefined && !word.isSetup && /^[-/]?$/.test(word.pieces[0] ?? "") && word.holes?.[0] !== "home")
      return result([unreadable([word])]);
    const written = /^(?:[-\u2013-\u2015]{1,2}|\/{1,2})([a-z?]+)$/i.exec(word.value?.trim() ?? "")?.[1]?.toLowerCase();
    const [option = "", , known] =
      OPTIONS.find(
        ([each, least, , short]) =>
          written && (written === short || (written.length >= least && each.startsWith(written))),
      ) ?? [];
    // Without an option, Windows PowerShell takes a command, and PowerShell 7 a file.
    const kind =
      known ??
      (written !== undefined && word.value?.[0] !== "/"
        ? "flag"
        : name === "powershell" || word.isSetup
          ? "command"
          : "file");
    const rest = words.slice(known ? at + 1 : at);
    if (written !== undefined && !PLAIN_OPTION.test(option))
      problem ??= `${name} has the option ${quoted(textOf(word))}`;
    isMoved ||= option === "workingdirectory";
    if (kind === "idle" || (option === "version" && rest.length === 0)) return { starts: [] };
    if ((kind === "command" || kind === "file") && rest[0]?.value === "-") return fromInput();
    if (kind === "command")
      return result(scriptOf(option === "commandwithargs" || rest[0]?.isSetup ? rest.slice(0, 1) : rest));
    if (kind === "file") return result([{ kind: "file", words: rest }]);
    if (kind === "encoded") encoded = [...encoded, ...decoded(rest[0])];
    if (kind !== "flag" && rest[0] && rest[0].count !== "one") return result([unreadable(rest)]);
    if (kind !== "flag") at++;
  }
  return encoded.length > 0 ? result([]) : fromInput();
}

/** After `/c`, cmd drops the first quote and the last, unless they are those of a program's path. */
function linesAfterSwitch(rest: string): string[] {
  if (rest[0] !== '"') return [rest];
  const last = rest.lastIndexOf('"');
  const stripped = last === 0 ? rest.slice(1) : rest.slice(1, last) + rest.slice(last + 1);
  return /^"[^"&<>()@^|]*\\[^"&<>()@^|\\]*"[^"]*$/.test(rest) && /^"(?:[a-z]:|\.{0,2})\\/i.test(rest)
    ? [stripped, rest]
    : [stripped];
}

export function unwrapCmd(words: readonly Word[], input: Input, dialect: Dialect): Unwrapped {
  const args = words.slice(1);
  // Elsewhere, `cmd` is as likely the name of somebody's own program.
  if (!dialect.isWindows && words[0]?.value === "cmd" && !args.some(({ pieces }) => pieces[0]?.startsWith("/")))
    return { starts: [] };
  if (!valuesOf(args)) return { starts: [unreadable(args)] };
  const read = (line: string): Unwrapped => {
    const [, options = "", letter, rest = ""] = /^(.*?)\/([ckr])\s*(.*)$/is.exec(line) ?? [];
    const starts = letter
      ? linesAfterSwitch(rest).map((script): Start => ({ kind: "script", script }))
      : scriptsOnInput("cmd", input, false);
    const isPlain = /^c$/i.test(letter ?? "") && /^[\s/]*$/.test(options.replace(/\/(?:[dsqau]|[evf]:off)/gi, ""));
    const problem = isPlain
      ? problemOfCrossing("cmd", dialect)
      : "cmd is given options other than `/c`, `/d`, `/q` and `/s`";
    return { starts: inShell("cmd", line.trim() === "/?" ? [] : starts, true), problem };
  };
  const plain = read(commandLineOf(args));
  if (dialect.shell !== "bash" || !args.some(({ value }) => value?.includes('"'))) return plain;
  const escaped = args.map(({ value = "" }) => (/[\s"]/.test(value) ? `"${value.replaceAll('"', '\\"')}"` : value));
  const doubt = "a quote may reach cmd with a backslash before it, which cmd takes for a part of the path";
  return {
    ...plain,
    starts: [...plain.starts, ...read(escaped.join(" ")).starts.map((start) => ({ ...start, doubt }))],
  };
}

/** It joins the arguments with spaces, and quotes none. */
export function unwrapStartProcess(words: readonly Word[], syntax: Syntax, work: Work): Unwrapped {
  const bindings = bindingsOf(words, syntax, work);
  const valuesFor = (name: string): Word[] =>
    bindings.flatMap(({ spec, values }) => (spec?.names[0] === name ? values : []));
  const splat = words.find(({ count }) => count === "any");
  const line = valuesFor("-ArgumentList").map(markedTextOf).join(" ");
  const starts = valuesFor("-FilePath").map(
    (program): Start => ({ kind: "command", words: [program, ...argumentsIn(line, program.value)], isCutOff: true }),
  );
  return { starts: splat ? [...starts, unreadable([splat])] : starts };
}

/** cmd reads the arguments of a batch file as a part of its line. `undefined` if it would find nothing special in them. */
export function lineOfBatchFile(args: readonly Word[]): string | undefined {
  const line = commandLineOf(args);
  return /\0|%[^%\s]+%/.test(line) || /[&|<>]/.test(line.replace(/"[^"]*"?/g, "")) ? line : undefined;
}
