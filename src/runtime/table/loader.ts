// Opens a table of rules. The tries are used as they are; a rule is decoded when it is first reported.

import { DECISIONS } from "../decisions.ts";
import type { ResolvedHosts } from "../match/hosts.ts";
import { policyOfTable } from "../policy.ts";
import type { NetworkRule, Policy, PrefixRule } from "../types.ts";
import { binary, damaged, decode, LITTLE_ENDIAN, openContainer, viewOf } from "./container.ts";
import { checkHeader, checkLayers, checkNetworkRules, checkPrefixRule, RULESC_CHECKERS } from "./rule-set.ts";
import { type Checker, count, listOf, recordOf, refine, text } from "./shape.ts";
import { createTable, type Records, type RulescRules, type Tries } from "./table.ts";
import type { Trie } from "./trie.ts";

export const TRIES_TAG = "tries/2";
export const HOSTS_TAG = "hosts/1";
export const RULESC_TAG = "rulesc";
export const RULESC_INDEX_TAG = "rulesc-programs/1";
export const OUTLINES_TAG = "rulesc-paths/1";
export const LAYERS_TAG = "layers/1";

export interface StoredRecords {
  /** Where each record ends, as 32-bit integers. */
  ends: Uint8Array;
  records: Uint8Array;
}

export interface RulesSection extends StoredRecords {
  files: string[];
}

export type RuleRecord = [
  pattern: PrefixRule["pattern"],
  decision: number,
  file: number | null,
  line: number,
  justification?: string | null,
  canonicalMatching?: boolean | null,
  lintIgnore?: string[],
];

// Copies keep the policy safe from later writes to the caller's buffer, and align the typed arrays.
const ownBytes: Checker<Uint8Array> = (value, name) => new Uint8Array(binary(value, name));
const words: Checker<Int32Array> = (value, name) => new Int32Array(ownBytes(value, name).buffer);
const trie = recordOf<Trie>({
  nodes: words,
  text: (value, name) => new Uint16Array(ownBytes(value, name).buffer),
  starts: words,
});
const tries = recordOf<Tries>({ exact: trie, folded: trie, foldedDepth: count, byProgram: trie });
const stored = { ends: ownBytes, records: ownBytes };
const rulesSection = recordOf<RulesSection>({ files: listOf(text), ...stored });
const hostList = listOf(refine(listOf(text), (entry) => DECISIONS.some((decision) => decision === entry[1])));

function recordsIn<T>({ ends, records }: StoredRecords, check: Checker<T>): Records<T> {
  const ruleCount = ends.length >>> 2;
  const endOf = (id: number): number => (id < 0 ? 0 : viewOf(ends).getUint32(4 * id, true));
  const decoded = new Map<number, T>();
  function rule(id: number): T {
    let found = decoded.get(id);
    if (!found) {
      if (!(id >= 0 && id < ruleCount)) damaged("its index names no rule");
      found = decode(records.subarray(endOf(id - 1), endOf(id)), check);
      decoded.set(id, found);
    }
    return found;
  }
  return { ruleCount, rule };
}

const recordsOf =
  <T>(check: Checker<T>): Checker<Records<T>> =>
  (value, name) =>
    recordsIn(recordOf<StoredRecords>(stored)(value, name), check);

const rulescSection = recordOf<Omit<RulescRules, "byProgram" | "outlines">>({
  mask: count,
  commandRules: recordsOf(RULESC_CHECKERS.commandRules),
  pathRules: recordsOf(RULESC_CHECKERS.pathRules),
  hostRules: recordsOf(RULESC_CHECKERS.hostRules),
  envRules: recordsOf(RULESC_CHECKERS.envRules),
});

/** Opens the bytes that `toBytes` or `rulesc compile` wrote. Throws `invalid-table` or `wrong-table-kind`. */
export function loadPolicy(bytes: Uint8Array): Policy {
  const sections = openContainer(bytes, "rules", ["rules", "header", "network", RULESC_TAG]);
  const ifPresent = <T>(tag: string, check: Checker<T>): T | undefined =>
    sections.has(tag) ? decode(sections.get(tag), check) : undefined;
  // A trie is stored in the byte order of the machine; one that is not little-endian builds its own.
  const indexIn = <T>(tag: string, check: Checker<T>): T | undefined =>
    LITTLE_ENDIAN ? ifPresent(tag, check) : undefined;
  const { files, ...prefixRules } = decode(sections.get("rules"), rulesSection);
  const ruleRecord: Checker<PrefixRule> = (record, name) => {
    const [pattern, decision, file, line, justification, canonicalMatching, lintIgnore] = record as RuleRecord;
    const fields = {
      pattern,
      decision: DECISIONS[decision],
      justification: justification ?? undefined,
      canonicalMatching: canonicalMatching ?? undefined,
      source: file === null ? undefined : { file: files[file], line },
      lintIgnore,
    };
    return checkPrefixRule(fields, name);
  };
  const rulesc = ifPresent(RULESC_TAG, rulescSection);
  const network = new Uint8Array(sections.get("network") ?? damaged("a section is missing"));
  const hosts = sections.has(HOSTS_TAG) ? new Uint8Array(sections.get(HOSTS_TAG)!) : undefined;
  const networkRules = (): NetworkRule[] => decode(network, checkNetworkRules);
  return policyOfTable(
    createTable(
      {
        ...recordsIn(prefixRules, ruleRecord),
        header: decode(sections.get("header"), checkHeader),
        networkRules,
        rulesc: rulesc && {
          ...rulesc,
          byProgram: indexIn(RULESC_INDEX_TAG, trie),
          outlines: ifPresent(OUTLINES_TAG, listOf(text)),
        },
        layers: ifPresent(LAYERS_TAG, checkLayers),
      },
      indexIn(TRIES_TAG, tries),
      hosts && (() => decode(hosts, hostList) as unknown as ResolvedHosts),
    ),
  );
}
