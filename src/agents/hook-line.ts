// The command line in an agent's settings, and the launcher that it starts.
//
//   /usr/bin/timeout 20 /home/a/.rulesc/bin/rulesc hook gemini || { echo 'rulesc: …' >&2; exit 2; }
//
// The launcher holds what differs by machine and by version. So the line stays the same through an upgrade, which keeps
// Codex's trust in it, and a project can share it. Exit code 2 with text on stderr blocks in every agent.
import { RulescError } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import type { HookLine, Machine } from "./setup.ts";

/** It also tells our entries from all others, so it must never change. */
export const FAILED = "rulesc: the hook failed; see rulesc doctor, or run rulesc install again";
const NOTE = "Written by `rulesc install`; `rulesc uninstall` removes it.";
const OWN_SECONDS = 20;

export interface LineOptions {
  agent: string;
  /** `undefined` for the one in the home folder of whoever runs the line. */
  launcher: string | undefined;
  /** The path of GNU's `timeout`, if it is needed and there. */
  timeout: string | undefined;
  audits: boolean;
  approves: boolean;
}

type System = Machine["system"];

const inSh = (word: string): string => (/^[\w/.+:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const inPowerShell = (word: string): string => `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;

/** Agents fill in `$NAME`, `${NAME}` or `%NAME%` in a command, whatever its quotes. */
export function checkWritable(path: string, system: System): void {
  if ((system === "win32" ? /[\0-\x1f$%"]/ : /[\0-\x1f]|\$[{A-Z_]/).test(path))
    throw new RulescError("unwritable-path", `${printable(path)} cannot be put on an agent's command line as it is`);
}

export const launcherName = (system: System): string => (system === "win32" ? "rulesc.cmd" : "rulesc");

export function hookLine({ agent, launcher, timeout, audits, approves }: LineOptions, system: System): HookLine {
  const args = `hook ${agent}${approves ? "" : " --no-allow"}${audits ? " --audit" : ""}`;
  const exit = `exit ${audits ? 0 : 2}`;
  // Claude Code has Git Bash on Windows too.
  if (system === "win32" && agent !== "claude") {
    const program = launcher === undefined ? '"$HOME/.rulesc/bin/rulesc.cmd"' : inPowerShell(launcher);
    const call = `$ok = $false; try { & ${program} ${args}; $ok = $LASTEXITCODE -eq 0 } catch {}`;
    return {
      command: `${call}; if (!$ok) { [Console]::Error.WriteLine('${FAILED}'); ${exit} }`,
      blocksOnFailure: !audits,
    };
  }
  const program = launcher === undefined ? `"$HOME/.rulesc/bin/${launcherName(system)}"` : inSh(launcher);
  const limit = timeout === undefined ? "" : `${inSh(timeout)} ${OWN_SECONDS} `;
  return { command: `${limit}${program} ${args} || { echo '${FAILED}' >&2; ${exit}; }`, blocksOnFailure: !audits };
}

/**
 * Some agents hand their hooks a project's `.env`, so no variable may choose the code or the rules. `own` is the value
 * for `RULESC_HOME`, or `undefined` for each user's default.
 */
export function launcherText(node: string, main: string, own: string | undefined, system: System): string {
  const lines =
    system === "win32"
      ? [
          "@echo off",
          `rem ${NOTE}`,
          "setlocal",
          "chcp 65001 >nul",
          "set NODE_OPTIONS=",
          `set "RULESC_HOME=${own ?? ""}"`,
          `"${node}" "${main}" %*`,
        ]
      : [
          "#!/bin/sh",
          `# ${NOTE}`,
          "unset NODE_OPTIONS NODE_EXTRA_CA_CERTS RULESC_HOME",
          ...(own === undefined ? [] : [`export RULESC_HOME=${inSh(own)}`]),
          `node=${inSh(node)}`,
          "# A version manager may have removed that one.",
          '[ -x "$node" ] || node=node',
          `exec "$node" ${inSh(main)} "$@"`,
        ];
  return lines.map((line) => line + (system === "win32" ? "\r\n" : "\n")).join("");
}

export const isOurLauncher = (text: string): boolean => text.slice(0, 100).includes(NOTE);

const PLUGIN_HEADING = `// ${NOTE}\nconst HOOK = `;

export const pluginText = (line: HookLine, code: string): string =>
  `${PLUGIN_HEADING}${JSON.stringify(line)};\n${code}`;

/** `undefined` if the file is not one of ours. */
export function lineInPlugin(text: string): HookLine | undefined {
  const json = text
    .replace("\r\n", "\n")
    .split(PLUGIN_HEADING)[1]
    ?.split(/;\r?\n/)[0];
  try {
    const { command, blocksOnFailure } = JSON.parse(json ?? "");
    return typeof command === "string" ? { command, blocksOnFailure } : undefined;
  } catch {
    return undefined;
  }
}
