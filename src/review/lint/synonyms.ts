// A restriction names one spelling of an option or a subcommand, and the program takes others. The deep reading knows
// them, but Codex does not.
import { remembered } from "../../base/remembered.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { wordsIn } from "../../catalog/schema.ts";
import { assess, decisionOf } from "../../judge/assess.ts";
import { knowledgeOf } from "../../judge/knowledge.ts";
import { isPrefixRule } from "../../judge/rules.ts";
import { bitOf } from "../../runtime/decisions.ts";
import { adoptRuleSet } from "../../runtime/policy.ts";
import { programKey } from "../../runtime/table/table.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { Argv, Policy, PrefixRule } from "../../runtime/types.ts";
import { TermIndex, type Terms } from "../inclusion/term-index.ts";
import { named, type Report } from "./report.ts";

export const lettersOf = (word: string): string[] =>
  /^-[A-Za-z]{2,4}$/.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word];

/** The other ways to write the word, one change at a time. A bundle is taken apart. */
function respellings(word: string, groups: string[][]): Argv[] {
  const parts = lettersOf(word);
  return parts.flatMap((part, at) => {
    const others = groups.find((group) => group.includes(part))?.filter((other) => other !== part) ?? [];
    return others.map((other) => parts.map((each, index) => (index === at ? other : each)));
  });
}

function* respelledCommands(
  { pattern }: PrefixRule,
  catalog: Catalog,
): Generator<[word: string, words: Argv, command: Argv]> {
  const firsts = pattern.map((position) => alternativesOf(position)[0]!);
  for (const head of pattern.length > 1 ? alternativesOf(pattern[0]!) : []) {
    const { spellings, resources } = catalog.program(programKey(head)).syntax.entry;
    if (!spellings) continue;
    for (const second of alternativesOf(pattern[1]!)) {
      const groups = spellings.map(wordsIn).flatMap(([first = "", ...rest]) => {
        if (!first.endsWith(":")) return [[first, ...rest]];
        return first === `${second}:` ? [rest] : [];
      });
      const base = [head, second, ...firsts.slice(2)];
      for (let at = 1; groups.length > 0 && at < pattern.length; at++) {
        for (const word of at === 1 ? [second] : alternativesOf(pattern[at]!)) {
          // Only a type of resource has other names beyond the first operand.
          if (word[0] !== "-" && at > (resources ? 2 : 1)) continue;
          for (const words of respellings(word, groups))
            yield [word, words, [...base.slice(0, at), ...words, ...base.slice(at + 1)]];
        }
      }
    }
  }
}

/** To hold each command against more restrictions than this on its program would take quadratic time. */
const MANY = 100;

const operandsIn = (pattern: PrefixRule["pattern"]): Terms =>
  pattern.map(alternativesOf).filter((tokens) => tokens.every((token) => token[0] !== "-"));

const indexOf = remembered(
  (rules: readonly PrefixRule[]) => new TermIndex(rules.map((rule) => ({ rule, terms: operandsIn(rule.pattern) }))),
);

/** Of a program with many restrictions, those whose operands the command spells; otherwise `undefined`. */
function neighboursOf(command: Argv, policy: Policy): PrefixRule[] | undefined {
  const rules = knowledgeOf(policy).restrictionsOn(programKey(command[0] ?? ""));
  if (rules.length <= MANY) return undefined;
  return indexOf(rules)
    .candidatesFor(operandsIn([...command]))
    .slice(0, MANY)
    .map(({ rule }) => rule);
}

export function checkSynonyms(rule: PrefixRule, policy: Policy, report: Report): void {
  for (const [word, words, command] of respelledCommands(rule, knowledgeOf(policy).catalog)) {
    const isAsStrict = (decision = "allow" as PrefixRule["decision"]): boolean =>
      bitOf(decision) >= bitOf(rule.decision);
    if (isAsStrict(policy.decide(command))) continue;
    // The author has thought of this spelling, if another rule has it in another place.
    const spells = ({ pattern }: PrefixRule): boolean => {
      const tokens = pattern.flat().flatMap(lettersOf);
      return words.every((each) => lettersOf(word).includes(each) || tokens.includes(each));
    };
    const prefixRules = neighboursOf(command, policy)?.filter((other) => other !== rule || spells(rule));
    const { platform, settings } = knowledgeOf(policy).parts.header;
    const rest = { platform, networkRules: [], hostExecutables: [], ...(settings && { settings }) };
    const catching = (argv: Argv): PrefixRule[] =>
      prefixRules?.length === 0
        ? []
        : assess(prefixRules ? adoptRuleSet({ ...rest, prefixRules }) : policy, argv)
            .commands.flatMap(({ findings }) => findings)
            .flatMap((finding) =>
              finding.rule && isPrefixRule(finding.rule) && isAsStrict(decisionOf(finding)) ? finding.rule : [],
            );
    if (catching(command).some(spells)) continue;
    // Or the option makes no difference, as `--force` beside a rule for `rm -r`.
    const isNew = (each: string): boolean => words.includes(each) && !lettersOf(word).includes(each);
    if (catching(command.filter((each) => !isNew(each))).length > 0) continue;
    report(
      rule,
      "missing-synonym",
      `this restricts ${named(rule, [word])}, but not ${named(rule, [...command])}, which does the same`,
      'list every spelling as an alternative, as in ["--force", "-f"]',
    );
    return;
  }
}
