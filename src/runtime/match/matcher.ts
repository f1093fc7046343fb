// The one matcher. The direct pass holds the command against every table; only if it finds nothing anywhere does the
// basename pass try again with the program's file name.
import { bitOf, strictestIn } from "../decisions.ts";
import { appended } from "../short-lists.ts";
import type { Search } from "../table/trie.ts";
import { alternativesOf, foldToken } from "../text.ts";
import type { Argv, Decision, HostExecutable, Match, MatchOptions, Platform, Policy, PrefixRule } from "../types.ts";
import { matchOf, type Outline, outlineOf } from "./matches.ts";
import { executableKey, type ResolvedProgram, resolveProgram } from "./paths.ts";

export interface RuleIndex {
  readonly searchExact: Search;
  /** Searches the `canonical_matching` rules, by folded tokens. */
  readonly searchFolded: Search;
  /** The length of the longest `canonical_matching` pattern; 0 if there is none. */
  readonly foldedDepth: number;
  rule(id: number): PrefixRule;
}

/** A table, and the mask of the decisions whose prefix rules count. */
export interface View<T extends RuleIndex = RuleIndex> {
  readonly table: T;
  readonly mask: number;
}

export interface Hit {
  rule: PrefixRule;
  head: string;
}

export interface Matcher extends Pick<Policy, "decide" | "match"> {
  /** The rules behind `match`, in its order, and the program if they were found by its base name. */
  find(argv: Argv, options?: MatchOptions): { hits: Hit[]; program?: ResolvedProgram | undefined };
  /** The program as the basename pass would try it; `undefined` if that pass does not apply. */
  programOf(argv: Argv, options?: MatchOptions): ResolvedProgram | undefined;
  /** The `host_executable` declarations in force, by name. */
  readonly executables: ReadonlyMap<string, HostExecutable>;
}

/** For the direct pass alone. */
export const AS_WRITTEN: MatchOptions = { resolveHostExecutables: false };

function searchTable(table: RuleIndex, argv: Argv, ids?: number[]): number {
  const found = table.searchExact(argv, ids);
  if (table.foldedDepth === 0) return found;
  return found | table.searchFolded(argv.slice(0, table.foldedDepth).map(foldToken), ids);
}

/** A later declaration replaces an earlier one. */
export function executablesByName(declared: readonly HostExecutable[], platform: Platform): Matcher["executables"] {
  return new Map(declared.map((executable) => [executableKey(executable.name, platform), executable]));
}

export function createMatcher(
  views: readonly View[],
  platform: Platform,
  executables: Matcher["executables"],
): Matcher {
  const hasFolded = views.some((view) => view.table.foldedDepth > 0);
  const accepts = (name: string, path: string): boolean => executables.get(name)?.paths.includes(path) ?? true;

  // Most policies are one table with no caseless rule, and need no loop.
  const only = views.length === 1 && !hasFolded ? views[0] : undefined;

  function search(argv: Argv): number {
    let found = 0;
    for (let index = 0; index < views.length; index++)
      found |= searchTable(views[index]!.table, argv) & views[index]!.mask;
    return found;
  }

  /** Rules headed by the program as spelled come first, then other spellings, each in declaration order. */
  function hitsOf(argv: Argv, path?: string): Hit[] {
    const program = argv[0]!;
    const hits: Hit[] = [];
    let respelled: Map<string, Hit[]> | undefined;
    for (const { table, mask } of views) {
      const ids: number[] = [];
      if ((searchTable(table, argv, ids) & mask) === 0) continue;
      sortIds(ids);
      for (const id of ids) {
        const rule = table.rule(id);
        if ((bitOf(rule.decision) & mask) === 0) continue;
        for (const head of alternativesOf(rule.pattern[0]!)) {
          if (head === program) hits.push({ rule, head });
          else if (rule.canonicalMatching && foldToken(head) === foldToken(program)) {
            if (path !== undefined && !accepts(executableKey(head, platform), path)) continue;
            respelled ??= new Map();
            if (!respelled.has(head)) respelled.set(head, []);
            respelled.get(head)!.push({ rule, head });
          }
        }
      }
    }
    return respelled ? hits.concat([...respelled.values()].flat()) : hits;
  }

  function programOf(argv: Argv, options?: MatchOptions): ResolvedProgram | undefined {
    const token = argv[0];
    if (token === undefined || options?.resolveHostExecutables === false) return undefined;
    // On POSIX a bare name is its own base name, which the direct pass has tried. `.`, `..` and `~` name folders.
    if (platform === "posix" && !token.includes("/") && (token.length > 2 || !/^[.~]*$/.test(token))) return undefined;
    const program = resolveProgram(token, platform, options);
    return program && accepts(program.name, program.path) ? program : undefined;
  }

  function searchByName(argv: Argv, options?: MatchOptions): number {
    const program = programOf(argv, options);
    if (!program) return 0;
    const renamed = [program.name, ...argv.slice(1)];
    if (!hasFolded) return search(renamed);
    return hitsOf(renamed, program.path).reduce((found, hit) => found | bitOf(hit.rule.decision), 0);
  }

  function decide(argv: Argv, options?: MatchOptions): Decision | undefined {
    return strictestIn((only ? only.table.searchExact(argv) & only.mask : search(argv)) || searchByName(argv, options));
  }

  function find(argv: Argv, options?: MatchOptions): ReturnType<Matcher["find"]> {
    const hits = hitsOf(argv);
    const program = hits.length === 0 ? programOf(argv, options) : undefined;
    return { hits: program ? hitsOf([program.name, ...argv.slice(1)], program.path) : hits, program };
  }

  /** By rule id, as far as `matchInOnly` has met them. */
  const outlines: (Outline | undefined)[] = [];
  const pending: number[] = [];

  /** What `findMatches` gives, without its lists on the way to a direct match. That halves the time. */
  function matchInOnly({ table, mask }: View, argv: Argv, options?: MatchOptions): Match[] {
    while (pending.length > 0) pending.pop();
    table.searchExact(argv, pending);
    if (pending.length > 1) sortIds(pending);
    let matches: Match[] | undefined;
    for (let index = 0; index < pending.length; index++) {
      const id = pending[index]!;
      const outline = (outlines[id] ??= outlineOf(table.rule(id)));
      if (outline.repeatsHead) return findMatches(argv, options);
      if (outline.bit & mask) matches = appended(matches, matchOf(outline, argv));
    }
    return matches ?? (programOf(argv, options) ? findMatches(argv, options) : []);
  }

  function findMatches(argv: Argv, options?: MatchOptions): Match[] {
    const { hits, program } = find(argv, options);
    return hits.map(({ rule }) => matchOf(outlineOf(rule), argv, program));
  }

  const match: Matcher["match"] = (argv, options) =>
    only ? matchInOnly(only, argv, options) : findMatches(argv, options);

  return { decide, match, find, programOf, executables };
}

/** Mostly there are two or three, for which `sort` is slow to start. */
function sortIds(ids: number[]): void {
  if (ids.length > 8) ids.sort((left, right) => left - right);
  for (let next = 1; next < ids.length; next++) {
    const id = ids[next]!;
    let at = next;
    for (; at > 0 && ids[at - 1]! > id; at--) ids[at] = ids[at - 1]!;
    ids[at] = id;
  }
}
