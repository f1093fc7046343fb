export { policyToBytes as toBytes } from "./emit/policy-bytes.ts";
export { type CompileOptions, compile } from "./frontend/compile.ts";
export type { Compiled, Diagnostic, Source } from "./runtime/diagnostics.ts";
export { RulescError } from "./runtime/errors.ts";
export type { Argv, Decision, Platform, Policy } from "./runtime/types.ts";
