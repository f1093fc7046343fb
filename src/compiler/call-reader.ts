// Reads the arguments of the builtins that only a `.rulesc` file has.
import { joinWords } from "../base/words.ts";
import { parseHostPattern, parseNamePattern } from "../pattern/names.ts";
import { parsePathPattern } from "../pattern/path.ts";
import { PatternError, type Remark, refuse, type Warn } from "../pattern/scanner.ts";
import type { RulescList } from "../runtime/table/table.ts";
import type { RulescRule } from "../runtime/types.ts";
import { excerpt, StarlarkError } from "../starlark/errors.ts";
import { wrongType } from "../starlark/signature.ts";
import { didYouMean } from "../starlark/spelling.ts";
import type { Expression } from "../starlark/syntax.ts";
import { List, type Thread, type Value } from "../starlark/values.ts";
import { checkCommand } from "./command-checks.ts";
import * as read from "./rule-arguments.ts";
import type { ScriptExample } from "./script-examples.ts";
import type { SourceFile } from "./source-file.ts";
import { argumentOf, positionInString, positionOfItem } from "./starlark-file.ts";

type Check = (text: string, warn: Warn) => unknown;

export const PATTERN_CHECKS: Record<RulescList, Check> = {
  commandRules: checkCommand,
  pathRules: parsePathPattern,
  hostRules: parseHostPattern,
  envRules: parseNamePattern,
};

/** The arguments of one call, with errors that point into them. */
export class CallReader {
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
    const value = this.values[this.names.indexOf(name)];
    try {
      return value === undefined ? undefined : convert(value);
    } catch (error) {
      if (error instanceof StarlarkError) error.at ??= this.written(name)?.at;
      throw error;
    }
  }

  private itemsOf(value: Value, name: string): readonly Value[] {
    if (value instanceof List) return value.items;
    return typeof value === "string" ? [value] : wrongType(value, `\`${name}\``, "a string or a list of strings");
  }

  /** Absent if the call does not spell the argument out. */
  written(name: string): Expression | undefined {
    return argumentOf(this.thread.site, name, this.names.indexOf(name));
  }

  itemAt(name: string, index: number): number {
    return positionOfItem(this.thread.site, name, this.names.indexOf(name), index);
  }

  /** At the column inside the string or, if that is made by code, with the column in words. */
  private placed(
    { at, message, help }: Remark,
    list: Expression | undefined,
    index: number,
    text: string,
  ): StarlarkError {
    const item = list?.kind === "list" ? list.items[index] : list;
    const inside = item && positionInString(this.file.text, item, text, at);
    const where = inside === undefined ? `, at character ${at + 1} of ${excerpt(JSON.stringify(text))}` : "";
    return new StarlarkError("invalid-pattern", message + where, {
      at: inside ?? (item ?? list ?? this.thread.site).at,
      help,
    });
  }

  /** One string or a list of them, as the argument `name` or a part of it. */
  textsIn(value: Value, name: string, written: Expression | undefined, check: Check): string[] {
    const { budget } = this.thread;
    return this.itemsOf(value, name).map((item, index) => {
      if (typeof item !== "string")
        wrongType(item, `each item of \`${name}\``, "a string", "a pattern is one string, with `{a,b}` for either");
      const text = read.readText(item, name, budget);
      budget.step(8 + text.length);
      let hasWarned = false;
      const warn: Warn = (remark) => {
        const { message, help, at } = this.placed(remark, written, index, text);
        if (!hasWarned) this.file.report("warning", { code: "odd-pattern", message, help, at });
        hasWarned = true;
      };
      try {
        check(text, warn);
      } catch (error) {
        throw error instanceof PatternError ? this.placed(error, written, index, text) : error;
      }
      return text;
    });
  }

  texts(name: string, check: Check, mayBeEmpty = false): string[] | undefined {
    return this.read(name, (value) => {
      const texts = this.textsIn(value, name, this.written(name), check);
      return texts.length > 0 ? texts : mayBeEmpty ? undefined : read.invalid(`\`${name}\` cannot be empty`);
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
    const { budget } = this.thread;
    const examples = this.read(name, (value) =>
      this.itemsOf(value, name).map((item, index) => {
        const script =
          item instanceof List
            ? joinWords(read.readTexts(item, "an example", budget))
            : read.readText(item, "an example", budget);
        if (read.isBlank(script)) read.invalid("an example cannot be empty");
        budget.step(500 + 4 * script.length);
        return { script, shouldMatch: name === "match", at: this.itemAt(name, index) };
      }),
    );
    return examples ?? [];
  }
}
