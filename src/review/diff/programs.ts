// First words for `diff`: one for each way in which two policies can treat a program.
//
// A first word matters through the heads that it equals, the heads that it equals when folded, the name that it resolves
// to, and the `host_executable` lists that hold its path. The words here reach every combination of those.
import { baseName, splitRoot } from "../../runtime/match/paths.ts";
import { asciiLowerCase, foldToken } from "../../runtime/text.ts";
import type { Platform } from "../../runtime/types.ts";
import { addTo, freshSpelling } from "../spellings.ts";

export interface ProgramFacts {
  heads: ReadonlySet<string>;
  /** Of the `canonical_matching` rules, folded. */
  foldedHeads: ReadonlySet<string>;
  declaredNames: readonly string[];
  listedPaths: readonly string[];
  platforms: ReadonlySet<Platform>;
}

const componentsOf = (path: string): string[] => path.split(/([\\/])/);

/** Each spelling of a folded head that a policy can tell from the others, component by component. */
function spellingsOfFoldedHeads(
  { heads, foldedHeads, declaredNames, listedPaths, platforms }: ProgramFacts,
  spend: (units: number) => void,
): string[] {
  if (foldedHeads.size === 0) return [];
  const known = new Set([...heads, ...declaredNames, ...listedPaths].flatMap(componentsOf));
  const byFold = new Map<string, string[]>();
  for (const component of known) addTo(byFold, foldToken(component), component);
  const tests = [(token: string) => known.has(token)];
  if (platforms.has("windows")) tests.push((token) => known.has(token) || known.has(asciiLowerCase(token)));
  const spellingsOf = (folded: string): string[] => [
    ...new Set([
      ...(byFold.get(folded) ?? []),
      ...tests.flatMap((isTaken) => freshSpelling(folded, isTaken, spend) ?? []),
    ]),
  ];
  return [...foldedHeads].flatMap((head) =>
    componentsOf(head).reduce(
      (starts, component) => {
        const ends = spellingsOf(component);
        spend(8 * starts.length * ends.length);
        return starts.flatMap((start) => ends.map((end) => start + end));
      },
      [""],
    ),
  );
}

export function programsToTry(facts: ProgramFacts, spend: (units: number) => void): Set<string> {
  const { heads, foldedHeads, listedPaths, platforms } = facts;
  const spelled = [...heads, ...spellingsOfFoldedHeads(facts, spend)];
  const mentioned = new Set(
    [...heads, ...foldedHeads, ...listedPaths].flatMap((path) => componentsOf(foldToken(path))),
  );
  let folder = "x";
  while (mentioned.has(folder)) folder += "x";

  const programs = new Set([...spelled, ...listedPaths]);
  for (const platform of platforms) {
    const separator = platform === "posix" ? "/" : "\\";
    for (const name of spelled) {
      if (platform === "posix" && !name.includes("/")) programs.add(`/${folder}/${name}`);
      else if (platform === "windows" && baseName(name) === name) programs.add(`C:\\${folder}\\${name}.exe`);
    }
    for (const path of listedPaths) {
      const [root, rest] = splitRoot(path, platform);
      programs.add(`${root}${folder}${separator}..${separator}${rest.replace(/^[\\/]/, "")}`);
    }
  }
  return programs;
}
