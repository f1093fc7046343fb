export { RulescError } from "../base/errors.ts";
export { createPolicy } from "./policy.ts";
export { evaluate } from "./segments/evaluate.ts";
export { segments } from "./segments/segments.ts";
export { loadPolicy } from "./table/loader.ts";
export type {
  Argv,
  CommandRule,
  Decision,
  EnvRule,
  EvaluateOptions,
  Evaluation,
  HostExecutable,
  HostRule,
  Match,
  MatchOptions,
  NetworkRule,
  PathRule,
  Platform,
  Policy,
  PrefixRule,
  RuleSet,
  Settings,
} from "./types.ts";
