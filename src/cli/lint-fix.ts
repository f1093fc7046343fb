// `lint --fix`. Nothing is written until the new text has compiled to an equivalent policy with just those rules fewer.
import { lstatSync } from "node:fs";
import { diff } from "../analysis/diff.ts";
import { lintWithFixes } from "../analysis/lint.ts";
import { removeCalls } from "../frontend/remove-rules.ts";
import { MAX_SOURCE_BYTES } from "../frontend/source-file.ts";
import { readBytes } from "../node/files.ts";
import { writeAtomically } from "../node/write-files.ts";
import type { Source } from "../runtime/diagnostics.ts";
import { partsOf, ruleSetOf } from "../runtime/policy.ts";
import { printable } from "../runtime/printable.ts";
import type { Policy, PrefixRule, SourceLine } from "../runtime/types.ts";
import { compilePolicy } from "./compile-sources.ts";
import { Failure } from "./failure.ts";
import { printError } from "./output.ts";

const rulesOf = (policy: Policy): PrefixRule[] => ruleSetOf(partsOf(policy)).prefixRules;
const placeOf = (source: SourceLine | undefined): string => `${source?.line}:${source?.file}`;
const meaningOf = (rules: PrefixRule[]): string => JSON.stringify(rules.map(({ source: _, ...rule }) => rule));

export function removeRedundantRules(
  policy: Policy,
  sources: readonly Source[],
): { policy: Policy; removed: SourceLine[] } {
  const removable = new Set(lintWithFixes(policy).removable);
  const needed = new Set(rulesOf(policy).flatMap((rule) => (removable.has(rule) ? [] : placeOf(rule.source))));
  const edits = sources.map((source) => {
    const places = [...removable].flatMap((rule) =>
      rule.source?.file === source.name && !needed.has(placeOf(rule.source)) ? rule.source.line : [],
    );
    // Another policy may link to the same file, and need the rule.
    const isLink = places.length > 0 && lstatSync(source.name).isSymbolicLink();
    if (isLink) printError(`left ${printable(source.name)} as it is, because it is a symbolic link`);
    return {
      source,
      ...(places.length > 0 && !isLink
        ? removeCalls(source, new Set(places))
        : { text: source.text, removedLines: [] }),
    };
  });
  const removed = edits.flatMap(({ source, removedLines }) =>
    removedLines.map((line) => ({ file: source.name, line })),
  );
  if (removed.length === 0) return { policy, removed };

  const fixed = compilePolicy(
    edits.map(({ source, text }) => ({ path: source.name, bytes: Buffer.from(text) })),
    { quiet: true },
  ).policy;
  const { commands, hosts, settings, complete } = diff(policy, fixed);
  const gone = new Set(removed.map(placeOf));
  const isAsPlanned =
    meaningOf(rulesOf(fixed)) === meaningOf(rulesOf(policy).filter((rule) => !gone.has(placeOf(rule.source))));
  if (!complete || commands.length + hosts.length > 0 || settings || !isAsPlanned)
    throw new Failure(
      "nothing was written, because the policy without its redundant rules could not be shown to be the same",
    );
  const changed = edits.filter(({ removedLines }) => removedLines.length > 0);
  // Codex appends to a rule file whenever the user approves a prefix.
  const stale = changed.find(({ source }) => readBytes(source.name, MAX_SOURCE_BYTES).toString() !== source.text);
  if (stale) throw new Failure(`nothing was written, because ${stale.source.name} changed in the meantime`);
  writeAtomically(changed.map(({ source, text }) => [source.name, text]));
  return { policy: fixed, removed };
}
