export { policyToBytes as toBytes } from "./emit/policy-bytes.ts";
export type { Amendment } from "./frontend/amendment.ts";
export { type CompileOptions, compile } from "./frontend/compile.ts";
export { createPolicyStore, type PolicyStore, saveAmendment } from "./node/amend.ts";
export { type LayerOptions, type Layers, loadCodexLayers } from "./node/layers.ts";
export type { Compiled, Diagnostic, Source } from "./runtime/diagnostics.ts";
export { RulescError } from "./runtime/errors.ts";
export type { Argv, Decision, Platform, Policy } from "./runtime/types.ts";
