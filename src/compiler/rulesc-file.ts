// Runs one `.rulesc` file, which has four builtins beside Codex's.
import { joinWords } from "../base/words.ts";
import { parseHostPattern, parseNamePattern } from "../pattern/names.ts";
import { parsePathPattern } from "../pattern/path.ts";
import { PatternError, type Remark, refuse, type Warn } from "../pattern/scanner.ts";
import type { RuleIn, RulescList } from "../runtime/table/table.ts";
import type { RulescRule } from "../runtime/types.ts";
import { excerpt, StarlarkError } from "../starlark/errors.ts";
import { asString, builtin, wrongType } from "../starlark/signature.ts";
import { didYouMean } from "../starlark/spelling.ts";
import { type Callable, List, type Thread, type Value } from "../starlark/values.ts";
import { checkCommand, checkExpression, oddityOf } from "./command-checks.ts";
import * as read from "./rule-arguments.ts";
import { type Compilation, countRules, evaluateRulesFile, isJson, notARuleFile, type Stamp } from "./rules-file.ts";
import { checkScripts, type ScriptExample } from "./script-examples.ts";
import type { SourceFile } from "./source-file.ts";
import { argumentOf, positionInString, positionOfItem } from "./starlark-file.ts";

type Check = (text: string, warn: Warn) => unknown;

export const isRulescName = (name: string): boolean => /\.rulesc$/i.test(name);

/** The arguments of one call, with errors that point into them. */
class CallReader {
  private readonly names: readonly string[];
  private readonly values: readonly (Value | undefined)[];
  private readonly thread: Thread;
  private readonly file: SourceFile;

  constructor(names: readonly string[], values: readonly (Value | undefined)[], thread: Thread, file: SourceFile) {
    this.names = names;
    this.values = values;
    this.thread = thread;
    this.file = file;
  }

  /** `undefined` if the argument is not given. */
  read<T>(name: string, convert: (value: Value) => T): T | undefined {
    const position = this.names.indexOf(name);
    const value = this.values[position];
    try {
      return value === undefined ? undefined : convert(value);
    } catch (error) {
      if (error instanceof StarlarkError) error.at ??= argumentOf(this.thread.site, name, position)?.at;
      throw error;
    }
  }

  private itemsOf(value: Value, name: string): readonly Value[] {
    if (value instanceof List) return value.items;
    return typeof value === "string" ? [value] : wrongType(value, `\`${name}\``, "a string or a list of strings");
  }

  /** At the column inside the string or, if that is made by code, with the column in words. */
  private placed({ at, message, help }: Remark, name: string, index: number, text: string): StarlarkError {
    const { site } = this.thread;
    const argument = argumentOf(site, name, this.names.indexOf(name));
    const item = argument?.kind === "list" ? argument.items[index] : argument;
    const inside = item && positionInString(this.file.text, item, text, at);
    const where = inside === undefined ? `, at character ${at + 1} of ${excerpt(JSON.stringify(text))}` : "";
    return new StarlarkError("invalid-pattern", message + where, { at: inside ?? (item ?? argument ?? site).at, help });
  }

  /** One string or a list of them. */
  texts(name: string, check: Check, mayBeEmpty = false): string[] | undefined {
    const { budget } = this.thread;
    return this.read(name, (value) => {
      const items = this.itemsOf(value, name);
      if (items.length === 0) return mayBeEmpty ? undefined : read.invalid(`\`${name}\` cannot be empty`);
      return items.map((item, index) => {
        if (typeof item !== "string")
          wrongType(item, `each item of \`${name}\``, "a string", "a pattern is one string, with `{a,b}` for either");
        const text = read.readText(item, name, budget);
        budget.step(8 + text.length);
        let hasWarned = false;
        const warn: Warn = (remark) => {
          const { message, help, at } = this.placed(remark, name, index, text);
          if (!hasWarned) this.file.report("warning", { code: "odd-pattern", message, help, at });
          hasWarned = true;
        };
        try {
          check(text, warn);
        } catch (error) {
          throw error instanceof PatternError ? this.placed(error, name, index, text) : error;
        }
        return text;
      });
    });
  }

  warn(oddity: Pick<Remark, "message" | "help"> | undefined): void {
    if (oddity) this.file.report("warning", { code: "odd-pattern", ...oddity, at: this.thread.site.at });
  }

  access<T extends string>(kinds: readonly T[], { decision }: RulescRule): T[] {
    const choice = kinds.map((kind) => `"${kind}"`).join(", ");
    const given = this.texts("access", (text) => {
      if (!kinds.includes(text as T))
        refuse(
          0,
          `${excerpt(JSON.stringify(text))} is not a kind of access`,
          didYouMean(text, kinds) ?? `write one of ${choice}, or a list`,
        );
    });
    if (!given && decision === "allow")
      read.invalid("an allow needs `access`", `say what it allows: one of ${choice}, or a list`);
    return kinds.filter((kind) => given?.includes(kind) ?? true);
  }

  onlyInRestriction(name: string, { decision }: RulescRule, help: string): void {
    this.read(name, () => decision === "allow" && read.invalid(`\`${name}\` is for restrictions only`, help));
  }

  common(check: Check): RulescRule {
    const { budget } = this.thread;
    const id = this.read("id", (value) => {
      const text = read.readText(value, "`id`", budget);
      return /^[^\s\p{C}]{1,100}$/u.test(text)
        ? text
        : read.invalid("an `id` is one word of at most 100 characters", 'for example "git.push"');
    });
    const justification = this.read("justification", (value) => read.readJustification(value, budget));
    const unless = this.texts("unless", check, true);
    return {
      decision: this.read("decision", read.readDecision) ?? "forbidden",
      ...(justification !== undefined && { justification }),
      ...(id !== undefined && { id }),
      ...(unless && { unless }),
    };
  }

  examples(name: "match" | "not_match"): ScriptExample[] {
    const { site, budget } = this.thread;
    const examples = this.read(name, (value) =>
      this.itemsOf(value, name).map((item, index) => {
        const script =
          item instanceof List
            ? joinWords(read.readTexts(item, "an example", budget))
            : read.readText(item, "an example", budget);
        if (read.isBlank(script)) read.invalid("an example cannot be empty");
        budget.step(500 + 4 * script.length);
        return {
          script,
          shouldMatch: name === "match",
          at: positionOfItem(site, name, this.names.indexOf(name), index),
        };
      }),
    );
    return examples ?? [];
  }
}

function builtinsFor(file: SourceFile, compilation: Compilation, stamp: Stamp): Callable[] {
  const { rules, lastChecks } = compilation;
  function declaring<L extends RulescList>(
    name: string,
    list: L,
    parameters: string,
    check: Check,
    make: (patterns: string[], common: RulescRule, call: CallReader) => RuleIn<L>,
  ): Callable {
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
      checkCommand,
      (patterns, common, call) => {
        call.onlyInRestriction("text", common, "that a word is found proves nothing about the rest");
        call.read("text", (value) => asString(value, "`text`"));
        const [text] = call.texts("text", checkExpression) ?? [];
        call.warn(oddityOf(patterns, common.unless ?? []));
        return { patterns, ...(text !== undefined && { text }), ...common };
      },
    ),
    declaring(
      "path_rule",
      "pathRules",
      "paths decision justification? access? unless? by?",
      parsePathPattern,
      (paths, common, call) => {
        call.onlyInRestriction("by", common, "allow the command with `command_rule`, and the path for all commands");
        const by = call.texts("by", checkCommand);
        return { paths, access: call.access(["read", "write", "delete"], common), ...(by && { by }), ...common };
      },
    ),
    declaring("host_rule", "hostRules", "hosts decision justification? unless?", parseHostPattern, (hosts, common) => ({
      hosts,
      ...common,
    })),
    declaring(
      "env_rule",
      "envRules",
      "names decision justification? access? unless?",
      parseNamePattern,
      (names, common, call) => ({
        names,
        access: call.access(["read", "set"], common),
        ...common,
      }),
    ),
  ];
}

export function runRulescFile(file: SourceFile, compilation: Compilation): void {
  if (isJson(file)) throw notARuleFile("it is JSON");
  evaluateRulesFile(file, compilation, (stamp) => builtinsFor(file, compilation, stamp));
}
