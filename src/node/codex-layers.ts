// The rule files that Codex would load here: system, user, trusted project folders, and the requirements on top.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Compiled } from "../base/diagnostics.ts";
import { compileInputs } from "../compiler/compile.ts";
import { hasErrors } from "../compiler/source-file.ts";
import { isRuleFileName, isRulescName } from "../compiler/source-names.ts";
import { partsOf } from "../runtime/policy.ts";
import type { Platform, Policy } from "../runtime/types.ts";
import { projectFolders, readTrustConfig, realPathOf } from "./codex-trust.ts";
import { errorCode } from "./files.ts";
import { THIS_PLATFORM } from "./machine.ts";
import {
  addOtherEntry,
  endLayer,
  type FoundSources,
  listFolder,
  noSources,
  readSource,
  symbolicLink,
  unreadable,
} from "./sources.ts";

export interface LayerOptions {
  /** The process's own by default. */
  cwd?: string;
  /** `$CODEX_HOME`, or else `~/.codex`, by default. */
  codexHome?: string;
  /** `/etc/codex`, or `%ProgramData%\OpenAI\Codex` on Windows, by default. */
  systemFolder?: string;
  /** Leave out the user's and the project's rules, as `codex exec --ignore-rules` does. */
  ignoreRules?: boolean;
  /** This machine's by default. */
  platform?: Platform;
}

export interface Layers {
  policy: Policy;
  /** A rule file is broken, so `policy` holds the requirements alone. The diagnostics say why. */
  fellBack: boolean;
  /** Whether `auto_review.ignore_rules` names the model. */
  ignoresAllowRules(model: string): boolean;
}

export interface FoundLayers extends FoundSources {
  /** Every file and folder whose change could change the result. */
  consulted: string[];
}

function addLayer(found: FoundLayers, layer: string, withOurs: boolean): void {
  const folder = join(layer, "rules");
  found.consulted.push(folder);
  try {
    for (const entry of listFolder(folder)) {
      const file = join(folder, entry.name);
      if (!isRuleFileName(entry.name)) {
        if (withOurs) addOtherEntry(found, folder, entry.name);
      } else if (isRulescName(entry.name)) {
        if (withOurs && !entry.isDirectory() && !entry.name.startsWith(".#"))
          found.rules.push(...readSource(file, found.diagnostics));
      } else if (entry.isSymbolicLink()) found.diagnostics.push(symbolicLink(file, "warning"));
      else if (entry.isFile()) found.rules.push(...readSource(file, found.diagnostics));
    }
  } catch (error) {
    if (errorCode(error) !== "ENOENT") found.diagnostics.push(unreadable(folder, error));
  }
  endLayer(found);
}

/** `withOurs`: also the `.rulesc` files and `rulesc.toml`, which Codex does not open. */
export function findLayers(options: LayerOptions, withOurs: boolean): FoundLayers {
  const {
    cwd = process.cwd(),
    codexHome = process.env.CODEX_HOME || join(homedir(), ".codex"),
    systemFolder = THIS_PLATFORM === "windows"
      ? join(process.env.ProgramData ?? "C:\\ProgramData", "OpenAI", "Codex")
      : "/etc/codex",
  } = options;
  const requirements = join(systemFolder, "requirements.toml");
  const found: FoundLayers = { ...noSources(), consulted: [requirements] };
  addLayer(found, systemFolder, withOurs);
  if (!options.ignoreRules) {
    addLayer(found, codexHome, withOurs);
    const configs = [systemFolder, codexHome].map((folder) => join(folder, "config.toml"));
    found.consulted.push(...configs);
    for (const { folder, isTrusted } of projectFolders(resolve(cwd), readTrustConfig(configs, found.diagnostics))) {
      const layer = join(folder, ".codex");
      if (!existsSync(join(layer, "rules")) || realPathOf(layer) === realPathOf(codexHome)) continue;
      if (isTrusted) addLayer(found, layer, withOurs);
      else {
        const message = "these rules are left out, because the project is not trusted";
        found.diagnostics.push({
          severity: "warning",
          code: "untrusted",
          message,
          help: `trust is recorded in ${configs[1]}`,
          file: layer,
        });
      }
    }
  }
  if (existsSync(requirements)) found.requirements.push(...readSource(requirements, found.diagnostics));
  return found;
}

/**
 * Loads what Codex would load. As in Codex, a file that cannot be read, or invalid requirements, fail the load, while a
 * rule file with an error discards the rule files of every layer: check `fellBack`.
 */
export function loadCodexLayers(options: LayerOptions = {}): Compiled<Layers> {
  const found = findLayers(options, false);
  if (hasErrors(found.diagnostics)) return { ok: false, diagnostics: found.diagnostics };
  const settings = {
    platform: options.platform ?? THIS_PLATFORM,
    strict: true,
    place: { cwd: options.cwd ?? process.cwd(), home: homedir() },
  };
  const whole = compileInputs(found, settings);
  const usable = whole.ok ? whole : compileInputs({ ...found, rules: [] }, settings);
  const diagnostics = [...found.diagnostics, ...whole.diagnostics];
  if (!usable.ok) return { ok: false, diagnostics };
  const models = partsOf(usable.policy).header.ignoreAllowRulesFor ?? [];
  return {
    ok: true,
    policy: usable.policy,
    fellBack: !whole.ok,
    ignoresAllowRules: (model) => models.includes(model),
    diagnostics,
  };
}
