import { AGENT_SECONDS, groupOf, managedFolder, type Setup, switchesIn } from "../setup.ts";
import { MATCHER } from "./hook.ts";

export const setup: Setup = {
  program: "gemini",
  folder: ({ env, home }) => `${env.GEMINI_CLI_HOME || home}/.gemini`,
  files: (machine, folder) => ({
    user: `${folder}/settings.json`,
    project: `${machine.project}/.gemini/settings.json`,
    managed: `${managedFolder(machine, { linux: "/etc/gemini-cli", darwin: "/Library/Application Support/GeminiCli", win32: "C:/ProgramData/gemini-cli" })}/settings.json`,
  }),
  form: {
    // It has no `name`, by which any project could disable it.
    entries: ({ command }) => ({ BeforeTool: groupOf(MATCHER, command, { timeout: 1000 * AGENT_SECONDS }) }),
    refuses: ["a byte-order mark"],
    needsTimeout: true,
  },
  allowOverrules: false,
  switches({ machine, folder, files, command }) {
    const all = Object.values(files);
    const isPinned = Object(machine.settingsIn(files.managed ?? "")).hooksConfig?.enabled === true;
    return [
      ...switchesIn(isPinned ? [] : all, "hooksConfig.enabled", false),
      ...switchesIn(all, "hooksConfig.disabled", command),
      { file: `${folder}/trustedFolders.json`, key: [machine.project], value: "DO_NOT_TRUST", sparesManaged: false },
    ];
  },
  gaps: [
    "no hook runs with --acp, in a folder marked as untrusted, or in a project that disables it",
    "the hook's ask replaces a deny of Gemini's own policy",
    "outside Linux, a prompt hangs `gemini -p`",
  ],
};
