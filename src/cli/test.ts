import type { Diagnostic } from "../base/diagnostics.ts";
import { printable } from "../base/printable.ts";
import { shorten, showSource } from "../base/show.ts";
import type { JudgeOptions } from "../judge/types.ts";
import { thisPlace } from "../node/machine.ts";
import { readSource } from "../node/sources.ts";
import { failuresOf, readPolicyTests } from "../review/test.ts";
import { renderDiagnostics } from "./diagnostics.ts";
import { Failure } from "./failure.ts";
import { openPolicyOr } from "./open-policy.ts";
import { print } from "./output.ts";
import { paint, printJson, showDecision } from "./terminal.ts";

interface Options extends Pick<JudgeOptions, "shell"> {
  json?: boolean;
}

export async function test(path: string | undefined, files: string[], { shell, json }: Options): Promise<number> {
  const policy = await openPolicyOr(path);
  const diagnostics: Diagnostic[] = [];
  const sources = files.flatMap((file) => readSource(file, diagnostics));
  const tests = sources.flatMap((source) => readPolicyTests(source, diagnostics));
  if (diagnostics.length > 0) throw new Failure("could not read the tests", 1, renderDiagnostics(diagnostics, sources));

  const failures = failuresOf(policy, tests, { ...thisPlace(), shell });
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
