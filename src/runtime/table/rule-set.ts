// What a valid rule set is, for `createPolicy` and the table loader alike.
import { DECISIONS } from "../decisions.ts";
import { isNormalHost } from "../match/hosts.ts";
import { resolveProgram, splitRoot } from "../match/paths.ts";
import type { HostExecutable, NetworkRule, PrefixRule, Protocol, RuleSet, Settings, SourceLine } from "../types.ts";
import { bool, type Checker, count, listOf, oneOf, optional, recordOf, refine, text } from "./shape.ts";
import type { TableHeader } from "./table.ts";

export const PROTOCOLS: readonly Protocol[] = ["http", "https", "socks5_tcp", "socks5_udp"];

const texts = listOf(text);
const tokens = listOf(text, 1);
const origin = { source: optional(recordOf<SourceLine>({ file: text, line: count })), lintIgnore: optional(texts) };

export const checkPrefixRule: Checker<PrefixRule> = recordOf<PrefixRule>({
  pattern: listOf((position, name) => (Array.isArray(position) ? tokens : text)(position, name), 1),
  decision: oneOf(DECISIONS),
  justification: optional(text),
  canonicalMatching: optional(bool),
  ...origin,
});

export const checkNetworkRules: Checker<NetworkRule[]> = listOf(
  recordOf<NetworkRule>({
    host: refine(text, isNormalHost),
    protocol: oneOf(PROTOCOLS),
    decision: oneOf(["allow", "prompt", "forbidden"] as const),
    justification: optional(text),
    ...origin,
  }),
);

const headerFields = {
  platform: oneOf(["posix", "windows"] as const),
  hostExecutables: listOf(recordOf<HostExecutable>({ name: text, paths: texts, ...origin })),
  settings: optional(
    recordOf<Settings>({
      wrappers: listOf(tokens),
      harmlessEnv: texts,
      publicEnv: optional(texts),
      programs: listOf(
        recordOf<Settings["programs"][number]>({
          name: text,
          valueOptions: texts,
          bundles: bool,
          entry: optional(text),
        }),
      ),
    }),
  ),
  ignoreAllowRulesFor: optional(texts),
};

function hasNormalPaths({ platform, hostExecutables }: TableHeader): boolean {
  return hostExecutables.every(({ paths }) =>
    paths.every((path) => splitRoot(path, platform)[0] && resolveProgram(path, platform)?.path === path),
  );
}

export const checkHeader: Checker<TableHeader> = refine(recordOf<TableHeader>(headerFields), hasNormalPaths);

const ruleSet = recordOf<RuleSet>({
  ...headerFields,
  prefixRules: listOf(checkPrefixRule),
  networkRules: checkNetworkRules,
});

export function checkRuleSet(rules: unknown): RuleSet {
  return refine(() => ruleSet(rules, "rules"), hasNormalPaths)(rules, "paths");
}
