export { RulescError } from "../base/errors.ts";
export { createPolicy } from "./policy.ts";
export { evaluate } from "./segments/evaluate.ts";
export { segments } from "./segments/segments.ts";
export { loadPolicy } from "./table/loader.ts";
export type {
  Argv,
  Decision,
  EvaluateOptions,
  Evaluation,
  HostExecutable,
  Match,
  MatchOptions,
  NetworkRule,
  Platform,
  Policy,
  PrefixRule,
  RuleSet,
  Settings,
} from "./types.ts";
