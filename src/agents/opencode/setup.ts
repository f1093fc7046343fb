import { type Setup, switchesIn } from "../setup.ts";

/** Kilo has the same layout under its own name. */
export function setupNamed(name: string, gaps: readonly string[]): Setup {
  return {
    program: name,
    folder: ({ env, home }) =>
      env[`${name.toUpperCase()}_CONFIG_DIR`] || `${env.XDG_CONFIG_HOME || `${home}/.config`}/${name}`,
    files: ({ project }, folder) => ({
      user: `${folder}/plugins/rulesc.js`,
      project: `${project}/.${name}/plugins/rulesc.js`,
    }),
    form: { plugin: "opencode.js" },
    // It allows by default, so every question that it puts is one that the user asked for.
    allowOverrules: true,
    switches({ machine: { project }, folder }) {
      const configs = [folder, project, `${project}/.${name}`].flatMap((each) => [
        `${each}/${name}.json`,
        `${each}/${name}.jsonc`,
      ]);
      return switchesIn(configs, "plugins", "-rulesc");
    },
    gaps,
  };
}

export const setup: Setup = setupNamed("opencode", [
  "a prompt is denied, except in version 2 under ACP",
  "version 1 loads no plugin with --pure",
  "in version 2 a project's settings can remove the plugin, and the model can move the session out of the project",
]);
