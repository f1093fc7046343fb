// Holds a command's arguments against one spec.
import type { Argv } from "../../runtime/types.ts";
import { argTypeOf, valueError } from "./matchers.ts";
import { alignPositionals } from "./positionals.ts";
import type { ClassifyError, Exec, Positional, ProgramSpec } from "./types.ts";

type DeclaredOption = ProgramSpec["options"][number];
type OptionUse = [option: DeclaredOption, attached?: string];

export type SpecTest = (args: Argv) => Exec | ClassifyError;

/** The declared options that one word stands for; the last is `undefined` if the word holds an unknown one. */
function optionsIn(
  word: string,
  spec: ProgramSpec,
  declared: ReadonlyMap<string, DeclaredOption>,
): (OptionUse | undefined)[] {
  const whole = declared.get(word);
  if (whole) return [[whole]];
  if (word.startsWith("--")) {
    const equals = spec.combinedFormat ? word.indexOf("=") : -1;
    const option = equals < 0 ? undefined : declared.get(word.slice(0, equals));
    return [option?.value ? [option, word.slice(equals + 1)] : undefined];
  }
  const letters = Array.from(word.slice(1));
  if (!spec.optionBundling || letters.length < 2) return [undefined];
  const uses: OptionUse[] = [];
  for (const [at, letter] of letters.entries()) {
    const option = letter === "-" ? undefined : declared.get(`-${letter}`);
    if (!option) return [undefined];
    if (option.value) return [...uses, at + 1 < letters.length ? [option, letters.slice(at + 1).join("")] : [option]];
    uses.push([option]);
  }
  return uses;
}

export function testFor(spec: ProgramSpec): SpecTest {
  const { program } = spec;
  const declared = new Map(spec.options.map((option) => [option.name, option]));
  return (words) => {
    const flags: Exec["flags"] = [];
    const opts: Exec["opts"] = [];
    const positionals: Positional[] = [];
    let optionsEnded = false;
    let operandBeforeScript: Positional | null | undefined;
    for (let index = 0; index < words.length; index++) {
      const word = words[index]!;
      if (optionsEnded || word[0] !== "-") positionals.push({ index, value: word });
      else if (word === "--") {
        optionsEnded = spec.optionBundling || spec.combinedFormat;
        if (!optionsEnded) return { type: "DoubleDashNotSupportedYet", program };
      } else {
        for (const use of optionsIn(word, spec, declared)) {
          if (!use) return { type: "UnknownOption", program, option: word };
          const [{ name, value: matcher }, attached] = use;
          if (!matcher) {
            flags.push({ name });
            continue;
          }
          const value = attached ?? words[++index];
          if (value === undefined) return { type: "OptionMissingValue", program, option: name };
          if (attached === undefined && value[0] === "-")
            return { type: "OptionFollowedByOptionInsteadOfValue", program, option: name, value };
          const type = argTypeOf(matcher);
          const error = valueError(type, value);
          if (error) return error;
          opts.push({ name, value, type });
          if (type === "SedCommand" && operandBeforeScript === undefined) operandBeforeScript = positionals[0] ?? null;
        }
      }
    }
    const args = alignPositionals(spec, positionals);
    if (!Array.isArray(args)) return args;
    const used = new Set(opts.map((opt) => opt.name));
    const missing = spec.required.filter((name) => !used.has(name));
    if (missing.length > 0) return { type: "MissingRequiredOptions", program, options: missing };
    // A sed that stops reading options at its first operand would run that operand as the script.
    if (operandBeforeScript && spec.forbidden === undefined)
      return { type: "SedCommandNotProvablySafe", command: operandBeforeScript.value };
    return { program, flags, opts, args, system_path: [...spec.systemPath] };
  };
}
