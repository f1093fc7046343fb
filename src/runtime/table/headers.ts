import type { TableHeader } from "./table.ts";

/** Of two lists that each say "only these". So no layer widens the list of another. */
export function sharedNames(some: string[], others: string[]): string[] {
  const known = new Set(others);
  return some.filter((name) => known.has(name));
}

/** The headers of layers of one platform, lowest first, as one. */
export function mergeHeaders(headers: readonly TableHeader[]): TableHeader {
  const merged: TableHeader = { ...headers[0]!, hostExecutables: [] };
  for (const header of headers) for (const declared of header.hostExecutables) merged.hostExecutables.push(declared);
  const settings = headers.flatMap((header) => header.settings ?? []);
  if (settings.length > 0) {
    const publicLists = settings.flatMap(({ publicEnv }) => (publicEnv ? [publicEnv] : []));
    merged.settings = {
      wrappers: settings.flatMap((each) => each.wrappers),
      harmlessEnv: settings.flatMap((each) => each.harmlessEnv),
      ...(publicLists.length > 0 && { publicEnv: publicLists.reduce(sharedNames) }),
      ...(settings.some((each) => each.locksAllowRules) && { locksAllowRules: true }),
      programs: settings.flatMap((each) => each.programs),
    };
  }
  if (headers.some((header) => header.ignoreAllowRulesFor))
    merged.ignoreAllowRulesFor = headers.flatMap((header) => header.ignoreAllowRulesFor ?? []);
  return merged;
}
