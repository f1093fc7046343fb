// Few tokens, so that rules collide, overlap and shadow each other in most runs.
import fc from "fast-check";
import { PLACE } from "./helpers.js";

const pick = fc.constantFrom;

export const NAMES = ["git", "git", "Git", "rg"];
export const PATHS = ["/bin/git", "/opt/git", "/bin/rg"];
export const WORDS = ["a", "a", "b", "A", "ß", "ss"];
export const HOSTS = ["a.test", "b.test", "c.test"];
export const EMPTY = { platform: "posix", prefixRules: [], networkRules: [], hostExecutables: [] };

const position = (token) => fc.oneof(token, fc.array(token, { minLength: 1, maxLength: 4 }));
const plain = (value) => JSON.parse(JSON.stringify(value));

export function prefixRule(heads = [...NAMES, "/bin/git"], longest = 2) {
  return fc
    .record({
      pattern: fc
        .tuple(position(pick(...heads)), fc.array(position(pick(...WORDS)), { maxLength: longest }))
        .map(([head, rest]) => [head, ...rest]),
      decision: pick("allow", "allow", "prompt", "prompt-user", "forbidden"),
      justification: pick(undefined, "one", "two"),
      canonicalMatching: pick(undefined, undefined, undefined, true),
    })
    .map(plain);
}

const networkRule = fc.record({
  host: pick(...HOSTS),
  protocol: pick("http", "https"),
  decision: pick("allow", "prompt", "forbidden"),
});
const hostExecutable = fc
  .tuple(pick(...NAMES), fc.subarray(["/bin/", "/opt/"]))
  .map(([name, folders]) => ({ name, paths: folders.map((folder) => folder + name) }));

export const ruleSet = fc
  .record({
    platform: pick("posix"),
    prefixRules: fc.array(prefixRule(), { maxLength: 10 }),
    networkRules: fc.array(networkRule, { maxLength: 5 }),
    hostExecutables: fc.array(hostExecutable, { maxLength: 2 }),
  })
  .map(plain);

/** Long patterns that overlap in many ways, so that the trie runs out of budget and forks. */
export const tangledRuleSet = fc
  .array(
    fc.tuple(
      fc.array(pick("a", ["a", "b"], ["a", "b"], ["a", "b"], ["a", "b"], ["a", "b"]), { minLength: 9, maxLength: 10 }),
      pick("allow", "prompt", "forbidden"),
    ),
    { minLength: 14, maxLength: 18 },
  )
  .map((rules) => ({
    ...EMPTY,
    prefixRules: rules.map(([words, decision]) => ({ pattern: ["git", ...words], decision })),
  }));

export const bareCommand = fc
  .tuple(pick(...NAMES, "GIT"), fc.array(pick(...WORDS, "z"), { maxLength: 3 }))
  .map((parts) => parts.flat());

export const command = fc.oneof(
  bareCommand,
  fc
    .tuple(
      pick(...PATHS, "/x/../bin/git", "./git", "~/rg", "/bin/GIT", "/"),
      fc.array(pick(...WORDS), { maxLength: 3 }),
    )
    .map((parts) => parts.flat()),
  fc.array(pick("a", "a", "b"), { minLength: 10, maxLength: 10 }).map((words) => ["git", ...words]),
);

export const commands = fc.array(command, { minLength: 20, maxLength: 20 });
export const matchOptions = pick(true, true, false).map((resolveHostExecutables) => ({
  ...PLACE,
  resolveHostExecutables,
}));
