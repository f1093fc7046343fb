// What `install` would change.
import { withTrust } from "../../agents/codex/trust.ts";
import { lineInPlugin, pluginText } from "../../agents/hook-line.ts";
import { shapeOf, withEntries } from "../../agents/settings-text.ts";
import type { Scope } from "../../agents/setup.ts";
import type { Known } from "../../agents/setups.ts";
import { RulescError } from "../../base/errors.ts";
import { shortPath } from "../machine.ts";
import { isWithin } from "../resolve-path.ts";
import { codexHooksIn, configOf, isOurRules, rulesBeside, trustsOf } from "./codex.ts";
import { attempt, type Change, type Edit, editing, missingFoldersOf, replacing, textAt } from "./edits.ts";
import { installingPolicy, promptsOf, sealing } from "./policy.ts";
import { installingProgram } from "./program.ts";
import { type Edited, type Receipt, readReceipt, savingReceipt } from "./receipt.ts";
import { baseOf, checkInside, filesOf, lineFor, type Manner, type Site, shippedPlugin } from "./site.ts";

export interface Wishes extends Manner {
  scope: Scope;
  packs: readonly string[] | undefined;
  /** The user has said that Codex may run the hook. */
  trustsHook: boolean;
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
      notes: [`rulesc writes no ${scope} hook for it; each user runs \`rulesc install ${name}\``],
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
  const endsAudit = !wishes.audits && new RegExp(`hook ${name}(?: --no-allow)? --audit`).test(textAt(file) ?? "");
  return { edits, notes: endsAudit ? ["this ends the audit: the hook will stop what the policy stops"] : [] };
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
  if (scope === "managed") policy.edits.push(...sealing(site, policy.layer));
  const receipt = readReceipt(base);
  const changes = agents.map((agent) =>
    attempt(agent.title, () => installingAgent(agent, wishes, site, prompts, receipt)),
  );
  const program = installingProgram(site, scope);
  program.edits.push(...savingReceipt(base, receipt));
  return { base: [policy, program], agents: changes };
}
