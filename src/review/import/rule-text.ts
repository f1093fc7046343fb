// A rule as its call in a `.rulesc` file.
import type { Target, Verdict } from "../../base/permissions.ts";
import type { NamedPattern } from "./allow-bounds.ts";
import type { Language } from "./patterns.ts";

export interface Rule {
  /** Several only for a path that may be neither read nor written. */
  readonly kinds: readonly Target["kind"][];
  readonly pattern: string;
  readonly decision: Verdict;
  readonly text?: string | undefined;
  readonly justification?: string | undefined;
  readonly unless?: readonly string[];
  readonly shared?: readonly NamedPattern[];
  /** It is written as a prefix rule with these words. */
  readonly prefix?: readonly string[];
}

const WIDTH = 120;

function listOf(items: readonly string[], isBroken: boolean): string {
  if (items.length === 1) return items.join();
  return isBroken ? `[\n${items.map((item) => `    ${item},\n`).join("")}]` : `[${items.join(", ")}]`;
}

export function ruleText(rule: Rule, { quote }: Language, nameOf = ({ name }: NamedPattern): string => name): string {
  const { kinds, pattern, decision, text, justification, unless = [], shared = [], prefix } = rule;
  if (prefix) return `prefix_rule([${prefix.map(quote).join(", ")}], ${quote(decision)})`;
  const [kind] = kinds;
  const builtin = kind === "command" || kind === "host" ? `${kind}_rule` : "path_rule";
  const exceptions = [...unless.map(quote), ...shared.map(nameOf)];
  const call = (isBroken: boolean): string => {
    const args = [
      quote(pattern),
      quote(decision),
      justification && quote(justification),
      kinds.length === 1 && (kind === "read" || kind === "write") && `access = ${quote(kind)}`,
      text && `text = ${quote(text)}`,
      exceptions.length > 0 && `unless = ${listOf(exceptions, isBroken)}`,
    ];
    return `${builtin}(${args.filter(Boolean).join(", ")})`;
  };
  return call(call(false).length > WIDTH);
}

/** A ban on reading and one on writing the same paths become one rule. */
export function joinedRules(rules: readonly Rule[]): Rule[] {
  const joined = new Map<string, Rule>();
  for (const rule of rules) {
    const isPathBan = rule.decision !== "allow" && rule.kinds.some((kind) => kind === "read" || kind === "write");
    const key = JSON.stringify({ ...rule, kinds: isPathBan || rule.kinds });
    joined.set(key, { ...rule, kinds: [...new Set([...(joined.get(key)?.kinds ?? []), ...rule.kinds])] });
  }
  return [...joined.values()];
}
