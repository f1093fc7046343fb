// Runs one `.policy` file: its builtins add to the program set, and then its examples are checked.

import { RulescError } from "../base/errors.ts";
import { joinWords } from "../base/words.ts";
import { NAMED_MATCHERS } from "../codex/classify/matchers.ts";
import { compileNewPattern } from "../codex/classify/regex.ts";
import { testFor } from "../codex/classify/spec.ts";
import type { ArgMatcher, ProgramSet, ProgramSpec } from "../codex/classify/types.ts";
import type { Budget } from "../starlark/budget.ts";
import { compareStrings } from "../starlark/compare.ts";
import { excerpt, StarlarkError } from "../starlark/errors.ts";
import { run } from "../starlark/run.ts";
import { asBool, asList, type Body, builtin, wrongType } from "../starlark/signature.ts";
import { List, Opaque, type Thread, type Value } from "../starlark/values.ts";
import { type DeclaredSpec, deadDeclarations, hiddenForbidden } from "./program-warnings.ts";
import { invalid, readText, readTexts } from "./rule-arguments.ts";
import type { Problem, SourceFile } from "./source-file.ts";
import { parseFile, positionOfItem } from "./starlark-file.ts";

/** What the files of one compile build together. */
export interface ProgramCompilation {
  readonly set: ProgramSet;
  readonly byProgram: Map<string, DeclaredSpec[]>;
  readonly strict: boolean;
}

class OptionValue extends Opaque {
  readonly option: ProgramSpec["options"][number];
  readonly required: boolean;

  constructor(option: OptionValue["option"], required: boolean) {
    super("Opt", `opt(${option.name})`);
    this.option = option;
    this.required = required;
  }
}

const MATCHERS = new Map<Value, ArgMatcher>(
  Object.entries(NAMED_MATCHERS).map(([name, matcher]) => [new Opaque("ArgMatcher", name), matcher]),
);
const SPEC_PARAMETERS =
  "program system_path? option_bundling? combined_format? options? args? forbidden? should_match? should_not_match?";

function readMatcher(value: Value, what: string, budget: Budget): ArgMatcher {
  budget.allocate(32);
  if (typeof value === "string") return { Literal: readText(value, what, budget) };
  return MATCHERS.get(value) ?? wrongType(value, what, "a string or a matcher such as `ARG_RFILE`");
}

function readOptions(value: Value, budget: Budget): Pick<ProgramSpec, "options" | "required"> {
  const names = new Set<string>();
  const given = asList(value, "`options`").map((item) => {
    if (!(item instanceof OptionValue)) return wrongType(item, "each item of `options`", "a `flag(…)` or an `opt(…)`");
    const { name, value: matcher } = item.option;
    budget.allocate(128 + name.length + (typeof matcher === "object" ? matcher.Literal.length : 0));
    if (names.has(name)) invalid(`duplicate flag: ${excerpt(name)}`);
    names.add(name);
    return item;
  });
  const required = given.filter((item) => item.required).map((item) => item.option.name);
  return { options: given.map((item) => item.option), required: required.sort(compareStrings) };
}

function readSpec(given: Value[], { budget, site }: Thread): DeclaredSpec {
  const none = new List([]);
  const [
    program,
    systemPath = none,
    bundling = false,
    combined = false,
    options = none,
    args = none,
    forbidden,
    ...examples
  ] = given;
  budget.allocate(1024);
  const spec: ProgramSpec = {
    program: readText(program, "`program`", budget),
    systemPath: readTexts(systemPath, "`system_path`", budget),
    optionBundling: asBool(bundling, "`option_bundling`"),
    combinedFormat: asBool(combined, "`combined_format`"),
    ...readOptions(options, budget),
    args: asList(args, "`args`").map((item) => readMatcher(item, "each item of `args`", budget)),
    ...(forbidden !== undefined && { forbidden: readText(forbidden, "`forbidden`", budget) }),
  };
  const examplesOf = (name: string, offset: number, list: Value = none): DeclaredSpec["examples"] =>
    asList(list, `\`${name}\``).map((item, index) => {
      budget.step(8 + spec.args.length + spec.required.length);
      return {
        args: readTexts(item, "an example", budget),
        shouldMatch: offset === 0,
        at: positionOfItem(site, name, 7 + offset, index),
      };
    });
  return {
    spec,
    test: testFor(spec),
    examples: [...examplesOf("should_match", 0, examples[0]), ...examplesOf("should_not_match", 1, examples[1])],
    at: site.at,
  };
}

function failingExamples({ spec, test, examples }: DeclaredSpec): Problem[] {
  return examples.flatMap(({ args, shouldMatch, at }): Problem[] => {
    const outcome = test(args);
    if ("type" in outcome !== shouldMatch) return [];
    const shown = `\`${excerpt(joinWords([spec.program, ...args]))}\``;
    if (!shouldMatch)
      return [{ code: "example", at, message: `the \`should_not_match\` example ${shown} is accepted by its spec` }];
    return [
      {
        code: "example",
        at,
        message: `the \`should_match\` example ${shown} is refused by its spec`,
        help: JSON.stringify(outcome).slice(0, 300),
      },
    ];
  });
}

export function runPolicyFile(file: SourceFile, { set, byProgram, strict }: ProgramCompilation): void {
  const declared: DeclaredSpec[] = [];

  const forbidSubstrings: Body = ([strings], { budget, site }) => {
    for (const substring of readTexts(strings, "`strings`", budget)) {
      if (substring === "")
        file.report("warning", {
          code: "forbids-everything",
          message: "the empty substring forbids every command that has an argument",
          at: site.at,
        });
      set.substrings.push(substring);
    }
    return null;
  };

  const forbidProgramRegex: Body = ([regex, reason], { budget }) => {
    const pattern = { regex: readText(regex, "`regex`", budget), reason: readText(reason, "`reason`", budget) };
    try {
      budget.step(1000 + 100 * (pattern.regex.length + compileNewPattern(pattern.regex).programSize()));
    } catch (error) {
      throw error instanceof RulescError ? new StarlarkError(error.code, error.message) : error;
    }
    set.patterns.push(pattern);
    return null;
  };

  const globals = [
    ...(MATCHERS.keys() as Iterable<Opaque>),
    builtin("flag", "name", ([name], { budget }) => new OptionValue({ name: readText(name, "`name`", budget) }, false)),
    builtin("opt", "name type required?", ([name, type, required = false], { budget }) => {
      const option = { name: readText(name, "`name`", budget), value: readMatcher(type!, "`type`", budget) };
      return new OptionValue(option, asBool(required, "`required`"));
    }),
    builtin("define_program", SPEC_PARAMETERS, (args, thread) => {
      declared.push(readSpec(args, thread));
      return null;
    }),
    builtin("forbid_substrings", "strings", forbidSubstrings),
    builtin("forbid_program_regex", "regex reason", forbidProgramRegex),
  ];
  run(parseFile(file, strict).statements, new Map(globals.map((value) => [value.text, value])));

  for (const each of declared) {
    const siblings = byProgram.get(each.spec.program) ?? [];
    for (const problem of failingExamples(each)) file.report("error", problem);
    for (const problem of [...deadDeclarations(each), ...hiddenForbidden(each, siblings)])
      file.report("warning", problem);
    siblings.push(each);
    byProgram.set(each.spec.program, siblings);
    set.specs.push(each.spec);
  }
}
