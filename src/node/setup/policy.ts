// The layer that `install` sets up: its first source, and its prompts for Codex. Nothing here writes, not even the cache.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Scope } from "../../agents/setup.ts";
import { RulescError } from "../../base/errors.ts";
import { quote } from "../../compiler/amendment.ts";
import { promptRulesText } from "../../compiler/prompt-rules.ts";
import { asPathPattern } from "../../pattern/path.ts";
import { loadPolicy } from "../../runtime/table/loader.ts";
import { cacheFileOf, encodeEntry } from "../layers/cache.ts";
import { compileLayer } from "../layers/compile.ts";
import { hasRules, type LayerFolder, readLayerFolder, rulesIn, withContent } from "../layers/folder.ts";
import { trustFileOf } from "../layers/in-force.ts";
import { shortPath } from "../machine.ts";
import { type Change, type Edit, putting } from "./edits.ts";
import { baseOf, named, type Site } from "./site.ts";

const FIRST_FILE = "policy.rulesc";

export function folderOf(site: Site, scope: Scope): string {
  const { project } = site.machine;
  return rulesIn(scope === "project" ? join(realpathSync.native(project), ".rulesc") : baseOf(site, scope));
}

function firstSource({ machine, places }: Site, scope: Scope, packs: readonly string[]): string {
  const isMoved = scope === "user" && places.own !== join(machine.home, ".rulesc");
  const own = `${asPathPattern(places.own.replaceAll(machine.system === "win32" ? "\\" : "/", "/"))}/**`;
  return [
    "# An edit here holds from the next call on. `rulesc packs` lists the packs, and `rulesc explain 'SCRIPT'` tries a script.",
    ...packs.map((name) => `use(${quote(name)})`),
    ...(isMoved
      ? [`path_rule(${quote(own)}, "forbidden", "These files are the guard itself.", access = "write")`]
      : []),
    "",
  ].join("\n");
}

/** With the layer as it will then be. */
export function installingPolicy(
  site: Site,
  scope: Scope,
  packs: readonly string[] | undefined,
): Change & { layer: LayerFolder } {
  const folder = folderOf(site, scope);
  const old = readLayerFolder(scope, folder);
  if (old && (hasRules(old) || old.fault !== undefined)) {
    const notes = packs
      ? [`${shortPath(folder)} has rules already, so --pack is not applied; add use("NAME") there`]
      : [];
    return { title: "Policy", edits: [], notes, layer: old };
  }
  const bytes = Buffer.from(firstSource(site, scope, packs ?? ["recommended"]));
  const files = [{ name: FIRST_FILE, bytes }, ...(old?.files ?? [])].sort((left, right) =>
    left.name < right.name ? -1 : 1,
  );
  const layer = withContent({ kind: scope, folder, files, others: [], fault: undefined });
  // The user is shown all of it here. Any other file there is a stranger's.
  const isTrusted = scope === "project" && !old && !existsSync(join(folder, ".."));
  const trust = isTrusted
    ? putting(trustFileOf(layer, site.places.own), layer.content, { summary: "the record that you trust these rules" })
    : [];
  return { title: "Policy", edits: [...putting(join(folder, FIRST_FILE), bytes), ...trust], notes: [], layer };
}

/** The managed layer's tables, where only the administrator can write them. */
export function sealing(site: Site, layer: LayerFolder): Edit[] {
  const atHome = withContent({ ...layer, folder: named(site, layer.folder) });
  const entry = encodeEntry(atHome, compileLayer(atHome));
  return putting(cacheFileOf(layer, site.places.managed), entry, { summary: "its tables, for every user" });
}

/** Throws if the layer does not compile: a hook on it would deny every call. */
export function promptsOf(site: Site, layer: LayerFolder): string {
  const managed = layer.kind === "user" ? readLayerFolder("managed", folderOf(site, "managed")) : undefined;
  return promptRulesText(
    [...(managed ? [managed] : []), layer].map((each) => {
      const { tables, fault } = compileLayer(each);
      if (!tables) throw new RulescError("no-policy", `${fault}; fix that first`);
      return loadPolicy(tables.restrictions).rules();
    }),
  );
}
