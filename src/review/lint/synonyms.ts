// A restriction names one spelling of an option or a subcommand, and the program takes others.
import { assess } from "../../judge/assess.ts";
import { bitOf } from "../../runtime/decisions.ts";
import { programKey } from "../../runtime/table/table.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { Argv, Policy, PrefixRule } from "../../runtime/types.ts";
import { named, type Report } from "./report.ts";

const FORCE = "-f --force";

/** By program, or program and subcommand. Each group holds spellings of one thing. */
const SYNONYMS = new Map<string, string[][]>(
  Object.entries({
    "git push": [FORCE, "-d --delete"],
    "git commit": ["-n --no-verify"],
    "git clean": [FORCE],
    "git checkout": [FORCE],
    "git switch": [FORCE],
    "git add": [FORCE, "-A --all"],
    "git rm": [FORCE],
    "git branch": [FORCE, "-d --delete"],
    "git tag": [FORCE, "-d --delete"],
    "git rebase": ["-i --interactive"],
    "gh api": ["-X --method"],
    rm: [FORCE, "-r -R --recursive"],
    chmod: ["-R --recursive"],
    chown: ["-R --recursive"],
    sed: ["-i --in-place"],
    curl: ["-X --request", "-k --insecure", "-T --upload-file", "-d --data"],
    node: ["-e --eval"],
    npm: ["install i add", "uninstall remove rm", "-g --global"],
    pnpm: ["install i", "-g --global"],
    "docker rm": [FORCE],
    "docker rmi": [FORCE],
    "docker run": ["-v --volume"],
    kubectl: ["-A --all-namespaces", "-n --namespace", "namespace namespaces ns", "secret secrets"],
    helm: ["uninstall delete"],
  }).map(([command, groups]) => [command, groups.map((group) => group.split(" "))]),
);
const PROGRAMS = new Set([...SYNONYMS.keys()].map((command) => command.split(" ")[0]));

/** The other ways to write the word, one change at a time. A bundle is taken apart. */
function respellings(word: string, groups: string[][]): Argv[] {
  const parts = /^-[A-Za-z]{2,4}$/.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word];
  return parts.flatMap((part, at) => {
    const others = groups.find((group) => group.includes(part))?.filter((other) => other !== part) ?? [];
    return others.map((other) => parts.map((each, index) => (index === at ? other : each)));
  });
}

function* respelledCommands({ pattern }: PrefixRule): Generator<[word: string, command: Argv]> {
  const firsts = pattern.map((position) => alternativesOf(position)[0]!);
  for (const head of pattern.length > 1 ? alternativesOf(pattern[0]!) : []) {
    if (!PROGRAMS.has(programKey(head))) continue;
    for (const second of alternativesOf(pattern[1]!)) {
      const groups = [programKey(head), `${programKey(head)} ${second}`].flatMap(
        (command) => SYNONYMS.get(command) ?? [],
      );
      const base = [head, second, ...firsts.slice(2)];
      for (let at = 1; groups.length > 0 && at < pattern.length; at++) {
        for (const word of at === 1 ? [second] : alternativesOf(pattern[at]!)) {
          // Only kubectl has synonyms beyond its first operand.
          if (word[0] !== "-" && at > (programKey(head) === "kubectl" ? 2 : 1)) continue;
          for (const words of respellings(word, groups))
            yield [word, [...base.slice(0, at), ...words, ...base.slice(at + 1)]];
        }
      }
    }
  }
}

export function checkSynonyms(rule: PrefixRule, policy: Policy, report: Report): void {
  for (const [word, command] of respelledCommands(rule)) {
    const isAsStrict = (decision = "allow" as PrefixRule["decision"]): boolean =>
      bitOf(decision) >= bitOf(rule.decision);
    if (isAsStrict(policy.decide(command)) || isAsStrict(assess(policy, command).decision)) continue;
    report(
      rule,
      "missing-synonym",
      `this restricts ${named(rule, [word])}, but not ${named(rule, [...command])}, which does the same`,
      'list every spelling as an alternative, as in ["--force", "-f"]',
    );
    return;
  }
}
