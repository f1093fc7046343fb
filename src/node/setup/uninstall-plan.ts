// What `uninstall` would change.
import { lstatSync } from "node:fs";
import { withoutTrust } from "../../agents/codex/trust.ts";
import { lineInPlugin } from "../../agents/hook-line.ts";
import { shapeOf, withoutEntries } from "../../agents/settings-text.ts";
import type { Scope } from "../../agents/setup.ts";
import type { Known } from "../../agents/setups.ts";
import { shortPath } from "../machine.ts";
import { codexHooksIn, configOf, isOurRules, keyedFile, rulesBeside } from "./codex.ts";
import { attempt, type Change, type Edit, editing, replacing, textAt } from "./edits.ts";
import { removingProgram } from "./program.ts";
import { type Edited, type Receipt, readReceipt, savingReceipt } from "./receipt.ts";
import { baseOf, checkInside, filesOf, type Site } from "./site.ts";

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
        if (rest !== "" || !isNew) return rest;
        // The user has since made the file their own.
        return !lstatSync(path).isSymbolicLink() ? undefined : path.endsWith(".json") ? "{}\n" : "";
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
    checkInside(rulesBeside(file), scope, site);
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
