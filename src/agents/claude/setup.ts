import {
  AGENT_SECONDS,
  groupOf,
  type HookLine,
  type Machine,
  managedFolder,
  type Setup,
  SPARES_MANAGED,
  switchesIn,
} from "../setup.ts";
import { MATCHER } from "./hook.ts";

const managed = (machine: Machine): string =>
  managedFolder(machine, {
    linux: "/etc/claude-code",
    darwin: "/Library/Application Support/ClaudeCode",
    win32: "C:/Program Files/ClaudeCode",
  });

/** Codex has the same way to fail closed. */
export const closedGroupOf = (matcher: string, { command, blocksOnFailure }: HookLine): object =>
  groupOf(matcher, command, { timeout: AGENT_SECONDS, ...(blocksOnFailure && { onFailure: "block" }) });

export const setup: Setup = {
  program: "claude",
  folder: ({ env, home }) => env.CLAUDE_CONFIG_DIR || `${home}/.claude`,
  files: (machine, folder) => ({
    user: `${folder}/settings.json`,
    project: `${machine.project}/.claude/settings.json`,
    managed: `${managed(machine)}/managed-settings.d/rulesc.json`,
  }),
  form: {
    entries: (line) => ({ PreToolUse: closedGroupOf(MATCHER, line) }),
    refuses: ["comments"],
    needsTimeout: false,
  },
  allowOverrules: false,
  switches({ machine, files }) {
    const local = `${machine.project}/.claude/settings.local.json`;
    const parts = machine.filesIn(`${managed(machine)}/managed-settings.d`).filter((file) => file.endsWith(".json"));
    const administrators = [`${managed(machine)}/managed-settings.json`, ...parts];
    return [
      ...switchesIn([files.user, files.project, local], "disableAllHooks", true, SPARES_MANAGED),
      ...switchesIn(administrators, "disableAllHooks", true),
      ...switchesIn(administrators, "allowManagedHooksOnly", true, SPARES_MANAGED),
    ];
  },
  gaps: [
    "no hook runs for a skill's own !`command`",
    "Edit says whether a text is in a file before the hook runs, and so can probe a secret",
    "only a managed hook runs with --bare or --safe-mode, or in a project that sets disableAllHooks",
  ],
};
