// Hosts and variables against their rules.
import { Work } from "../../base/limits.ts";
import type { Glob } from "../../pattern/glob.ts";
import { canonicalHost } from "../../pattern/names.ts";
import type { ParsedEnvRule, ParsedHostRule } from "../../pattern/rules.ts";
import { asText } from "../../script/paths.ts";
import type { VariableUse } from "../../script/step.ts";
import type { Rulebook } from "../rulebook.ts";
import type { Cited } from "../rules.ts";

/** The pattern of the rule that fits, unless an exception does. */
function patternFor(
  { rule, patterns, unless }: ParsedEnvRule | ParsedHostRule,
  name: string,
  work: Work,
): string | undefined {
  const fits = (glob: Glob): boolean => glob.covers(asText(name), work);
  return unless.some(fits) ? undefined : ("hosts" in rule ? rule.hosts : rule.names)[patterns.findIndex(fits)];
}

function cited(rules: readonly (ParsedEnvRule | ParsedHostRule)[], name: string, work: Work): Cited[] {
  return rules.flatMap((each) => {
    const pattern = patternFor(each, name, work);
    return pattern === undefined ? [] : { rule: each.rule, pattern };
  });
}

const about = (rules: readonly ParsedEnvRule[], { access }: VariableUse): ParsedEnvRule[] =>
  rules.filter(({ rule }) => rule.access.includes(access));

/** To set zsh's `path` sets `PATH`. */
const tiedTo = (name: string): string[] =>
  /^(?:f|cd|mail|man)?path$/.test(name) ? [name, name.toUpperCase()] : [name];

export function allowsVariable(use: VariableUse, { variables }: Rulebook): boolean {
  if (use.name === undefined || variables.allowing.length === 0) return false;
  return tiedTo(use.name).every((name) => cited(about(variables.allowing, use), name, new Work()).length > 0);
}

/** For a variable that is not known, all that it may meet. */
export function restrictionsOnVariable(use: VariableUse, { variables }: Rulebook, work: Work): Cited[] {
  const rules = about(variables.restricting, use);
  return use.name === undefined
    ? rules.map(({ rule }) => ({ rule }))
    : (use.isCaseless ? [use.name, use.name.toLowerCase()] : tiedTo(use.name)).flatMap((name) =>
        cited(rules, name, work),
      );
}

/** An IPv4 address inside an IPv6 one is the same host. */
function namesOfHost(host: string): string[] {
  const [, high, low] = /^\[::ffff:(\w+):(\w+)\]$/.exec(host) ?? [];
  const inner = high && low && canonicalHost(`0x${high}${low.padStart(4, "0")}`);
  return inner ? [host, inner] : [host];
}

/** For a host that is not known, those that hold for every host. */
export function restrictionsOnHost(host: string | undefined, rulebook: Rulebook, work: Work): Cited[] {
  const { restricting } = rulebook.hosts;
  if (host === undefined)
    return restricting.flatMap(({ rule }) => (rule.hosts.includes("*") ? { rule, pattern: "*" } : []));
  return namesOfHost(host).flatMap((name) => {
    const rule = rulebook.networkRuleOn(name);
    return [...cited(restricting, name, work), ...(rule && rule.decision !== "allow" ? [{ rule }] : [])];
  });
}

export function allowanceOfHost(host: string | undefined, rulebook: Rulebook, work: Work): Cited | undefined {
  if (host === undefined) return undefined;
  const rule = rulebook.networkRuleOn(host);
  return rule?.decision === "allow" ? { rule } : cited(rulebook.hosts.allowing, host, work)[0];
}
