import type { Compiled, Diagnostic, Source } from "../base/diagnostics.ts";
import { RulescError } from "../base/errors.ts";
import { adoptRuleSet } from "../runtime/policy.ts";
import type { MatchOptions, Platform, Policy } from "../runtime/types.ts";
import { LayerKeeper } from "./layers.ts";
import { PackUses } from "./pack-uses.ts";
import { SHIPPED_PACKS } from "./packs.ts";
import { newCompilation } from "./rules-file.ts";
import { hasErrors, type Input, readEach } from "./source-file.ts";
import { POLICY_SOURCES } from "./source-kinds.ts";
import type { PolicySourceKind } from "./source-names.ts";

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
  const compilation = newCompilation(new PackUses(SHIPPED_PACKS), platform, strict, place);
  const { rules, packs } = compilation;
  const keeper = new LayerKeeper(rules);
  for (const { kind, read } of POLICY_SOURCES)
    readEach(inputs[kind], diagnostics, (file, input, next) =>
      keeper.read(kind, file, input, () => {
        read(file, compilation);
        // Under `[programs]` of its own, a layer needs its own copy of a rule that a lower one has.
        if (input.layer === undefined || input.layer !== next?.layer)
          packs.endLayer(rules, inputs.settings.length > 0 ? input.group : undefined);
      }),
    );
  for (const check of compilation.lastChecks) check();
  if (hasErrors(diagnostics)) return { ok: false, diagnostics };
  return { ok: true, policy: adoptRuleSet({ ...rules, layers: keeper.layers() }), diagnostics };
}

/** Compiles `.rules` and `.rulesc` sources, lowest layer first; the name tells which. Faults come back as diagnostics. */
export function compile(sources: readonly Source[], options: CompileOptions = {}): Compiled<{ policy: Policy }> {
  const { settings, requirements, platform, strict } = options;
  return compileInputs(
    { rules: sources, settings: settings ? [settings] : [], requirements: requirements ? [requirements] : [] },
    { platform, strict },
  );
}
