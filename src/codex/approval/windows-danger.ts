// What Codex holds dangerous on Windows: opening a URL through the shell, and forced deletion.

import { splitWords } from "../../base/words.ts";
import { baseName } from "../../runtime/match/paths.ts";
import { readPowerShell } from "../../runtime/segments/powershell.ts";
import { asciiLowerCase, trimEnd } from "../../runtime/text.ts";
import type { Argv } from "../../runtime/types.ts";

const LAUNCHER = /start-process|invoke-item|shellexecute|shell\.application/i;
const LAUNCHER_ALIAS = /^(?:start|saps|ii)$/i;
const HOST_SHELL = /^(?:powershell|pwsh|cmd|wt)(?:\.exe)?$/i;
const OPENS_URLS = /^(?:chrome|msedge|firefox|iexplore|explorer|mshta)(?:\.exe)?$/i;
const REMOVER = /^(?:remove-item|ri|rm|del|erase|rd|rmdir)$/i;
const DEFINES_ALIAS = /^(?:set-alias|sal|new-alias|nal|set-item|si|new-item|ni)$/i;

function isUrl(word: string): boolean {
  const lower = asciiLowerCase(word);
  const start = [lower.indexOf("https://"), lower.indexOf("http://"), 0].find((index) => index >= 0);
  const text = trimEnd(word.slice(start).replace(/^["'(\s]+/, ""), /[;)\s]/);
  return /^https?:/i.test(text) && URL.canParse(text);
}

function strip(word: string, quote: RegExp): string {
  let start = 0;
  while (quote.test(word.charAt(start))) start++;
  return trimEnd(word.slice(start), quote);
}

function opensUrl(program: string, words: Argv): boolean {
  const isHandler =
    /^rundll32(?:\.exe)?$/i.test(program) && words.some((word) => /url\.dll,fileprotocolhandler/i.test(word));
  return (isHandler || OPENS_URLS.test(program)) && words.some(isUrl);
}

function forcesRemoval(words: Argv): boolean {
  const groups = words.join("\0").split(/[;|&\n\r\t]/);
  return groups
    .map((group) => group.split(/[\0{}()[\],]/).map((atom) => atom.trim()))
    .some((atoms) => atoms.some((atom) => REMOVER.test(atom)) && atoms.some((atom) => /^-force(?::|$)/i.test(atom)));
}

/** In an `independent` script no command can feed or rename another, so an alias counts only as the program. */
export function areDangerousWords(given: Argv, independent: boolean): boolean {
  const words = given.map((word) => strip(strip(word, /'/), /"/));
  const program = words[0] ?? "";
  const aliasPlaces = independent && !HOST_SHELL.test(baseName(program)) ? [program] : words;
  const launches = words.some((word) => LAUNCHER.test(word)) || aliasPlaces.some((word) => LAUNCHER_ALIAS.test(word));
  return (launches && words.some(isUrl)) || opensUrl(program, words) || forcesRemoval(words);
}

export function isIndependent(script: string, commands: readonly Argv[]): boolean {
  return (
    !script.includes("|") &&
    !commands.some(([program, ...args]) => DEFINES_ALIAS.test(program!) || args.some((arg) => LAUNCHER.test(arg)))
  );
}

function isDangerousScript(script: string): boolean {
  const words = splitWords(script);
  if (!words) return false;
  const commands = readPowerShell(script);
  return commands && isIndependent(script, commands)
    ? commands.some((command) => areDangerousWords(command, true))
    : areDangerousWords(words, false);
}

function isDangerousPowerShell(args: Argv): boolean {
  for (const [index, arg] of args.entries()) {
    const isLast = (offset: number): boolean => index + offset === args.length - 1;
    if (/^(?:[-/]command|-c)$/i.test(arg)) return isLast(1) && isDangerousScript(args[index + 1]!);
    if (/^[-/]command:/i.test(arg)) return isLast(0) && isDangerousScript(arg.slice("-command:".length));
    if (arg[0] !== "-") return areDangerousWords(args.slice(index), false);
  }
  return false;
}

function isDangerousCmd(args: Argv): boolean {
  const isRunSwitch = (arg: string): boolean => /^(?:\/[cr]|-c)$/i.test(arg);
  const at = args.findIndex((arg) => isRunSwitch(arg) || arg[0] !== "/");
  if (at < 0 || !isRunSwitch(args[at]!)) return false;
  const rest = args.slice(at + 1);
  const words = (rest.length === 1 && splitWords(rest[0]!)) || rest;
  const pieces = words.join("\0").split(/[&|]/);
  return pieces.some((text) => {
    const piece = text.split("\0").filter((word) => word.trim() !== "");
    const [program = "", ...switches] = piece.map(asciiLowerCase);
    if (program === "start") return piece.some(isUrl);
    if (program === "del" || program === "erase") return switches.includes("/f");
    return (program === "rd" || program === "rmdir") && switches.includes("/s") && switches.includes("/q");
  });
}

export function isDangerousOnWindows([path = "", ...args]: Argv): boolean {
  const name = baseName(path);
  if (/^(?:powershell|pwsh)(?:\.exe)?$/i.test(name)) return isDangerousPowerShell(args);
  return /^cmd(?:\.exe)?$/i.test(name) ? isDangerousCmd(args) : opensUrl(name, args);
}
