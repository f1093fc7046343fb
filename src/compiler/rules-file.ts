// Runs one rule file: Codex's three builtins add to the rule set, and then its examples are checked.
import { executableKey } from "../runtime/match/paths.ts";
import { alternativesOf } from "../runtime/text.ts";
import type {
  HostExecutable,
  MatchOptions,
  NetworkRule,
  Origin,
  Platform,
  PrefixRule,
  RuleSet,
} from "../runtime/types.ts";
import { pastLimit } from "../starlark/budget.ts";
import { StarlarkError } from "../starlark/errors.ts";
import { plainCallPattern } from "../starlark/plain-calls.ts";
import { run } from "../starlark/run.ts";
import { asBool, asList, builtin } from "../starlark/signature.ts";
import type { Statement } from "../starlark/syntax.ts";
import type { Callable, Thread, Value } from "../starlark/values.ts";
import { checkExamples, type Example } from "./examples.ts";
import { readLintComments } from "./lint-comments.ts";
import type { PackUses } from "./pack-uses.ts";
import * as read from "./rule-arguments.ts";
import type { SourceFile } from "./source-file.ts";
import { argumentOf, parseFile, positionOfItem } from "./starlark-file.ts";

const MAX_RULES = 1_000_000;
const RULE_LIMIT = "1,000,000 rules";
/** Not with examples, whose positions are all asked for. */
const PLAIN_CALL = plainCallPattern(
  ["prefix_rule", "network_rule", "host_executable"],
  ["pattern", "decision", "justification", "host", "protocol", "name", "paths"],
);

/** What the files of one compile build together. */
export interface Compilation {
  readonly rules: RuleSet;
  readonly executables: Map<string, HostExecutable>;
  readonly strict: boolean;
  /** Where examples with a relative program path are taken to run. */
  readonly place: MatchOptions | undefined;
  ruleCount: number;
  /** They need the settings, and so run when all sources have been read. */
  readonly lastChecks: (() => void)[];
  readonly packs: PackUses;
}

export function newCompilation(packs: PackUses, platform: Platform, strict = false, place?: MatchOptions): Compilation {
  const rules: RuleSet = { platform, prefixRules: [], networkRules: [], hostExecutables: [] };
  return { rules, executables: new Map(), strict, place, ruleCount: 0, lastChecks: [], packs };
}

/** Notes on a declaration where it was made. */
export type Stamp = <T extends Origin>(declaration: T, thread: Thread) => T;

export function countRules(compilation: Compilation, added: number): void {
  if (compilation.ruleCount + added > MAX_RULES) throw pastLimit(RULE_LIMIT);
  compilation.ruleCount += added;
}

/** Spares a flat file that is sure to pass the limit the time and memory of running it. */
function refuseTooManyCalls(statements: readonly Statement[], compilation: Compilation): void {
  const firstExtra = statements[MAX_RULES - compilation.ruleCount];
  // With nothing but calls of these names in a file, each is the builtin.
  const isDeclaration = (statement: Statement): boolean =>
    statement.kind === "expression" && statement.value.kind === "call" && statement.value.plainIn !== undefined;
  if (firstExtra && statements.every(isDeclaration)) throw pastLimit(RULE_LIMIT, firstExtra.at);
}

/** JSON, and much of TOML and `.env`, is valid Starlark that does nothing: a policy that would guard nothing. */
export function notARuleFile(why: string): StarlarkError {
  const help = 'a rule file is named NAME.rules, and holds calls such as prefix_rule(["git", "push"], "prompt")';
  return new StarlarkError("not-a-source", `this is not a rule file: ${why}`, { at: 0, help });
}

export const isJson = ({ text }: SourceFile): boolean =>
  /^\s*\{\s*"/.test(text) && !/_(?:rule|executable)\b/.test(text);

function withHelpForRulesc(error: unknown): unknown {
  const isOurs =
    error instanceof StarlarkError &&
    error.code === "unknown-name" &&
    /^`(?:(?:command|path|host|env)_rule|use)`/.test(error.message);
  const help =
    "put this rule in a file named NAME.rulesc: Codex drops all its rules if one .rules file has a name that it does not know";
  return isOurs ? new StarlarkError(error.code, `${error.message} in a .rules file`, { at: error.at, help }) : error;
}

export function runRulesFile(file: SourceFile, compilation: Compilation): void {
  if (isJson(file) && (file.mayBeOtherKind || !compilation.strict)) throw notARuleFile("it is JSON");
  const earlierRules = compilation.ruleCount;
  try {
    evaluateRulesFile(file, compilation);
  } catch (error) {
    throw withHelpForRulesc(error);
  }
  if (file.mayBeOtherKind && file.text !== "" && compilation.ruleCount === earlierRules)
    throw notARuleFile("it declares nothing");
}

/** A file with further builtins is not for Codex. */
export function evaluateRulesFile(
  file: SourceFile,
  compilation: Compilation,
  further?: (stamp: Stamp) => Callable[],
): void {
  const { rules, executables, place } = compilation;
  const { platform } = rules;
  const { statements, comments } = parseFile(file, further ? "ours" : compilation.strict, PLAIN_CALL);
  refuseTooManyCalls(statements, compilation);
  const lintIgnoreOf = readLintComments(file, comments);
  const pending: [PrefixRule, Example[]][] = [];

  function stamp<T extends Origin>(declaration: T, { site, budget }: Thread): T {
    declaration.source = { file: file.storedName, line: file.lineOf(site.at) };
    const codes = lintIgnoreOf(site);
    for (const code of codes) budget.allocateText(code.length);
    if (codes.length > 0) declaration.lintIgnore = codes;
    return declaration;
  }

  /** An error keeps the line of the call, as in Codex; on that line it can point at the argument. */
  function pointingAt<T>({ site }: Thread, name: string, position: number, work: () => T): T {
    try {
      return work();
    } catch (error) {
      const at = argumentOf(site, name, position)?.at;
      if (error instanceof StarlarkError && at !== undefined && file.lineOf(at) === file.lineOf(site.at))
        error.at ??= at;
      throw error;
    }
  }

  function readExamples(value: Value | undefined, name: string, position: number, thread: Thread): Example[] {
    if (value === undefined) return [];
    return pointingAt(thread, name, position, () =>
      asList(value, `\`${name}\``).map((item, index) => ({
        argv: read.readExample(item, thread.budget),
        shouldMatch: name === "match",
        at: positionOfItem(thread.site, name, position, index),
      })),
    );
  }

  const builtins = [
    builtin("prefix_rule", "pattern decision? match? not_match? justification? canonical_matching?", (args, thread) => {
      // By index: a list pattern iterates, which is slow in code that has not warmed up.
      const { 0: pattern, 1: decision = "allow", 2: match, 3: notMatch, 4: justification, 5: canonical = false } = args;
      const rule: PrefixRule = {
        pattern: pointingAt(thread, "pattern", 0, () => read.readPattern(pattern, thread.budget)),
        decision: pointingAt(thread, "decision", 1, () => read.readDecision(decision)),
      };
      if (justification !== undefined) {
        rule.justification = pointingAt(thread, "justification", 4, () =>
          read.readJustification(justification, thread.budget),
        );
      }
      if (asBool(canonical, "`canonical_matching`")) rule.canonicalMatching = true;
      const examples = readExamples(notMatch, "not_match", 3, thread).concat(readExamples(match, "match", 2, thread));
      countRules(compilation, alternativesOf(rule.pattern[0]!).length);
      rules.prefixRules.push(stamp(rule, thread));
      if (examples.length > 0) pending.push([rule, examples]);
      return null;
    }),
    builtin(
      "network_rule",
      "host protocol decision justification?",
      ([host, protocol, decision, justification], thread) => {
        const rule: NetworkRule = {
          host: pointingAt(thread, "host", 0, () => read.readHost(host, thread.budget)),
          protocol: pointingAt(thread, "protocol", 1, () => read.readProtocol(protocol)),
          decision:
            decision === "deny" ? "forbidden" : pointingAt(thread, "decision", 2, () => read.readDecision(decision)),
        };
        if (justification !== undefined) rule.justification = read.readJustification(justification, thread.budget);
        countRules(compilation, 1);
        rules.networkRules.push(stamp(rule, thread));
        return null;
      },
    ),
    builtin("host_executable", "name paths", ([given, paths], thread) => {
      const name = pointingAt(thread, "name", 0, () => read.readExecutableName(given, platform, thread.budget));
      const executable: HostExecutable = {
        name,
        paths: pointingAt(thread, "paths", 1, () => read.readExecutablePaths(paths, name, platform, thread.budget)),
      };
      countRules(compilation, 1);
      rules.hostExecutables.push(stamp(executable, thread));
      executables.set(executableKey(name, platform), executable);
      return null;
    }),
    ...(further?.(stamp) ?? []),
  ];

  run(statements, new Map(builtins.map((callable) => [callable.text, callable])));
  for (const [rule, examples] of pending) {
    for (const problem of checkExamples(rule, examples, { platform, executables, place }))
      file.report("error", problem);
  }
}
