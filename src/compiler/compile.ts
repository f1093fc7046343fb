import type { Compiled, Diagnostic, Source } from "../base/diagnostics.ts";
import { RulescError } from "../base/errors.ts";
import { adoptRuleSet } from "../runtime/policy.ts";
import type { MatchOptions, Platform, Policy } from "../runtime/types.ts";
import type { Compilation } from "./rules-file.ts";
import { hasErrors, type Input, readEach } from "./source-file.ts";
import { POLICY_SOURCES, type PolicySourceKind } from "./source-kinds.ts";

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

export type Inputs = Record<PolicySourceKind, readonly Input[]>;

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
  for (const { kind, read } of POLICY_SOURCES) readEach(inputs[kind], diagnostics, (file) => read(file, compilation));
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
