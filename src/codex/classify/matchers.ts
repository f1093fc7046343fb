import type { ArgMatcher, ArgType, ClassifyError } from "./types.ts";

export const NAMED_MATCHERS: Readonly<Record<string, ArgMatcher>> = {
  ARG_OPAQUE_VALUE: "OpaqueNonFile",
  ARG_RFILE: "ReadableFile",
  ARG_WFILE: "WriteableFile",
  ARG_RFILES: "ReadableFiles",
  ARG_RFILES_OR_CWD: "ReadableFilesOrCwd",
  ARG_POS_INT: "PositiveInteger",
  ARG_SED_COMMAND: "SedCommand",
  ARG_UNVERIFIED_VARARGS: "UnverifiedVarargs",
};

export function isVararg(matcher: ArgMatcher): boolean {
  return matcher === "ReadableFiles" || matcher === "ReadableFilesOrCwd" || matcher === "UnverifiedVarargs";
}

/** Always a fresh value, since results are the caller's to change. */
export function argTypeOf(matcher: ArgMatcher): ArgType {
  if (typeof matcher === "object") return { Literal: matcher.Literal };
  if (matcher === "ReadableFiles" || matcher === "ReadableFilesOrCwd") return "ReadableFile";
  return matcher === "UnverifiedVarargs" ? "Unknown" : matcher;
}

/** The digits of a number that fits in 64 bits, without leading zeros. */
function digitsOf(text: string): string | undefined {
  const digits = /^\+?\d+$/.test(text) ? text.replace(/^\+?0*/, "") : undefined;
  return digits !== undefined && (digits.length < 20 || (digits.length === 20 && digits <= "18446744073709551615"))
    ? digits
    : undefined;
}

export function valueError(type: ArgType, value: string): ClassifyError | undefined {
  if (typeof type === "object") {
    return value === type.Literal
      ? undefined
      : { type: "LiteralValueDidNotMatch", expected: type.Literal, actual: value };
  }
  if (type === "ReadableFile" || type === "WriteableFile") return value === "" ? { type: "EmptyFileName" } : undefined;
  if (type === "PositiveInteger") return digitsOf(value) ? undefined : { type: "InvalidPositiveInteger", value };
  if (type !== "SedCommand") return undefined;
  const lines = /^([^,]*),(.*)p$/.exec(value)?.slice(1);
  return lines?.every((line) => digitsOf(line) !== undefined)
    ? undefined
    : { type: "SedCommandNotProvablySafe", command: value };
}
