// This machine, as `install`, `uninstall` and `doctor` see it.
import { accessSync, constants, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { hookLine, launcherName } from "../../agents/hook-line.ts";
import { valueOfSettings, valueOfToml } from "../../agents/settings-text.ts";
import type { Files, HookLine, Machine, Scope, Setup } from "../../agents/setup.ts";
import { RulescError } from "../../base/errors.ts";
import { type Places, shortPath, thisPlaces } from "../machine.ts";
import { projectHere } from "../project.ts";
import { isWithin } from "../resolve-path.ts";
import { targetOf } from "../write-files.ts";
import { textAt } from "./edits.ts";

export interface Site {
  machine: Machine;
  places: Places;
  /** The folder of the running command line: `dist/cli` of the package, or a lasting copy of that. */
  program: string;
}

function settingsIn(file: string): unknown {
  try {
    return (file.endsWith(".toml") ? valueOfToml : valueOfSettings)(textAt(file) ?? "");
  } catch {
    return undefined;
  }
}

/** `root` stands before the administrator's paths where they are written, and not where they are named. */
export function thisSite(program: string, root?: string): Site {
  const places = thisPlaces();
  const { home } = places;
  if (home === undefined || !isAbsolute(home)) throw new RulescError("no-home", "the home folder is not set");
  const { platform, env } = process;
  const machine: Machine = {
    system: platform === "win32" || platform === "darwin" ? platform : "linux",
    home,
    project: projectHere(),
    env,
    root: root === undefined ? "" : resolve(root),
    settingsIn,
    filesIn: (folder) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []),
  };
  return { machine, places: { ...places, managed: machine.root + places.managed }, program };
}

/** The folder with the launcher, the lasting copy and the receipt. */
export const baseOf = ({ places }: Site, scope: Scope): string => (scope === "managed" ? places.managed : places.own);

export const launcherOf = (site: Site, scope: Scope): string =>
  join(baseOf(site, scope), "bin", launcherName(site.machine.system));

/** As it will be called on the machine that runs the hook. */
export const named = ({ machine }: Site, path: string): string =>
  machine.root && path.startsWith(machine.root) ? path.slice(machine.root.length) : path;

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** npx puts a folder on `PATH` that the user's own shell lacks. */
export function isOnPath(name: string, { machine }: Site): boolean {
  const endings = machine.system === "win32" ? [".exe", ".cmd"] : [""];
  const folders = (machine.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !/_npx/.test(folder));
  return folders.some((folder) => endings.some((ending) => isProgram(join(folder, name + ending))));
}

export const isFound = (setup: Setup, site: Site): boolean =>
  existsSync(setup.folder(site.machine)) || isOnPath(setup.program, site);

/** A project that is the home folder has no files of its own. */
export function filesOf(setup: Setup, { machine }: Site): Files {
  const files = Object.entries(setup.files(machine, setup.folder(machine)));
  const present = files.filter(([scope]) => scope !== "project" || machine.project !== machine.home);
  return Object.fromEntries(present.map(([scope, path]) => [scope, resolve(path)]));
}

const TIMEOUTS = ["/usr/bin/timeout", "/bin/timeout", "/opt/homebrew/bin/gtimeout", "/usr/local/bin/gtimeout"];

export interface Manner {
  audits: boolean;
  /** Even where the agent takes an allow for more than it says. */
  approves: boolean;
}

export function lineFor(agent: string, setup: Setup, scope: Scope, { audits, approves }: Manner, site: Site): HookLine {
  const { machine, places } = site;
  // A project's file goes to other machines, which have another home and perhaps no `timeout`.
  const isShared = scope === "project";
  const needsTimeout = "entries" in setup.form && setup.form.needsTimeout && !isShared;
  return hookLine(
    {
      agent,
      launcher:
        isShared && places.own === join(machine.home, ".rulesc") ? undefined : named(site, launcherOf(site, scope)),
      timeout: needsTimeout ? TIMEOUTS.find(isProgram) : undefined,
      audits,
      approves: approves || !setup.allowOverrules,
    },
    machine.system,
  );
}

export const shippedPlugin = ({ program }: Site, name: string): string =>
  readFileSync(join(program, "plugins", name), "utf8");

/** A cloned project could point its settings at any file of the user's. */
export function checkInside(path: string, scope: Scope, { machine }: Site): void {
  if (scope === "project" && !isWithin(targetOf(path), realpathSync.native(machine.project)))
    throw new RulescError("invalid-settings", `${shortPath(path)}: a link leads out of the project`);
}
