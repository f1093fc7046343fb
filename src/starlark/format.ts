// The `%` operator and `.format()`.
import type { Budget } from "./budget.ts";
import { excerpt, fail } from "./errors.ts";
import { fixedText, floatText, integerText, scientificText, truncate } from "./numbers.ts";
import { repr, str } from "./repr.ts";
import { type Arguments, isNumber, Tuple, typeOf, type Value } from "./values.ts";

/** Replaces each match, paying for the result as it grows. */
function substitute(template: string, pattern: RegExp, budget: Budget, replace: (match: string) => string): string {
  budget.allocateText(template.length);
  let result = "";
  let copied = 0;
  for (const { 0: match, index } of template.matchAll(pattern)) {
    const text = replace(match);
    budget.step(4);
    budget.allocateText(text.length + 24);
    result += template.slice(copied, index) + text;
    copied = index + match.length;
  }
  return result + template.slice(copied);
}

function convert(letter: string, value: Value, budget: Budget): string {
  if (letter === "s") return str(value, budget);
  if (letter === "r") return repr(value, budget);
  if (!isNumber(value) || (typeof value === "number" && "oxX".includes(letter))) {
    return fail(`\`%${letter}\` cannot format a value of type ${typeOf(value)}`);
  }
  const lower = letter.toLowerCase();
  if (lower === "f") return fixedText(Number(value));
  if (lower === "e" || lower === "g") {
    const text = lower === "e" ? scientificText(Number(value), true) : floatText(Number(value));
    return letter === lower ? text : text.replace("e", "E");
  }
  const integer = typeof value === "number" ? truncate(value) : value;
  if (typeof value === "number" && BigInt.asIntN(32, integer) !== integer)
    fail("`%d` cannot format a float that does not fit in 32 bits", "convert it with `int(…)` first");
  const text = integerText(integer, lower === "d" ? 10 : lower === "o" ? 8 : 16, budget);
  return letter === "X" ? text.toUpperCase() : text;
}

export function percentFormat(template: string, operand: Value, budget: Budget): string {
  const values = operand instanceof Tuple ? operand.items : [operand];
  let used = 0;
  const result = substitute(template, /%.?/gs, budget, (match) => {
    if (match === "%%") return "%";
    if (!/[srdoxXeEfFgG]/.test(match))
      fail(`\`${match}\` is not a format`, "there are no flags, widths or names; `%%` is a percent sign");
    if (used === values.length) fail("there are too few values for the format");
    return convert(match[1]!, values[used++]!, budget);
  });
  return used < values.length ? fail("there are too many values for the format") : result;
}

export function braceFormat(template: string, { positional, named }: Arguments, budget: Budget): string {
  const byName = new Map(named);
  let automatic = 0;
  let numbered = false;
  return substitute(template, /\{\{|\}\}|\{[^{}]*\}|[{}]/g, budget, (match) => {
    if (match === "{{" || match === "}}") return match[0]!;
    const [, field, conversion] = /^\{([^!:.,[\]]*)(?:!([rs]))?\}$/.exec(match) ?? [];
    if (field === undefined)
      return fail(`\`${excerpt(match)}\` is not a format field`, "use `{}`, `{0}` or `{name}`, and `{{` for a brace");
    const isIndex = /^\d+$/.test(field);
    const value = field === "" ? positional[automatic++] : isIndex ? positional[Number(field)] : byName.get(field);
    numbered ||= isIndex;
    if (numbered && automatic > 0) fail("`{}` and `{0}` cannot be mixed");
    if (value === undefined) return fail(`there is no value for \`${excerpt(match)}\``);
    return (conversion === "r" ? repr : str)(value, budget);
  });
}
