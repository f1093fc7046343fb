// A rule's examples are held against the real matcher, on a policy of that rule alone.

import { joinWords } from "../base/words.ts";
import { ALL_DECISIONS } from "../runtime/decisions.ts";
import { createMatcher, type Matcher } from "../runtime/match/matcher.ts";
import { createTable } from "../runtime/table/table.ts";
import { alternativesOf } from "../runtime/text.ts";
import type { Argv, MatchOptions, Platform, PrefixRule } from "../runtime/types.ts";
import { excerpt } from "../starlark/errors.ts";
import type { Problem } from "./source-file.ts";

export interface Example {
  argv: Argv;
  shouldMatch: boolean;
  at: number;
}

export interface ExampleSetting {
  platform: Platform;
  executables: Matcher["executables"];
  place: MatchOptions | undefined;
}

function whyUnmatched({ pattern }: PrefixRule, argv: Argv): string {
  const index = pattern.findIndex((position, at) => !alternativesOf(position).includes(argv[at]!));
  if (index === 0 && /[\\/]/.test(argv[0]!))
    return "a path matches by its file name, and only if no `host_executable` leaves it out";
  const wanted = excerpt(JSON.stringify(pattern[index]));
  if (index >= argv.length) return `the pattern goes on with ${wanted}, but the example ends`;
  return `word ${index + 1} is ${excerpt(JSON.stringify(argv[index]))}, where the pattern has ${wanted}`;
}

export function checkExamples(
  rule: PrefixRule,
  examples: Example[],
  { platform, executables, place }: ExampleSetting,
): Problem[] {
  const table = createTable({
    header: { platform, hostExecutables: [] },
    ruleCount: 1,
    rule: () => rule,
    networkRules: () => [],
  });
  const { decide } = createMatcher([{ table, mask: ALL_DECISIONS }], platform, executables);
  return examples
    .filter(({ argv, shouldMatch }) => (decide(argv, place) !== undefined) !== shouldMatch)
    .map(({ argv, shouldMatch, at }) => {
      const shown = `\`${excerpt(joinWords(argv))}\``;
      return shouldMatch
        ? {
            code: "example",
            at,
            message: `the \`match\` example ${shown} does not match its rule`,
            help: whyUnmatched(rule, argv),
          }
        : {
            code: "example",
            at,
            message: `the \`not_match\` example ${shown} matches its rule`,
            help: "a pattern is a prefix: any words may follow it",
          };
    });
}
