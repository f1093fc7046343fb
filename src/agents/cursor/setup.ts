import { AGENT_SECONDS, managedFolder, type Setup } from "../setup.ts";
import { MATCHER } from "./hook.ts";

export const setup: Setup = {
  program: "cursor-agent",
  folder: ({ home }) => `${home}/.cursor`,
  files: (machine, folder) => ({
    user: `${folder}/hooks.json`,
    project: `${machine.project}/.cursor/hooks.json`,
    managed: `${managedFolder(machine, { linux: "/etc/cursor", darwin: "/Library/Application Support/Cursor", win32: "C:/ProgramData/Cursor" })}/hooks.json`,
  }),
  form: {
    // Not `failClosed`: Cursor has no reply for "no opinion", and under that key an empty one is reported to block.
    entries: ({ command }) => ({
      beforeShellExecution: { command, timeout: AGENT_SECONDS },
      beforeReadFile: { command, timeout: AGENT_SECONDS },
      preToolUse: { command, matcher: MATCHER, timeout: AGENT_SECONDS },
    }),
    required: { version: 1 },
    refuses: [],
    needsTimeout: true,
  },
  allowOverrules: false,
  gaps: [
    "the hook rests on Cursor's documentation, and has not been run in Cursor",
    "a prompt is denied for a file, and inside the sandbox; Cursor's allow list is reported to override an ask",
  ],
};
