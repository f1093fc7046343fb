// The mistakes in a `command_rule` that its patterns' syntax does not show.
import { RE2JS } from "re2js";
import { Catalog } from "../catalog/catalog.ts";
import { parseCommandPattern } from "../pattern/command.ts";
import { literalOf, startOf } from "../pattern/glob.ts";
import { headsOf } from "../pattern/program-index.ts";
import { type Remark, refuse, type Warn } from "../pattern/scanner.ts";
import { programKey } from "../runtime/table/table.ts";
import { excerpt } from "../starlark/errors.ts";

const LONGEST_EXPRESSION = 10_000;
const LARGEST_EXPRESSION = 20_000;

let builtIn: Catalog | undefined;
const programNamed = (name: string): ReturnType<Catalog["program"]> =>
  (builtIn ??= new Catalog()).program(programKey(name));

/** `git push:*` and `git push.*` are valid, and fit no subcommand. */
export function checkCommand(text: string, warn: Warn): void {
  const { program, words } = parseCommandPattern(text);
  const stems = words.map(({ pieces }) => (pieces.length === 2 ? /^(.+)[:.]$/.exec(startOf(pieces))?.[1] : undefined));
  const at = stems.findIndex((stem) => stem !== undefined);
  if (at < 0) return;
  let { syntax } = programNamed(startOf(program));
  for (const { pieces } of words.slice(0, at)) syntax = syntax.subcommand(startOf(pieces)) ?? syntax.otherSubcommand();
  const [word, stem = ""] = [words[at], stems[at]];
  if (!word || syntax.entry.operands !== undefined || syntax.subcommand(stem)?.path.at(-1)?.endsWith("*") !== false)
    return;
  const cause = startOf(word.pieces).endsWith(":") ? "the form of Claude Code's permissions" : "a regular expression";
  if (!syntax.subcommand(`${startOf(word.pieces)}x`))
    refuse(
      word.at + stem.length,
      `this looks like ${cause}, and fits no subcommand`,
      `write ${excerpt(JSON.stringify(`${text.slice(0, word.at)}${stem} ...`))}`,
    );
  else
    warn({
      at: word.at + stem.length,
      message: `this looks like ${cause}`,
      help: `it does not fit \`${excerpt(stem)}\` itself`,
    });
}

export function checkExpression(text: string): void {
  if (text === "") refuse(0, "`text` cannot be empty");
  if (text.length > LONGEST_EXPRESSION) refuse(0, "`text` is past the limit of 10,000 characters");
  if (text.includes("\b"))
    refuse(text.indexOf("\b"), "in a plain string, `\\b` is a backspace", 'use a raw string: r"\\bdrop\\b"');
  let size = 0;
  try {
    size = RE2JS.compile(text).programSize();
  } catch (error) {
    const message = (error as Error).message.replace(
      "error parsing regexp",
      "`text` is not a valid regular expression",
    );
    const culprit = /`([^`]+)`$/.exec(message)?.[1] ?? "";
    refuse(
      Math.max(text.indexOf(culprit), 0),
      excerpt(message),
      "the syntax is RE2's, which has no look-around and no back-reference",
    );
  }
  if (size > LARGEST_EXPRESSION) refuse(0, "`text` is past the limit of 20,000 states");
}

/** A list of words, as `prefix_rule` takes; or an exception that leaves out the program. */
export function oddityOf(patterns: readonly string[], unless: readonly string[]): Omit<Remark, "at"> | undefined {
  const [first = "", second] = patterns;
  if (second !== undefined && patterns.every((text) => /^[\w-]+$/.test(text))) {
    if (programNamed(first).syntax.subcommandNames().has(second))
      return {
        message: "this is a list of patterns, each for a program of its own",
        help: `for one command, write one string: ${excerpt(JSON.stringify(patterns.join(" ")))}`,
      };
  }
  const namesIn = (text: string): (string | undefined)[] => headsOf(parseCommandPattern(text)).map(literalOf);
  const own = unless.length === 0 ? [undefined] : patterns.flatMap(namesIn);
  if (own.includes(undefined)) return undefined;
  const family = new Set(own.flatMap((name = "") => programNamed(name).family));
  const stray = unless.find((text) =>
    namesIn(text).every((name) => name !== undefined && !family.has(programKey(name))),
  );
  if (stray === undefined) return undefined;
  return {
    message: `the exception ${excerpt(JSON.stringify(stray))} is about another program than its rule`,
    help: "an exception is a whole pattern, and starts with the program too",
  };
}
