// What a command's name stands for in PowerShell, and the cmdlets that matter to the reading of a script itself.
import { names } from "../../base/words.ts";
import type { Launch, Session } from "../step.ts";

/** These are aliases on Windows only. Elsewhere the name is left to the program. */
export const WINDOWS_ALIASES = names(
  "ac cat clear cnsn compare cp cpp diff gin gsv kill ls man mkdir mount mv ogv ps rm rmdir sasv shcm sleep sort spsv start stz tee write",
);
/** These are aliases in Windows PowerShell, and programs in PowerShell 7. */
const OLD_ALIASES = new Map([
  ["curl", "invoke-webrequest"],
  ["wget", "invoke-webrequest"],
  ["sc", "set-content"],
]);

export const MOVERS = names("set-location push-location pop-location");
/** They run a script block where it stands, and do not hand it on. */
export const BLOCK_RUNNERS = names(`foreach-object where-object sort-object select-object group-object measure-object
  format-table format-list format-wide measure-command`);
/** They give a name another meaning, so no rule for the cmdlet makes them harmless. */
export const REBINDERS = names(`set-alias new-alias import-alias remove-alias set-variable new-variable clear-variable
  remove-variable new-psdrive add-member update-typedata`);
/** After these, any variable may have changed. */
export const DISTURBERS = names("invoke-expression invoke-command invoke-history import-module");

export interface Reading {
  /** Absent for a program, a script or a function. */
  readonly builtin: string | undefined;
  readonly isAside?: boolean;
}

const PROGRAM: Reading = { builtin: undefined };

/** More than one if it depends on the version or the system. */
export function readingsOf(written: string, session: Session, { dialect, folders }: Launch): readonly Reading[] {
  const name = written
    .toLowerCase()
    .replace(/^microsoft\.powershell\.\w+\\(?=[a-z]+-[a-z]+$)|^(?:global|script|local|private):/, "");
  const isSurelyUnix = !dialect.isWindows && folders.every((folder) => folder[0] === "/");
  const old = OLD_ALIASES.get(name);
  if (old) return isSurelyUnix ? [PROGRAM] : [PROGRAM, { builtin: old }];
  const builtin = session.builtinNamed("powershell", name);
  if (builtin === undefined) {
    // A name that is not found is tried again with `Get-` before it.
    const getter = /^(?:content|item|childitem|variable)$/.test(name);
    return getter ? [PROGRAM, { builtin: `get-${name}`, isAside: true }] : [PROGRAM];
  }
  return dialect.isWindows || !WINDOWS_ALIASES.has(name)
    ? [{ builtin }]
    : [PROGRAM, { builtin, isAside: isSurelyUnix }];
}

/** `cd..`, `cd\` and `D:` are functions that go there. */
export const folderNamedBy = (name: string): string | undefined =>
  /^(?:cd(\.\.|\\|~)|([a-z]:))$/i.exec(name)?.slice(1).find(Boolean);

/** A variable's name in the one form that the state has it in: `$Global:Dir` is `dir`, and `$env:Path` is `env:path`. */
export const variableKey = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^(?:script|global|local|private|variable|using):/, "")
    .replace(/^psitem$/, "_");

/** PowerShell sets these itself, or acts on what they hold. A test holds this against all that the real one has. */
const AUTOMATIC =
  /^(?:[_?^$]|ps\w*|\w+preference|is(?:coreclr|linux|macos|windows)|maximum\w+count|log\w+event|args|consolefilename|enabledexperimentalfeatures|error|errorview|event\w*|executioncontext|false|foreach|formatenumerationlimit|home|host|input|lastexitcode|matches|myinvocation|nestedpromptlevel|null|ofs|outputencoding|pid|profile|pwd|sender|shellid|stacktrace|switch|this|transcript|true)$/;

export const isAutomatic = (key: string): boolean => AUTOMATIC.test(key);

/** .NET and JavaScript may differ on which of such names are the same. */
export const hasForeignCase = (name: string): boolean => {
  const foreign = name.replace(/[\0-~]+/g, "");
  return foreign.toLowerCase() !== foreign.toUpperCase();
};
