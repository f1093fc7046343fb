import { asciiLowerCase, trimEnd, trimWhitespace } from "../text.ts";
import type { Decision, Policy } from "../types.ts";

/** Each host once, ordered by the rule that settled it. */
export type ResolvedHosts = readonly (readonly [host: string, decision: Decision])[];

export function isNormalHost(host: string): boolean {
  return /^[^A-Z*/?#\p{White_Space}]+$/u.test(host);
}

/** The host as network rules compare it, or `undefined` if the text is no host. */
export function normalizeHost(text: string): string | undefined {
  const trimmed = trimWhitespace(text);
  const bare = trimmed[0] === "[" ? /^\[([^\]]*)\](:\d+)?$/.exec(trimmed)?.[1] : trimmed.replace(/^([^:]+):\d+$/, "$1");
  const host = asciiLowerCase(trimWhitespace(trimEnd(bare ?? "", /\./)));
  return isNormalHost(host) ? host : undefined;
}

/** The last `allow` or `forbidden` wins and moves its host to the end; `prompt` counts only where neither is said. */
function upsertHosts(entries: ResolvedHosts): Map<string, Decision> {
  const hosts = new Map<string, Decision>();
  for (const [host, decision] of entries) {
    if (decision !== "prompt") hosts.delete(host);
    if (!hosts.has(host)) hosts.set(host, decision);
  }
  return hosts;
}

export function resolveHosts(rules: readonly { host: string; decision: Decision }[]): ResolvedHosts {
  return [...upsertHosts(rules.map((rule) => [rule.host, rule.decision]))];
}

export function createHostMatcher(entries: () => ResolvedHosts): Pick<Policy, "decideHost" | "domains"> {
  let cache: Map<string, Decision> | undefined;
  const hosts = (): Map<string, Decision> => (cache ??= upsertHosts(entries()));
  const listed = (wanted: Decision): string[] => [...hosts().keys()].filter((host) => hosts().get(host) === wanted);
  return {
    decideHost: (host) => hosts().get(host) ?? hosts().get(normalizeHost(host) ?? ""),
    domains: () => ({ allowed: listed("allow"), denied: listed("forbidden") }),
  };
}
