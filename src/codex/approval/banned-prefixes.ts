// The prefixes that Codex never proposes to allow, because each would allow anything at all.
import type { Argv } from "../../runtime/types.ts";

/** Programs, and the single arguments that each is banned with; `.` stands for the program alone. */
const BANNED: Record<string, string> = {
  "bash sh zsh /bin/bash /bin/sh /bin/zsh": ". -c -lc",
  "dash fish ksh": ". -c",
  "cmd cmd.exe": ". /c /k",
  "powershell powershell.exe": ". -Command -EncodedCommand -File -c",
  pwsh: ". -Command -EncodedCommand -File -c -e -ec -f",
  "python python3": ". - -c",
  py: ". -3",
  "node nodejs julia lua perl ruby": ". -e",
  bun: ". -e run",
  deno: ". eval",
  php: ". -r",
  "npm pnpm yarn": "run",
  "Rscript env git osascript pypy pypy3 pythonw pyw rm sudo": ".",
};

export const BANNED_PREFIXES: readonly Argv[] = Object.entries(BANNED).flatMap(([programs, args]) =>
  programs.split(" ").flatMap((program) => args.split(" ").map((arg) => (arg === "." ? [program] : [program, arg]))),
);

export function isBannedPrefix(prefix: Argv): boolean {
  return BANNED_PREFIXES.some(
    (banned) => banned.length === prefix.length && banned.every((word, at) => word === prefix[at]),
  );
}
