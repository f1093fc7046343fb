// What a generated module needs besides its own data. The build copies these, with all that they use, into the text
// that `toModule` writes; they are no part of the runtime's bundle.
import { ALL_DECISIONS, bitOf } from "./decisions.ts";
import { createHostMatcher, resolveHosts } from "./match/hosts.ts";
import { createMatcher, executablesByName } from "./match/matcher.ts";
import { evaluateWith } from "./segments/evaluation.ts";
import { type Search, searchOf } from "./table/trie.ts";
import type { Argv, Decision, EvaluateOptions, Evaluation, Policy, RuleSet } from "./types.ts";

export interface Standalone extends Pick<Policy, "decide" | "match" | "decideHost" | "domains"> {
  evaluate(argv: Argv, options: EvaluateOptions): Evaluation;
}

function freezeDeeply(value: unknown): void {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(freezeDeeply);
}

export function assemble(
  ruleSet: RuleSet,
  searchExact: Search,
  searchFolded: Search = () => 0,
  foldedDepth = 0,
): Standalone {
  freezeDeeply(ruleSet);
  const { platform, prefixRules, networkRules, hostExecutables } = ruleSet;
  const table = { searchExact, searchFolded, foldedDepth, rule: (id: number) => prefixRules[id]! };
  const matcher = createMatcher(
    [{ table, mask: ALL_DECISIONS }],
    platform,
    executablesByName(hostExecutables, platform),
  );
  return {
    ...matcher,
    ...createHostMatcher(() => resolveHosts(networkRules)),
    evaluate: (argv, options) => evaluateWith(matcher.match, platform, argv, options),
  };
}

/** Records that the rule with this number matches. */
export function hit(ids: number[] | undefined, id: number, decision: Decision): number {
  ids?.push(id);
  return bitOf(decision);
}

/** Searches a trie whose arrays are given as JSON. */
export function embeddedSearch(json: string): Search {
  const [nodes, text, starts] = JSON.parse(json) as [number[], number[], number[]];
  return searchOf({ nodes: new Int32Array(nodes), text: new Uint16Array(text), starts: new Int32Array(starts) });
}
