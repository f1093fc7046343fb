// Each kind of `.rulesc` rule, with its patterns read when they are first needed. The runtime checks only the shape of a
// rule, so data that was made by hand meets its errors here.
import { RulescError } from "../base/errors.ts";
import { showSource } from "../base/show.ts";
import { type RulescRules, rulesIn } from "../runtime/table/table.ts";
import type { CommandRule, EnvRule, HostRule, PathRule, RulescRule } from "../runtime/types.ts";
import { parseCommandPattern } from "./command.ts";
import { CommandList } from "./command-list.ts";
import type { Glob } from "./glob.ts";
import { parseHostPattern, parseNamePattern } from "./names.ts";
import { type PathPattern, parsePathPattern } from "./path.ts";
import { outlineOfPatterns } from "./path-outline.ts";
import { PatternError, refuse } from "./scanner.ts";

/** Turns a `PatternError` into `invalid-rules`. */
function asValid<T>(work: () => T, { source }: RulescRule): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    throw new RulescError(
      "invalid-rules",
      `a rule is not valid${source ? ` (${showSource(source)})` : ""}: ${error.message}`,
    );
  }
}

const commandsOf = (rule: RulescRule, texts: readonly string[] = []): CommandList =>
  new CommandList(texts, (text) => asValid(() => parseCommandPattern(text), rule));

class Parsed<R extends RulescRule, P> {
  readonly rule: R;
  private readonly texts: readonly string[];
  private readonly parse: (text: string) => P;
  private own: readonly P[] | undefined;
  private exceptions: readonly P[] | undefined;

  constructor(rule: R, texts: readonly string[], parse: (text: string) => P) {
    this.rule = rule;
    this.texts = texts;
    this.parse = parse;
  }

  private read(texts: readonly string[] = []): P[] {
    return asValid(() => texts.map((text) => this.parse(text)), this.rule);
  }

  get patterns(): readonly P[] {
    return (this.own ??= this.read(this.texts));
  }

  get unless(): readonly P[] {
    return (this.exceptions ??= this.read(this.rule.unless));
  }
}

export class ParsedPathRule extends Parsed<PathRule, PathPattern> {
  readonly by: CommandList | undefined;
  private knownOutline: string | undefined;

  constructor(rule: PathRule, outline?: string) {
    super(rule, rule.paths, parsePathPattern);
    this.by = rule.by && commandsOf(rule, rule.by);
    this.knownOutline = outline;
  }

  get outline(): string {
    return (this.knownOutline ??= outlineOfPatterns(this.patterns));
  }
}

export interface ParsedCommandRule {
  readonly rule: CommandRule;
  readonly patterns: CommandList;
  readonly unless: CommandList;
}

export type ParsedHostRule = Parsed<HostRule, Glob>;
export type ParsedEnvRule = Parsed<EnvRule, Glob>;

export const parseCommandRule = (rule: CommandRule): ParsedCommandRule => ({
  rule,
  patterns: commandsOf(rule, rule.patterns),
  unless: commandsOf(rule, rule.unless),
});
export const parseHostRule = (rule: HostRule): ParsedHostRule => new Parsed(rule, rule.hosts, parseHostPattern);
export const parseEnvRule = (rule: EnvRule): ParsedEnvRule => new Parsed(rule, rule.names, parseNamePattern);

function check(
  rule: RulescRule,
  texts: readonly string[],
  parse: (text: string) => unknown,
  narrowing?: string | readonly string[],
): void {
  asValid(() => {
    if (narrowing !== undefined && rule.decision === "allow") refuse(0, "`text` and `by` are for restrictions only");
    for (const text of [...texts, ...(rule.unless ?? [])]) parse(text);
    for (const text of typeof narrowing === "object" ? narrowing : []) parseCommandPattern(text);
  }, rule);
}

/** Reads every pattern. Throws `invalid-rules`. */
export function checkPatterns({ commandRules, pathRules, hostRules, envRules }: RulescRules): void {
  for (const rule of rulesIn(commandRules)) check(rule, rule.patterns, parseCommandPattern, rule.text);
  for (const rule of rulesIn(pathRules)) check(rule, rule.paths, parsePathPattern, rule.by);
  for (const rule of rulesIn(hostRules)) check(rule, rule.hosts, parseHostPattern);
  for (const rule of rulesIn(envRules)) check(rule, rule.names, parseNamePattern);
}
