import { masked } from "../base/credentials.ts";
import type { Diagnostic } from "../base/diagnostics.ts";
import { printable } from "../base/printable.ts";
import { showSource } from "../base/show.ts";
import { errorCode } from "../node/files.ts";
import { removeRedundantRules } from "../node/lint-fix.ts";
import { lint as findingsOf } from "../review/lint/lint.ts";
import { loadPolicy } from "../runtime/table/loader.ts";
import type { Policy } from "../runtime/types.ts";
import { compilePolicy } from "./compile-sources.ts";
import { renderDiagnostics } from "./diagnostics.ts";
import { Failure, isFailure, usageError } from "./failure.ts";
import { annotationOf } from "./github.ts";
import { openPolicyOr, openTable } from "./open-policy.ts";
import { print, printError, STDOUT, write } from "./output.ts";
import { plural, printJson } from "./terminal.ts";

interface Options {
  fix?: boolean;
  json?: boolean;
  format: "text" | "json" | "github";
}

/** The warnings and errors of compiling go to `compiled`. */
async function open(path: string | undefined, fix: boolean, compiled: Diagnostic[]): Promise<Policy> {
  const opened = path === undefined ? { table: await openPolicyOr(path) } : openTable(path, loadPolicy);
  if (fix && "table" in opened) usageError("--fix needs the .rules files, not a table");
  // No line of the source is ever shown, since it may hold a credential.
  let { policy, sources } =
    "table" in opened ? { policy: opened.table, sources: [] } : compilePolicy([opened], { withoutSource: compiled });
  if (fix) {
    const fixed = removeRedundantRules(policy, sources, (file) =>
      printError(`left ${printable(file)} as it is, because it is a symbolic link`),
    );
    policy = fixed.policy;
    for (const source of fixed.removed) printError(`removed the redundant rule at ${showSource(source)}`);
  }
  return policy;
}

/** The compiler quotes the words that it refuses. */
const withoutSecrets = ({ message, help, ...rest }: Diagnostic): Diagnostic => ({
  ...rest,
  message: masked(message),
  ...(help !== undefined && { help: masked(help) }),
});

function printForTools(findings: readonly Diagnostic[], format: "json" | "github"): void {
  if (format === "json") printJson(findings);
  else write(STDOUT, findings.map((each) => `${annotationOf({ ...each, file: each.file || undefined })}\n`).join(""));
}

export async function lint(path: string | undefined, options: Options): Promise<number> {
  const { fix = false, json } = options;
  const format = json ? "json" : options.format;
  if (fix && path === undefined) usageError("--fix needs the name of the folder or file to change");
  const compiled: Diagnostic[] = [];
  const policy = await open(path, fix, compiled).catch((error: unknown) => {
    const isUnloadable = isFailure(error) ? error.exitCode === 1 : errorCode(error) === "no-policy";
    if (!isUnloadable || !(error instanceof Error)) throw error;
    const shown = compiled.map(withoutSecrets);
    const message = masked(error.message);
    const whole: Diagnostic = { severity: "error", code: "unreadable", message, file: path ?? "" };
    if (format !== "text") printForTools(shown.length > 0 ? shown : [whole], format);
    throw new Failure(message, 1, renderDiagnostics(shown, []));
  });
  const findings = [...compiled.map(withoutSecrets), ...findingsOf(policy)];
  if (format !== "text") printForTools(findings, format);
  else
    print(
      renderDiagnostics(findings, [], STDOUT) +
        (findings.length === 0 ? "no findings" : plural(findings.length, "finding")),
    );
  return findings.length > 0 ? 1 : 0;
}
