// An administrator's requirements.toml. The messages are Codex's, so that a search for one finds the same advice.
import { DECISIONS } from "../runtime/decisions.ts";
import { alternativesOf, trimWhitespace } from "../runtime/text.ts";
import type { PrefixRule } from "../runtime/types.ts";
import { isBlank } from "./rule-arguments.ts";
import { type Compilation, countRules } from "./rules-file.ts";
import type { SourceFile } from "./source-file.ts";
import { TomlTable } from "./toml.ts";

interface Entry {
  table: TomlTable;
  pattern: { token: string | undefined; anyOf: string[] | undefined }[];
  decision: PrefixRule["decision"] | undefined;
  justification: string | undefined;
  canonical: boolean | undefined;
}

type Warn = (table: TomlTable, known: string[]) => void;

/** Types are checked for all rules before any rule's meaning, as Codex does. */
function decodeEntry(table: TomlTable, warn: Warn): Entry {
  warn(table, ["pattern", "decision", "justification", "canonical_matching"]);
  const tokens = table.tables("pattern") ?? table.fail("", "a prefix rule needs a `pattern`");
  const given = table.string("decision");
  const decision = DECISIONS.find((known) => known === given);
  if (given !== undefined && !decision)
    table.fail(
      "decision",
      `${JSON.stringify(given)} is not a decision`,
      'write "prompt", "prompt-user" or "forbidden"',
    );
  for (const token of tokens) warn(token, ["token", "any_of"]);
  const pattern = tokens.map((token) => ({ token: token.string("token"), anyOf: token.strings("any_of") }));
  return {
    table,
    pattern,
    decision,
    justification: table.string("justification"),
    canonical: table.boolean("canonical_matching"),
  };
}

function problemWith({ token, anyOf }: Entry["pattern"][number]): string | undefined {
  if (token !== undefined && anyOf) return "set either token or any_of, not both";
  if (token !== undefined) return isBlank(token) ? "token cannot be empty" : undefined;
  if (!anyOf) return "set either token or any_of";
  return anyOf.length === 0
    ? "any_of cannot be empty"
    : anyOf.some(isBlank)
      ? "any_of cannot include empty tokens"
      : undefined;
}

function ruleOf(
  { table, pattern, decision, justification, canonical }: Entry,
  index: number,
  file: SourceFile,
): PrefixRule {
  const refuse = (key: string, problem: string): never =>
    table.fail(key, `rules prefix_rule at index ${index} ${problem}`);
  if (justification !== undefined && isBlank(justification)) refuse("justification", "has an empty justification");
  if (pattern.length === 0) refuse("pattern", "has an empty pattern");
  pattern.forEach((token, position) => {
    const problem = problemWith(token);
    if (problem) refuse("pattern", `has an invalid pattern token at index ${position}: ${problem}`);
  });
  if (decision === "allow")
    refuse(
      "decision",
      "has decision 'allow', which is not permitted in requirements.toml; requirements can only restrict",
    );
  return {
    pattern: pattern.map(({ token, anyOf }) => token ?? anyOf!),
    decision: decision ?? refuse("", "is missing a decision"),
    ...(justification !== undefined && { justification }),
    ...(canonical && { canonicalMatching: true }),
    source: { file: file.storedName, line: file.lineOf(table.at) },
  };
}

export function readRequirements(file: SourceFile, compilation: Compilation): void {
  const root = TomlTable.parse(file, "invalid-requirements");
  const warn: Warn = (table, known) => {
    for (const problem of table.unknownKeys(known)) file.report("warning", problem);
  };
  // The same file holds Codex's other requirements, which are none of our business.
  warn(root, ["rules", "auto_review", ...root.keys().filter((key) => /^allowed_|^hooks$/.test(key))]);

  const rules = root.table("rules");
  if (rules) {
    warn(rules, ["prefix_rules"]);
    const tables = rules.tables("prefix_rules", "pattern") ?? rules.fail("", "`[rules]` needs `prefix_rules`");
    if (tables.length === 0) rules.fail("prefix_rules", "rules prefix_rules cannot be empty");
    tables
      .map((table) => decodeEntry(table, warn))
      .forEach((entry, index) => {
        const rule = ruleOf(entry, index, file);
        countRules(compilation, alternativesOf(rule.pattern[0]!).length);
        compilation.rules.prefixRules.push(rule);
      });
  }

  const review = root.table("auto_review");
  if (!review) return;
  warn(review, ["ignore_rules", "required_on_models"]);
  const bad = review
    .strings("required_on_models")
    ?.find((model) => model === "" || model.includes("/") || trimWhitespace(model) !== model);
  if (bad !== undefined)
    review.fail(
      "required_on_models",
      `${JSON.stringify(bad)} is not a model name`,
      "leave out the provider and any padding",
    );
  const models = review.strings("ignore_rules");
  if (models) compilation.rules.ignoreAllowRulesFor = [...(compilation.rules.ignoreAllowRulesFor ?? []), ...models];
}
