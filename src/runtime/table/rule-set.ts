// What a valid rule set is, for `createPolicy` and the table loader alike.
import { DECISIONS } from "../decisions.ts";
import { isNormalHost } from "../match/hosts.ts";
import { resolveProgram, splitRoot } from "../match/paths.ts";
import type {
  CommandRule,
  EnvRule,
  HostExecutable,
  HostRule,
  Layer,
  NetworkRule,
  PathRule,
  PrefixRule,
  Protocol,
  RuleSet,
  Settings,
  SourceLine,
} from "../types.ts";
import { bool, type Checker, count, listOf, oneOf, optional, recordOf, refine, text } from "./shape.ts";
import type { RuleIn, RulescList, TableHeader } from "./table.ts";

export const PROTOCOLS: readonly Protocol[] = ["http", "https", "socks5_tcp", "socks5_udp"];

const texts = listOf(text);
const tokens = listOf(text, 1);
const origin = { source: optional(recordOf<SourceLine>({ file: text, line: count })), lintIgnore: optional(texts) };

const decision = oneOf(["allow", "prompt", "forbidden"] as const);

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
    decision,
    justification: optional(text),
    ...origin,
  }),
);

const common = { decision, justification: optional(text), id: optional(text), unless: optional(tokens), ...origin };
const accessAmong = <T>(...kinds: T[]): Checker<T[]> => listOf(oneOf(kinds), 1);

export const RULESC_CHECKERS: { [L in RulescList]: Checker<RuleIn<L>> } = {
  commandRules: recordOf<CommandRule>({ patterns: tokens, text: optional(text), ...common }),
  pathRules: recordOf<PathRule>({
    paths: tokens,
    access: accessAmong("read", "write", "delete"),
    by: optional(tokens),
    ...common,
  }),
  hostRules: recordOf<HostRule>({ hosts: tokens, ...common }),
  envRules: recordOf<EnvRule>({ names: tokens, access: accessAmong("read", "set"), ...common }),
};

const start = optional(count);
export const checkLayers: Checker<Layer[]> = listOf(
  recordOf<Layer>({
    prefixRules: start,
    commandRules: start,
    pathRules: start,
    hostRules: start,
    envRules: start,
    programs: start,
  }),
  1,
);

const headerFields = {
  platform: oneOf(["posix", "windows"] as const),
  hostExecutables: listOf(recordOf<HostExecutable>({ name: text, paths: texts, ...origin })),
  settings: optional(
    recordOf<Settings>({
      wrappers: listOf(tokens),
      harmlessEnv: texts,
      publicEnv: optional(texts),
      locksAllowRules: optional(bool),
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
  commandRules: optional(listOf(RULESC_CHECKERS.commandRules)),
  pathRules: optional(listOf(RULESC_CHECKERS.pathRules)),
  hostRules: optional(listOf(RULESC_CHECKERS.hostRules)),
  envRules: optional(listOf(RULESC_CHECKERS.envRules)),
  layers: optional(checkLayers),
});

export function checkRuleSet(rules: unknown): RuleSet {
  return refine(() => ruleSet(rules, "rules"), hasNormalPaths)(rules, "paths");
}
