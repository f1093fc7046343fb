import { checkArgv } from "../argv.ts";
import { baseName } from "../match/paths.ts";
import type { Argv, Platform } from "../types.ts";
import { readPlainScript } from "./plain-script.ts";
import { readPowerShell } from "./powershell.ts";

/** The file name without any of its extensions. */
function shellName(program: string, platform: Platform | undefined): string {
  const name = platform === "windows" ? baseName(program) : program.slice(program.lastIndexOf("/") + 1);
  const dot = name.indexOf(".", 1);
  return dot < 0 ? name : name.slice(0, dot);
}

/** The script of `[bash | zsh | sh, "-c" | "-lc", script]`. */
export function bashScriptOf(argv: Argv, platform?: Platform): string | undefined {
  if (argv.length !== 3 || (argv[1] !== "-lc" && argv[1] !== "-c")) return undefined;
  const name = argv[0] === "bash" ? "bash" : shellName(argv[0]!, platform);
  return name === "bash" || name === "zsh" || name === "sh" ? argv[2] : undefined;
}

/** Where the script stands in `[pwsh | powershell, -NoLogo | -NoProfile …, -Command | -c, script, …]`; else 0. */
export function powerShellScriptIndex(argv: Argv): number {
  const name = shellName(argv[0]!, "windows");
  if (name !== "pwsh" && name !== "powershell") return 0;
  let flag = 1;
  while (/^-no(?:logo|profile)$/i.test(argv[flag] ?? "")) flag++;
  return /^-c(?:ommand)?$/i.test(argv[flag] ?? "") && flag + 1 < argv.length ? flag + 1 : 0;
}

export function powerShellSegments(argv: Argv): Argv[] | undefined {
  const index = powerShellScriptIndex(argv);
  return index > 0 ? readPowerShell(argv[index]!) : undefined;
}

/** Cuts a command as Codex does: the commands of a plain script, or else the whole argv. Throws `invalid-command`. */
export function segments(argv: Argv, options?: { platform?: Platform }): Argv[] {
  return segmentsOn(options?.platform, argv);
}

export function segmentsOn(platform: Platform | undefined, argv: Argv): Argv[] {
  checkArgv(argv);
  const script = bashScriptOf(argv, platform);
  if (script !== undefined) return readPlainScript(script) ?? [argv];
  return (platform === "windows" && powerShellSegments(argv)) || [argv];
}
