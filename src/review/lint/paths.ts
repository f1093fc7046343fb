// Codex tries a program's name only if no rule matches its path, and only for the paths that `host_executable` lists.
// Either can take a command out of a restriction's reach. Each finding is confirmed on the runtime.
import { bitOf } from "../../runtime/decisions.ts";
import { executableKey, resolveProgram } from "../../runtime/match/paths.ts";
import { partsOf } from "../../runtime/policy.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { Argv, Policy, PrefixRule, RuleSet } from "../../runtime/types.ts";
import { addTo } from "../spellings.ts";
import { named, patternHoldsCredential, placeOf, type Report } from "./report.ts";

/** Arguments that both patterns match, if there are any. */
function commonArguments(left: PrefixRule, right: PrefixRule): Argv | undefined {
  const args: string[] = [];
  for (let at = 1; at < Math.max(left.pattern.length, right.pattern.length); at++) {
    const others = alternativesOf(right.pattern[at] ?? left.pattern[at]!);
    const token = alternativesOf(left.pattern[at] ?? others).find((each) => others.includes(each));
    if (token === undefined) return undefined;
    args.push(token);
  }
  return args;
}

export function checkPaths(policy: Policy, { prefixRules, hostExecutables, platform }: RuleSet, report: Report): void {
  const restrictions = new Map<string, PrefixRule[]>();
  // By name and first argument, or by name alone for a rule that has none.
  const byStart = new Map<string, PrefixRule[]>();
  for (const rule of prefixRules) {
    for (const head of rule.decision === "allow" ? [] : alternativesOf(rule.pattern[0]!)) {
      addTo(restrictions, head, rule);
      for (const first of alternativesOf(rule.pattern[1] ?? "")) addTo(byStart, `${head}\0${first}`, rule);
    }
  }
  const escapes = (argv: Argv, restriction: PrefixRule): boolean =>
    bitOf(policy.decide(argv) ?? "allow") < bitOf(restriction.decision);

  function checkHead(rule: PrefixRule, head: string, name: string): void {
    const firsts = rule.pattern[1] === undefined ? undefined : ["", ...alternativesOf(rule.pattern[1])];
    for (const restriction of firsts?.flatMap((first) => byStart.get(`${name}\0${first}`) ?? []) ??
      restrictions.get(name)!) {
      const args = bitOf(restriction.decision) > bitOf(rule.decision) && commonArguments(rule, restriction);
      if (!args || !escapes([head, ...args], restriction)) continue;
      const example = named(patternHoldsCredential(restriction.pattern) ? restriction : rule, [head, ...args]);
      const help = `write the rule for ${named(rule, [name])} and list the path in \`host_executable\`, or repeat the restriction for this path`;
      report(
        rule,
        "hidden-restriction",
        `this rule for a path hides the restriction${placeOf(restriction)} from Codex, as in ${example}`,
        help,
      );
      return;
    }
  }

  for (const rule of prefixRules) {
    for (const head of alternativesOf(rule.pattern[0]!)) {
      const name = platform === "posix" && !head.includes("/") ? head : resolveProgram(head, platform)?.name;
      if (name !== undefined && name !== head && restrictions.has(name)) checkHead(rule, head, name);
    }
  }

  for (const declared of hostExecutables) {
    const name = executableKey(declared.name, platform);
    const inForce = partsOf(policy).matcher.executables.get(name)!;
    const elsewhere = platform === "posix" ? `/elsewhere/${name}` : `C:\\elsewhere\\${name}.exe`;
    const commandOf = ({ pattern }: PrefixRule): string[] => [
      elsewhere,
      ...pattern.slice(1).map((position) => alternativesOf(position)[0]!),
    ];
    const hidden = restrictions.get(name)?.find((restriction) => escapes(commandOf(restriction), restriction));
    if (inForce !== declared)
      report(
        declared,
        "never-decides",
        `the \`host_executable\`${placeOf(inForce)} replaces this one`,
        "put all the paths in one list",
      );
    else if (hidden) {
      const message = `this list hides the restriction${placeOf(hidden)} from Codex for every other path, as in ${named(hidden, commandOf(hidden))}`;
      report(
        declared,
        "hidden-restriction",
        message,
        "drop the list, or enforce the policy with `rulesc hook` too, which restricts a program at any path",
      );
    }
  }
}
