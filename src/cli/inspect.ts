import { printable } from "../base/printable.ts";
import { showCommand, showPattern, showPosition, showSource } from "../base/show.ts";
import { patternsOf } from "../judge/rules.ts";
import { partsOf } from "../runtime/policy.ts";
import { alternativesOf } from "../runtime/text.ts";
import type { CommandRule, EnvRule, HostRule, PathRule, Policy, PrefixRule, RuleSet } from "../runtime/types.ts";
import { openPolicyOr } from "./open-policy.ts";
import { print } from "./output.ts";
import { summarize } from "./summary.ts";
import { paint, printJson, showDecision } from "./terminal.ts";

/** Below this depth the rest of a pattern is one label, so that indentation stays bounded. */
const DEEPEST = 12;

interface Branch {
  rules: PrefixRule[];
  children: Map<string, Branch>;
}

function treeOf(rules: readonly PrefixRule[]): Branch {
  const root: Branch = { rules: [], children: new Map() };
  for (const rule of rules) {
    const { pattern } = rule;
    const labels = pattern.slice(0, DEEPEST).map(showPosition);
    if (pattern.length > DEEPEST) labels.push(showPattern(pattern.slice(DEEPEST)));
    const heads = pattern.slice(1).flat().length > 100 ? [labels[0]!] : alternativesOf(pattern[0]!).map(showPosition);
    for (const head of heads) {
      let branch = root;
      for (const label of [head, ...labels.slice(1)]) {
        if (!branch.children.has(label)) branch.children.set(label, { rules: [], children: new Map() });
        branch = branch.children.get(label)!;
      }
      branch.rules.push(rule);
    }
  }
  return root;
}

function describe({ decision, canonicalMatching, justification, source }: PrefixRule): string {
  const notes = [canonicalMatching && "caseless", showSource(source), justification && printable(justification)].filter(
    Boolean,
  );
  return [showDecision(decision), ...notes.map((note) => paint("dim", note as string))].join("  ");
}

function draw({ children }: Branch, indent: string | undefined, lines: string[]): void {
  [...children.keys()].sort().forEach((label, index) => {
    const child = children.get(label)!;
    const isLast = index === children.size - 1;
    const lead = indent === undefined ? "" : indent + (isLast ? "└─ " : "├─ ");
    const inner = indent === undefined ? "" : indent + (isLast ? "   " : "│  ");
    const [first, ...others] = child.rules.map(describe);
    lines.push(lead + label + (first ? `  ${first}` : ""));
    for (const other of others) lines.push(`${inner}${child.children.size > 0 ? "│" : " "}  also ${other}`);
    draw(child, inner, lines);
  });
}

function linesOfRule(rule: CommandRule | PathRule | HostRule | EnvRule): string[] {
  const { decision, id, source, justification, unless } = rule;
  const access = "access" in rule ? `${rule.access.join(", ")}: ` : "";
  const notes = [id, showSource(source), justification].flatMap((note) => (note ? paint("dim", printable(note)) : []));
  const [first = "", ...others] = patternsOf(rule);
  const details = [
    ...others.map((pattern) => `or ${pattern}`),
    ...("text" in rule ? [`with the text ${rule.text}`] : []),
    ...("by" in rule ? (rule.by ?? []) : []).map((pattern) => `by ${pattern}`),
    ...(unless ?? []).map((pattern) => `unless ${pattern}`),
  ];
  return [
    [showDecision(decision, 9), printable(access + first), ...notes].join("  "),
    ...details.map((line) => " ".repeat(13) + printable(line)),
  ];
}

function sectionsOf(policy: Policy, rules: RuleSet, showsEntries: boolean): [title: string, lines: string[]][] {
  const tree: string[] = [];
  draw(treeOf(rules.prefixRules), undefined, tree);
  const hosts = [...new Set(rules.networkRules.map((rule) => rule.host))];
  const { decideHost } = policy.codexPart();
  const executables = [...partsOf(policy).matcher.executables.values()];
  const { wrappers = [], harmlessEnv = [], publicEnv, programs = [] } = rules.settings ?? {};
  return [
    ["Commands", tree],
    ["Command patterns", rules.commandRules?.flatMap(linesOfRule) ?? []],
    ["Paths", rules.pathRules?.flatMap(linesOfRule) ?? []],
    [
      "Hosts",
      [
        ...hosts.map((host) => `${showDecision(decideHost(host), 9)}  ${printable(host)}`),
        ...(rules.hostRules?.flatMap(linesOfRule) ?? []),
      ],
    ],
    ["Variables", rules.envRules?.flatMap(linesOfRule) ?? []],
    ["Executables", executables.map(({ name, paths }) => `${showCommand([name])}: ${showCommand(paths) || "no path"}`)],
    [
      "Settings",
      [
        ...(rules.settings?.locksAllowRules ? ["as a managed layer, it switches off the allow rules below it"] : []),
        ...wrappers.map((words) => `wrapper: ${showCommand(words)}`),
        ...harmlessEnv.map((name) => `harmless variable: ${printable(name)}`),
        ...(publicEnv ? [`public variables: ${printable(publicEnv.join(" ")) || "none"}`] : []),
        ...programs.map(({ name, valueOptions, bundles, entry }) =>
          entry !== undefined
            ? `${showCommand([name])}: an entry of the catalog${showsEntries ? `, ${printable(entry)}` : "; see `rulesc catalog`"}`
            : `${showCommand([name])}: takes a value after ${showCommand(valueOptions) || "no option"}${bundles ? "; short options can be bundled" : ""}`,
        ),
        ...(rules.ignoreAllowRulesFor ?? []).map((model) => `no allow rules for: ${printable(model)}`),
      ],
    ],
  ];
}

/** Each section after an empty line. */
export function linesOfPolicy(policy: Policy, showsEntries = false): string[] {
  return sectionsOf(policy, policy.rules(), showsEntries).flatMap(([title, lines]) =>
    lines.length > 0 ? ["", paint("bold", title), lines.join("\n")] : [],
  );
}

export async function inspect(path: string | undefined, options: { json?: boolean }): Promise<number> {
  const policy = await openPolicyOr(path);
  const rules = policy.rules();
  if (options.json) printJson(rules);
  else print(`${summarize(rules)}; ${rules.platform} paths`, ...linesOfPolicy(policy));
  return 0;
}
