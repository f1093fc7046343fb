import type { Diagnostic } from "../base/diagnostics.ts";
import { printable } from "../base/printable.ts";
import { showSource } from "../base/show.ts";
import { removeRedundantRules } from "../node/lint-fix.ts";
import { lint as findingsOf } from "../review/lint/lint.ts";
import { loadPolicy } from "../runtime/table/loader.ts";
import { compilePolicy } from "./compile-sources.ts";
import { renderDiagnostics } from "./diagnostics.ts";
import { usageError } from "./failure.ts";
import { annotationOf } from "./github.ts";
import { openPolicyOr, openTable } from "./open-policy.ts";
import { print, printError, STDOUT, write } from "./output.ts";
import { plural, printJson } from "./terminal.ts";

interface Options {
  fix?: boolean;
  json?: boolean;
  format: "text" | "json" | "github";
}

export async function lint(path: string | undefined, { fix, json, format }: Options): Promise<number> {
  if (fix && path === undefined) usageError("--fix needs the name of the folder or file to change");
  const opened = path === undefined ? { table: await openPolicyOr(path) } : openTable(path, loadPolicy);
  if (fix && "table" in opened) usageError("--fix needs the .rules files, not a table");
  const warnings: Diagnostic[] = [];
  // No line of the source is ever shown, since it may hold a credential.
  let { policy, sources } =
    "table" in opened ? { policy: opened.table, sources: [] } : compilePolicy([opened], { withoutSource: warnings });
  if (fix) {
    const fixed = removeRedundantRules(policy, sources, (file) =>
      printError(`left ${printable(file)} as it is, because it is a symbolic link`),
    );
    policy = fixed.policy;
    for (const source of fixed.removed) printError(`removed the redundant rule at ${showSource(source)}`);
  }
  const findings = [...warnings, ...findingsOf(policy)];
  if (json || format === "json") printJson(findings);
  else if (format === "github") write(STDOUT, findings.map((finding) => `${annotationOf(finding)}\n`).join(""));
  else
    print(
      renderDiagnostics(findings, [], STDOUT) +
        (findings.length === 0 ? "no findings" : plural(findings.length, "finding")),
    );
  return findings.length > 0 ? 1 : 0;
}
