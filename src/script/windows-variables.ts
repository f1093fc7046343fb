// The environment of Windows, as PowerShell's `$env:NAME` and cmd's `%NAME%` both meet it.
import { quoted } from "../base/show.ts";
import type { Launch, Session, Span, VariableUse } from "./step.ts";
import { homeOf } from "./windows-paths.ts";

/** Where a standard installation has them. `~` is the home folder. */
const FOLDERS = new Map([
  ["USERPROFILE", "~"],
  ["APPDATA", "~\\AppData\\Roaming"],
  ["LOCALAPPDATA", "~\\AppData\\Local"],
  ["TEMP", "~\\AppData\\Local\\Temp"],
  ["TMP", "~\\AppData\\Local\\Temp"],
  ["SYSTEMDRIVE", "C:"],
  ["SYSTEMROOT", "C:\\Windows"],
  ["WINDIR", "C:\\Windows"],
  ["COMSPEC", "C:\\Windows\\System32\\cmd.exe"],
  ["PROGRAMFILES", "C:\\Program Files"],
  ["PROGRAMFILES(X86)", "C:\\Program Files (x86)"],
  ["PROGRAMDATA", "C:\\ProgramData"],
  ["PUBLIC", "C:\\Users\\Public"],
]);

/** As marked text, for a name in upper case that the script has not set. */
export function environmentValue(name: string, session: Session, launch: Launch): string | undefined {
  if (session.tampered.has(name) || !launch.keepsEnvironment) return undefined;
  const home = homeOf(launch);
  if (!launch.dialect.isWindows) return name === "HOME" ? home : undefined;
  const [, drive, path] = /^([A-Za-z]:)(.*)$/s.exec(home) ?? [];
  if (name === "HOMEDRIVE" || name === "HOMEPATH") return name === "HOMEDRIVE" ? drive : path;
  return FOLDERS.get(name)?.replace("~", () => home);
}

/** Tells of the use, and of its being a problem if it is. Without a name it is of any variable. */
export function noteEnvironment(
  access: VariableUse["access"],
  given: string | undefined,
  { harmlessEnv, publicEnv }: Session,
  launch: Launch,
  span: Span,
): void {
  const name = given?.toUpperCase();
  const use = { access, name, isCaseless: true };
  launch.onVariable(use, span);
  if ((access === "set" ? harmlessEnv : publicEnv)?.has(name ?? "") !== false) return;
  const what = name === undefined ? "a variable that is not known" : quoted(name);
  const sentence =
    access === "set" ? `the script sets ${what}` : `the script reads ${what}, which \`public_env\` does not list`;
  launch.onProblem({ sentence, unless: use }, span);
}
