export { RulescError } from "./errors.ts";
export { evaluate } from "./evaluate.ts";
export { loadPolicy } from "./loader.ts";
export { createPolicy } from "./policy.ts";
export { segments } from "./segments.ts";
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
