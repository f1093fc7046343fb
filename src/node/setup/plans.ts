// What `install` and `uninstall` would change. An agent whose files cannot be edited gets a fault, and the others go on.
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { withoutTrust, withTrust } from "../../agents/codex/trust.ts";
import { lineInPlugin, pluginText } from "../../agents/hook-line.ts";
import { shapeOf, withEntries, withoutEntries } from "../../agents/settings-text.ts";
import type { Scope } from "../../agents/setup.ts";
import type { Known } from "../../agents/setups.ts";
import { RulescError } from "../../base/errors.ts";
import { causeOf } from "../files.ts";
import { shortPath } from "../machine.ts";
import { isWithin } from "../resolve-path.ts";
import { targetOf } from "../write-files.ts";
import { codexHooksIn, configOf, isOurRules, keyedFile, rulesBeside, trustsOf } from "./codex.ts";
import { type Change, type Edit, editing, missingFoldersOf, textAt } from "./edits.ts";
import { installingPolicy, promptsOf } from "./policy.ts";
import { installingProgram, removingProgram } from "./program.ts";
import { type Edited, type Receipt, readReceipt, savingReceipt } from "./receipt.ts";
import { baseOf, filesOf, lineFor, type Manner, type Site } from "./site.ts";

export interface Wishes extends Manner {
  scope: Scope;
  packs: readonly string[] | undefined;
  /** The user has said that Codex may run the hook. */
  trustsHook: boolean;
}

export const shippedPlugin = ({ program }: Site, name: string): string =>
  readFileSync(join(program, "plugins", name), "utf8");

function attempt(title: string, plan: () => Omit<Change, "title">): Change {
  try {
    return { title, ...plan() };
  } catch (error) {
    return { title, edits: [], notes: [], fault: `${causeOf(error)}; it is left as it is` };
  }
}

/** A cloned project could point its settings at any file of the user's. */
function checkInside(path: string, scope: Scope, { machine }: Site): void {
  if (scope === "project" && !isWithin(targetOf(path), realpathSync.native(machine.project)))
    throw new RulescError("invalid-settings", `${shortPath(path)}: a link leads out of the project`);
}

function replacing(
  isOurs: (text: string) => unknown,
  text: string | undefined,
): (old: string | undefined) => string | undefined {
  return (old) => {
    if (old && !isOurs(old) && text !== undefined)
      throw new Error("rulesc did not write this file, so move it away first");
    return old && !isOurs(old) ? old : text;
  };
}

function installingAgent(
  { name, setup }: Known,
  wishes: Wishes,
  site: Site,
  prompts: string,
  receipt: Receipt,
): Omit<Change, "title"> {
  const { scope } = wishes;
  const file = filesOf(setup, site)[scope];
  if (file === undefined)
    return {
      edits: [],
      notes: [`rulesc knows no place for a ${scope} hook; each user runs \`rulesc install ${name}\``],
    };
  const edited: Receipt = new Map();
  function edit(
    path: string,
    change: (text: string | undefined, record: Edited) => string | undefined,
    more?: Partial<Edit>,
  ): Edit[] {
    return editing(
      path,
      (text) => {
        const first = { agent: name, scope, isNew: text === undefined, folders: missingFoldersOf(path), found: {} };
        const record = structuredClone((text !== undefined && receipt.get(path)) || first);
        const changed = change(text, record);
        if (changed !== text || path === file) edited.set(path, record);
        return changed;
      },
      more,
    );
  }
  checkInside(file, scope, site);
  const { form } = setup;
  const line = lineFor(name, setup, scope, wishes, site);
  const edits =
    "plugin" in form
      ? edit(file, replacing(lineInPlugin, pluginText(line, shippedPlugin(site, form.plugin))), {
          summary: `${shortPath(file)}, a plugin that runs: ${line.command}`,
        })
      : edit(file, (text = "", { found }) => withEntries(text, form.entries(line), shapeOf(form, file), found));
  if (name === "codex") {
    const rules = rulesBeside(file);
    checkInside(rules, scope, site);
    const summary = `${shortPath(rules)}, the policy's prompts as rules by which Codex asks`;
    edits.push(...edit(rules, replacing(isOurRules, wishes.audits ? undefined : prompts), { summary }));
    const hooks = codexHooksIn(edits.find(({ path }) => path === file)?.after?.toString() ?? textAt(file) ?? "");
    const trusts = trustsOf(
      hooks.filter(({ isOurs }) => isOurs),
      file,
      site,
    );
    if (wishes.trustsHook && scope !== "managed")
      edits.push(...edit(configOf(site), (text = "") => trusts.reduce(withTrust, text)));
  }
  for (const [path, record] of edited) receipt.set(path, record);
  return { edits, notes: [] };
}

/** The policy and the program come first, so that no hook is ever there without them. */
export function planInstall(
  agents: readonly Known[],
  wishes: Wishes,
  site: Site,
): { base: Change[]; agents: Change[] } {
  const { scope } = wishes;
  const base = baseOf(site, scope);
  if (scope === "project" && isWithin(site.machine.home, site.machine.project))
    throw new RulescError("no-project", "the home folder is no project; run this in one, or without --project");
  const policy = installingPolicy(site, scope, wishes.packs);
  checkInside(policy.layer.folder, scope, site);
  const prompts = promptsOf(site, policy.layer);
  const receipt = readReceipt(base);
  const changes = agents.map((agent) =>
    attempt(agent.title, () => installingAgent(agent, wishes, site, prompts, receipt)),
  );
  const program = installingProgram(site, scope);
  program.edits.push(...savingReceipt(base, receipt));
  return { base: [policy, program], agents: changes };
}

function removingAgent(
  { name, setup }: Known,
  scope: Scope,
  file: string,
  site: Site,
  receipt: Receipt,
): Omit<Change, "title"> {
  const [paths, notes]: [string[], string[]] = [[], []];
  function edit(
    path: string,
    change: (text: string, found: Edited["found"]) => string | undefined,
    more?: Partial<Edit>,
  ): Edit[] {
    const { isNew = false, found = {} } = receipt.get(path) ?? {};
    paths.push(path);
    return editing(
      path,
      (text) => {
        const rest = text === undefined ? undefined : change(text, found);
        return rest === "" && isNew ? undefined : rest;
      },
      more,
    );
  }
  checkInside(file, scope, site);
  const { form } = setup;
  const edits =
    "plugin" in form
      ? edit(file, replacing(lineInPlugin, undefined), { summary: shortPath(file) })
      : edit(file, (text, found) => withoutEntries(text, shapeOf(form, file), found));
  if (name === "codex") {
    const hooks = codexHooksIn(textAt(file) ?? "");
    if (hooks.some((hook, at) => hook.isOurs && hooks[at + 1]?.event === hook.event))
      notes.push("the hooks after ours move up, so Codex will want them trusted again, in /hooks");
    edits.push(...edit(rulesBeside(file), replacing(isOurRules, undefined), { summary: shortPath(rulesBeside(file)) }));
    if (scope !== "managed") edits.push(...edit(configOf(site), (text) => withoutTrust(text, keyedFile(file, site))));
  }
  const folders = paths
    .flatMap((path) => receipt.get(path)?.folders ?? [])
    .sort((left, right) => right.length - left.length);
  for (const path of paths) receipt.delete(path);
  return { edits, folders, notes };
}

/** With no scope: the user's hooks, and those that this user put into this project. The program goes with the last hook. */
export function planUninstall(
  agents: readonly Known[],
  wanted: Scope | undefined,
  site: Site,
  isAll: boolean,
): { base: Change[]; agents: Change[] } {
  const base = baseOf(site, wanted ?? "user");
  const receipt = readReceipt(base);
  const hadReceipt = receipt.size > 0;
  const changes = agents.flatMap((agent) => {
    const files = filesOf(agent.setup, site);
    const scopes: Scope[] = wanted ? [wanted] : receipt.has(files.project ?? "") ? ["project", "user"] : ["user"];
    // Where an agent's file lies can change, with a variable or with its other files.
    const recorded = [...receipt].filter(
      ([path, each]) => each.agent === agent.name && each.scope !== "project" && /\.js(?:on)?$/.test(path),
    );
    const targets = new Map(recorded.flatMap(([path, { scope }]) => (scopes.includes(scope) ? [[path, scope]] : [])));
    for (const scope of scopes) if (files[scope] !== undefined) targets.set(files[scope], scope);
    return [...targets].flatMap(([file, scope]) => {
      const change = attempt(agent.title, () => removingAgent(agent, scope, file, site, receipt));
      // A broken file that we never touched is no business of ours.
      return change.fault !== undefined && isAll && !receipt.has(file) ? [] : change;
    });
  });
  const isLast = receipt.size === 0 && (hadReceipt || (isAll && wanted !== "project"));
  const program: Change = isLast ? removingProgram(site, wanted ?? "user") : { title: "rulesc", edits: [], notes: [] };
  program.edits.push(...savingReceipt(base, receipt));
  if (isAll && !isLast && receipt.size > 0)
    program.notes.push(`the program stays, for ${[...receipt.keys()].map((path) => shortPath(path)).join(", ")}`);
  return { base: [program], agents: changes };
}
