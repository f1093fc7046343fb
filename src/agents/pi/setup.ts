import { type Setup, switchesIn } from "../setup.ts";

export const setup: Setup = {
  program: "pi",
  folder: ({ env, home }) => env.PI_CODING_AGENT_DIR || `${home}/.pi/agent`,
  files: ({ project }, folder) => ({
    user: `${folder}/extensions/rulesc.js`,
    project: `${project}/.pi/extensions/rulesc.js`,
  }),
  form: { plugin: "pi.js" },
  allowOverrules: false,
  switches: ({ folder }) => switchesIn([`${folder}/settings.json`], "extensions", "-extensions/rulesc.js"),
  gaps: [
    "no extension is loaded with --no-extensions",
    "a project's extension is loaded only once the project is trusted",
  ],
};
