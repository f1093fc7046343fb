import { indexByProgram } from "../pattern/program-index.ts";
import { checkPatterns, ParsedPathRule } from "../pattern/rules.ts";
import { ALL_DECISIONS, DECISIONS } from "../runtime/decisions.ts";
import { adoptRuleSet, partsOf, ruleSetOf } from "../runtime/policy.ts";
import { LITTLE_ENDIAN, type Section, viewOf } from "../runtime/table/container.ts";
import {
  HOSTS_TAG,
  LAYERS_TAG,
  OUTLINES_TAG,
  RULESC_INDEX_TAG,
  RULESC_TAG,
  type RuleRecord,
  type RulesSection,
  type StoredRecords,
  TRIES_TAG,
} from "../runtime/table/loader.ts";
import { checkHeader, checkLayers, checkNetworkRules, RULESC_CHECKERS } from "../runtime/table/rule-set.ts";
import type { Checker } from "../runtime/table/shape.ts";
import { type Records, type RulescRules, rulesIn, type Table } from "../runtime/table/table.ts";
import type { Policy, PrefixRule } from "../runtime/types.ts";
import { checkTableSize, encode, writeContainer } from "./container-writer.ts";

/** One table with all that the policy holds. */
export function flatTableOf(policy: Policy): Table {
  const parts = partsOf(policy);
  const isFlat = parts.views.length === 1 && parts.views[0]!.mask === ALL_DECISIONS;
  return (isFlat ? parts : partsOf(adoptRuleSet(ruleSetOf(parts)))).views[0]!.table;
}

function endToEnd<T>(rules: readonly T[], recordOf: (rule: T) => unknown): StoredRecords {
  const ends = new Uint8Array(4 * rules.length);
  const endsView = viewOf(ends);
  let records = new Uint8Array(1024);
  let length = 0;
  rules.forEach((rule, id) => {
    const bytes = encode(recordOf(rule));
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
  return { ends, records: records.subarray(0, length) };
}

function rulesSection(rules: readonly PrefixRule[]): RulesSection {
  const files = new Map<string, number>();
  const stored = endToEnd(rules, ({ pattern, decision, source, justification, canonicalMatching, lintIgnore }) => {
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
    return record;
  });
  return { files: [...files.keys()], ...stored };
}

function rulescSections(rules: RulescRules): Section[] {
  const { mask, commandRules, pathRules, hostRules, envRules } = rules;
  // `judge` reads a table's patterns only as it needs them, and so would not find one that is not valid.
  checkPatterns(rules);
  const stored = <T>(records: Records<T>, check: Checker<T>): StoredRecords =>
    endToEnd(rulesIn(records), (rule) => check(rule, "rule"));
  const section = {
    mask,
    commandRules: stored(commandRules, RULESC_CHECKERS.commandRules),
    pathRules: stored(pathRules, RULESC_CHECKERS.pathRules),
    hostRules: stored(hostRules, RULESC_CHECKERS.hostRules),
    envRules: stored(envRules, RULESC_CHECKERS.envRules),
  };
  const index: Section[] = LITTLE_ENDIAN ? [[RULESC_INDEX_TAG, false, encode(indexByProgram(commandRules))]] : [];
  const outlines = rulesIn(pathRules).map((rule) =>
    rule.decision === "allow" ? "" : new ParsedPathRule(rule).outline,
  );
  return [[RULESC_TAG, true, encode(section)], ...index, [OUTLINES_TAG, false, encode(outlines)]];
}

export function policyToBytes(policy: Policy): Uint8Array {
  const table = flatTableOf(policy);
  // The checkers put keys in one order, however the policy was made.
  const sections: Section[] = [
    ["rules", true, encode(rulesSection(rulesIn(table)))],
    ["header", true, encode(checkHeader(table.header, "header"))],
    ["network", true, encode(checkNetworkRules(table.networkRules(), "networkRules"))],
    [HOSTS_TAG, false, encode(table.hosts())],
  ];
  if (LITTLE_ENDIAN) sections.push([TRIES_TAG, false, encode(table.tries)]);
  if (table.layers) sections.push([LAYERS_TAG, false, encode(checkLayers(table.layers, "layers"))]);
  if (table.rulesc) sections.push(...rulescSections(table.rulesc));
  return writeContainer(sections);
}
