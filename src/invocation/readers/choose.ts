// What a known program starts: by the reader that its entry names, or else by the roles of its arguments.
import type { Session } from "../../script/step.ts";
import type { Command } from "../command.ts";
import { isNamesake, type KnownProgram } from "../programs.ts";
import { isUnreadableInput, scriptOf, type Unwrapped } from "../start.ts";
import { unwrap } from "../unwrap.ts";
import { unwrapFind } from "./find.ts";
import { unwrapShell } from "./shell.ts";
import { unwrapCmd, unwrapPowerShell, unwrapStartProcess } from "./windows.ts";

export function startsOf(
  program: KnownProgram,
  { step: { input }, dialect, key = "" }: Command,
  { work, mayBeFed }: Session,
): Unwrapped {
  const { syntax, words } = program;
  const { reader } = syntax.entry;
  if (reader === "shell") return unwrapShell(syntax.path[0] ?? "", words, input, mayBeFed);
  if (reader === "powershell") return unwrapPowerShell(key, words, input, dialect);
  if (reader === "cmd") return unwrapCmd(words, input, dialect);
  if (reader === "start-process") return unwrapStartProcess(words, syntax, work);
  if (reader === "find") return unwrapFind(words, syntax, work);
  if (reader === "eval") return { starts: scriptOf(words.slice(words[1]?.value === "--" ? 2 : 1)) };
  const unwrapped = unwrap(program.invocation(work), input, work);
  const isUnfed = input.texts.length === 0 && !input.source && words.slice(0, 1).some(isNamesake);
  return isUnfed ? { ...unwrapped, starts: unwrapped.starts.filter((start) => !isUnreadableInput(start)) } : unwrapped;
}
