import type { Budget } from "./budget.ts";
import { excerpt, fail } from "./errors.ts";

const WORD = 2n ** 63n;
const LONGEST_SHIFT = 100_000n;

/** Charges one pass over an integer, and returns its size in 64-bit words. */
export function chargeInteger(value: bigint, budget: Budget): number {
  if (value < WORD && value >= -WORD) return 1;
  const words = Math.ceil(value.toString(16).length / 16);
  budget.step(2 * words);
  budget.allocate(16 * words);
  return words;
}

export function integerText(value: bigint, radix: number, budget: Budget): string {
  budget.scan(chargeInteger(value, budget) ** 2);
  return value.toString(radix);
}

function floorDivide(left: bigint, right: bigint): bigint {
  if (right === 0n) fail("division by zero");
  const quotient = left / right;
  return left < 0n !== right < 0n && quotient * right !== left ? quotient - 1n : quotient;
}

function integerOperation(operator: string, left: bigint, right: bigint, budget: Budget): bigint | undefined {
  budget.scan(chargeInteger(left, budget) * chargeInteger(right, budget));
  switch (operator) {
    case "+":
      return left + right;
    case "-":
      return left - right;
    case "*":
      return left * right;
    case "//":
      return floorDivide(left, right);
    case "%":
      return left - right * floorDivide(left, right);
    case "&":
      return left & right;
    case "|":
      return left | right;
    case "^":
      return left ^ right;
    case ">>":
      return right < 0n ? fail("the shift count is negative") : left >> right;
    case "<<":
      if (right < 0n || (right > LONGEST_SHIFT && left !== 0n)) fail("the shift count must be from 0 to 100000");
      if (left !== 0n) budget.allocate(Number(right) / 8);
      return left << right;
    default:
      return undefined;
  }
}

function floatOperation(operator: string, left: number, right: number): number | undefined {
  if (right === 0 && (operator === "/" || operator === "//" || operator === "%")) fail("division by zero");
  switch (operator) {
    case "+":
      return left + right;
    case "-":
      return left - right;
    case "*":
      return left * right;
    case "/":
      return left / right;
    case "//":
      return Math.floor(left / right);
    case "%": {
      const remainder = left % right;
      return remainder !== 0 && remainder < 0 !== right < 0 ? remainder + right : remainder + 0;
    }
    default:
      return undefined;
  }
}

/** `undefined` if the operator does not apply. */
export function arithmetic(
  operator: string,
  left: bigint | number,
  right: bigint | number,
  budget: Budget,
): bigint | number | undefined {
  if (typeof left === "bigint" && typeof right === "bigint" && operator !== "/")
    return integerOperation(operator, left, right, budget);
  return floatOperation(operator, Number(left), Number(right));
}

export function truncate(value: number): bigint {
  return Number.isFinite(value) ? BigInt(Math.trunc(value)) : fail(`${floatText(value)} has no integer value`);
}

/** Six decimals, rounded as the fraction alone would be. */
export function fixedText(value: number): string {
  if (!Number.isFinite(value)) return floatText(value);
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  const size = Math.abs(value);
  if (size >= 1e21) return `${sign}${BigInt(size)}.000000`;
  // toFixed rounds an exact tie up; Codex rounds it to even.
  const isTie = Number.isInteger(size * 128) && (size * 128) % 2 === 1;
  const cut = size.toFixed(7).slice(0, -1);
  return sign + (isTie && Number(cut.at(-1)) % 2 === 0 ? cut : size.toFixed(6));
}

export function scientificText(value: number, keepZeros: boolean): string {
  if (!Number.isFinite(value)) return floatText(value);
  const [digits, exponent] = value.toExponential(6).split("e") as [string, string];
  const mantissa = (Object.is(value, -0) ? "-" : "") + (keepZeros ? digits : digits.replace(/\.?0+$/, ""));
  return `${mantissa}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

export function floatText(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "+inf" : "-inf";
  if (value !== 0 && Math.abs(Math.floor(Math.log10(Math.abs(value)))) >= 6) return scientificText(value, false);
  return Object.is(value, -0) ? "-0.0" : Number.isInteger(value) ? `${value}.0` : String(value);
}

const BASE_PREFIXES = new Map(Object.entries({ "0b": 2, "0o": 8, "0x": 16 }));

/** Base 0 takes the base from a prefix. */
export function parseInteger(text: string, base: number, budget: Budget): bigint {
  if (base !== 0 && (base < 2 || base > 36)) fail("the base must be 0, or from 2 to 36");
  budget.step(text.length);
  budget.scan(text.length ** 2 / 16);
  const unsigned = text.replace(/^[-+]/, "");
  const prefixBase = BASE_PREFIXES.get(unsigned.slice(0, 2).toLowerCase());
  const radix = base || prefixBase || 10;
  const digits = prefixBase === radix ? unsigned.slice(2) : unsigned;
  const refuse = (): never => fail(`\`${excerpt(text)}\` is not an integer in base ${radix}`);
  let value = digits === "" ? refuse() : 0n;
  for (const character of digits) {
    const digit = Number.parseInt(character, radix);
    value = Number.isNaN(digit) ? refuse() : value * BigInt(radix) + BigInt(digit);
  }
  return text[0] === "-" ? -value : value;
}

export function parseFloatText(text: string): number {
  if (/^[-+]?nan$/i.test(text)) return Number.NaN;
  if (/^[-+]?inf(?:inity)?$/i.test(text)) return text[0] === "-" ? -Infinity : Infinity;
  const value = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  return Number.isFinite(value) ? value : fail(`\`${excerpt(text)}\` is not a float`);
}
