import { readPolicyTests } from "../analysis/policy-tests.ts";
import { type Assessment, assess } from "../judge/assess.ts";
import { nameOfRule, reasonFor } from "../judge/reasons.ts";
import type { JudgeOptions } from "../judge/types.ts";
import { thisPlace } from "../node/machine.ts";
import { readSource } from "../node/sources.ts";
import type { Diagnostic } from "../runtime/diagnostics.ts";
import { printable } from "../runtime/printable.ts";
import { shorten, showSource } from "../runtime/show.ts";
import { renderDiagnostics } from "./diagnostics.ts";
import { Failure } from "./failure.ts";
import { openPolicy } from "./open-policy.ts";
import { print } from "./output.ts";
import { paint, printJson, showDecision } from "./terminal.ts";

interface Options extends Pick<JudgeOptions, "shell"> {
  json?: boolean;
}

function whyOf(assessment: Assessment): string {
  const allowing = new Set(assessment.commands.flatMap(({ allowedBy }) => allowedBy.slice(0, 1)));
  return (
    reasonFor(assessment) ??
    (allowing.size > 0
      ? `allowed by ${[...allowing].map(nameOfRule).join(" and ")}`
      : "it starts nothing that needs a rule")
  );
}

export async function test(path: string, files: string[], { shell, json }: Options): Promise<number> {
  const policy = await openPolicy([path]);
  const diagnostics: Diagnostic[] = [];
  const sources = files.flatMap((file) => readSource(file, diagnostics));
  const tests = sources.flatMap((source) => readPolicyTests(source, diagnostics));
  if (diagnostics.length > 0) throw new Failure("could not read the tests", 1, renderDiagnostics(diagnostics, sources));

  const options = { ...thisPlace(), shell };
  const failures = tests.flatMap((each) => {
    const assessment = assess(policy, each.script, options);
    return assessment.decision === each.expected
      ? []
      : { ...each, actual: assessment.decision, reason: whyOf(assessment) };
  });
  const passed = tests.length - failures.length;
  if (json) {
    printJson({
      passed,
      failed: failures.length,
      failures: failures.map((each) => ({ ...each, expected: each.expected ?? null, actual: each.actual ?? null })),
    });
  } else {
    for (const { script, expected, actual, reason, ...place } of failures)
      print(
        `${showSource(place)}: ${paint("bold", shorten(printable(script), 200))}`,
        `  expected ${showDecision(expected)}, got ${showDecision(actual)}`,
        `  ${reason}`,
        "",
      );
    print(`${passed} passed, ${failures.length} failed`);
  }
  return failures.length > 0 ? 1 : 0;
}
