// The accounts as a `.rulesc` file, and as a summary for the terminal.
import { masked } from "../../base/credentials.ts";
import { printable } from "../../base/printable.ts";
import { quoted } from "../../base/show.ts";
import type { NamedPattern } from "./allow-bounds.ts";
import type { Language } from "./patterns.ts";
import { joinedRules, ruleText } from "./rule-text.ts";
import { type Account, OUTCOMES } from "./translate.ts";

export interface ImportedFile {
  readonly name: string;
  /** The agent's title. */
  readonly agent: string;
  readonly accounts: readonly Account[];
}

const HEADING = [
  "# Written by `rulesc import`. Above each rule stands the entry that it comes from, and how the two compare.",
  "# Even an exact rule is applied in rulesc's way: a restriction holds under every spelling of a command, and an",
  "# allowed command needs further rules to write a file, to read outside the project or to contact a host.",
];

const VERBS = { allow: "allow", prompt: "ask", forbidden: "deny" };

const entryText = ({ entry, isSecret }: Account): string =>
  `${VERBS[entry.decision]} ${isSecret ? "(not shown)" : quoted(entry.text)}`;

const outcomeText = ({ outcome, reason }: Account): string =>
  printable(masked(reason ? `${outcome}: ${reason}` : outcome));

export function rulescText(files: readonly ImportedFile[], language: Language): string {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  function nameOf({ name, pattern }: NamedPattern): string {
    const own = names.get(pattern) ?? (taken.has(name) ? `${name}_${names.size}` : name);
    names.set(pattern, own);
    taken.add(own);
    return own;
  }
  const written = new Set<string>();
  function linesOf(account: Account): string[] {
    const texts = joinedRules(account.rules).map((rule) => ruleText(rule, language, nameOf));
    const fresh = texts.filter((text) => written.size < written.add(text).size);
    const note = fresh.length < texts.length ? " (a rule above says the same)" : "";
    return [`# Line ${account.entry.line}, ${entryText(account)}, is ${outcomeText(account)}${note}.`, ...fresh];
  }
  const sections = files.flatMap(({ name, agent, accounts }) => [
    "",
    `# From ${printable(name)} (${agent})`,
    "",
    ...accounts.flatMap(linesOf),
  ]);
  const shared = [...names].map(([pattern, name]) => `${name} = ${language.quote(pattern)}`);
  const why = "# An entry for a subcommand or a script does not allow these options before it.";
  return `${[...HEADING, ...(shared.length > 0 ? ["", why, ...shared] : []), ...sections].join("\n")}\n`;
}

/** The counts for each file, and a warning for each restriction that no rule keeps. */
export function summaryOf(files: readonly ImportedFile[]): string[] {
  return files.flatMap(({ name, agent, accounts }) => {
    const counts = OUTCOMES.map(
      (outcome) => `${accounts.filter((each) => each.outcome === outcome).length} ${outcome}`,
    );
    const lost = accounts.filter(({ outcome, entry }) => outcome === "left out" && entry.decision !== "allow");
    return [
      `${printable(name)} (${agent}): ${counts.join(", ")}`,
      ...lost.map(
        (account) => `  warning: line ${account.entry.line}, ${entryText(account)}, is ${outcomeText(account)}`,
      ),
    ];
  });
}
