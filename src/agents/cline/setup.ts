import { type Setup, switchesIn } from "../setup.ts";

export const setup: Setup = {
  program: "cline",
  folder: ({ env, home }) => env.CLINE_DIR || `${home}/.cline`,
  files: ({ project }, folder) => ({
    user: `${folder}/plugins/rulesc.js`,
    project: `${project}/.cline/plugins/rulesc.js`,
  }),
  form: { plugin: "cline.js" },
  allowOverrules: false,
  switches: ({ folder, files }) =>
    Object.values(files).flatMap((plugin) =>
      switchesIn([`${folder}/data/settings/global-settings.json`], "disabledPlugins", plugin),
    ),
  gaps: [
    "a plugin cannot ask, so a prompt is denied",
    "a call is denied if the hook takes over 2.5 s, since Cline waits only 3 s",
    "only Cline's command line has been run, not its editor extension",
  ],
};
