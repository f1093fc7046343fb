// `lint --fix`. Nothing is written until the new text has compiled to an equivalent policy with just those rules fewer.
import { lstatSync } from "node:fs";
import type { Source } from "../base/diagnostics.ts";
import { RulescError } from "../base/errors.ts";
import { compileInputs } from "../compiler/compile.ts";
import { removeCalls } from "../compiler/remove-rules.ts";
import { MAX_SOURCE_BYTES } from "../compiler/source-file.ts";
import { diff } from "../review/diff/diff.ts";
import { lintWithFixes } from "../review/lint/lint.ts";
import { partsOf, ruleSetOf } from "../runtime/policy.ts";
import type { Policy, PrefixRule, SourceLine } from "../runtime/types.ts";
import { readBytes } from "./files.ts";
import { THIS_PLATFORM, thisPlace } from "./machine.ts";
import { addFile, noSources } from "./sources.ts";
import { writeAtomically } from "./write-files.ts";

const rulesOf = (policy: Policy): PrefixRule[] => ruleSetOf(partsOf(policy)).prefixRules;
const placeOf = (source: SourceLine | undefined): string => `${source?.line}:${source?.file}`;
const meaningOf = (rules: PrefixRule[]): string => JSON.stringify(rules.map(({ source: _, ...rule }) => rule));

function refuse(why: string): never {
  throw new RulescError("not-fixed", `nothing was written, because ${why}`);
}

function recompile(sources: readonly Source[]): Policy | undefined {
  const found = noSources();
  for (const source of sources) addFile(found, source.name, [source]);
  const compiled = compileInputs(found, { platform: THIS_PLATFORM, place: thisPlace() });
  return compiled.ok ? compiled.policy : undefined;
}

export function removeRedundantRules(
  policy: Policy,
  sources: readonly Source[],
  onLink: (file: string) => void,
): { policy: Policy; removed: SourceLine[] } {
  const removable = new Set(lintWithFixes(policy).removable);
  const needed = new Set(rulesOf(policy).flatMap((rule) => (removable.has(rule) ? [] : placeOf(rule.source))));
  const edits = sources.map((source) => {
    const places = [...removable].flatMap((rule) =>
      rule.source?.file === source.name && !needed.has(placeOf(rule.source)) ? rule.source.line : [],
    );
    // Another policy may link to the same file, and need the rule.
    const isLink = places.length > 0 && lstatSync(source.name).isSymbolicLink();
    if (isLink) onLink(source.name);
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

  const unproved = "the policy without its redundant rules could not be shown to be the same";
  const fixed = recompile(edits.map(({ source, text }) => ({ name: source.name, text }))) ?? refuse(unproved);
  const { commands, hosts, settings, complete } = diff(policy, fixed);
  const gone = new Set(removed.map(placeOf));
  const isAsPlanned =
    meaningOf(rulesOf(fixed)) === meaningOf(rulesOf(policy).filter((rule) => !gone.has(placeOf(rule.source))));
  if (!complete || commands.length + hosts.length > 0 || settings || !isAsPlanned) refuse(unproved);
  const changed = edits.filter(({ removedLines }) => removedLines.length > 0);
  // Codex appends to a rule file whenever the user approves a prefix.
  const stale = changed.find(({ source }) => readBytes(source.name, MAX_SOURCE_BYTES).toString() !== source.text);
  if (stale) refuse(`${stale.source.name} changed in the meantime`);
  writeAtomically(changed.map(({ source, text }) => [source.name, text]));
  return { policy: fixed, removed };
}
