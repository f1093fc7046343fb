import { type ResolvedHosts, resolveHosts } from "../match/hosts.ts";
import type { RuleIndex } from "../match/matcher.ts";
import { baseName } from "../match/paths.ts";
import { alternativesOf, foldToken } from "../text.ts";
import type { Layer, NetworkRule, PrefixRule, RuleSet } from "../types.ts";
import { type Search, searchOf, type Trie } from "./trie.ts";
import { buildTrie, type Pattern } from "./trie-builder.ts";

/** The small part of a rule set, which a loader decodes at once. */
export type TableHeader = Omit<RuleSet, "prefixRules" | "networkRules" | "layers" | RulescList>;

export const RULESC_LISTS = ["commandRules", "pathRules", "hostRules", "envRules"] as const;
export type RulescList = (typeof RULESC_LISTS)[number];
export type RuleIn<L extends RulescList | "prefixRules"> = NonNullable<RuleSet[L]>[number];

/** A list of which a table decodes only what is asked for. */
export interface Records<T> {
  readonly ruleCount: number;
  rule(id: number): T;
}

/** The rules that only `judge` can apply. The runtime carries them, and reads no pattern. */
export type RulescRules = { readonly [L in RulescList]: Records<RuleIn<L>> } & {
  /** The decisions among them. */
  readonly mask: number;
  /** The command rules by program, if they come from a table that has them so. */
  readonly byProgram?: Trie | undefined;
  /** Likewise, the outline of each path rule. */
  readonly outlines?: readonly string[] | undefined;
};

/** Everything that can be derived from the prefix rules. */
export interface Tries {
  readonly exact: Trie;
  readonly folded: Trie;
  readonly foldedDepth: number;
  /** Every rule under two tokens: `allow` or `restrict`, then the `programKey` of each head. */
  readonly byProgram: Trie;
}

/** A rule set, however it is held. */
export interface TableContents extends Records<PrefixRule> {
  readonly header: TableHeader;
  readonly rulesc?: RulescRules | undefined;
  readonly layers?: readonly Layer[] | undefined;
  networkRules(): readonly NetworkRule[];
}

export interface Table extends TableContents, RuleIndex {
  readonly tries: Tries;
  readonly searchByProgram: Search;
  hosts(): ResolvedHosts;
}

/** Equal for all spellings of a program that the deep reading treats alike. */
export function programKey(program: string): string {
  if (/^[a-z\d_-]*$/.test(program)) return program;
  return foldToken(baseName(program)).replace(/^=|\.exe$/g, "");
}

export function rulesIn<T>(records: Records<T> | undefined): T[] {
  return records ? Array.from({ length: records.ruleCount }, (_, id) => records.rule(id)) : [];
}

function buildByProgram(rules: readonly PrefixRule[]): Trie {
  // A large policy has thousands of rules for each program, which can share their pattern.
  const [allowing, restricting] = [new Map<unknown, Pattern>(), new Map<unknown, Pattern>()];
  return buildTrie(rules, ({ pattern, decision }) => {
    const known = decision === "allow" ? allowing : restricting;
    const heads = pattern[0]!;
    if (!known.has(heads))
      known.set(heads, [decision === "allow" ? "allow" : "restrict", alternativesOf(heads).map(programKey)]);
    return known.get(heads);
  });
}

function buildTries(rules: readonly PrefixRule[]): Tries {
  let byProgram: Trie | undefined;
  return {
    exact: buildTrie(rules, (rule) => (rule.canonicalMatching ? undefined : rule.pattern)),
    folded: buildTrie(rules, (rule) =>
      rule.canonicalMatching ? rule.pattern.map((position) => alternativesOf(position).map(foldToken)) : undefined,
    ),
    foldedDepth: rules.reduce((depth, rule) => Math.max(depth, rule.canonicalMatching ? rule.pattern.length : 0), 0),
    get byProgram() {
      return (byProgram ??= buildByProgram(rules));
    },
  };
}

/** Builds whichever index is not handed in. */
export function createTable(
  contents: TableContents,
  tries: Tries = buildTries(rulesIn(contents)),
  hosts: () => ResolvedHosts = () => resolveHosts(contents.networkRules()),
): Table {
  const { exact, folded, foldedDepth } = tries;
  let byProgram: Search | undefined;
  return {
    ...contents,
    tries,
    hosts,
    foldedDepth,
    searchExact: searchOf(exact),
    searchFolded: searchOf(folded),
    searchByProgram: (argv, ids) => (byProgram ??= searchOf(tries.byProgram))(argv, ids),
  };
}
