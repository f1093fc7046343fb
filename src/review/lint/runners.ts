// The prefixes after which a command can be anything at all, so that to allow one is to allow everything.
import { BANNED_PREFIXES } from "../../codex/approval/banned-prefixes.ts";
import { programKey } from "../../runtime/table/table.ts";
import type { Argv } from "../../runtime/types.ts";
import { WRAPPER_TABLE } from "../../shell/wrapper-table.ts";
import { addTo } from "../spellings.ts";

const OTHER_RUNNERS = `npm; npm exec; npm x; pnpm; pnpm dlx; yarn; yarn exec; yarn dlx; bunx; bun x; deno; uv; uvx; uv tool run; pipx run;
  poetry; bundle; deno run; python -m; node --eval; node -p; node --print; tsx; ts-node; su; mise exec; mise x; nix run;
  nix-shell; direnv exec; conda run; source; .`;

const PREFIXES: Argv[] = [
  // A bare `rm` is banned for what it does itself.
  ...BANNED_PREFIXES.filter(([program]) => program !== "rm"),
  ...[...WRAPPER_TABLE].filter(([name]) => name !== "find").map(([name, { subcommand = [] }]) => [name, ...subcommand]),
  ...OTHER_RUNNERS.split(/;\s+/).map((line) => line.split(" ")),
];

const BY_PROGRAM = new Map<string, Argv[]>();
for (const [program, ...args] of PREFIXES) addTo(BY_PROGRAM, programKey(program!), args);

export const runnerKey = (program: string): string =>
  programKey(program).replace(/^(python|pypy|ruby|php)[\d.]+$|\.cmd$/, "$1");

/** The arguments with which this program can run anything. */
export function openEndedArguments(program: string): readonly Argv[] {
  return BY_PROGRAM.get(runnerKey(program)) ?? [];
}
