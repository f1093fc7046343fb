// What Codex needs beside its hook: rules by which it asks, and a record that the user trusts the hook.
import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setup } from "../../agents/codex/setup.ts";
import { stateOf, type Trust, trustOf } from "../../agents/codex/trust.ts";
import { type Hook, hooksIn } from "../../agents/settings-text.ts";
import { PROMPT_RULES_HEADING } from "../../compiler/prompt-rules.ts";
import { about, textAt } from "./edits.ts";
import type { Site } from "./site.ts";

export const configOf = ({ machine }: Site): string => join(setup.folder(machine), "config.toml");

export const rulesBeside = (hooksFile: string): string => join(dirname(hooksFile), "rules", "rulesc.rules");

export const isOurRules = (text: string): boolean => text.startsWith(PROMPT_RULES_HEADING.trim());

/** Codex resolves the links in `CODEX_HOME`, and no others. */
export function keyedFile(file: string, { machine }: Site): string {
  const folder = dirname(file);
  const isResolved = machine.env.CODEX_HOME && folder === setup.folder(machine) && existsSync(folder);
  return isResolved ? join(realpathSync(folder), basename(file)) : file;
}

export const codexHooksIn = (text: string): Hook[] => hooksIn(text, { isFlat: false, required: {} });

export function trustsOf(hooks: readonly Hook[], file: string, site: Site): Trust[] {
  const sha256 = (identity: string): string => createHash("sha256").update(identity).digest("hex");
  return hooks.map((hook) => trustOf(keyedFile(file, site), hook, sha256));
}

/** That of the first hook that Codex would skip. */
export function trustStateOf(trusts: readonly Trust[], site: Site): ReturnType<typeof stateOf> {
  const config = textAt(configOf(site)) ?? "";
  const states = about(configOf(site), () => trusts.map((trust) => stateOf(config, trust)));
  return states.find((state) => state !== "trusted") ?? "trusted";
}
