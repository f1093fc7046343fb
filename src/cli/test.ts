import { resolve, win32 } from "node:path";
import type { Diagnostic } from "../base/diagnostics.ts";
import { printable } from "../base/printable.ts";
import { shorten, showSource } from "../base/show.ts";
import type { JudgeOptions } from "../judge/types.ts";
import { thisHome, thisPlace } from "../node/machine.ts";
import { projectAround } from "../node/project.ts";
import { readSource } from "../node/sources.ts";
import { failuresOf, readPolicyTests } from "../review/test.ts";
import { isWindowsPath } from "../script/windows-paths.ts";
import { renderDiagnostics } from "./diagnostics.ts";
import { Failure } from "./failure.ts";
import { openPolicyOr } from "./open-policy.ts";
import { print } from "./output.ts";
import { paint, printJson, showDecision } from "./terminal.ts";

interface Options extends Pick<JudgeOptions, "shell" | "cwd" | "project"> {
  json?: boolean;
}

/** A Windows path stays as it is, so that tests for Windows run anywhere. */
function folderAt(folder: string, from: string): string {
  const home = thisHome();
  const expanded = home === undefined ? folder : folder.replace(/^~(?=[\\/]|$)/, () => home);
  if (isWindowsPath(expanded)) return expanded;
  return isWindowsPath(from) ? win32.resolve(from, expanded) : resolve(from, expanded);
}

export async function test(path: string | undefined, files: string[], { json, ...given }: Options): Promise<number> {
  const { cwd: here, home } = thisPlace();
  const cwd = folderAt(given.cwd ?? ".", here);
  const around = given.cwd === undefined ? undefined : projectAround(cwd, home);
  const project = given.project === undefined ? around : folderAt(given.project, here);
  const policy = await openPolicyOr(path, project);
  const diagnostics: Diagnostic[] = [];
  const sources = files.flatMap((file) => readSource(file, diagnostics));
  const tests = sources.flatMap((source) => readPolicyTests(source, diagnostics));
  if (diagnostics.length > 0) throw new Failure("could not read the tests", 1, renderDiagnostics(diagnostics, sources));

  const failures = failuresOf(policy, tests, (own) => {
    const ownProject = own.project === undefined ? undefined : folderAt(own.project, cwd);
    return {
      shell: own.shell ?? given.shell,
      cwd: folderAt(own.cwd ?? ".", ownProject ?? cwd),
      project: ownProject ?? project ?? cwd,
      home,
    };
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
