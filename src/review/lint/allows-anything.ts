// The allows under which the agent can run whatever it likes.

import { remembered } from "../../base/remembered.ts";
import { showCommand } from "../../base/show.ts";
import { isLanguage } from "../../catalog/schema.ts";
import type { Syntax } from "../../catalog/syntax.ts";
import { assess } from "../../judge/assess.ts";
import { EXAMPLE_PLACE } from "../../judge/examples.ts";
import { knowledgeOf } from "../../judge/knowledge.ts";
import { type CommandPattern, parseCommandPattern } from "../../pattern/command.ts";
import { choicesIn, literalOf, type Pieces } from "../../pattern/glob.ts";
import { headsOf } from "../../pattern/program-index.ts";
import { programKey } from "../../runtime/table/table.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { Argv, CommandRule, Policy, PrefixRule } from "../../runtime/types.ts";
import { withBetterRule } from "./better-rule.ts";
import { CODE, COMMAND, type Openings } from "./openings.ts";
import { combinationsOf, named, type Report, shown } from "./report.ts";
import { openEndedArguments } from "./runners.ts";

const NARROW_IT = "name the subcommand, script or task as well, or leave the command to the sandbox with no rule";

export function checkPrefixAllow(rule: PrefixRule, policy: Policy, openings: Openings, report: Report): void {
  const [heads = [], ...rest] = rule.pattern.map(alternativesOf);
  for (const head of heads) {
    const open = openEndedArguments(head, knowledgeOf(policy).catalog).find(
      (args) => args.length === rest.length && args.every((word, at) => rest[at]?.includes(word)),
    );
    if (open) {
      const message = `${named(rule, [head, ...open])} can run any code, so this allows everything`;
      report(rule, "allows-anything", message, NARROW_IT);
      continue;
    }
    for (const words of combinationsOf([[head], ...rest])) {
      const ending = openings.after(words).find((each) => policy.decide([...words, ...each]) === "allow");
      if (!ending) continue;
      const message = `${named(rule, [...words])} can run any code, as in ${named(rule, [...words, ...ending])}`;
      const lead = "in a .rulesc file, this rule does not allow what the program starts";
      const help = ending.includes(CODE)
        ? NARROW_IT
        : withBetterRule("a prefix rule allows any further words", lead, rule, [...words]);
      report(rule, "allows-anything", message, help);
      break;
    }
  }
}

const filledIn = (pieces: Pieces, text: string): string[] =>
  (choicesIn(pieces, 16) ?? []).map((choice) =>
    choice.map((piece) => (typeof piece === "string" ? piece : text)).join(""),
  );

const hasOptionForCode = remembered((syntax: Syntax): boolean =>
  syntax.optionNames().some((name) => syntax.option(name)?.roles.some(isLanguage)),
);

/** What it starts is proved in turn, so only code is left, and a wildcard for the program itself. */
function* suspectsOf(pattern: CommandPattern, policy: Policy): Generator<Argv> {
  const words = pattern.words.filter(({ kind }) => kind !== "gap");
  for (const head of headsOf(pattern)) {
    const name = literalOf(head);
    if (name === undefined) {
      if (head.length === 1 && words.length === 0) yield [COMMAND];
      continue;
    }
    const { syntax } = knowledgeOf(policy).catalog.program(programKey(name));
    if (!hasOptionForCode(syntax)) continue;
    const choices = words.map(({ pieces }) => filledIn(pieces, CODE));
    // The code must follow an option that the pattern spells.
    const takesCode = (word: string): boolean =>
      syntax.option(word.split("=", 1)[0] ?? "")?.roles.some(isLanguage) === true;
    if (!choices.some((place) => place.some(takesCode))) continue;
    for (const argv of combinationsOf([[name], ...choices])) yield* [argv, [...argv, CODE]];
  }
}

export function checkPatternAllow(rule: CommandRule, policy: Policy, openings: Openings, report: Report): void {
  // Most patterns have no wildcard for the program and no option, and need not be read.
  for (const text of rule.patterns.filter((each) => /^\s*\*|[\s[{]-/.test(each))) {
    for (const argv of suspectsOf(parseCommandPattern(text), policy)) {
      if (!openings.runsAnything(argv)) continue;
      const { decision, commands } = assess(policy, argv, EXAMPLE_PLACE);
      if (decision !== "allow" || !commands[0]?.allowedBy.some((cited) => cited.pattern === text)) continue;
      const message = `${shown(text)} can run any code, as in ${shown(showCommand(argv))}`;
      report(
        rule,
        "allows-anything",
        message,
        "spell out the program and its code, or put the code in a file and allow that",
      );
      break;
    }
  }
}
