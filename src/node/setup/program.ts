// The program that the hooks run: a launcher, and behind it either a global install or a lasting copy of this one.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { checkWritable, isOurLauncher, launcherText } from "../../agents/hook-line.ts";
import type { Scope } from "../../agents/setup.ts";
import { shortPath } from "../machine.ts";
import { isWithin } from "../resolve-path.ts";
import { bytesAt, type Change, type Edit, editing, putting, replacing } from "./edits.ts";
import { baseOf, isProgram, launcherOf, named, type Site } from "./site.ts";

const STABLE_NODES = ["/usr/bin/node", "/usr/local/bin/node", "/opt/homebrew/bin/node"];

// `RULESC_HOME` may be a folder that holds other things, so only files with names like ours are ever removed.
const IN_COPY = /^(?:[\w-]+\.cjs(?:\.v[\w.-]+\.bytecode)?|catalog\.txt)$/;
const IN_PLUGINS = /^(?:opencode|pi|cline)\.js$/;
const IN_CACHE = /^(?:managed|user|[\w-]*-[\da-f]{1,8})$/;

function filesIn(folder: string, names: RegExp): string[] {
  const entries = statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder, { withFileTypes: true })
    : [];
  return entries.flatMap((entry) => (entry.isFile() && names.test(entry.name) ? entry.name : []));
}

function filesOfProgram(folder: string): string[] {
  const names = filesIn(folder, IN_COPY);
  const plugins = filesIn(join(folder, "plugins"), IN_PLUGINS).map((name) => join("plugins", name));
  return names.includes("hook-ruling.cjs") ? [...names, ...plugins] : [];
}

/** A package manager's link outlasts the versioned folder that it leads to. */
const thisNode = (): string =>
  STABLE_NODES.find((path) => isProgram(path) && realpathSync(path) === process.execPath) ?? process.execPath;

/** npx's cache, a clone and a project's `node_modules` all come and go, and an agent works in the last two. */
function isLasting({ program, machine }: Site, scope: Scope): boolean {
  const isGlobal = /[\\/](?:lib|npm)[\\/]node_modules[\\/]rulesc[\\/]dist[\\/]cli$/.test(program);
  const isTemporary = isWithin(program, tmpdir()) || /[\\/]_npx[\\/]/.test(program);
  return isGlobal && !isTemporary && !machine.root && !(scope === "managed" && isWithin(program, machine.home));
}

const copyOf = (site: Site, scope: Scope): string => join(baseOf(site, scope), "lib");

function mirroring(from: string | undefined, to: string): Edit[] {
  const names = from === undefined ? [] : filesOfProgram(from);
  const summary = `${from === undefined ? "the" : "a lasting"} copy of rulesc, in ${shortPath(to)}`;
  return [...new Set([...names, ...filesOfProgram(to)])].flatMap((name) =>
    putting(join(to, name), from === undefined ? undefined : bytesAt(join(from, name)), { summary }),
  );
}

export function installingProgram(site: Site, scope: Scope): Change {
  const { system, home } = site.machine;
  const [copy, launcher, node] = [copyOf(site, scope), launcherOf(site, scope), thisNode()];
  const folder = isLasting(site, scope) ? site.program : copy;
  checkWritable(launcher, system);
  const own = scope === "managed" ? undefined : site.places.own;
  const text = launcherText(node, named(site, join(folder, "main.cjs")), own, system);
  const about = { mode: 0o755, summary: `${shortPath(launcher)}, which starts it with ${shortPath(node)}` };
  const [written, bytes] = [editing(launcher, replacing(isOurLauncher, text), about), Buffer.from(text)];
  const isPrivate = scope === "managed" && isWithin(node, home);
  return {
    title: "rulesc",
    edits: [
      ...mirroring(folder === copy ? site.program : undefined, copy),
      ...(written.length > 0 || system === "win32" || isProgram(launcher)
        ? written
        : [{ path: launcher, before: bytes, after: bytes, ...about }]),
    ],
    notes: isPrivate ? [`other users may not be able to run ${node}; run this with a Node that all can`] : [],
  };
}

export function removingProgram(site: Site, scope: Scope): Change {
  const [copy, launcher, cache] = [copyOf(site, scope), launcherOf(site, scope), join(baseOf(site, scope), "cache")];
  return {
    title: "rulesc",
    edits: [
      ...editing(launcher, replacing(isOurLauncher, undefined), { summary: shortPath(launcher) }),
      ...mirroring(undefined, copy),
      ...filesIn(cache, IN_CACHE).flatMap((name) =>
        putting(join(cache, name), undefined, { summary: "the cache of tables" }),
      ),
    ],
    folders: [join(copy, "plugins"), copy, dirname(launcher), cache],
    notes: [],
  };
}

export const runsAnotherCopy = (site: Site): boolean =>
  mirroring(site.program, copyOf(site, "user")).some(
    ({ path, before, after }) => before && after && path.endsWith(".cjs"),
  );
