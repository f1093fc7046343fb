import { type Amendment, type AmendmentLine, lineFor, spellOutHidden } from "../compiler/amendment.ts";
import { adoptRuleSet, partsOf } from "../runtime/policy.ts";
import type { Argv, Policy, RuleSet } from "../runtime/types.ts";
import { appendLine } from "./append-line.ts";

export interface PolicyStore {
  /** The policy with every amendment so far. */
  readonly policy: Policy;
  /** Saves the amendment and then swaps the policy. If saving fails, the policy stays as it was. */
  amend(amendment: Amendment): Promise<Policy>;
}

function save(file: string, { line, networkRules: [network] }: AmendmentLine): Promise<boolean> {
  // The last network rule for a host wins, so an earlier copy of the line may have been overruled since.
  const overrules = (other: string): boolean =>
    other.startsWith(spellOutHidden(`network_rule(host=${JSON.stringify(network?.host)},`)) &&
    other.includes(`, decision="${network?.decision === "allow" ? "deny" : "allow"}"`);
  return appendLine(file, line, (written) => {
    // Codex writes hidden characters as they are.
    const lines = written.map(spellOutHidden);
    const at = lines.lastIndexOf(line);
    return at >= 0 && !(network && network.decision !== "prompt" && lines.slice(at + 1).some(overrules));
  });
}

/** Appends the amendment to a rule file, as Codex does. Resolves to false if the file has that line already. */
export async function saveAmendment(file: string, amendment: Amendment): Promise<boolean> {
  return save(file, lineFor(amendment));
}

/** Holds a policy that amendments change, each saved to `file` first. Amendments take turns. */
export function createPolicyStore(base: Policy, file: string): PolicyStore {
  let added: RuleSet = {
    platform: partsOf(base).header.platform,
    prefixRules: [],
    networkRules: [],
    hostExecutables: [],
  };
  let policy = base;
  let queue: Promise<unknown> = Promise.resolve();

  async function apply(amendment: AmendmentLine): Promise<Policy> {
    await save(file, amendment);
    const needed = amendment.prefixRules.filter(
      ({ pattern }) => policy.codexPart().decide(pattern as Argv) !== "allow",
    );
    if (needed.length + amendment.networkRules.length === 0) return policy;
    // All amendments share one table, so that matching does not slow down as they gather.
    added = {
      ...added,
      prefixRules: [...added.prefixRules, ...needed],
      networkRules: [...added.networkRules, ...amendment.networkRules],
    };
    policy = base.overlay(adoptRuleSet(added));
    return policy;
  }

  return {
    get policy() {
      return policy;
    },
    async amend(amendment) {
      const line = lineFor(amendment);
      const turn = queue.then(() => apply(line));
      queue = turn.catch(() => {});
      return turn;
    },
  };
}
