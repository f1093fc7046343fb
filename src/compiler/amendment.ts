// An amendment as the line that Codex writes for it, and as the rule that the line means.
import { RulescError } from "../base/errors.ts";
import { hexOf, replaceHidden } from "../base/printable.ts";
import { normalizeHost } from "../runtime/match/hosts.ts";
import { PROTOCOLS } from "../runtime/table/rule-set.ts";
import type { Argv, NetworkRule, PrefixRule, Protocol } from "../runtime/types.ts";
import { isBlank } from "./rule-arguments.ts";

export type Amendment =
  | { prefix: Argv }
  | { host: string; protocol: Protocol; decision: "allow" | "prompt" | "forbidden"; justification?: string };

export interface AmendmentLine {
  line: string;
  prefixRules: PrefixRule[];
  networkRules: NetworkRule[];
}

/** A reviewer must see all that a rule holds. Starlark has no surrogate pairs, so it is not JSON's way. */
export function spellOutHidden(line: string): string {
  return replaceHidden(line, (_, code) => (code > 0xffff ? `\\U${hexOf(code, 8)}` : `\\u${hexOf(code, 4)}`));
}

/** Every JSON escape means the same in Starlark, except that of a lone surrogate, which would break the whole file. */
export function quote(text: unknown): string {
  if (typeof text === "string" && !/\p{Cs}/u.test(text)) return spellOutHidden(JSON.stringify(text));
  throw new RulescError(
    "unwritable-token",
    `${JSON.stringify(text)} cannot be written to a rule file: it is not Unicode text`,
  );
}

function invalidNetworkRule(why: string): never {
  throw new RulescError("invalid-network-rule", `invalid network rule: ${why}`);
}

export function lineFor(amendment: Amendment): AmendmentLine {
  if (!("host" in Object(amendment))) {
    const prefix = (amendment as { prefix?: Argv } | undefined)?.prefix;
    if (!Array.isArray(prefix) || prefix.length === 0)
      throw new RulescError("empty-prefix", "prefix rule requires at least one token");
    const line = `prefix_rule(pattern=[${Array.from(prefix, quote).join(", ")}], decision="allow")`;
    return { line, prefixRules: [{ pattern: [...prefix], decision: "allow" }], networkRules: [] };
  }
  const { host: given, protocol, decision, justification } = amendment as Extract<Amendment, { host: string }>;
  const host =
    normalizeHost(typeof given === "string" ? given : "") ??
    invalidNetworkRule(`${JSON.stringify(given)} is not a host`);
  if (normalizeHost(host) !== host) invalidNetworkRule(`${JSON.stringify(given)} would be read back as another host`);
  if (!PROTOCOLS.includes(protocol)) invalidNetworkRule(`the protocol is one of ${PROTOCOLS.join(", ")}`);
  if (!["allow", "prompt", "forbidden"].includes(decision))
    invalidNetworkRule("the decision is allow, prompt or forbidden");
  if (justification !== undefined && isBlank(justification)) invalidNetworkRule("the justification is blank");
  const fields = { host, protocol, decision: decision === "forbidden" ? "deny" : decision, justification };
  const present = Object.entries(fields).filter(([, value]) => value !== undefined);
  const line = `network_rule(${present.map(([name, value]) => `${name}=${quote(value)}`).join(", ")})`;
  return {
    line,
    prefixRules: [],
    networkRules: [{ host, protocol, decision, ...(justification !== undefined && { justification }) }],
  };
}
