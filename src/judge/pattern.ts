// A restriction's arguments, with one token chosen at each position, read as a program would read them.
import { type Guesses, readOptions, type Syntax, type Syntaxes } from "../shell/options.ts";

export interface PatternOption {
  name: string;
  value: string | undefined;
  /** How many times the options had ended before it, as at git's subcommand; `undefined` if it may stand anywhere. */
  scope: number | undefined;
}

export interface Pattern {
  operands: string[];
  options: PatternOption[];
}

/** `takesValue` settles it for an option that the syntax does not know. */
export function readPattern(
  tokens: readonly string[],
  root: Syntax,
  syntaxes: Syntaxes,
  guesses: Guesses & { takesValue(name: string): boolean },
): Pattern {
  const pattern: Pattern = { operands: [], options: [] };
  let [syntax, scope, isClosed] = [root, 0, false];
  function pass(operand: string | undefined): void {
    if (syntax.optionsEnd) [scope, isClosed] = [scope + 1, false];
    syntax = syntaxes.after(syntax, operand);
  }
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    if (isClosed || token[0] !== "-") {
      pattern.operands.push(token);
      pass(token);
      continue;
    }
    isClosed = token === "--" && syntax.style !== "find";
    const options =
      token === "--"
        ? [{ name: token, arity: "flag" as const, value: undefined }]
        : readOptions(token, syntax, guesses);
    for (const option of options) {
      const { name, arity } = option;
      const next = option === options.at(-1) && option.value === undefined ? tokens[at + 1] : undefined;
      const isOpen = arity === undefined && (option.value !== undefined || (next !== undefined && next[0] !== "-"));
      const takesValue = isOpen ? guesses.takesValue(name) : arity === "value";
      const value = option.value ?? (takesValue && next !== undefined ? tokens[++at] : undefined);
      const floats = syntax.optionsEnd === "subcommand" && !syntax.options.has(name);
      pattern.options.push({ name, value, scope: floats ? undefined : scope });
      if (syntax.lastOptions?.includes(name)) pass(undefined);
    }
  }
  return pattern;
}
