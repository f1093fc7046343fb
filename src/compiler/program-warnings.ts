// Declarations that load, as they always have, but cannot do what they seem to.

import { joinWords } from "../base/words.ts";
import { isVararg } from "../codex/classify/matchers.ts";
import type { SpecTest } from "../codex/classify/spec.ts";
import type { ArgMatcher, ProgramSpec } from "../codex/classify/types.ts";
import type { Argv } from "../runtime/types.ts";
import { excerpt } from "../starlark/errors.ts";
import type { Problem } from "./source-file.ts";

export interface DeclaredSpec {
  spec: ProgramSpec;
  test: SpecTest;
  examples: { args: Argv; shouldMatch: boolean; at: number }[];
  at: number;
}

/** Keeps the search for a hiding spec linear in the size of the file. */
const MOST_RIVALS = 100;

export function deadDeclarations({ spec, at }: DeclaredSpec): Problem[] {
  const messages: string[] = [];
  if (spec.args.filter(isVararg).length > 1) messages.push("this spec has two varargs, so it accepts no command");
  for (const { name } of spec.options) {
    if (name[0] !== "-")
      messages.push(`the option \`${excerpt(name)}\` is never recognized, because it does not start with \`-\``);
    if (name === "--") messages.push("`--` is never recognized as an option");
  }
  for (const matcher of spec.optionBundling || spec.combinedFormat
    ? []
    : [...spec.args, ...spec.options.map((option) => option.value)]) {
    if (typeof matcher === "object" && matcher.Literal[0] === "-") {
      messages.push(`the literal \`${excerpt(matcher.Literal)}\` never matches, because it is read as an option`);
    }
  }
  return messages.map((message) => ({ code: "never-applies", message, at }));
}

function sampleOf(matcher: ArgMatcher, rival: ArgMatcher | undefined): string {
  if (typeof matcher === "object") return matcher.Literal;
  if (matcher === "SedCommand" || matcher === "PositiveInteger") return matcher === "SedCommand" ? "1,2p" : "1";
  return rival ? sampleOf(rival, undefined) : "x";
}

/** Small commands for `spec`, made to look as much like those of `rival` as they can. */
function samplesOf(spec: ProgramSpec, rival: ProgramSpec): Argv[] {
  const required = new Set([...spec.required, ...rival.required]);
  const options = spec.options.flatMap(({ name, value }) =>
    value && required.has(name) ? [name, sampleOf(value, undefined)] : [],
  );
  return [0, 1, Math.max(0, rival.args.length - spec.args.length + 1)].map((repeats) => {
    const matchers = spec.args.flatMap((matcher) => Array<ArgMatcher>(isVararg(matcher) ? repeats : 1).fill(matcher));
    return [...options, ...matchers.map((matcher, index) => sampleOf(matcher, rival.args[index]))];
  });
}

/** Names a command that this forbidding spec accepts, but an earlier spec of its program accepts first. */
export function hiddenForbidden(
  { spec, test, examples, at }: DeclaredSpec,
  earlier: readonly DeclaredSpec[],
): Problem[] {
  if (spec.forbidden === undefined) return [];
  for (const rival of earlier.slice(0, MOST_RIVALS).filter((other) => other.spec.forbidden === undefined)) {
    const candidates = [...examples.map((example) => example.args), ...samplesOf(spec, rival.spec)];
    const hidden = candidates.find((args) => !("type" in test(args)) && !("type" in rival.test(args)));
    if (!hidden) continue;
    const message = `\`${excerpt(joinWords([spec.program, ...hidden]))}\` is not forbidden, because an earlier spec accepts it`;
    return [{ code: "hidden-forbidden", message, help: "define the forbidding spec first", at }];
  }
  return [];
}
