import { closedGroupOf } from "../claude/setup.ts";
import { type Machine, managedFolder, type Setup, SPARES_MANAGED, switchesIn } from "../setup.ts";
import { MATCHER } from "./hook.ts";

const managed = (machine: Machine): string =>
  managedFolder(machine, { linux: "/etc/codex", darwin: "/etc/codex", win32: "C:/ProgramData/OpenAI/Codex" });

export const setup: Setup = {
  program: "codex",
  folder: ({ env, home }) => env.CODEX_HOME || `${home}/.codex`,
  files: (machine, folder) => ({
    user: `${folder}/hooks.json`,
    project: `${machine.project}/.codex/hooks.json`,
    managed: `${managed(machine)}/hooks.json`,
  }),
  form: {
    // A request for the network comes only as the second.
    entries: (line) => ({ PreToolUse: closedGroupOf(MATCHER, line), PermissionRequest: closedGroupOf(MATCHER, line) }),
    refuses: ["comments", "a byte-order mark"],
    needsTimeout: false,
  },
  allowOverrules: true,
  switches({ machine, folder }) {
    const requirements = `${managed(machine)}/requirements.toml`;
    const isPinned = Object(machine.settingsIn(requirements)).features?.hooks === true;
    const configs = [folder, `${machine.project}/.codex`, managed(machine)].map((each) => `${each}/config.toml`);
    return [
      ...switchesIn(isPinned ? [] : [...configs, requirements], "features.hooks", false),
      ...switchesIn([requirements], "allow_managed_hooks_only", true, SPARES_MANAGED),
    ];
  },
  gaps: [
    "a prompt that Codex's own rules cannot state, as for a file, is denied and not asked",
    "no hook runs for text typed into a running process",
    "no hook runs with --disable hooks, unless requirements.toml pins the feature",
    "a project's hook runs only once Codex trusts the project",
  ],
};
