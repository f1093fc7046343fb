import { AGENT_SECONDS, type Setup, SPARES_MANAGED, switchesIn } from "../setup.ts";
import { MATCHER } from "./hook.ts";

export const setup: Setup = {
  program: "copilot",
  folder: ({ env, home }) => env.COPILOT_HOME || `${home}/.copilot`,
  files: ({ project, system, root }, folder) => ({
    user: `${folder}/hooks/rulesc.json`,
    project: `${project}/.github/hooks/rulesc.json`,
    ...(system === "linux" && { managed: `${root}/etc/github-copilot/policy.d/rulesc.json` }),
  }),
  form: {
    entries: ({ command }) => ({
      preToolUse: { type: "command", matcher: MATCHER, command, timeoutSec: AGENT_SECONDS },
    }),
    required: { version: 1 },
    refuses: ["comments", "a byte-order mark"],
    needsTimeout: true,
  },
  allowOverrules: true,
  switches: ({ machine, files }) =>
    switchesIn(
      [files.user, `${machine.project}/.github/copilot/settings.json`],
      "disableAllHooks",
      true,
      SPARES_MANAGED,
    ),
  gaps: [
    "only a managed hook runs in a trusted project that sets disableAllHooks",
    "a project's hook runs only once the folder is trusted",
    "an ask that you accept overrides --deny-tool, and under ACP a prompt is denied",
  ],
};
