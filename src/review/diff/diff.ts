import { RulescError } from "../../base/errors.ts";
import { strictnessOf } from "../../judge/strictness.ts";
import { partsOf, ruleSetOf } from "../../runtime/policy.ts";
import type { Argv, Decision, Policy, PrefixRule } from "../../runtime/types.ts";
import { programsToTry } from "./programs.ts";
import { type Branch, Search } from "./search.ts";
import { diffSettings, type SettingChange } from "./settings.ts";
import { type Shape, Side } from "./side.ts";

/** `undefined` stands for no opinion. */
export interface Change {
  before: Decision | undefined;
  after: Decision | undefined;
}

export interface Diff {
  /** A shortest example of each region of commands whose answer changes; what loosens comes first. */
  commands: (Change & { command: Argv })[];
  hosts: (Change & { host: string })[];
  /** Present if any changed. A command, path, host or env rule counts as a setting. */
  settings?: SettingChange[];
  /** `false`: the budget ran out, and there may be more changes than these. */
  complete: boolean;
}

export interface Region extends Change {
  command: Argv;
  /** The commands that start like this change in this way, unless a longer rule of either policy decides them. */
  pattern: PrefixRule["pattern"];
}

export interface Comparison extends Omit<Diff, "commands" | "settings"> {
  commands: Region[];
}

const BASE_BUDGET = 5_000_000;
const BUDGET_FOR_A_TOKEN = 100;

export const loosens = ({ before, after }: Change): boolean => strictnessOf(after) < strictnessOf(before);

function byConcern(left: Change, right: Change): number {
  return (
    Number(loosens(right)) - Number(loosens(left)) ||
    strictnessOf(right.before) - strictnessOf(left.before) ||
    strictnessOf(left.after) - strictnessOf(right.after)
  );
}

function* firstWords(sides: Side[], search: Search): Generator<[string, Shape[][]]> {
  const executables = sides.flatMap(({ rules }) => rules.hostExecutables);
  const facts = {
    heads: new Set(sides.flatMap((side) => [...side.byHead.keys()])),
    foldedHeads: new Set(sides.flatMap((side) => [...side.byFoldedHead.keys()])),
    declaredNames: executables.map(({ name }) => name),
    listedPaths: executables.flatMap(({ paths }) => paths),
    platforms: new Set(sides.map(({ rules }) => rules.platform)),
  };
  for (const program of programsToTry(facts, search.spend))
    yield [program, sides.flatMap((side) => side.passesFor(program))];
}

/** Breadth first, so each kind of change comes with a shortest example. A region starts where the change does. */
function regionsOf(root: Branch, search: Search): Region[] {
  const regions: Region[] = [];
  const queue = [{ branch: root, pattern: [] as string[][] }];
  const seen = new Set<Branch>();
  // The ways to one branch can be exponentially many. Past this many, each branch is still visited once.
  let repeats = 100_000;
  for (const { branch: parent, pattern: start } of queue) {
    for (const { words, branch } of parent.children) {
      const isRepeat = seen.size === seen.add(branch).size;
      if (isRepeat && (repeats -= 1 + start.length / 4) < 0) {
        search.isComplete = false;
        continue;
      }
      const { before, after } = branch;
      const pattern = [...start, words];
      queue.push({ branch, pattern });
      if (before === after || (before === parent.before && after === parent.after)) continue;
      regions.push({
        command: pattern.map((each) => each[0]!),
        before,
        after,
        pattern: pattern.map((each) => (each.length === 1 ? each[0]! : each)),
      });
    }
  }
  return regions;
}

export function compare(old: Policy, current: Policy): Comparison {
  const [before, after] = [old.codexPart(), current.codexPart()];
  const shapes = new Map<string, Shape>();
  const sides = [new Side(before, shapes), new Side(after, shapes)];
  let tokens = 0;
  for (const { pattern } of shapes.values()) for (const position of pattern) tokens += position.length;
  const search = new Search(BASE_BUDGET + BUDGET_FOR_A_TOKEN * tokens);
  const children = search.childrenOf(firstWords(sides, search), undefined, 1);
  const commands = regionsOf({ before: undefined, after: undefined, children }, search);
  for (const region of commands) {
    if (before.decide(region.command) !== region.before || after.decide(region.command) !== region.after)
      throw new RulescError("internal-error", `diff and the runtime disagree on ${JSON.stringify(region.command)}`);
  }

  const hosts = [...new Set(sides.flatMap(({ rules }) => rules.networkRules.map(({ host }) => host)))]
    .map((host) => ({ host, before: before.decideHost(host), after: after.decideHost(host) }))
    .filter((change) => change.before !== change.after);
  return {
    commands: commands.sort(byConcern),
    hosts: hosts.sort(byConcern),
    complete: search.isComplete,
  };
}

/** Exactly which commands and hosts change their answer under `decide` and `decideHost`. */
export function diff(before: Policy, after: Policy): Diff {
  const { commands, hosts, complete } = compare(before, after);
  const settings = diffSettings(ruleSetOf(partsOf(before)), ruleSetOf(partsOf(after)), true);
  return {
    commands: commands.map(({ pattern: _, ...change }) => change),
    hosts,
    ...(settings.length > 0 && { settings }),
    complete,
  };
}
