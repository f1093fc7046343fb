import { AGENT_SECONDS, groupOf, managedFolder, type Setup, switchesIn } from "../setup.ts";
import { MATCHER } from "./hook.ts";

export const setup: Setup = {
  program: "qwen",
  folder: ({ env, home }) => env.QWEN_HOME || `${home}/.qwen`,
  files: (machine, folder) => ({
    user: `${folder}/settings.json`,
    project: `${machine.project}/.qwen/settings.json`,
    managed: `${managedFolder(machine, { linux: "/etc/qwen-code", darwin: "/Library/Application Support/QwenCode", win32: "C:/ProgramData/qwen-code" })}/settings.json`,
  }),
  form: {
    entries: ({ command }) => ({ PreToolUse: groupOf(MATCHER, command, { timeout: AGENT_SECONDS }) }),
    refuses: [],
    needsTimeout: true,
  },
  allowOverrules: false,
  switches: ({ files }) => switchesIn(Object.values(files), "disableAllHooks", true),
  gaps: [
    "no hook runs in bare or safe mode, or in a project that sets disableAllHooks",
    "under ACP a prompt is denied",
  ],
};
