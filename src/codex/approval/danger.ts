// Codex's test of a segment that no rule matched.
import { baseName, executableKey } from "../../runtime/match/paths.ts";
import { bashScriptOf, powerShellScriptIndex, powerShellSegments } from "../../runtime/segments/segments.ts";
import type { Argv, Platform } from "../../runtime/types.ts";
import { areDangerousWords, isDangerousOnWindows, isIndependent } from "./windows-danger.ts";

export type Danger = "forced-rm" | "other" | undefined;
export type LooseReader = (script: string) => readonly Argv[];

const DEEPEST = 8;

function nameOf(program: string, platform: Platform): string {
  if (platform === "posix") return program.slice(program.lastIndexOf("/") + 1);
  return executableKey(baseName(program).replace(/^[a-z]:/i, ""), platform);
}

function forces(args: Argv): boolean {
  const end = args.indexOf("--");
  return (end < 0 ? args : args.slice(0, end)).some((arg) => arg === "--force" || /^-(?!-).*f/s.test(arg));
}

const afterDashes = (args: Argv): Argv => (args[0] === "--" ? args.slice(1) : args);

/** What `sudo`, `env` or `trap` would start. */
function wrappedBy(name: string, args: Argv): Argv | undefined {
  if (name === "sudo") return args;
  if (name === "env") {
    const start = args.findIndex((arg) => !/^(?:-i$|--ignore-environment$|[^-=][^=]*=)/.test(arg));
    return start < 0 ? [] : afterDashes(args.slice(start));
  }
  const action = name === "trap" ? afterDashes(args)[0] : undefined;
  return action === undefined || action[0] === "-" ? undefined : ["sh", "-c", action];
}

function dangerOf(argv: Argv, platform: Platform, read: LooseReader, depth: number): Danger {
  if (depth > DEEPEST) return "other";
  if (argv.length === 0) return undefined;
  const [name, args] = [nameOf(argv[0]!, platform), argv.slice(1)];
  if (name === "rm" && forces(args)) return "forced-rm";
  const wrapped = wrappedBy(name, args);
  const script = bashScriptOf(argv, platform);
  for (const inner of wrapped ? [wrapped] : script === undefined ? [] : read(script).toReversed()) {
    const danger = dangerOf(inner, platform, read, depth + 1);
    if (danger) return danger;
  }
  return platform === "windows" && isDangerousOnWindows(argv) ? "other" : undefined;
}

/** The test for the segments of this command. Those of a literal PowerShell script have one of their own. */
export function dangerTestFor(command: Argv, platform: Platform, read: LooseReader): (segment: Argv) => Danger {
  const literal = platform === "windows" ? powerShellSegments(command) : undefined;
  if (!literal) return (segment) => dangerOf(segment, platform, read, 0);
  const independent = isIndependent(command[powerShellScriptIndex(command)]!, literal);
  return (segment) => (areDangerousWords(segment, independent) ? "other" : undefined);
}
