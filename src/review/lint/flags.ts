// Restrictions on flags that miss the commands they were written for.

import { showCommand } from "../../base/show.ts";
import { isCommandRole } from "../../catalog/schema.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "../../catalog/syntax.ts";
import { assess } from "../../judge/assess.ts";
import { knowledgeOf } from "../../judge/knowledge.ts";
import { programKey } from "../../runtime/table/table.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { Argv, CommandRule, Policy, PrefixRule } from "../../runtime/types.ts";
import { addTo } from "../spellings.ts";
import { withBetterRule } from "./better-rule.ts";
import { combinationsOf, named, patternHoldsCredential, placeOf, type Report, shown } from "./report.ts";
import { lettersOf } from "./synonyms.ts";

const MOST_TRIED = 4;

const isOption = (word: string): boolean => /^--?[^-]/.test(word);

/** Each has one value at most, so that no command follows. */
const areOptions = (words: Argv): boolean =>
  words.length > 0 && words.every((word, at) => isOption(word) || isOption(words[at - 1] ?? ""));

/** The words before the first option, and those from there on. */
function cutAtOption(argv: Argv): [stem: Argv, options: Argv] {
  const at = argv.findIndex(isOption);
  return at < 1 ? [argv, []] : [argv.slice(0, at), argv.slice(at)];
}

function syntaxAfter([program = "", ...words]: Argv, policy: Policy): Syntax {
  const { syntax } = knowledgeOf(policy).catalog.program(programKey(program));
  return words.reduce((at, word) => at.subcommand(word) ?? at, syntax);
}

/** The program still reads its own options after an operand. */
function takesLateOptions(syntax: Syntax): boolean {
  const { options_end, commands } = syntax.entry;
  if (syntax === UNKNOWN_PROGRAM || options_end === "subcommand" || options_end === "operand") return false;
  return (
    !syntax.operands.first.some((role) => isCommandRole(role) || role.endsWith("-file")) &&
    !(commands && !syntax.parent)
  );
}

/** Codex matches a flag only in its place, so `git push origin --force` passes `git push --force`, and an allow takes it. */
export function checkLateFlags(rules: readonly PrefixRule[], policy: Policy, report: Report): void {
  const byStem = new Map<string, { rule: PrefixRule; options: Argv }[]>();
  for (const rule of rules) {
    if (rule.decision === "allow" || !rule.pattern.some((position) => alternativesOf(position).some(isOption)))
      continue;
    for (const [stem, options] of combinationsOf(rule.pattern).map(cutAtOption))
      if (areOptions(options) && !patternHoldsCredential(rule.pattern) && takesLateOptions(syntaxAfter(stem, policy)))
        addTo(byStem, stem.join("\0"), { rule, options });
  }

  function check(allow: PrefixRule, words: Argv): boolean {
    if (words.includes("--")) return false;
    let stem = "";
    for (const [at, word] of words.entries()) {
      stem += at === 0 ? word : `\0${word}`;
      for (const { rule, options } of byStem.get(stem)?.slice(0, MOST_TRIED) ?? []) {
        const isBare = at === words.length - 1;
        // An allow with a prompt on some of its flags is a common compromise, and is left alone.
        if (isBare && rule.decision !== "forbidden") continue;
        const example = [...words, ...(isBare ? ["x"] : []), ...options];
        const awaitsValue = syntaxAfter(words, policy).option(words.at(-1) ?? "")?.arity === "value";
        if (awaitsValue || policy.decide(example) !== "allow") continue;
        const message = `in Codex this allows ${named(allow, example)}, since the ${rule.decision} rule${placeOf(rule)} holds only with its flag in one place`;
        const lead = "Codex does not read a .rulesc file, where the restriction holds against this rule";
        report(allow, "late-flag", message, withBetterRule("remove this rule", lead, allow));
        return true;
      }
    }
    return false;
  }

  for (const rule of byStem.size > 0 ? rules : [])
    if (rule.decision === "allow") combinationsOf(rule.pattern).some((words) => check(rule, words));
}

/** The command with only its force flag and those that change what it touches, if it has others: `git clean -f` for `-fd`. */
function withoutIdleFlags(argv: Argv, policy: Policy): Argv | undefined {
  const [stem, options] = cutAtOption(argv);
  const flags = options.flatMap(lettersOf);
  if (flags.length < 2) return undefined;
  const syntax = syntaxAfter(stem, policy);
  const force = syntax.option("--force");
  if (!force || !syntax.operands.repeated?.startsWith("delete")) return undefined;
  const specs = flags.map((flag) => syntax.option(flag));
  if (!specs.includes(force) || specs.some((spec) => spec?.arity !== "flag")) return undefined;
  const telling = [force, ...syntax.variants().flatMap((variant) => variant.options)];
  const kept = flags.filter((_, at) => telling.some((spec) => spec === specs[at]));
  return kept.length < flags.length ? [...stem, ...kept] : undefined;
}

export function checkNarrowFlags(rule: PrefixRule | CommandRule, policy: Policy, report: Report): void {
  const commands =
    "pattern" in rule
      ? rule.pattern.length > 1 && rule.pattern.flat().some(isOption)
        ? combinationsOf(rule.pattern)
        : []
      : rule.patterns.filter((text) => /^[\w -]+ -\w+$/.test(text)).map((text) => text.split(" "));
  for (const argv of commands) {
    const missed = withoutIdleFlags(argv, policy);
    if (!missed || assess(policy, missed).findings.some(({ finding }) => !finding.effect)) continue;
    const message = `this restricts ${shown(showCommand(argv))}, but not ${shown(showCommand(missed))}, which also deletes files`;
    const better: PrefixRule = { pattern: [...missed], decision: rule.decision };
    const lead = "in a .rulesc file, this rule holds with any other flags, in any order";
    report(rule, "narrow-flags", message, withBetterRule("restrict the command without the other flags", lead, better));
    return;
  }
}
