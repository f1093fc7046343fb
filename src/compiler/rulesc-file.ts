// Runs one `.rulesc` file, which has five builtins beside Codex's.
import type { RuleIn, RulescList } from "../runtime/table/table.ts";
import type { RulescRule } from "../runtime/types.ts";
import { asString, builtin } from "../starlark/signature.ts";
import type { Callable } from "../starlark/values.ts";
import { CallReader, PATTERN_CHECKS } from "./call-reader.ts";
import { checkCommand, checkExpression, oddityOf } from "./command-checks.ts";
import { type Compilation, countRules, evaluateRulesFile, isJson, notARuleFile, type Stamp } from "./rules-file.ts";
import { checkScripts } from "./script-examples.ts";
import type { SourceFile } from "./source-file.ts";
import { useBuiltin } from "./use.ts";

function builtinsFor(file: SourceFile, compilation: Compilation, stamp: Stamp): Callable[] {
  const { rules, lastChecks } = compilation;
  function declaring<L extends RulescList>(
    name: string,
    list: L,
    parameters: string,
    make: (patterns: string[], common: RulescRule, call: CallReader) => RuleIn<L>,
  ): Callable {
    const check = PATTERN_CHECKS[list];
    const signature = `${parameters} id? match? not_match?`;
    const names = signature.replaceAll("?", "").split(" ");
    return builtin(name, signature, (values, thread) => {
      const call = new CallReader(names, values, thread, file);
      const patterns = call.texts(names[0] ?? "", check) ?? [];
      const rule = stamp(make(patterns, call.common(check), call), thread);
      const examples = [...call.examples("match"), ...call.examples("not_match")];
      countRules(compilation, patterns.length);
      ((rules[list] ??= []) as RuleIn<L>[]).push(rule);
      if (examples.length > 0) lastChecks.push(() => checkScripts(list, rule, examples, rules, file));
      return null;
    });
  }
  return [
    declaring(
      "command_rule",
      "commandRules",
      "pattern decision justification? unless? text?",
      (patterns, common, call) => {
        call.onlyInRestriction("text", common, "that a word is found proves nothing about the rest");
        call.read("text", (value) => asString(value, "`text`"));
        const [text] = call.texts("text", checkExpression) ?? [];
        call.warn(oddityOf(patterns, common.unless ?? []));
        return { patterns, ...(text !== undefined && { text }), ...common };
      },
    ),
    declaring("path_rule", "pathRules", "paths decision justification? access? unless? by?", (paths, common, call) => {
      call.onlyInRestriction("by", common, "allow the command with `command_rule`, and the path for all commands");
      const by = call.texts("by", checkCommand);
      return { paths, access: call.access(["read", "write", "delete"], common), ...(by && { by }), ...common };
    }),
    declaring("host_rule", "hostRules", "hosts decision justification? unless?", (hosts, common) => ({
      hosts,
      ...common,
    })),
    declaring("env_rule", "envRules", "names decision justification? access? unless?", (names, common, call) => ({
      names,
      access: call.access(["read", "set"], common),
      ...common,
    })),
    useBuiltin(file, compilation.packs),
  ];
}

export function runRulescFile(file: SourceFile, compilation: Compilation): void {
  if (isJson(file)) throw notARuleFile("it is JSON");
  evaluateRulesFile(file, compilation, (stamp) => builtinsFor(file, compilation, stamp));
}
