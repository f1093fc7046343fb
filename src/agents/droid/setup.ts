import {
  AGENT_SECONDS,
  groupOf,
  type Machine,
  managedFolder,
  type Setup,
  SPARES_MANAGED,
  switchesIn,
} from "../setup.ts";
import { MATCHER } from "./hook.ts";

/** An event in `hooks.json` hides the same event in `settings.json`, so the hook goes where that event counts. */
function fileIn(folder: string, { settingsIn }: Machine): string {
  const own = [`${folder}/hooks.json`, `${folder}/hooks/hooks.json`].find((file) => settingsIn(file) !== undefined);
  return own !== undefined && Object(settingsIn(own)).PreToolUse !== undefined ? own : `${folder}/settings.json`;
}

export const setup: Setup = {
  program: "droid",
  folder: ({ env, home }) => `${env.FACTORY_HOME_OVERRIDE || home}/.factory`,
  files: (machine, folder) => ({
    user: fileIn(folder, machine),
    project: fileIn(`${machine.project}/.factory`, machine),
    managed: `${managedFolder(machine, { linux: "/etc/factory", darwin: "/Library/Application Support/Factory", win32: "C:/Program Files/Factory" })}/settings.json`,
  }),
  form: {
    entries: ({ command }) => ({ PreToolUse: groupOf(MATCHER, command, { timeout: AGENT_SECONDS }) }),
    isFlat: (file) => file.endsWith("hooks.json"),
    refuses: ["a byte-order mark"],
    needsTimeout: true,
  },
  // An allow runs what the autonomy level that the user chose would stop.
  allowOverrules: true,
  switches({ machine, folder, files }) {
    const folders = [folder, `${machine.project}/.factory`];
    return [
      ...switchesIn(
        folders.map((each) => `${each}/hooks.json`),
        "hooksDisabled",
        true,
      ),
      ...switchesIn([...folders.map((each) => `${each}/settings.json`), files.managed], "hooks.hooksDisabled", true),
      ...switchesIn([files.managed], "allowManagedHooksOnly", true, SPARES_MANAGED),
    ];
  },
  gaps: ["a prompt is denied, since `droid exec` ignores an ask", "no hook runs in a project that sets hooksDisabled"],
};
