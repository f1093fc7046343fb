// From the Starlark values given to the rule builtins to the fields of a rule.

import { splitWords } from "../base/words.ts";
import { normalizeHost } from "../runtime/match/hosts.ts";
import { executableKey, resolveProgram, splitRoot } from "../runtime/match/paths.ts";
import { PROTOCOLS } from "../runtime/table/rule-set.ts";
import type { Argv, NetworkRule, Platform, PrefixRule, Protocol } from "../runtime/types.ts";
import type { Budget } from "../starlark/budget.ts";
import { excerpt, StarlarkError } from "../starlark/errors.ts";
import { asList, asString, wrongType } from "../starlark/signature.ts";
import { didYouMean } from "../starlark/spelling.ts";
import { List, type Value } from "../starlark/values.ts";

const quoted = (text: string): string => excerpt(JSON.stringify(text));

export function invalid(message: string, help?: string): never {
  throw new StarlarkError("invalid-rule", message, { help });
}

/** Each use is paid for, because each is written to the table. */
export function readText(value: Value | undefined, what: string, budget: Budget): string {
  const text = asString(value, what);
  budget.allocate(32 + text.length);
  return text;
}

export function readTexts(value: Value | undefined, what: string, budget: Budget): string[] {
  const each = `each item of ${what}`;
  return asList(value, what).map((item) => readText(item, each, budget));
}

export function readPattern(value: Value | undefined, budget: Budget): PrefixRule["pattern"] {
  if (typeof value === "string")
    wrongType(
      value,
      "`pattern`",
      "a list",
      `write one string for each word: ${excerpt(JSON.stringify(excerpt(value).split(" ")))}`,
    );
  const positions = asList(value, "`pattern`");
  if (positions.length === 0) invalid("`pattern` cannot be empty");
  return positions.map((position) => {
    if (typeof position === "string") return readText(position, "a token", budget);
    if (!(position instanceof List)) wrongType(position, "each item of `pattern`", "a string or a list of strings");
    return position.items.length > 0
      ? readTexts(position, "a list of alternatives", budget)
      : invalid("a list of alternatives cannot be empty");
  });
}

const FILE_DECISIONS = ["allow", "prompt", "forbidden"] as const;

export function readDecision(value: Value | undefined): NetworkRule["decision"] {
  const text = asString(value, "`decision`");
  if (text === "allow" || text === "prompt" || text === "forbidden") return text;
  let help = didYouMean(text, FILE_DECISIONS) ?? 'write "allow", "prompt" or "forbidden"';
  if (/^(?:deny|block|forbid|reject)/i.test(text)) help = 'to refuse a command, write "forbidden"';
  if (/^(?:ask|confirm)/i.test(text)) help = 'to ask first, write "prompt"';
  if (text === "prompt-user") help = '"prompt-user" exists only in requirements.toml; here write "prompt"';
  return invalid(`${quoted(text)} is not a decision`, help);
}

export function isBlank(text: string): boolean {
  return !/\P{White_Space}/u.test(text);
}

export function readJustification(value: Value, budget: Budget): string {
  const text = readText(value, "`justification`", budget);
  return isBlank(text) ? invalid("`justification` cannot be blank", "give a reason, or leave it out") : text;
}

export function readExample(value: Value, budget: Budget): Argv {
  budget.allocateItems(8);
  if (value instanceof List)
    return value.items.length > 0 ? readTexts(value, "an example", budget) : invalid("an example cannot be empty");
  if (typeof value !== "string") return wrongType(value, "an example", "a string or a list of strings");
  budget.step(Math.floor(value.length / 2));
  budget.allocateText(4 * value.length);
  const words =
    splitWords(value) ??
    invalid(`the example ${quoted(value)} has an open quote or ends in a backslash`, "or give it as a list of words");
  return words.length > 0 ? words : invalid("an example cannot be empty");
}

export function readHost(value: Value | undefined, budget: Budget): string {
  const text = readText(value, "`host`", budget);
  budget.step(text.length);
  const help = text.includes("*")
    ? "there are no wildcards; name each host"
    : "give only the name, with no scheme, path or spaces";
  return normalizeHost(text) ?? invalid(`${quoted(text)} is not a host`, help);
}

export function readProtocol(value: Value | undefined): Protocol {
  const text = asString(value, "`protocol`");
  if (text === "https_connect" || text === "http-connect") return "https";
  return (
    PROTOCOLS.find((protocol) => protocol === text) ??
    invalid(`${quoted(text)} is not a protocol`, `write one of ${PROTOCOLS.join(", ")}`)
  );
}

export function readExecutableName(value: Value | undefined, platform: Platform, budget: Budget): string {
  const name = readText(value, "`name`", budget);
  const isFileName = !/^\.{0,2}$|\//.test(name) && !(platform === "windows" && /\\|^[a-z]:/i.test(name));
  return isFileName
    ? name
    : invalid(`${quoted(name)} is not the bare name of a program`, "its locations belong in `paths`");
}

export function readExecutablePaths(
  value: Value | undefined,
  name: string,
  platform: Platform,
  budget: Budget,
): string[] {
  const paths = readTexts(value, "`paths`", budget).map((path) => {
    budget.step(16 + path.length);
    if (!splitRoot(path, platform)[0]) {
      const isWindowsPath = platform === "posix" && splitRoot(path, "windows")[0];
      invalid(
        `the path ${quoted(path)} is not absolute`,
        isWindowsPath ? "for Windows paths, compile with `--platform windows`" : undefined,
      );
    }
    const program = resolveProgram(path, platform);
    return program?.name === executableKey(name, platform)
      ? program.path
      : invalid(`the path ${quoted(path)} does not end in ${quoted(name)}`);
  });
  return [...new Set(paths)];
}
