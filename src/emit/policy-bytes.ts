import { ALL_DECISIONS, DECISIONS } from "../runtime/decisions.ts";
import { adoptRuleSet, partsOf, ruleSetOf } from "../runtime/policy.ts";
import { LITTLE_ENDIAN, type Section, viewOf } from "../runtime/table/container.ts";
import { HOSTS_TAG, type RuleRecord, type RulesSection, TRIES_TAG } from "../runtime/table/loader.ts";
import { checkHeader, checkNetworkRules } from "../runtime/table/rule-set.ts";
import { prefixRulesOf, type Table } from "../runtime/table/table.ts";
import type { Policy, PrefixRule } from "../runtime/types.ts";
import { checkTableSize, encode, writeContainer } from "./container-writer.ts";

/** One table with all that the policy holds. */
export function flatTableOf(policy: Policy): Table {
  const parts = partsOf(policy);
  const isFlat = parts.views.length === 1 && parts.views[0]!.mask === ALL_DECISIONS;
  return (isFlat ? parts : partsOf(adoptRuleSet(ruleSetOf(parts)))).views[0]!.table;
}

function rulesSection(rules: readonly PrefixRule[]): RulesSection {
  const files = new Map<string, number>();
  const ends = new Uint8Array(4 * rules.length);
  const endsView = viewOf(ends);
  let records = new Uint8Array(1024);
  let length = 0;
  rules.forEach(({ pattern, decision, source, justification, canonicalMatching, lintIgnore }, id) => {
    if (source && !files.has(source.file)) files.set(source.file, files.size);
    const record: RuleRecord = [
      pattern,
      DECISIONS.indexOf(decision),
      source ? files.get(source.file)! : null,
      source?.line ?? 0,
    ];
    if (justification !== undefined || canonicalMatching !== undefined || lintIgnore)
      record.push(justification ?? null);
    if (canonicalMatching !== undefined || lintIgnore) record.push(canonicalMatching ?? null);
    if (lintIgnore) record.push(lintIgnore);
    const bytes = encode(record);
    if (length + bytes.length > records.length) {
      checkTableSize(length + bytes.length);
      const larger = new Uint8Array(2 * (length + bytes.length));
      larger.set(records);
      records = larger;
    }
    records.set(bytes, length);
    length += bytes.length;
    endsView.setUint32(4 * id, length, true);
  });
  return { files: [...files.keys()], ends, records: records.subarray(0, length) };
}

export function policyToBytes(policy: Policy): Uint8Array {
  const table = flatTableOf(policy);
  // The checkers put keys in one order, however the policy was made.
  const sections: Section[] = [
    ["rules", true, encode(rulesSection(prefixRulesOf(table)))],
    ["header", true, encode(checkHeader(table.header, "header"))],
    ["network", true, encode(checkNetworkRules(table.networkRules(), "networkRules"))],
    [HOSTS_TAG, false, encode(table.hosts())],
  ];
  if (LITTLE_ENDIAN) sections.push([TRIES_TAG, false, encode(table.tries)]);
  return writeContainer(sections);
}
