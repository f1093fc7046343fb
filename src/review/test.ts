// The lines of a test file: `forbidden: git push --force`.

import type { Diagnostic, Source } from "../base/diagnostics.ts";
import { quoted } from "../base/show.ts";
import { type Assessment, assess } from "../judge/assess.ts";
import { reasonFor } from "../judge/reasons.ts";
import { nameOfRule } from "../judge/rules.ts";
import type { JudgeOptions } from "../judge/types.ts";
import { DECISIONS } from "../runtime/decisions.ts";
import type { Decision, Policy } from "../runtime/types.ts";

export interface PolicyTest {
  file: string;
  line: number;
  expected: Decision | undefined;
  script: string;
}

const ANSWERS: readonly string[] = [...DECISIONS, "none"];
const GUESSES = new Map(
  Object.entries({ deny: "forbidden", forbid: "forbidden", block: "forbidden", ask: "prompt", allowed: "allow" }),
);
const FORM = `a line is an answer, a colon and a script; the answers are ${ANSWERS.join(", ")}`;

export function readPolicyTests({ name: file, text }: Source, diagnostics: Diagnostic[]): PolicyTest[] {
  const tests: PolicyTest[] = [];
  const faultCount = diagnostics.length;
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const [content, line] = [raw.trim(), index + 1];
    if (content === "" || content.startsWith("#")) continue;
    const fail = (message: string, help: string): number =>
      diagnostics.push({ severity: "error", code: "invalid-test", message, help, file, line, column: 1 });
    const colon = content.indexOf(":");
    const [answer, script] = [content.slice(0, colon).trim().toLowerCase(), content.slice(colon + 1).trim()];
    if (colon < 0) fail("this line has no colon", FORM);
    else if (!ANSWERS.includes(answer))
      fail(`${quoted(answer)} is not an answer`, GUESSES.has(answer) ? `write \`${GUESSES.get(answer)}\`` : FORM);
    else if (script === "") fail("this line has no script", FORM);
    else tests.push({ file, line, expected: answer === "none" ? undefined : (answer as Decision), script });
  }
  if (tests.length === 0 && diagnostics.length === faultCount)
    diagnostics.push({ severity: "error", code: "no-tests", message: "this file holds no test", help: FORM, file });
  return tests;
}

function whyOf(assessment: Assessment): string {
  const allowing = new Set(assessment.commands.flatMap(({ allowedBy }) => allowedBy.slice(0, 1).map(nameOfRule)));
  return (
    reasonFor(assessment) ??
    (allowing.size > 0 ? `allowed by ${[...allowing].join(" and ")}` : "it starts nothing that needs a rule")
  );
}

export function failuresOf(
  policy: Policy,
  tests: readonly PolicyTest[],
  options: JudgeOptions,
): (PolicyTest & { actual: Decision | undefined; reason: string })[] {
  return tests.flatMap((each) => {
    const assessment = assess(policy, each.script, options);
    return assessment.decision === each.expected
      ? []
      : { ...each, actual: assessment.decision, reason: whyOf(assessment) };
  });
}
