// The examples of a `.rulesc` rule are scripts, which the real judge holds against a policy of that rule alone.
import { quoted } from "../base/show.ts";
import { holdsFor } from "../judge/examples.ts";
import { adoptRuleSet } from "../runtime/policy.ts";
import type { RuleIn, RulescList } from "../runtime/table/table.ts";
import type { RuleSet } from "../runtime/types.ts";
import type { SourceFile } from "./source-file.ts";

export interface ScriptExample {
  script: string;
  shouldMatch: boolean;
  at: number;
}

export function checkScripts<L extends RulescList>(
  list: L,
  rule: RuleIn<L>,
  examples: readonly ScriptExample[],
  { platform, hostExecutables, settings }: RuleSet,
  file: SourceFile,
): void {
  const policy = adoptRuleSet({
    platform,
    hostExecutables,
    settings,
    prefixRules: [],
    networkRules: [],
    [list]: [rule],
  });
  for (const { script, shouldMatch, at } of examples) {
    const { isMet, why } = holdsFor(policy, rule, script, shouldMatch);
    if (isMet) continue;
    const message = shouldMatch
      ? `the \`match\` example ${quoted(script)} does not match its rule`
      : `the \`not_match\` example ${quoted(script)} matches its rule`;
    file.report("error", { code: "example", message, help: why, at });
  }
}
