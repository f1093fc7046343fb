import type { Compiled, Diagnostic, Source } from "../runtime/diagnostics.ts";
import { RulescError } from "../runtime/errors.ts";
import { adoptRuleSet } from "../runtime/policy.ts";
import type { MatchOptions, Platform, Policy } from "../runtime/types.ts";
import { readRequirements } from "./requirements.ts";
import { type Compilation, runRulesFile } from "./rules-file.ts";
import { readSettings } from "./settings.ts";
import { hasErrors, type Input, readEach } from "./source-file.ts";

export interface CompileOptions {
  /** A `requirements.toml`, laid over the rules. */
  requirements?: Source;
  /** A `rulesc.toml`. */
  settings?: Source;
  /** How paths are read; `posix` by default. */
  platform?: Platform;
  /** Refuse exactly what Codex refuses. */
  strict?: boolean;
}

export interface Inputs {
  rules: readonly Input[];
  settings: readonly Input[];
  requirements: readonly Input[];
}

export interface InputOptions extends Pick<CompileOptions, "platform" | "strict"> {
  place?: MatchOptions;
}

export function compileInputs(
  inputs: Inputs,
  { platform = "posix", strict = false, place }: InputOptions,
): Compiled<{ policy: Policy }> {
  if (platform !== "posix" && platform !== "windows")
    throw new RulescError("invalid-request", '`platform` is "posix" or "windows"');
  const diagnostics: Diagnostic[] = [];
  const rules = { platform, prefixRules: [], networkRules: [], hostExecutables: [] };
  const compilation: Compilation = { rules, executables: new Map(), strict, place, ruleCount: 0 };
  readEach(inputs.rules, diagnostics, (file) => runRulesFile(file, compilation));
  readEach(inputs.settings, diagnostics, (file) => readSettings(file, rules));
  readEach(inputs.requirements, diagnostics, (file) => readRequirements(file, compilation));
  return hasErrors(diagnostics) ? { ok: false, diagnostics } : { ok: true, policy: adoptRuleSet(rules), diagnostics };
}

/** Compiles `.rules` sources, lowest layer first. Faults in them come back as diagnostics. */
export function compile(sources: readonly Source[], options: CompileOptions = {}): Compiled<{ policy: Policy }> {
  const { settings, requirements, platform, strict } = options;
  return compileInputs(
    { rules: sources, settings: settings ? [settings] : [], requirements: requirements ? [requirements] : [] },
    { platform, strict },
  );
}
