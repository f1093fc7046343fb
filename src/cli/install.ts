import { dirname } from "node:path";
import type { Scope } from "../agents/setup.ts";
import { KNOWN_AGENTS, type Known } from "../agents/setups.ts";
import { printable } from "../base/printable.ts";
import { quoted } from "../base/show.ts";
import { SHIPPED_PACKS } from "../compiler/packs.ts";
import { helpWithPack } from "../compiler/use.ts";
import { causeOf } from "../node/files.ts";
import { shortPath } from "../node/machine.ts";
import { checkUp } from "../node/setup/checkup.ts";
import { apply, type Change } from "../node/setup/edits.ts";
import { planInstall, type Wishes } from "../node/setup/install-plan.ts";
import { folderOf } from "../node/setup/policy.ts";
import { isFound, isOnPath, launcherOf, type Site, thisSite } from "../node/setup/site.ts";
import { planUninstall } from "../node/setup/uninstall-plan.ts";
import { didYouMean } from "../starlark/spelling.ts";
import { ask, canAsk, requireConsent, showChanges } from "./consent.ts";
import { showCheckup } from "./doctor.ts";
import { Failure, usageError } from "./failure.ts";
import { print, printError } from "./output.ts";

interface Options {
  yes?: boolean;
  dryRun?: boolean;
  project?: boolean;
  managed?: boolean;
  root?: string;
}

interface InstallOptions extends Options {
  pack?: string[];
  audit?: boolean;
  approve?: boolean;
  trustHook?: boolean;
}

const NAMES = KNOWN_AGENTS.map(({ name }) => name);

function agentsNamed(names: readonly string[]): Known[] {
  const unknown = names.find((name) => !NAMES.includes(name));
  if (unknown !== undefined)
    usageError(
      `there is no agent ${quoted(unknown)}; ${didYouMean(unknown, NAMES) ?? `the agents are ${NAMES.join(", ")}`}`,
    );
  return KNOWN_AGENTS.filter(({ name }) => names.includes(name));
}

function scopeOf({ project, managed, root }: Options): Scope | undefined {
  if (project && managed) usageError("give --project or --managed, not both");
  if (root !== undefined && !managed) usageError("--root goes with --managed");
  // Every user must be able to read what the administrator writes.
  if (managed) process.umask(0o022);
  return project ? "project" : managed ? "managed" : undefined;
}

/** Shows them and asks. `false` if there is nothing more to do. */
async function agreeOn(changes: readonly Change[], { yes, dryRun }: Options): Promise<boolean> {
  showChanges(changes);
  const hasEdits = changes.some(({ edits }) => edits.length > 0);
  if (!hasEdits) print("There is nothing to change.", "");
  else if (dryRun) print("Nothing was changed, because of --dry-run.");
  else await requireConsent("Make these changes?", yes);
  return !dryRun;
}

/** Whether all were made. One agent's failure does not keep the others from theirs. */
function applyEach(changes: readonly Change[]): boolean {
  const faults = changes.flatMap((change) => {
    try {
      apply(change);
      return change.fault === undefined ? [] : `${change.title}: ${change.fault}`;
    } catch (error) {
      return `${change.title}: ${causeOf(error)}`;
    }
  });
  for (const fault of faults) printError(`error: ${printable(fault)}`);
  return faults.length === 0;
}

const exitCodeOf = (changes: readonly Change[]): number => Number(changes.some(({ fault }) => fault !== undefined));

async function printHistory(agents: readonly Known[], { places }: Site): Promise<void> {
  try {
    const names = agents.map(({ name }) => name);
    const line = await (await import("./install-history.ts")).lineFromHistory(names, places);
    if (line !== undefined) print(line);
  } catch {
    // The guard is installed, whatever the history holds.
  }
}

export async function install(names: string[], options: InstallOptions): Promise<number> {
  const scope = scopeOf(options) ?? "user";
  const site = thisSite(__dirname, options.root);
  const badPack = options.pack?.find((name) => !SHIPPED_PACKS.names.includes(name));
  if (badPack !== undefined) usageError(`there is no pack ${quoted(badPack)}; ${helpWithPack(badPack, SHIPPED_PACKS)}`);
  const agents = names.length > 0 ? agentsNamed(names) : KNOWN_AGENTS.filter(({ setup }) => isFound(setup, site));
  if (agents.length === 0)
    throw new Failure(
      `no agent was found on this machine; name yours, as in \`rulesc install claude\`: ${NAMES.join(", ")}`,
    );
  const wishes: Wishes = {
    scope,
    packs: options.pack,
    audits: options.audit ?? false,
    approves: options.approve ?? false,
    trustsHook: options.trustHook ?? false,
  };
  let plan = planInstall(agents, wishes, site);
  if (!(await agreeOn([...plan.base, ...plan.agents], options))) return exitCodeOf(plan.agents);

  if (!options.yes && !wishes.trustsHook && canAsk() && agents.some(({ name }) => name === "codex")) {
    const trusting = planInstall(agents, { ...wishes, trustsHook: true }, site);
    const editsIn = ({ agents }: typeof plan): number => agents.flatMap(({ edits }) => edits).length;
    const question = "Codex skips a hook until you trust it. Record in its config.toml that you trust this one?";
    if (editsIn(trusting) > editsIn(plan) && (await ask(question))) plan = trusting;
  }
  for (const change of plan.base) apply(change);
  const isWhole = applyEach(plan.agents);
  // The files of an image do not work where they lie.
  if (options.root !== undefined) return Number(!isWhole);

  const checkup = await checkUp(agents, site);
  showCheckup(checkup, "brief");
  const next =
    checkup.ok && isWhole
      ? "Start your agent anew, so that it loads the hook."
      : "The guard is not on everywhere yet: see above.";
  print(`Your rules are in ${printable(shortPath(folderOf(site, scope)))}. ${next}`);
  if (!isOnPath("rulesc", site))
    print(
      `\`rulesc\` is not on your PATH. Add ${printable(shortPath(dirname(launcherOf(site, scope))))} to that, to use it anywhere.`,
    );
  // The history of whoever installs for a whole machine says nothing of its users.
  if (scope !== "managed") await printHistory(agents, site);
  const hooks = checkup.agents.flatMap((agent) => agent.hooks);
  return Number(!isWhole || hooks.some((hook) => hook.scope === scope && hook.selfTest === "failed"));
}

export async function uninstall(names: string[], options: Options): Promise<number> {
  const scope = scopeOf(options);
  const site = thisSite(__dirname, options.root);
  const plan = planUninstall(names.length > 0 ? agentsNamed(names) : KNOWN_AGENTS, scope, site, names.length === 0);
  if (!(await agreeOn([...plan.agents, ...plan.base], options))) return exitCodeOf(plan.agents);
  // A hook that stays needs its program.
  if (!applyEach(plan.agents) || !applyEach(plan.base)) return 1;
  print(`Your rules stay in ${printable(shortPath(folderOf(site, scope ?? "user")))}.`);
  return 0;
}
